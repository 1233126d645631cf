"""Whether each group's answers can carry a network: variation, joint answers, no redundancy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bayesnet.errors import InputError
from bayesnet.numerics.arrays import Flags, Floats, Ints
from bayesnet.phrases import counted
from bayesnet.survey.limits import MIN_JOINT_ANSWERS
from bayesnet.survey.sample import Note
from bayesnet.survey.text import listed, quoted

FEW_JOINT_ANSWERS = 30
# With this many unusual answers, it is no accident that none of them meets another item.
_TELLING = 25


@dataclass(frozen=True)
class Moments:
    """(group, i, j) sums over the rows that answer both i and j: of 1, x_i, x_i^2 and x_i x_j."""

    joint: Floats
    sums: Floats
    squares: Floats
    products: Floats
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
            parts.append((mask.T @ mask, x.T @ mask, (x * x).T @ mask, x.T @ x, unusual))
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


def check_variation(
    answers: Floats, group: Ints, names: Sequence[str], labels: Sequence[str]
) -> None:
    for label, block in zip(
        labels, np.split(answers, np.flatnonzero(np.diff(group)) + 1), strict=True
    ):
        low, high = np.fmin.reduce(block), np.fmax.reduce(block)
        for bad, fault in ((np.isnan(low), "empty"), (low == high, "constant")):
            if bad.any():
                raise InputError(
                    f"{listed(np.array(names)[bad])} {'is' if bad.sum() == 1 else 'are'} {fault} "
                    f"in the group {quoted(label)}, so no edge can be estimated there. Leave "
                    "such items out of items=, or pool this group with another."
                )


def compatible_items(moments: Moments) -> Flags:
    """A large set of items that all were asked together, found by shedding the worst first."""
    clash = np.asarray((moments.sparse() | moments.filtered()).any(axis=0))
    clash |= clash.T
    answered = np.diagonal(moments.joint.sum(axis=0))
    keep: Flags = np.full(len(clash), True)
    while (clashes := clash[:, keep].sum(axis=1) * keep).any():
        keep[np.lexsort((answered, -clashes))[0]] = False
    return keep


def check_overlap(
    moments: Moments, names: Sequence[str], labels: Sequence[str], notes: list[Note]
) -> None:
    def where(group: int) -> str:
        return f" in the group {quoted(labels[group])}" if len(labels) > 1 else ""

    pairs = np.where(np.eye(len(names), dtype=bool), np.inf, moments.joint)
    group, first, second = map(int, np.unravel_index(np.argmin(pairs), pairs.shape))
    fewest = int(pairs.min())
    who = f"Only {counted(fewest, 'person', 'people')}" if fewest else "Nobody"
    found = f"{who}{where(group)} answered both {names[first]} and {names[second]}"
    if fewest < MIN_JOINT_ANSWERS:
        others = int(np.triu(moments.sparse().any(axis=0), 1).sum()) - 1
        found += f", and an edge needs at least {MIN_JOINT_ANSWERS} joint answers."
        found += f" The same holds for {counted(others, 'other pair')}." if others else ""
        raise InputError(f"{found} {_remedy(moments, names)}")
    if len(filtered := np.argwhere(moments.filtered())):
        group, first, second = filtered[0]
        raise InputError(
            f"Everyone{where(int(group))} who answered {names[second]} gave the same answer to "
            f"{names[first]}, as happens with a follow-up question, so their edge cannot be "
            f"estimated. {_remedy(moments, names)}"
        )
    if fewest < FEW_JOINT_ANSWERS and fewest < moments.joint[group].max() / 2:
        notes.append(Note("caution", f"{found}, so their edge rests on very little."))


def _remedy(moments: Moments, names: Sequence[str]) -> str:
    keep = compatible_items(moments)
    if keep.sum() < 2:
        return "Choose items that were put to the same people, or larger groups."
    kept, shed = (np.array(names)[which].tolist() for which in (keep, ~keep))
    paste = f": items={quoted(kept)}" if len(kept) <= 40 else ""
    return f"Leave out {listed(shed, 12)}, so that all items were put to the same people{paste}."


def check_duplicates(moments: Moments, names: Sequence[str]) -> None:
    joint, sums = moments.joint.sum(axis=0), moments.sums.sum(axis=0)
    spread = joint * moments.squares.sum(axis=0) - sums**2
    shared = joint * moments.products.sum(axis=0) - sums * sums.T
    same = (shared**2 >= (1 - 1e-9) * spread * spread.T) & (spread > 1e-6) & (spread.T > 1e-6)
    if len(pairs := np.argwhere(np.triu(same, 1))):
        first, second = pairs[0]
        how = "the same answers" if shared[first, second] > 0 else "exactly reversed answers"
        raise InputError(
            f"{names[first]} and {names[second]} are duplicates: they hold {how}, so neither has "
            "edges of its own. Leave one of them out of items=."
        )


def dependent_items(answers: Floats) -> list[int]:
    """Items of which one is an exact sum of the others, as a total or a ranking is; or none."""
    complete = answers[~np.isnan(answers).any(axis=1)]
    if len(complete) < 3 * answers.shape[1] + 20:
        return []
    complete = complete[:: max(len(complete) // 5000, 1)]
    # Rare answers can line up by chance.
    common = np.flatnonzero((complete != np.median(complete, axis=0)).sum(axis=0) >= _TELLING)
    if len(common) < 3:
        return []
    values, vectors = np.linalg.eigh(np.corrcoef(complete[:, common], rowvar=False))
    return common[np.abs(vectors[:, 0]) > 1e-3].tolist() if values[0] < 1e-9 else []
