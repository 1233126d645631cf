"""The one way in: data and options to a `Sample` that later stages can trust."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bayesnet.arrays import Flags, Floats, Ints
from bayesnet.errors import InputError
from bayesnet.sample import Item, Note, Sample
from bayesnet.survey import design, overlap, selection
from bayesnet.survey.coding import Coded, code_columns
from bayesnet.survey.columns import Table
from bayesnet.survey.files import as_frame
from bayesnet.survey.groups import assign_groups
from bayesnet.survey.limits import MAX_ITEMS, MIN_ROWS, check_size
from bayesnet.survey.notes import item_notes, left_out_note
from bayesnet.survey.options import AnswerOptions
from bayesnet.survey.text import counted, listed, quoted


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
    weights: str | None = None,
    pair_by: str | None = None,
    cluster: str | None = None,
    strata: str | None = None,
    covariates: Any = None,
    communities: Any = None,
    edges: Any = None,
) -> Sample:
    """Check and code a survey. Without `by` there is one group, labelled "all".

    The options are those of `bayesnet.compare`. Rows keep their order within a group, except that
    paired rows are sorted by id. Raises `InputError` for anything that cannot be analysed.
    """
    table = Table(as_frame(data))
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
    taken = dict.fromkeys(held, "covariates") | {name: option for option, name in named.items()}
    names = None if items is None else selection.named_items(table, items, taken)
    check_size(len(table), len(names or ()), 1)

    rows = _Rows(table, named.get("by"), groups, options)
    check_size(len(table), len(names or ()), len(rows.labels))
    column = {o: design.without_blanks(table.column(n)) for o, n in named.items() if o != "by"}
    if "weights" in column:
        weight = design.read_weights(column["weights"].take(rows.kept))
        rows.keep(weight > 0, f"with a zero or empty weight ({named['weights']})")
    held_columns = [options.background(table.column(name)) for name in held]
    for needed in [column[o] for o in ("cluster", "strata") if o in column] + held_columns:
        rows.keep(needed.index[rows.kept] >= 0, f"with no value for {needed.name}")
    rows.check_sizes()

    coded, answers, item_remarks = _read_items(table, names, taken, options, rows)
    names = [each.name for each in coded]
    notes = [Note("read", text) for text in table.codebook.notes] + rows.notes() + item_remarks

    kept, group, person = rows.kept, rows.group, None
    if "pair_by" in column:
        ids = column["pair_by"].take(kept)
        order = _paired_order(ids.index, answers, group)
        kept, answers = kept[order], answers[order]
        person = design.match_people(ids.take(order), group, rows.labels, notes)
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


class _Rows:
    """The table's rows that are still in, sorted by group, and why the others are out."""

    def __init__(self, table: Table, by: str | None, groups: Any, options: AnswerOptions) -> None:
        self.labels: tuple[str, ...] = ("all",)
        group: Ints = np.zeros(len(table), int)
        if by is not None:
            group, self.labels = assign_groups(table.column(by), groups, options)
        self.kept: Ints = np.argsort(group, kind="stable")
        self.group: Ints = group[self.kept]
        self.lost: list[str] = []
        self.outside = int((group < 0).sum())
        self.by = by
        self.kept, self.group = self.kept[self.outside :], self.group[self.outside :]

    def keep(self, flags: Flags, others: str) -> None:
        if not flags.all():
            self.lost.append(f"{counted(int((~flags).sum()), 'row')} {others}")
            self.kept, self.group = self.kept[flags], self.group[flags]

    def check_sizes(self) -> None:
        sizes = dict(
            zip(self.labels, np.bincount(self.group, minlength=len(self.labels)), strict=True)
        )
        smallest = min(sizes, key=lambda label: sizes[label])
        if sizes[smallest] >= MIN_ROWS:
            return
        who = "The data have" if self.by is None else f"The group {quoted(smallest)} has"
        message = f"{who} too few rows: {sizes[smallest]}, and a network needs at least {MIN_ROWS}."
        if self.lost:
            message += f" Left out: {listed(self.lost)}."
        if len(large := [label for label, size in sizes.items() if size >= MIN_ROWS]) > 1:
            message += f" Pool it with another group, or pass groups={quoted(large)}."
        raise InputError(message)

    def notes(self) -> list[Note]:
        notes = []
        if self.outside:
            rows = counted(self.outside, "row")
            notes.append(Note("read", f"Outside the compared groups of {self.by}: {rows}."))
        if self.lost:
            notes.append(Note("dropped", f"Left out {listed(self.lost)}."))
        return notes


