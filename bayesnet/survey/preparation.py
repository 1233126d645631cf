"""The one way in: data and options to a `Sample` that later stages can trust."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from bayesnet.errors import InputError
from bayesnet.messages import Option
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.options import DataOptions, Names
from bayesnet.survey.answers import choose_items, read_answers
from bayesnet.survey.coding import design_columns as design
from bayesnet.survey.coding import focus
from bayesnet.survey.coding.bands import assign_bands, needs_bands
from bayesnet.survey.coding.columns import Column
from bayesnet.survey.coding.contrast import asked_kind, score_column, with_contrast
from bayesnet.survey.coding.covariates import covariate_matrix, is_numeric
from bayesnet.survey.coding.crossing import cross, grouping_columns
from bayesnet.survey.coding.groups import assign_groups, unnamed
from bayesnet.survey.coding.items import code_columns
from bayesnet.survey.coding.notes import taken_as_missing
from bayesnet.survey.coding.rows import Rows
from bayesnet.survey.coding.selection import given_twice, named_items
from bayesnet.survey.coding.table import Table
from bayesnet.survey.findings import Finding, Fix
from bayesnet.survey.handling import Handling
from bayesnet.survey.limits import MIN_CLUSTERS, check_size
from bayesnet.survey.reading.files import as_frame
from bayesnet.survey.review import Review
from bayesnet.survey.sample import Item, Note, Sample
from bayesnet.survey.screening.batteries import advice_on_items
from bayesnet.survey.screening.codes import background_codes
from bayesnet.survey.screening.values import extreme_weights, matrix_as_data, wild_values
from bayesnet.survey.text import listed, quoted


@dataclass(frozen=True)
class Request(DataOptions):
    """`set_aside` names further grouping columns, which never become items."""

    by: Names | None = None
    set_aside: Sequence[str] = ()

    def review(self, data: Any) -> Review:
        table = Table(as_frame(data))
        if not len(table):
            raise InputError("The data have no rows.")
        review = Review(table, self.missing, self.levels, self.types, self.repair, self.accept)
        review.named_items = self.items is not None
        return review


def prepare(data: Any, by: Names | None = None, **options: Any) -> Sample:
    """Check, code and screen a survey. Without `by` there is one group, labelled "all".

    `options` are the fields of `Request`. Rows keep their order within a group, except that paired
    rows are sorted by id. Raises `InputError` for anything that cannot be analysed.
    """
    asked = Request(by, **options)
    review = asked.review(data)
    try:
        return review.run(lambda: draft_sample(review, asked))
    except InputError as error:
        if not review.candidates or (asked.items is not None and len(review.left_out()) < 2):
            raise
        table = review.table
        coded = code_columns(table, review.candidates, np.arange(len(table)), review.options)
        advice = advice_on_items(table, coded) if review.left_out() or not review.refused else ""
        raise InputError(error.message, advice) from None


def draft_sample(review: Review, asked: Request) -> Sample:
    """One attempt, which `review` cuts short at a finding."""
    table = review.table
    review.check(matrix_as_data(table))
    by = grouping_columns(table, asked.by)
    named, held = _design_names(table, asked, by)
    taken = dict.fromkeys([*asked.set_aside, *by], "by") | dict.fromkeys(held, "covariates")
    taken |= {name: option for option, name in named.items()}
    if scores := score_column(review, asked.contrast):
        taken.setdefault(scores.name, "contrast")
    review.background = list(taken)
    names = None if asked.items is None else named_items(table, asked.items, taken)
    check_size(len(table), len(names or ()), 1)

    rows = _grouped_rows(review, by, asked)
    check_size(len(table), len(names or ()), rows.compared)
    column, held_columns = _design_columns(review, named, held, rows)

    roles = choose_items(review, taken, rows) if names is None else dict.fromkeys(names)
    as_numbers = asked.correlation == "pearson"
    coded, answers, unknown, item_notes = read_answers(review, roles, rows, as_numbers)
    names = [each.name for each in coded]
    notes = [Note("read", text) for text in table.codebook.notes]
    notes += rows.notes() + review.notes() + item_notes

    kept, group, person = rows.kept, rows.group, None
    if "pair_by" in column:
        ids = column["pair_by"].take(kept)
        order = _paired_order(ids.index, answers, group)
        kept = rows.kept = kept[order]
        answers = answers[order]
        person = design.match_people(ids.take(order), group, rows.labels, notes)
    elif "cluster" not in column:
        notes += design.unpaired_ids(table, kept, group)
    unit, unit_stratum = design.sampling_units(
        column.get("cluster"), column.get("strata"), kept, person, notes
    )
    if "cluster" in column:
        design.check_clusters(unit, group, rows.labels, named["cluster"], notes)

    shown = focus.focus_flags(table, asked.focus, names)
    community = focus.community_labels(table, asked.communities, names, shown)
    places = np.full(len(table), -1)
    places[kept] = np.arange(len(kept))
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
        tested=focus.tested_flags(table, asked.edges, names, shown),
        unit=unit,
        unit_stratum=unit_stratum,
        by=rows.by.name if rows.by else None,
        person=person,
        clustered="cluster" in column,
        stratified=bool(unit_stratum.max() > 0),
        source=Path(table.codebook.source) if table.codebook.source else None,
        places=places,
        index=table.index,
        simulated=table.codebook.simulated,
        unknown=unknown,
    )
    if "weights" in column:
        weight = design.read_weights(column["weights"].take(kept))
        sample = replace(
            sample, weights=design.scale_weights(weight, group, named["weights"], notes)
        )
    if rows.by and rows.banded:  # Levels that move within a band would pass for correlation.
        held_columns.insert(0, rows.by)
    if held_columns:
        matrix, titles = covariate_matrix(
            [c.take(kept) for c in held_columns], review.options, notes
        )
        sample = replace(sample, covariates=matrix, covariate_names=titles)
    changed = dict.fromkeys([*review.notes(), *(x for x in notes if x.kind == "repaired")])
    handling = Handling(
        len(table), rows.in_groups - len(kept), tuple(rows.lost),
        *taken_as_missing(coded, table.codebook), named, asked.items is None,
        tuple(map(_in_first_person, changed)),
    )  # fmt: skip
    sample = replace(sample, handling=handling, notes=(*notes, *size_notes(sample)))
    sample = focus.keyed(sample, table, asked.reverse)
    return with_contrast(sample, asked.contrast, rows, scores, asked.groups is not None)


def _design_columns(
    review: Review, named: dict[str, str], held: list[str], rows: Rows
) -> tuple[dict[str, Column], list[Column]]:
    """Each option's column, and the covariates'. Rows that they cannot place leave `rows`."""
    table = review.table
    column = {o: table.ids(name) for o, name in named.items() if o != "weights"}
    if name := named.get("weights"):
        weights = table.column(name).without_no_answers()
        if name in review.options.missing.named:
            weights = weights.without(review.options.declared_missing(weights))
        column["weights"] = weights
        positive = design.read_weights(weights.take(rows.kept)) > 0
        rows.keep(positive, f"with a zero or empty weight ({name})")
    held_columns = [
        review.options.background(review.options.ticked(table.column(name))) for name in held
    ]
    for needed in [column[o] for o in ("cluster", "strata") if o in column] + held_columns:
        rows.keep(needed.index[rows.kept] >= 0, f"with no value for {needed.name}")
    rows.check_sizes()
    if "cluster" in column:
        unit, _ = design.sampling_units(
            column["cluster"], column.get("strata"), rows.kept, None, []
        )
        few = design.cluster_counts(unit, rows.group) < MIN_CLUSTERS
        rows.shed_groups(few, f"in fewer than {MIN_CLUSTERS} clusters")
    if "weights" in column:
        review.check(extreme_weights(column["weights"].take(rows.kept), rows.group))
    _screen_covariates(review, [each.take(rows.kept) for each in held_columns])
    return column, held_columns


def _in_first_person(note: Note) -> str:
    """Notes of changes begin with their verb."""
    text = str(note.message)
    return text if note.kind == "caution" else f"We {text[0].lower()}{text[1:]}"


def _paired_order(ids: Ints, answers: Floats, group: Ints) -> Ints:
    """By group and id, so that the order of the rows in the file cannot matter."""
    place = np.zeros(len(ids), int)
    nameless = np.flatnonzero(ids < 0)
    place[nameless[np.lexsort(answers[nameless].T)]] = np.arange(len(nameless))
    return np.lexsort((place, ids, group))


def _design_names(table: Table, asked: Request, by: list[str]) -> tuple[dict[str, str], list[str]]:
    """The column that each option but `by` names, and the covariates."""
    for option in map(Option, ("groups", "pair_by", "contrast")):
        if asked.by is None and getattr(asked, option.name) is not None:
            raise InputError(option, " needs ", Option("by"), ", the column that holds the groups.")
    given = {o: getattr(asked, o) for o in ("weights", "pair_by", "cluster", "strata")}
    named = {option: table.name(x, option) for option, x in given.items() if x is not None}
    held = table.matching(asked.covariates, "covariates")
    others = {named.get(o): o for o in ("weights", "pair_by")} | dict.fromkeys(held, "covariates")
    if twice := [name for name in by if name in others]:
        raise given_twice(twice[0], "by", others[twice[0]])
    return named, held


def _groups_in(
    review: Review, by: str, groups: Any, kind: str | None = None, least: int = 2
) -> tuple[Ints, tuple[str, ...], bool]:
    """Each row's group, the labels, and whether the column was cut into bands."""
    whole = review.options.ticked(review.table.column(by))
    column = review.options.background(whole)
    banded = groups is None and kind in (None, "trend") and needs_bands(column, bool(kind))
    group, labels = assign_bands(column) if banded else assign_groups(whole, column, groups, least)
    # A code would be a group of its own, or lie in a range such as "65+".
    if len(column.used) > 2:
        review.check(background_codes(column, review.options, unnamed(column, group, groups)))
    return group, labels, banded


