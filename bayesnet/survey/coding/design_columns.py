"""Weights, pairs, clusters, strata and covariates, as arrays."""

from collections.abc import Sequence

import numpy as np

from bayesnet.errors import InputError
from bayesnet.messages import Message, Option
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.phrases import counted
from bayesnet.survey.coding.columns import Column
from bayesnet.survey.coding.table import Table
from bayesnet.survey.limits import MIN_CLUSTERS
from bayesnet.survey.sample import Note
from bayesnet.survey.text import listed, names_id, quoted

FEW_CLUSTERS = 20


def read_weights(column: Column) -> Floats:
    """Each row's weight, NaN where it is empty."""
    used = np.array(column.used, int)
    numbers = column.numbers[used]
    if len(bad := used[~np.isfinite(numbers) | (numbers < 0)]):
        raise InputError(
            f"The weights in {column.name} must be numbers, zero or above, but "
            f"{listed(map(quoted, column.labels(bad[:3])))} is among them. Correct such cells, or "
            "empty them to leave their rows out."
        )
    return column.spread(column.numbers, np.nan)


def scale_weights(weights: Floats, group: Ints, name: str, notes: list[Note]) -> Floats | None:
    weights = weights / weights.max()
    weights = weights / (np.bincount(group, weights) / np.bincount(group))[group]
    if np.allclose(weights, 1, rtol=0, atol=1e-12):
        notes.append(Note("design", f"The weights in {name} are equal within each group."))
        return None
    notes.append(Note("design", f"Rows are weighted by {name}, scaled to mean 1 in each group."))
    return weights


def match_people(ids: Column, group: Ints, labels: Sequence[str], notes: list[Note]) -> Ints:
    """Number people in the order of their ids. A row with no id is a person of its own."""
    known = ids.index >= 0
    seen, times = np.unique(ids.index[known] * len(labels) + group[known], return_counts=True)
    if len(twice := seen[times > 1]):
        value, where = divmod(int(twice[0]), len(labels))
        raise InputError(
            f"The id {quoted(ids.label(value))} of {ids.name} has more than one row in the group "
            f"{quoted(labels[where])} ({counted(len(twice), 'such case')}). A pair needs one row a "
            "person in each group. Remove the repeats, or pass ",
            Option("cluster", ids.name),
            " in place of ",
            Option("pair_by"),
            ".",
        )
    own = np.where(known, ids.index, len(ids.numbers) + np.arange(len(known)))
    _, person, rows = np.unique(own, return_inverse=True, return_counts=True)
    if rows.max() == 1:
        raise InputError(
            f"No id in {ids.name} appears in two groups, so there are no pairs. Check that the "
            "groups write their ids alike, or leave out ",
            Option("pair_by"),
            ".",
        )
    once = int((rows == 1).sum())
    message = (
        f"Rows are paired by {ids.name}: {len(rows) - once:,} people are in two groups or more"
    )
    if once:
        message += f", and {counted(once, 'person', 'people')} seen only once stay in their group"
    if not known.all():
        message += f" ({counted(int((~known).sum()), 'row')} with no id among them)"
    notes.append(Note("design", message + "."))
    return person


def unpaired_ids(table: Table, rows: Ints, group: Ints) -> list[Note]:
    """A caution when an id column suggests that the rows are not separate people."""
    for name in filter(names_id, table.names):
        if table.names.count(name) > 1:
            continue
        ids = table.ids(name).index[rows]
        known = ids >= 0
        people = len(np.unique(ids[known]))
        if len(rows) / 6 < people < 0.9 * known.sum():
            one_each = len(np.unique(ids[known] * (group.max() + 1) + group[known])) == known.sum()
            message = Message(
                f"{known.sum():,} rows share {people:,} values of {name} but were taken as "
                "separate people. If that is a person's id, pass ",
                Option("pair_by" if one_each else "cluster", name),
                ".",
            )
            return [Note("caution", message)]
    return []


def sampling_units(
    cluster: Column | None,
    strata: Column | None,
    rows: Ints,
    person: Ints | None,
    notes: list[Note],
) -> tuple[Ints, Ints]:
    """The unit of each of `rows`, and each unit's stratum. The columns cover the whole table."""
    unit = np.arange(len(rows)) if person is None else person
    if cluster is None and strata is None:
        who = "Respondents" if person is None else "People"
        notes.append(Note("design", f"{who} were taken as independent: no clusters were named."))
        return unit, np.zeros(unit.max() + 1, int)

    if cluster is not None:
        stratum = np.zeros_like(cluster.index) if strata is None else strata.index
        # A cluster's number need only be unique within its stratum.
        key = stratum * len(cluster.numbers) + cluster.index
        keys = np.unique(key[(cluster.index >= 0) & np.isin(stratum, stratum[rows])])
        unit, unit_stratum = np.searchsorted(keys, key[rows]), keys // len(cluster.numbers)
        if person is not None:
            _check_stays(person, unit, cluster.name)
    elif strata is not None:
        _check_stays(unit, strata.index[rows], strata.name)
        unit_stratum = np.zeros(unit.max() + 1, int)
        unit_stratum[unit] = strata.index[rows]

    noun = "respondent" if cluster is None else "cluster"
    unit_stratum = _merge_lonely(np.unique(unit_stratum, return_inverse=True)[1], noun, notes)
    parts = [f"{counted(len(unit_stratum), 'cluster')} ({cluster.name})"] if cluster else []
    if strata is not None:
        parts.append(f"{counted(unit_stratum.max() + 1, 'stratum', 'strata')} ({strata.name})")
    notes.append(Note("design", f"The sample was drawn in {' within '.join(parts)}."))
    return unit, unit_stratum


def _check_stays(person: Ints, place: Ints, name: str) -> None:
    first = np.zeros(person.max() + 1, int)
    first[person] = place
    if movers := len(np.unique(person[first[person] != place])):
        raise InputError(
            f"{name} changes between the rows of {counted(movers, 'person', 'people')}. Give each "
            "person the cluster and stratum in which they were sampled."
        )


def _merge_lonely(unit_stratum: Ints, noun: str, notes: list[Note]) -> Ints:
    """A stratum of one unit has no variance of its own, so it joins the next one."""
    sizes = np.bincount(unit_stratum)
    if sizes.min() > 1 or len(sizes) == 1:
        return unit_stratum
    merged, current, held = np.zeros(len(sizes), int), 0, 0
    for stratum, size in enumerate(sizes):
        merged[stratum] = current
        current, held = (current + 1, 0) if held + size > 1 else (current, 1)
    if held:
        merged[-1] -= 1
    lonely = counted(int((sizes == 1).sum()), "stratum", "strata")
    notes.append(Note("repaired", f"Merged {lonely} holding a single {noun} with a neighbour."))
    return merged[unit_stratum]


def cluster_counts(unit: Ints, group: Ints) -> Ints:
    """For each group."""
    return np.bincount(np.unique(group * (unit.max() + 1) + unit) // (unit.max() + 1))


def check_clusters(
    unit: Ints, group: Ints, labels: Sequence[str], name: str, notes: list[Note]
) -> None:
    count, label = min(zip(cluster_counts(unit, group).tolist(), labels, strict=True))
    found = f"The group {quoted(label)} lies in only {counted(count, 'cluster')} of {name}"
    if count < MIN_CLUSTERS:
        raise InputError(
            f"{found}, and at least {MIN_CLUSTERS} are needed. If clusters are numbered within "
            "strata, pass ",
            Option("strata"),
            " too.",
        )
    if count < FEW_CLUSTERS:
        notes.append(Note("caution", f"{found}, so its design-based uncertainty is rough."))
