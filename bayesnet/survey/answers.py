"""The items and their answers: chosen, coded and screened."""

from collections.abc import Mapping

import numpy as np

from bayesnet.errors import InputError
from bayesnet.messages import Option
from bayesnet.numerics.arrays import Flags, Floats
from bayesnet.survey.coding.coded import Coded
from bayesnet.survey.coding.items import code_columns
from bayesnet.survey.coding.notes import item_notes, left_out_note
from bayesnet.survey.coding.roles import role_of
from bayesnet.survey.coding.rows import Rows
from bayesnet.survey.coding.selection import non_items, within_batteries
from bayesnet.survey.findings import Finding
from bayesnet.survey.limits import MAX_ITEMS, check_size
from bayesnet.survey.review import Review
from bayesnet.survey.sample import Note
from bayesnet.survey.screening.categories import misplaced_categories
from bayesnet.survey.screening.codes import item_codes
from bayesnet.survey.screening.derived import cut_groups, derived_items
from bayesnet.survey.screening.overlap import Moments, unknown_edges, unmet_pairs, unvarying_items
from bayesnet.survey.screening.repeats import repeated_rows
from bayesnet.survey.screening.skips import filled_skips
from bayesnet.survey.screening.values import wild_values
from bayesnet.survey.text import as_list, listed


def choose_items(review: Review, taken: Mapping[str, str], rows: Rows) -> dict[str, str | None]:
    """Each column that the design has not taken, and why it is no item, or None if it is one."""
    table, options = review.table, review.options
    described = options.types.named.keys() | options.levels.named.keys()
    roles = {
        x: None if x in described else role_of(table, x) for x in table.names if x not in taken
    }
    possible = [name for name, role in roles.items() if role in (None, "background")]
    coded = code_columns(table, possible, rows.kept, options)
    roles |= dict.fromkeys(within_batteries(coded, roles))
    return roles | non_items(table, [each for each in coded if not roles[each.name]], described)


def read_answers(
    review: Review, roles: Mapping[str, str | None], rows: Rows, as_numbers: bool
) -> tuple[list[Coded], Floats, Flags | None, list[Note]]:
    """Also gives the edges that a group cannot estimate. Rows with no answer leave `rows`."""
    table, options, gone = review.table, review.options, review.left_out()
    left_out = {name: role for name, role in roles.items() if role}
    review.candidates = [name for name in roles if name not in left_out]
    names = review.items = [name for name in review.candidates if name not in gone]
    if not 2 <= len(names) <= MAX_ITEMS and left_out:
        raise InputError(
            f"{len(names):,} columns look like questions, and a network takes 2 to {MAX_ITEMS}. "
            f"Not counted: {listed(f'{name} ({role})' for name, role in left_out.items())}. "
            "Name the questions in ",
            Option("items"),
            ".",
        )
    if len(names) < 2:
        raise InputError(f"A network needs at least two items, and there would be {len(names)}.")
    check_size(len(rows.kept), len(names), rows.compared)

    coded = code_columns(table, names, rows.kept, options)
    given = as_list(options.levels.general)
    if given and not any(each.basis == "levels" or each.fault for each in coded):
        raise InputError(
            "No item has any of the answers in ", Option("levels", list(map(str, given))), "."
        )
    review.check(faults(coded, review))
    measured = [each.column for each in coded if each.kind == "continuous" and not each.has_text]
    review.check(wild_values(measured, options))

    matrix = np.array([each.answers() for each in coded]).T
    answered = np.asarray(~np.isnan(matrix).all(axis=1))
    rows.keep(answered, "with no answer to any item")
    rows.check_sizes()
    matrix = np.ascontiguousarray(matrix if answered.all() else matrix[answered])

    notes = left_out_note(left_out) + item_notes(coded, table.codebook)
    moments = Moments.of(matrix, rows.group)
    review.check(unvarying_items(moments, names, rows.labels))
    review.check(unmet_pairs(moments, names, rows.labels, notes))
    unknown = unknown_edges(moments, names, rows.labels, notes)
    review.check(repeated_rows(table, matrix, rows.group, rows.kept))
    # A total at its lowest looks like a gate, and a gate like a recode of one follow-up.
    derived = derived_items(coded, matrix)
    review.check([finding for finding in derived if len(finding.columns) > 2])
    review.check(filled_skips(table, coded, matrix, rows.kept))
    review.check(derived)
    review.check(misplaced_categories(coded, matrix, review.vouched))
    if rows.by:
        # An item on which one group never varies gives it away, but did not make the groups.
        varying = (
            matrix if unknown is None else np.where(moments.constant[rows.group], np.nan, matrix)
        )
        review.check(cut_groups(coded, varying, rows.group, rows.by.name))
    for at, each in enumerate(coded):  # Pearson's correlation is of the values, not their ranks.
        if as_numbers and each.kind != "continuous" and np.ptp(np.diff(each.points)) > 1e-9:
            each.kind = "continuous"
            matrix[:, at] = each.answers()[answered]
    return coded, matrix, unknown, notes


def faults(coded: list[Coded], review: Review) -> list[Finding]:
    """What keeps columns from being items, before their answers are set side by side."""
    vouched = review.options.has_no_codes
    found = dict.fromkeys(each.fault for each in coded if each.fault)
    doubted = [x for x in found if x.kind != "off_scale" or not all(map(vouched, x.columns))]
    return doubted + item_codes(coded, review.options)
