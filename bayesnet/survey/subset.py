"""Two of a sample's groups, as a sample of their own."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from bayesnet.errors import InputError
from bayesnet.numerics.arrays import Flags, Floats, Ints, to_edges, to_matrices
from bayesnet.survey.coding.contrast import line_note
from bayesnet.survey.preparation import size_notes
from bayesnet.survey.sample import Item, Note, Sample
from bayesnet.survey.screening.overlap import AMONG_OTHERS, Moments, compatible_items
from bayesnet.survey.text import fold, listed, quoted, suggestion


def two_groups(sample: Sample, first: object, second: object, as_numbers: bool = False) -> Sample:
    """Items whose edges either group cannot estimate are left out.

    With `as_numbers`, answers are to be correlated by their values, so their spacing is kept.
    """
    groups = [_place(sample, label) for label in (first, second)]
    if groups[0] == groups[1]:
        raise InputError(f"{quoted(first)} is named twice. Give two different groups.")
    labels = tuple(sample.group_labels[g] for g in groups)
    rows = np.r_[sample.rows(groups[0]), sample.rows(groups[1])]
    group = (sample.group[rows] == groups[1]).astype(int)
    kept = _comparable(sample, groups, rows, group)
    tested = to_edges(to_matrices(sample.tested, len(kept))[np.ix_(kept, kept)])
    if not tested.any():
        raise InputError(f"No tested edge can be estimated in both {listed(map(quoted, labels))}.")
    answers = sample.answers[np.ix_(rows, kept)]
    items = tuple(map(partial(_recoded, as_numbers), compress(sample.items, kept), answers.T))

    stale = size_notes(sample) + ([line_note(sample)] if sample.has_line else [])
    notes = [x for x in sample.notes if x not in stale and not x.message.endswith(AMONG_OTHERS)]
    alone = f"These are two of {len(sample.group_labels)} groups, analysed on their own"
    notes.append(Note("design", f"{alone}: nothing is adjusted for the choice among pairs."))
    if not kept.all():
        lacking = listed(compress(sample.names, ~kept))
        notes.append(Note("dropped", f"Left out {lacking}, which not both groups can estimate."))

    if handling := sample.handling:
        said = [x.message for x in notes if x not in sample.notes]
        said.append("Counts of excluded rows and of missing codes are of all the groups.")
        handling = replace(handling, changes=(*handling.changes, *said))

    # Clusters and strata stay whole, as the design's variances require of a subgroup.
    unit, strata = sample.unit[rows], sample.unit_stratum
    if sample.design.sampled_singly:
        unit = _renumbered(unit)
        strata = np.zeros(unit.max() + 1, int)
    person = None if sample.person is None else _renumbered(sample.person[rows])
    moved = np.full(len(sample.answers) + 1, -1)
    moved[rows] = np.arange(len(rows))
    pair = replace(
        sample,
        items=items,
        answers=answers,
        group=group,
        group_labels=labels,
        focus=sample.focus[kept],
        tested=tested,
        unit=unit,
        unit_stratum=strata,
        weights=None if sample.weights is None else sample.weights[rows],
        person=None if person is None or person.max() + 1 == len(rows) else person,
        covariates=None if sample.covariates is None else sample.covariates[rows],
        places=None if sample.places is None else moved[sample.places],
        scores_are_ranks=False,
        banded=False,
        unknown=None,
        handling=handling,
    ).contrasted_by("pairs")
    return replace(pair, notes=(*notes, *size_notes(pair)))


def _place(sample: Sample, label: object) -> int:
    keys = list(map(fold, sample.group_labels))
    if fold(label) not in keys:
        hint = suggestion(label, sample.group_labels)
        raise InputError(f"There is no group {quoted(label)} in this result. {hint}")
    return keys.index(fold(label))


def _comparable(sample: Sample, groups: Sequence[int], rows: Ints, group: Ints) -> Flags:
    if sample.unknown is None:
        return np.ones(len(sample.items), bool)
    clash = to_matrices(sample.unknown[groups], len(sample.items))
    return compatible_items(Moments.of(sample.answers[rows], group), clash)


def _recoded(as_numbers: bool, item: Item, codes: Floats) -> Item:
    """Without the categories that nobody here chose. `codes` are changed in place."""
    if not item.levels:
        return item
    seen = ~np.isnan(codes)
    used, ranks = np.unique(codes[seen], return_inverse=True)
    if as_numbers and np.diff(used, 2).any():
        return replace(item, kind="continuous", levels=())
    codes[seen] = ranks
    return replace(item, levels=tuple(item.levels[int(code)] for code in used))


def _renumbered(ids: Ints) -> Ints:
    return np.unique(ids, return_inverse=True)[1]