def _read_items(
    table: Table,
    names: list[str] | None,
    taken: dict[str, str],
    options: AnswerOptions,
    rows: _Rows,
) -> tuple[list[Coded], Floats, list[Note]]:
    """The items and their answers. Rows with no answer leave `rows`."""
    guessing = names is None
    left_out: dict[str, str] = {}
    if names is None:
        names, left_out = selection.likely_items(table, taken, options)
    coded = code_columns([table.column(n).take(rows.kept) for n in names], options, table.codebook)
    if guessing:
        usable = selection.shed_unusable(coded, left_out)
        if len(usable) > MAX_ITEMS:
            reason = f"{len(usable):,} columns look like questions, past the limit of {MAX_ITEMS}."
            raise selection.ask_for_items(table, usable, reason)
        if len(usable) < 2:
            selection.raise_first_fault([each for each in coded if each.fault != "nominal"])
            raise selection.ask_for_items(table, usable, "Too few columns look like questions.")
        coded = usable
    selection.raise_first_fault(coded)
    if len(coded) < 2:
        raise InputError(f"A network needs at least two items, and items= gives {len(coded)}.")
    check_size(len(rows.kept), len(coded), len(rows.labels))

    answers = np.ascontiguousarray(np.array([each.answers() for each in coded]).T)
    if guessing:
        keep = _workable(table, coded, answers, rows.group, left_out)
        coded, answers = [coded[at] for at in np.flatnonzero(keep)], answers[:, keep]
    answered = ~np.isnan(answers).all(axis=1)
    rows.keep(answered, "with no answer to any item")
    rows.check_sizes()
    answers = np.ascontiguousarray(answers if answered.all() else answers[answered])

    names = [each.name for each in coded]
    notes = left_out_note(left_out) + item_notes(coded, table.codebook)
    overlap.check_variation(answers, rows.group, names, rows.labels)
    moments = overlap.Moments.of(answers, rows.group)
    overlap.check_overlap(moments, names, rows.labels, notes)
    overlap.check_duplicates(moments, names)
    if dependent := overlap.dependent_items(answers):
        raise InputError(
            f"{listed([names[at] for at in dependent], 12)} are redundant: one follows exactly from "
            "the others, as in a total score or a ranking. Leave one of them out of items=."
        )
    return coded, answers, notes


def _workable(
    table: Table, coded: Sequence[Coded], answers: Floats, group: Ints, left_out: dict[str, str]
) -> Flags:
    """Of the columns that look like questions, shed follow-ups, totals and rankings."""
    moments = overlap.Moments.of(answers, group)
    filters = moments.filtered().any(axis=0)
    keep = ~filters.any(axis=1)
    left_out |= {coded[at].name: "decides who is asked others" for at in np.flatnonzero(~keep)}
    while len(dependent := np.flatnonzero(keep)[overlap.dependent_items(answers[:, keep])]) > 2:
        sizes = np.array([len(coded[at].order) for at in dependent])
        shed = dependent[sizes == sizes.max()]
        left_out |= {coded[at].name: "a total or a ranking" for at in shed}
        keep[shed] = False
    if keep.sum() < 2:
        raise selection.ask_for_items(table, coded, "Too few columns are separate questions.")
    return keep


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
