"""Follow-up questions that were filled with their lowest answer for those who were never asked."""

from collections.abc import Iterator, Sequence

import numpy as np

from bayesnet.numerics.arrays import Flags, Floats, Ints
from bayesnet.survey.coding.coded import Coded
from bayesnet.survey.coding.table import Table
from bayesnet.survey.findings import Finding, Fix
from bayesnet.survey.text import listed

_LEAST_ROWS = 20
_LOOK_BACK = 4


def filled_skips(
    table: Table, coded: Sequence[Coded], answers: Floats, rows: Ints
) -> list[Finding]:
    """Everybody behind some gate has the lowest answer to several items, without one exception.

    A gate is an answer to one item or to a column just before the items, or a no to two items.
    """
    lowest = np.nanmin(answers, axis=0)
    low, higher = answers == lowest, answers > lowest
    able = np.flatnonzero(low.sum(axis=0) >= max(_LEAST_ROWS, len(rows) / 20))
    if len(able) < 2:
        return []
    raised, level = higher[:, able].astype(np.float32), low[:, able].astype(np.float32)
    best: tuple[float, list[str], Flags, list[str]] = (0, [], low[:, 0], [])
    for gates, closed in _gates(table, coded, answers, rows, able):
        filled = closed.astype(np.float32) @ level
        # What the others' rate would give. A strong association still leaves some of it.
        expected = (
            filled
            * raised.sum(axis=0)
            / np.maximum(raised.sum(axis=0) + level.sum(axis=0) - filled, 1)
        )
        silent = (closed.astype(np.float32) @ raised == 0) & (expected >= 10)
        silent &= [coded[at].name not in gates for at in able.tolist()]
        expected *= [0.4 if coded[at].kind == "binary" else 1 for at in able.tolist()]
        evidence = expected[silent].sum() * (silent.sum() - 1) / max(silent.sum(), 1)
        if evidence > max(best[0], 100):
            best = evidence, gates, closed, [coded[at].name for at in able[silent]]
    _, gates, closed, names = best
    if not names:
        return []
    if len(gates) == 1:  # Other answers to the same question may close it too.
        index = table.column(gates[0]).index[rows] + 1
        passed = higher[:, [each.name in names for each in coded]].any(axis=1)
        closed = closed | ((np.bincount(index, passed) == 0) & (np.bincount(index) >= 5))[index]
    cause = (
        f"All {closed.sum():,} people with certain answers to {listed(gates)} have the "
        f"lowest answer to {listed(names)}, as if skipped questions had been filled in. That "
        "invents edges."
    )
    among = [each.name for each in coded if each.name in gates]
    condition = "To analyse the follow-ups among those who were asked"
    fix = Fix(condition, without=among, rows=rows[closed], emptied=names)
    return [Finding("filled_skips", names, cause, [fix])]


def _gates(
    table: Table, coded: Sequence[Coded], answers: Floats, rows: Ints, able: Ints
) -> Iterator[tuple[list[str], Flags]]:
    names = [each.name for each in coded]
    lowest = np.nanmin(answers, axis=0)
    ends = np.hstack([answers == lowest, answers == np.nanmax(answers, axis=0)])
    # A few people with a higher answer rule out nearly every gate, which saves trying them all.
    open_for = np.zeros((len(names), 2 * len(names)), int)
    for at in able:
        passed = ends[np.flatnonzero(answers[:, at] > lowest[at])[:400]].astype(np.float32)
        unseen = passed[:, : len(names)].T @ passed == 0
        unseen[:, len(names) :] = np.diag(~passed[:, len(names) :].any(axis=0))
        unseen[at], unseen[:, at] = False, False
        open_for += unseen
    sizes = ends[:, : len(names)].astype(np.float32).T @ ends.astype(np.float32)
    sizes[:, len(names) :] = ends[:, len(names) :].sum(axis=0)
    promise = np.triu(open_for > 1) * (sizes >= _LEAST_ROWS) * sizes * open_for
    for flat in np.argsort(-promise, axis=None)[: min(np.count_nonzero(promise), 30)]:
        first, second = divmod(int(flat), 2 * len(names))
        if second >= len(names):
            yield [names[first]], ends[:, second]
        else:
            yield (
                list(dict.fromkeys([names[first], names[second]])),
                ends[:, first] & ends[:, second],
            )
    start = min(map(table.names.index, names))
    for name in table.names[max(start - _LOOK_BACK, 0) : start]:
        if table.names.count(name) == 1 and len(table.column(name).numbers) <= 5:
            index = table.column(name).index[rows]
            yield from (([name], index == value) for value in np.unique(index))