def _grouped_rows(review: Review, by: list[str], asked: Request) -> Rows:
    groups, kind = asked.groups, asked_kind(asked.contrast)
    if not by:
        rows = Rows(np.zeros(len(review.table), int), ("all",), None)
    elif len(by) == 1:
        whole = review.options.ticked(review.table.column(by[0]))
        group, labels, banded = _groups_in(review, by[0], groups, kind)
        rows = Rows(group, labels, whole, kind, banded)
    else:
        if kind == "trend":
            raise InputError(
                "Crossed groups have no order for a trend. Name one column in ", Option("by"),
                ", or give each combination a score in ", Option("contrast"), ".",
            )  # fmt: skip
        cells, chosen = cross(
            review.table, by, groups, lambda name, own: _groups_in(review, name, own, least=1)[:2]
        )
        rows = Rows(*assign_groups(cells, cells, chosen), cells, kind)
    for out, why in review.rows_out():
        rows.keep(~np.isin(rows.kept, out), why)
    return rows


def _screen_covariates(review: Review, columns: Sequence[Column]) -> None:
    numeric = [column for column in columns if is_numeric(column, review.options)]
    for column in numeric:
        if texts := column.pasted(v for v in column.used if not np.isfinite(column.numbers[v])):
            cause = f"The covariate {column.name} holds {listed(map(quoted, texts))}, not a number."
            fix = Fix("If it means no answer", missing={column.name: texts})
            review.check([Finding(None, [column.name], cause, [fix])])
    review.check([found for x in numeric for found in background_codes(x, review.options)])
    review.check(wild_values(numeric, review.options))


def size_notes(sample: Sample) -> list[Note]:
    sizes = {label: sample.effective_size(g) for g, label in enumerate(sample.group_labels)}
    small = [
        f"{quoted(x)} ({n:.0f})" for x, n in sizes.items() if n < max(30, 2 * len(sample.items))
    ]
    message = (
        f"The effective number of rows in {listed(small)} is small for {len(sample.items)} items. "
        "Expect few edges and undecided verdicts."
    )
    return [Note("caution", message)] if small else []
