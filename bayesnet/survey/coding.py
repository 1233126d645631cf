"""Columns to items: which answers are missing, what type each is, and in what order."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from bayesnet.numerics.arrays import Floats
from bayesnet.phrases import counted
from bayesnet.survey import scales
from bayesnet.survey.codebook import Codebook
from bayesnet.survey.coded import Coded
from bayesnet.survey.columns import Column
from bayesnet.survey.limits import MAX_CATEGORIES
from bayesnet.survey.options import AnswerOptions
from bayesnet.survey.ordering import is_alphabetical, order_as_given, order_labels
from bayesnet.survey.roles import names_categories
from bayesnet.survey.stray_codes import LONGEST_SCALE, doubtful_points, stray_codes
from bayesnet.survey.text import as_list, fold, listed, quoted


def stem(name: str) -> str:
    """What the items of one battery share: "q2_" for Q2_10, "q11" for Q11R."""
    return re.sub(r"(?<=\d)[a-z]$|(?<=_)[a-z]$|\d+$", "", fold(name), count=1)


def code_columns(
    columns: Sequence[Column], options: AnswerOptions, codebook: Codebook
) -> list[Coded]:
    """Code columns together, since a battery's items vouch for each other's scale."""
    coded = [_blank_missing(column, options) for column in columns]
    batteries = defaultdict(list)
    for each in coded:
        if 1 < len(each.order) <= LONGEST_SCALE + 5 and not each.has_text:
            batteries[stem(each.name)].append(each)
    short = [each for battery in batteries.values() for each in battery]
    label_sets = Counter(tuple(codebook.codes.get(each.name, ())) for each in coded)
    for each in coded:
        sisters = batteries.get(stem(each.name), [])
        sisters = [other for other in (sisters if len(sisters) > 1 else short) if other is not each]
        battery = [np.sort(other.column.numbers[other.order]) for other in sisters[:40]]
        filed = tuple(codebook.codes.get(each.name, ()))
        shared = (
            label_sets[filed] >= min(3, max(len(coded), 2))
            and len(filed) <= LONGEST_SCALE + 3
            and not scales.beside_scale(filed)
        )
        _code(each, options, battery, each.name in codebook.declared_ordinal, shared)
    _check_doubtful(coded, options)
    return coded


def _blank_missing(column: Column, options: AnswerOptions) -> Coded:
    gone = options.declared_missing(column)
    counts = column.counts()
    kept = column.numbers[~gone & (counts > 0)]
    inside = (column.numbers > kept.min(initial=np.inf)) & (
        column.numbers < kept.max(initial=-np.inf)
    )
    holes = column.numbers[gone & inside & (counts > 0)].tolist()

    off = [value for value, text in column.texts.items() if scales.is_off_scale(text)]
    if off and not options.has_no_codes(column.name):
        on_scale = [v for v in np.flatnonzero(~gone & (counts > 0)).tolist() if v not in off]
        has_order = column.ordered or not np.isnan(column.numbers).any()
        named = [column.find(level) for level in as_list(options.levels[column.name])]
        for value in off:
            below = sum(other < value for other in on_scale)
            is_midpoint = (
                has_order
                and 0 < below == len(on_scale) - below
                and scales.is_unsure(column.texts[value])
                and not is_alphabetical(column.labels(sorted([*on_scale, value])))
            )
            gone[value] |= not (is_midpoint or any(found[value] for found in named))
    blanked = Counter(
        {column.label(v): int(counts[v]) for v in np.flatnonzero(gone & (counts > 0)).tolist()}
    )
    order = np.flatnonzero(~gone & (counts > 0)).tolist()
    return Coded(column.without(gone), blanked, order=order, holes=holes)


def _code(
    coded: Coded, options: AnswerOptions, battery: list[Floats], declared: bool, shared: bool
) -> None:
    name, column = coded.name, coded.column
    kind, levels = options.kind(name), options.levels[name]
    if len(coded.order) < 2:
        return _refuse_unvarying(coded)
    if kind == "nominal":
        return coded.refuse("nominal", f"{name} is nominal, and a network needs ordered answers.")
    numbers = column.numbers[coded.order]
    if np.isinf(numbers).any():
        return coded.refuse("mismatch", f"{name} holds an infinite value. Correct or empty it.")
    if levels is not None and (name in options.levels.named or _fits(coded, levels)):
        order_as_given(coded, as_list(levels))
    elif coded.has_text:
        order_labels(coded, trusted=declared or kind is not None, shared=shared)
    elif column.ordered and np.any(np.diff(numbers) < 0):
        coded.basis = "given"
    if coded.fault == "stray" and options.has_no_codes(name):
        coded.fault, coded.strays = None, []
    vouched = kind or coded.known_scale or coded.basis == "levels"
    if not coded.fault and len(numbers) > 2 and not vouched and names_categories(name):
        coded.refuse(
            "nominal",
            f"{name} looks nominal: its values name categories that have no order. Leave it out "
            f"of items=, or pass types={quoted({name: 'ordinal'})} if they do have one.",
        )
    if coded.fault is None and coded.basis != "levels" and not options.has_no_codes(name):
        _check_codes(coded, battery, typed=kind is not None)
    if coded.fault is None:
        _decide_kind(coded, kind)


def _refuse_unvarying(coded: Coded) -> None:
    after = (
        f" once {listed(map(quoted, coded.blanked))} is taken as missing" if coded.blanked else ""
    )
    remedy = "Leave it out of items=" + (", or give missing= item by item." if after else ".")
    if coded.order:
        answer = quoted(coded.column.label(coded.order[0]))
        coded.refuse(
            "constant", f"{coded.name} is constant{after}: every answer is {answer}. {remedy}"
        )
    else:
        coded.refuse("empty", f"{coded.name} is empty{after}: it has no answers. {remedy}")


def _fits(coded: Coded, levels: object) -> bool:
    """Whether levels given for all items are meant for this one: do they share an answer?"""
    if any(coded.column.find(level)[coded.order].any() for level in as_list(levels)):
        return True
    return coded.has_text and scales.scale_ranks(coded.column.labels(coded.order[:50])) is None


def _check_codes(coded: Coded, battery: list[Floats], typed: bool) -> None:
    column = coded.column
    values = sorted(coded.order)
    numbers = np.sort(column.numbers[values])
    if np.isnan(numbers).any() or coded.known_scale:
        return
    if strays := stray_codes(np.unique(numbers), battery, typed):
        coded.refuse_codes(strays)


def _check_doubtful(coded: Sequence[Coded], options: AnswerOptions) -> None:
    """Judged on all items with the same numbers together, since one item may just be lopsided."""
    alike = defaultdict(list)
    for each in coded:
        plain = each.basis == "numbers" and each.kind == "ordinal" and not each.fault
        if plain and not options.has_no_codes(each.name):
            alike[each.levels].append(each)
    for members in alike.values():
        counts = np.sum([each.column.counts()[each.order] for each in members], axis=0)
        points, rare = doubtful_points(members[0].column.numbers[members[0].order], counts)
        for each in members:
            if rare:
                each.refuse_codes(points)
            else:
                each.doubts = points


def _decide_kind(coded: Coded, wanted: str | None) -> None:
    count, name = len(coded.order), coded.name
    measured = coded.basis == "numbers" and count > LONGEST_SCALE
    if wanted == "continuous" or (wanted is None and measured):
        coded.kind = "continuous"
    elif wanted == "binary" and count > 2:
        coded.refuse(
            "mismatch",
            f"{name} cannot be binary: it has {counted(count, 'different answer')} "
            f"({listed(coded.levels)}). Recode it, or declare the extra ones in missing=.",
        )
    elif count > MAX_CATEGORIES:
        coded.refuse(
            "mismatch",
            f"{name} has {count:,} categories, past the limit of {MAX_CATEGORIES}. Merge some, or "
            f"pass types={quoted({name: 'continuous'})}.",
        )
    else:
        coded.kind = "binary" if count == 2 and wanted != "ordinal" else "ordinal"
