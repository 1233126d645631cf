"""Columns to items: which answers are missing, what type each is, and in what order."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from bayesnet.numerics.arrays import Ints
from bayesnet.survey.coding.coded import Coded
from bayesnet.survey.coding.columns import Column
from bayesnet.survey.coding.options import AnswerOptions
from bayesnet.survey.coding.ordering import is_alphabetical, order_batteries
from bayesnet.survey.coding.roles import names_categories
from bayesnet.survey.coding.scales import scale_order
from bayesnet.survey.coding.table import Table
from bayesnet.survey.coding.ticks import as_tick, is_single, lists_ticks, tick_boxes
from bayesnet.survey.coding.vocabulary import is_off_scale, is_unsure
from bayesnet.survey.findings import Finding, Fix, leave_out
from bayesnet.survey.limits import LONGEST_SCALE, MAX_CATEGORIES
from bayesnet.survey.text import as_list, listed, quoted


def code_columns(
    table: Table, names: Sequence[str], rows: Ints, options: AnswerOptions
) -> list[Coded]:
    """Code columns together, since a battery's items vouch for each other's scale."""
    columns = [table.column(name) for name in names]
    ticks = tick_boxes(columns)
    coded = []
    for whole in columns:
        name = whole.name
        if name in ticks or (is_single(whole) and options.kind(name) == "binary"):
            column = as_tick(whole).take(rows)
            each = Coded(column, list(column.used), basis="tick")
        else:
            each = _without_missing(whole.take(rows), options)
        _check_usable(each, options.kind(name))
        levels = as_list(options.levels[name])
        if not each.fault and levels and (name in options.levels.named or _fits(each, levels)):
            _order_as_given(each, levels)
        coded.append(each)
    order_batteries(coded, options, table.codebook)
    for each in coded:
        if not each.fault or each.fault.kind:
            _decide_kind(each, options.kind(each.name))
    return coded


def _without_missing(column: Column, options: AnswerOptions) -> Coded:
    gone, used = options.declared_missing(column), column.counts > 0
    kept = column.numbers[~gone & used]
    amid = (column.numbers > kept.min(initial=np.inf)) & (
        column.numbers < kept.max(initial=-np.inf)
    )
    holes = [v for v in np.flatnonzero(gone & used & amid).tolist() if column.is_quotable(v)]

    off = [value for value, text in column.texts.items() if is_off_scale(text)]
    if off and not options.has_no_codes(column.name):
        named = np.any([*map(column.find, as_list(options.levels[column.name])), ~used], axis=0)
        offered = np.setdiff1d(np.flatnonzero(~gone), off)
        for value in off:
            scales = (offered, offered[used[offered]])
            gone[value] |= not (named[value] or any(_is_midpoint(column, value, x) for x in scales))
    blanked = Counter[str]()
    for value in np.flatnonzero(gone & used).tolist():
        blanked[column.label(value) * column.is_quotable(value)] += int(column.counts[value])
    order = np.flatnonzero(~gone & used).tolist()
    return Coded(column.without(gone), order, blanked, column.numbers[holes].tolist())


def _is_midpoint(column: Column, value: int, scale: Ints) -> bool:
    """Whether codes or a categorical put "Not sure" in the middle of the scale."""
    return (
        (column.ordered or not np.isnan(column.numbers).any())
        and 0 < (scale < value).sum() == (scale > value).sum()
        and is_unsure(column.texts[value])
        and not is_alphabetical(column.labels(sorted([*scale.tolist(), value])))
    )


def _check_usable(coded: Coded, kind: str | None) -> None:
    name, column = coded.name, coded.column
    fixes = [leave_out([name])]
    if len(coded.order) < 2:
        coded.unusable = "constant" if coded.order else "empty"
        cause = f"{name} is {coded.unusable}"
        if coded.blanked:
            cause += f" once {listed(map(quoted, filter(None, coded.blanked))) or 'a code'} is gone"
            fixes.append(Fix("If every value is a real answer", missing={name: []}))
        elif is_single(column):
            fixes.append(Fix("If it is a tick box, and a blank means no", types={name: "binary"}))
    elif kind == "nominal":
        coded.unusable, cause = "nominal", f"{name} is nominal, and a network needs ordered answers"
    elif column.texts and lists_ticks(column):
        coded.unusable = "several ticks in a cell"
        cause = f"{name} lists several ticks in a cell, and an item needs a column for each box"
    elif np.isnan(column.numbers[coded.order]).sum() > MAX_CATEGORIES:
        coded.unusable = "free text"
        cause = f"{name} holds free text or names: {len(coded.order):,} different answers"
    elif np.isinf(column.numbers[coded.order]).any():
        cause = f"{name} holds an infinite value, which should be corrected or emptied"
    else:
        return
    coded.fault = Finding(None, [name], cause + ".", fixes)


def _fits(coded: Coded, levels: list[object]) -> bool:
    """Whether levels given for all items are meant for this one: do they share an answer?"""
    return any(coded.column.find(level)[coded.order].any() for level in levels) and (
        coded.basis != "tick" or all(coded.column.find(level).any() for level in levels)
    )


def _order_as_given(coded: Coded, levels: list[object]) -> None:
    name, column, used = coded.name, coded.column, set(coded.order)
    found = [value for level in levels for value in np.flatnonzero(column.find(level)).tolist()]
    order = [value for value in dict.fromkeys(found) if value in used]
    coded.basis = "levels"
    if others := sorted(used - set(order)):
        shown = listed(map(quoted, column.labels(others)))
        cause = f"{name} has the answers {shown}, which its levels do not list."
        fixes = [Fix("If they mean no answer", missing={name: column.pasted(others)})]
        if own := scale_order(column.labels(coded.order)):
            scale = column.pasted(coded.order[at] for at in own)
            fixes.insert(len(others) < 2, Fix("If it has a scale of its own", levels={name: scale}))
        coded.fault = Finding(None, [name], cause, fixes)
    else:
        coded.order = order


def _decide_kind(coded: Coded, wanted: str | None) -> None:
    count, name = len(coded.order), coded.name
    worded = 2 * sum(value in coded.column.texts for value in coded.order[:50]) >= count
    measured = count > LONGEST_SCALE and coded.basis in ("numbers", "codes") and not worded
    vouched = wanted or coded.known_scale or coded.basis in ("levels", "given")
    if count > 2 and not vouched and names_categories(name):
        coded.unusable = "nominal"
        cause = f"{name} looks nominal: its values name categories that have no order."
        fixes = [leave_out([name]), Fix("If they do have an order", types={name: "ordinal"})]
    elif wanted == "continuous" or (wanted is None and measured):
        coded.kind = "continuous"
        return
    elif wanted == "binary" and count > 2:
        cause = f"{name} cannot be binary: it has the answers {listed(coded.levels)}."
        fixes = [Fix("To keep them all", types={name: "ordinal"})]
    elif count > MAX_CATEGORIES:
        cause = f"{name} has {count:,} categories, past the limit of {MAX_CATEGORIES}."
        fixes = [Fix("To take them as measurements", types={name: "continuous"})]
    else:
        coded.kind = "binary" if count == 2 and wanted != "ordinal" else "ordinal"
        return
    coded.fault = Finding(None, [name], cause, fixes)
