"""Whether each group's answers can carry a network: variation and joint answers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bayesnet.numerics.arrays import Flags, Floats, Ints
from bayesnet.phrases import counted, joined
from bayesnet.survey.findings import Finding, Fix, leave_out
from bayesnet.survey.limits import MIN_JOINT_ANSWERS
from bayesnet.survey.sample import Note
from bayesnet.survey.text import listed, quoted

FEW_JOINT_ANSWERS = 30
# With this many unusual answers, it is no accident that none of them meets another item.
_TELLING = 25


@dataclass(frozen=True)
class Moments:
    """(group, i, j) sums over the rows that answer both i and j: of 1, x_i and x_i^2."""

    joint: Floats
    sums: Floats
    squares: Floats
    unusual: Ints

    @classmethod
    def of(cls, answers: Floats, group: Ints) -> "Moments":
        """`answers` are sorted by group. `unusual` counts those that differ from the median."""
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
            parts.append((mask.T @ mask, x.T @ mask, (x * x).T @ mask, unusual))
        return cls(*(np.array(each) for each in zip(*parts, strict=True)))

    def sparse(self) -> Flags:
        return self.joint < MIN_JOINT_ANSWERS

    def filtered(self) -> Flags:
        """(group, i, j): j was put only to people who gave one answer to i."""
        spread = self.joint * self.squares - self.sums**2
        flat = spread <= 1e-10 * self.joint * self.squares
        answered = np.diagonal(self.joint, axis1=1, axis2=2)[:, :, None]
        expected = self.unusual[:, :, None] * self.joint / np.maximum(answered, 1)
        return flat & (expected >= _TELLING / 2) & ~self.sparse()


def unvarying_items(
    answers: Floats, group: Ints, names: Sequence[str], labels: Sequence[str]
) -> list[Finding]:
    found: dict[str, str] = {}
    for at, label in enumerate(labels):
        low, high = (extreme.reduce(answers[group == at]) for extreme in (np.fmin, np.fmax))
        for item in np.flatnonzero(~(low < high)).tolist():
            fault = "empty" if np.isnan(low[item]) else "constant"
            found.setdefault(names[item], f"{names[item]} is {fault} in the group {quoted(label)}")
    cause = f"{joined(found.values(), 3)}, so no edge can be estimated there."
    return [Finding(None, list(found), cause, [leave_out(list(found))])] * bool(found)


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

    pairs = np.where(np.eye(len(names), dtype=bool), np.inf, moments.joint)
    group, first, second = map(int, np.unravel_index(np.argmin(pairs), pairs.shape))
    fewest = int(pairs.min())
    who = f"Only {counted(fewest, 'person', 'people')}" if fewest else "Nobody"
    cause = f"{who}{where(group)} answered both {names[first]} and {names[second]}"
    if fewest < MIN_JOINT_ANSWERS:
        others = int(np.triu(moments.sparse().any(axis=0), 1).sum()) - 1
        cause += f", and an edge needs at least {MIN_JOINT_ANSWERS} joint answers."
        cause += f" The same holds for {counted(others, 'other pair')}." if others else ""
        shed = np.array(names)[~compatible_items(moments, moments.sparse())].tolist()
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
