"""The one way in: data and options to a `Sample` that later stages can trust."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bayesnet.errors import InputError
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.survey import design_columns as design
from bayesnet.survey import selection
from bayesnet.survey.answers import read_items
from bayesnet.survey.columns import Table
from bayesnet.survey.files import as_frame
from bayesnet.survey.limits import check_size
from bayesnet.survey.options import AnswerOptions
from bayesnet.survey.rows import Rows
from bayesnet.survey.sample import Item, Note, Sample
from bayesnet.survey.text import listed, quoted


def prepare(
    data: pd.DataFrame | str | os.PathLike[str],
    by: str | None = None,
    *,
    groups: Any = None,
    items: Any = None,
    focus: Any = None,
    missing: Any = None,
    levels: Any = None,
    types: Any = None,
    repair: Any = None,
    accept: Any = None,
    weights: str | None = None,
    pair_by: str | None = None,
    cluster: str | None = None,
    strata: str | None = None,
    covariates: Any = None,
    communities: Any = None,
    edges: Any = None,
    set_aside: Sequence[str] = (),
) -> Sample:
    """Check and code a survey. Without `by` there is one group, labelled "all".

    The options are those of `bayesnet.compare`; `set_aside` names further grouping columns, which
    never become items. Rows keep their order within a group, except that paired rows are sorted
    by id. Raises `InputError` for anything that cannot be analysed.
    """
    table = Table(as_frame(data))
    if not len(table):
        raise InputError("The data have no rows.")
    _refuse_correlations(table)
    if by is None and (groups is not None or pair_by is not None):
        raise InputError("groups= and pair_by= need by=, the column that holds the groups.")
    options = AnswerOptions(table, missing, levels, types)
    given = dict(by=by, weights=weights, pair_by=pair_by, cluster=cluster, strata=strata)
    named = {option: table.name(x, option) for option, x in given.items() if x is not None}
    held = table.matching(covariates, "covariates")
    for option in ("weights", "pair_by", "covariates"):
        if by is not None and named["by"] in (
            held if option == "covariates" else [named.get(option)]
        ):
            raise InputError(f"{named['by']} is given in both by= and {option}=. Choose one.")
    taken = dict.fromkeys(set_aside, "by") | dict.fromkeys(held, "covariates")
    taken |= {name: option for option, name in named.items()}
    names = None if items is None else selection.named_items(table, items, taken)
    check_size(len(table), len(names or ()), 1)

    rows = Rows(table, named.get("by"), groups, options)
    check_size(len(table), len(names or ()), len(rows.labels))
    column = {o: design.without_blanks(table.column(n)) for o, n in named.items() if o != "by"}
    if "weights" in column:
        weight = design.read_weights(column["weights"].take(rows.kept))
        rows.keep(weight > 0, f"with a zero or empty weight ({named['weights']})")
    held_columns = [options.background(table.column(name)) for name in held]
    for needed in [column[o] for o in ("cluster", "strata") if o in column] + held_columns:
        rows.keep(needed.index[rows.kept] >= 0, f"with no value for {needed.name}")
    rows.check_sizes()

    coded, answers, item_remarks = read_items(table, names, taken, options, rows)
    names = [each.name for each in coded]
    notes = [Note("read", text) for text in table.codebook.notes] + rows.notes() + item_remarks

    kept, group, person = rows.kept, rows.group, None
    if "pair_by" in column:
        ids = column["pair_by"].take(kept)
        order = _paired_order(ids.index, answers, group)
        kept, answers = kept[order], answers[order]
        person = design.match_people(ids.take(order), group, rows.labels, notes)
    elif "cluster" not in column:
        notes += design.unpaired_ids(table, kept, group)
    unit, unit_stratum = design.sampling_units(
        column.get("cluster"), column.get("strata"), kept, person, notes
    )
    if "cluster" in column:
        design.check_clusters(unit, group, rows.labels, named["cluster"], notes)

    shown = selection.focus_flags(table, focus, names)
    community = selection.community_labels(table, communities, names, shown)
    wording = table.codebook.wording
    sample = Sample(
        items=tuple(
            Item(each.name, each.kind, each.levels, wording.get(each.name), label)
            for each, label in zip(coded, community, strict=True)
        ),
        answers=answers,
        group=group,
        group_labels=rows.labels,
        focus=shown,
        tested=selection.tested_flags(table, edges, names, shown),
        unit=unit,
        unit_stratum=unit_stratum,
        by=named.get("by"),
        person=person,
        clustered="cluster" in column,
        stratified=bool(unit_stratum.max() > 0),
    )
    if "weights" in column:
        weight = design.read_weights(column["weights"].take(kept))
        sample = replace(
            sample, weights=design.scale_weights(weight, group, named["weights"], notes)
        )
    if held_columns:
        matrix, titles = design.covariate_matrix(
            [c.take(kept) for c in held_columns], options, notes
        )
        sample = replace(sample, covariates=matrix, covariate_names=titles)
    return replace(sample, notes=(*notes, *_size_notes(sample)))


def _paired_order(ids: Ints, answers: Floats, group: Ints) -> Ints:
    """By group and id, so that the order of the rows in the file cannot matter."""
    place = np.zeros(len(ids), int)
    nameless = np.flatnonzero(ids < 0)
    place[nameless[np.lexsort(answers[nameless].T)]] = np.arange(len(nameless))
    return np.lexsort((place, ids, group))


def _refuse_correlations(table: Table) -> None:
    if not 2 <= len(table) <= len(table.names) <= len(table) + 2:
        return
    numbers = table.frame.apply(pd.to_numeric, errors="coerce").to_numpy(float, na_value=np.nan)
    for start in range(len(table.names) - len(table) + 1):
        square = numbers[:, start : start + len(table)]
        mirrored = np.isclose(square, square.T) | np.isnan(square) | np.isnan(square.T)
        if mirrored.all() and np.all(np.diag(square) > 0) and np.any(square % 1 > 0):
            raise InputError(
                "This looks like a correlation or covariance matrix. bayesnet needs the answers "
                "themselves: a row for each respondent and a column for each item."
            )


def _size_notes(sample: Sample) -> list[Note]:
    sizes = {label: sample.effective_size(g) for g, label in enumerate(sample.group_labels)}
    small = [
        f"{quoted(x)} ({n:.0f})" for x, n in sizes.items() if n < max(30, 2 * len(sample.items))
    ]
    message = (
        f"The effective number of rows in {listed(small)} is small for {len(sample.items)} items. "
        "Expect few edges and undecided verdicts."
    )
    return [Note("caution", message)] if small else []
