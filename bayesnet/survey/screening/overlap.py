"""Whether each group's answers can carry a network: variation and joint answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bayesnet.numerics.arrays import Flags, Floats, Ints, to_edges
from bayesnet.phrases import counted, joined
from bayesnet.survey.findings import Finding, Fix, leave_out
from bayesnet.survey.limits import MIN_JOINT_ANSWERS
from bayesnet.survey.sample import Note
from bayesnet.survey.text import listed, quoted

FEW_JOINT_ANSWERS = 30
AMONG_OTHERS = (
    "Such edges are compared among the other groups only. A group's other edges are not "
    "conditioned on an item that it lacks, which the tests allow for."
)
# With this many unusual answers, it is no accident that none of them meets another item.
_TELLING = 25


@dataclass(frozen=True)
class Moments:
    """(group, i, j) sums over the rows that answer both i and j: of 1, x_i and x_i^2."""

    joint: Floats
    sums: Floats
    squares: Floats
    unusual: Ints
    constant: Flags

    @classmethod
    def of(cls, answers: Floats, group: Ints) -> "Moments":
        """`answers` are sorted by group. `unusual` counts those that differ from the median.

        It and `constant`, which includes empty, are (group, item).
        """
        some = pd.DataFrame(answers[:: max(len(answers) // 500, 1)])
        centre = some.quantile(0.5, interpolation="lower").fillna(0).to_numpy()
        unit = some.std().fillna(1).to_numpy()
        parts = []
        for block in np.split(answers, np.flatnonzero(np.diff(group)) + 1):
            seen = ~np.isnan(block)
            x = (block - centre) / np.where(unit > 0, unit, 1)
            x[~seen] = 0
            mask = seen.astype(float)
            off = np.count_nonzero(x, axis=0)
            unusual = np.minimum(off, seen.sum(axis=0) - off)
            constant = ~(np.fmin.reduce(block) < np.fmax.reduce(block))
            parts.append((mask.T @ mask, x.T @ mask, (x * x).T @ mask, unusual, constant))
        return cls(*(np.array(each) for each in zip(*parts, strict=True)))

    def sparse(self) -> Flags:
        return self.joint < MIN_JOINT_ANSWERS

    def unknown(self) -> Flags:
        """(group, i, j): too few answered both, or one of them does not vary in the group."""
        return self.sparse() | self.constant[:, :, None] | self.constant[:, None, :]

    def filtered(self) -> Flags:
        """(group, i, j): j was put only to people who gave one answer to i."""
        spread = self.joint * self.squares - self.sums**2
        flat = spread <= 1e-10 * self.joint * self.squares
        answered = np.diagonal(self.joint, axis1=1, axis2=2)[:, :, None]
        expected = self.unusual[:, :, None] * self.joint / np.maximum(answered, 1)
        return flat & (expected >= _TELLING / 2) & ~self.sparse()


def _in_too_many(troubles: Flags) -> Flags:
    """(group, ...) `troubles`, but only those that leave fewer than two groups to compare."""
    return troubles & ((~troubles).sum(axis=0) < 2)


def _unvarying(
    moments: Moments, flags: Flags, names: Sequence[str], labels: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """For each flagged (group, item), the item and a clause."""
    for group, item in np.argwhere(flags):
        fault = "constant" if moments.joint[group, item, item] else "empty"
        yield names[item], f"{names[item]} is {fault} in the group {quoted(labels[group])}"


def unvarying_items(moments: Moments, names: Sequence[str], labels: Sequence[str]) -> list[Finding]:
    found = dict(_unvarying(moments, _in_too_many(moments.constant), names, labels))
    cause = f"{joined(found.values(), 3)}, so no edge can be estimated there."
    return [Finding(None, list(found), cause, [leave_out(list(found))])] * bool(found)


def unknown_edges(
    moments: Moments, names: Sequence[str], labels: Sequence[str], notes: list[Note]
) -> Flags | None:
    """(group, edge): those that some groups cannot estimate, though others can."""
    if not (unknown := to_edges(moments.unknown())).any():
        return None
    causes = [clause for _, clause in _unvarying(moments, moments.constant, names, labels)]
    unmet = unknown & ~to_edges(moments.constant[:, :, None] | moments.constant[:, None, :])
    causes += [
        f"{counted(int(own.sum()), 'pair')} of items had fewer than {MIN_JOINT_ANSWERS} joint "
        f"answers in the group {quoted(label)}"
        for label, own in zip(labels, unmet, strict=True)
        if own.any()
    ]
    notes.append(Note("caution", f"{joined(causes, 6)}. {AMONG_OTHERS}"))
    return unknown


def compatible_items(moments: Moments, clash: Flags) -> Flags:
    """A large set of items that all were asked together, found by shedding the worst first."""
    clash = np.asarray(clash.any(axis=0) | clash.any(axis=0).T)
    answered = np.diagonal(moments.joint.sum(axis=0))
    keep: Flags = np.full(len(clash), True)
    while (clashes := clash[:, keep].sum(axis=1) * keep).any():
        keep[np.lexsort((answered, -clashes))[0]] = False
    return keep


def unmet_pairs(
    moments: Moments, names: Sequence[str], labels: Sequence[str], notes: list[Note]
) -> list[Finding]:
    """Items that were not put to the same people. A pair that barely was gets a caution."""

    def where(group: int) -> str:
        return f" in the group {quoted(labels[group])}" if len(labels) > 1 else ""

    unmet = _in_too_many(moments.unknown()) & moments.sparse()
    pairs = np.where(
        np.eye(len(names), dtype=bool) | moments.unknown() & ~unmet, np.inf, moments.joint
    )
    group, first, second = map(int, np.unravel_index(np.argmin(pairs), pairs.shape))
    fewest = int(moments.joint[group, first, second])
    who = f"Only {counted(fewest, 'person', 'people')}" if fewest else "Nobody"
    cause = f"{who}{where(group)} answered both {names[first]} and {names[second]}"
    if fewest < MIN_JOINT_ANSWERS:
        others = int(np.triu(unmet.any(axis=0), 1).sum()) - 1
        cause += f", and an edge needs at least {MIN_JOINT_ANSWERS} joint answers."
        cause += f" The same holds for {counted(others, 'other pair')}." if others else ""
        shed = np.array(names)[~compatible_items(moments, unmet)].tolist()
        return [Finding(None, shed, cause, [Fix(f"To leave out {listed(shed)}", without=shed)])]
    if fewest < FEW_JOINT_ANSWERS and fewest < moments.joint[group].max() / 2:
        notes.append(Note("caution", f"{cause}, so their edge rests on very little."))
    if not len(filtered := np.argwhere(moments.filtered())):
        return []
    group, first, second = filtered[0]
    gates = [names[at] for at in np.unique(filtered[:, 1])]
    cause = (
        f"Everyone{where(group)} who answered {names[second]} gave the same answer to "
        f"{names[first]}, as happens with a follow-up question, so their edge cannot be estimated."
    )
    return [
        Finding("follow_up", gates, cause, [Fix(f"To leave out {listed(gates)}", without=gates)])
    ]
