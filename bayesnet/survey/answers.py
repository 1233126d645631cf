"""The matrix of answers, from the items that were named or the columns that look like items."""

from collections.abc import Sequence

import numpy as np

from bayesnet.errors import InputError
from bayesnet.numerics.arrays import Flags, Floats, Ints
from bayesnet.survey import overlap, selection
from bayesnet.survey.batteries import advice_on_items, advice_on_scales
from bayesnet.survey.coded import Coded
from bayesnet.survey.coding import code_columns
from bayesnet.survey.columns import Table
from bayesnet.survey.limits import MAX_ITEMS, check_size
from bayesnet.survey.notes import item_notes, left_out_note
from bayesnet.survey.options import AnswerOptions
from bayesnet.survey.rows import Rows
from bayesnet.survey.sample import Note
from bayesnet.survey.text import as_list, listed, quoted


def read_items(
    table: Table,
    names: list[str] | None,
    taken: dict[str, str],
    options: AnswerOptions,
    rows: Rows,
) -> tuple[list[Coded], Floats, list[Note]]:
    """The items and their answers. Rows with no answer leave `rows`."""

    def code(names: list[str]) -> list[Coded]:
        columns = [table.column(name).take(rows.kept) for name in names]
        coded = code_columns(columns, options, table.codebook)
        levels = as_list(options.levels.general)
        if levels and not any(each.basis == "levels" or each.fault for each in coded):
            raise InputError(f"No item has any of the answers in levels={quoted(levels)}.")
        return coded

    if names is not None:
        coded = code(names)
        try:
            return coded, *_checked(table, coded, _answer_matrix(coded, rows), rows)
        except InputError as error:
            raise InputError(f"{error}{advice_on_scales(table, coded)}") from None

    names, left_out = selection.likely_items(table, taken, options)
    candidates = code(names)
    coded = selection.shed_unusable(table, candidates, left_out)
    try:
        if len(coded) < 2:
            selection.raise_first_fault([each for each in candidates if each.fault != "nominal"])
            raise InputError("Fewer than two columns look like questions.")
        if len(coded) > MAX_ITEMS:
            raise InputError(
                f"{len(coded):,} columns look like questions, past the limit of {MAX_ITEMS}."
            )
        answers = _answer_matrix(coded, rows)
        keep = _workable(coded, answers, rows.group, left_out)
        coded = [coded[at] for at in np.flatnonzero(keep)]
        answers, notes = _checked(table, coded, answers[:, keep], rows)
    except InputError as error:
        raise InputError(f"{error} {advice_on_items(table, coded)}") from None
    return coded, answers, left_out_note(left_out) + notes


def _answer_matrix(coded: Sequence[Coded], rows: Rows) -> Floats:
    selection.raise_first_fault(coded)
    if len(coded) < 2:
        raise InputError(f"A network needs at least two items, and items= gives {len(coded)}.")
    check_size(len(rows.kept), len(coded), len(rows.labels))
    return np.array([each.answers() for each in coded]).T


def _checked(
    table: Table, coded: Sequence[Coded], answers: Floats, rows: Rows
) -> tuple[Floats, list[Note]]:
    answered = np.asarray(~np.isnan(answers).all(axis=1))
    rows.keep(answered, "with no answer to any item")
    rows.check_sizes()
    answers = np.ascontiguousarray(answers if answered.all() else answers[answered])

    names = [each.name for each in coded]
    notes = item_notes(coded, table.codebook)
    overlap.check_variation(answers, rows.group, names, rows.labels)
    moments = overlap.Moments.of(answers, rows.group)
    overlap.check_overlap(moments, names, rows.labels, notes)
    overlap.check_duplicates(moments, names)
    if dependent := overlap.dependent_items(answers):
        raise InputError(
            f"{listed([names[at] for at in dependent], 12)} are redundant: one follows exactly "
            "from the others, as in a total score or a ranking. Leave one of them out of items=."
        )
    return answers, notes


def _workable(
    coded: Sequence[Coded], answers: Floats, group: Ints, left_out: dict[str, str]
) -> Flags:
    """Of the columns that look like questions, shed filters, totals and rankings."""
    moments = overlap.Moments.of(answers, group)
    overlap.check_duplicates(moments, [each.name for each in coded])
    keep = np.asarray(~moments.filtered().any(axis=(0, 2)))
    left_out |= {
        coded[at].name: "decides who is asked others" for at in np.flatnonzero(~keep).tolist()
    }
    while len(dependent := np.flatnonzero(keep)[overlap.dependent_items(answers[:, keep])]) > 2:
        sizes = np.array([len(coded[at].order) for at in dependent])
        shed = dependent[sizes == sizes.max()]
        left_out |= {coded[at].name: "a total or a ranking" for at in shed}
        keep[shed] = False
    if keep.sum() < 2:
        raise InputError(f"No two questions are left without {listed(left_out)}.")
    return keep
