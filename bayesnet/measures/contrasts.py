"""Which groups are compared with which."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from bayesnet.numerics.arrays import Flags, Floats
from bayesnet.survey.sample import Sample

REST = "rest"


@dataclass(frozen=True, eq=False)
class Contrast:
    """One weighted sum of groups minus another.

    Attributes
    ----------
    weights : (side, group)
    ends : tuple or None
        For a line, the highest and the lowest score. The sides are its values there.
    """

    labels: tuple[str, str]
    weights: Floats
    ends: tuple[float, float] | None = None

    @property
    def vector(self) -> Floats:
        return self.weights[0] - self.weights[1]

    @property
    def span(self) -> float:
        """What a difference is divided by to give a slope."""
        return self.ends[0] - self.ends[1] if self.ends else 1.0

    def sides(self, values: Floats, axis: int = 0) -> list[Floats]:
        """The two sums over the groups, which lie along `axis`."""
        return [_summed(side, values, axis) for side in self.weights]

    def of(self, values: Floats, axis: int = 0) -> Floats:
        if np.count_nonzero(self.weights) == 2:
            return np.subtract(*self.sides(values, axis))
        return _summed(self.vector, values, axis)

    def own(self, values: Floats, axis: int = 0) -> Floats:
        """As `of`, but a group differs from its rest only as far as from the median group too.

        One odd group moves the average of every other group's rest, but not the median.
        """
        difference = self.of(values, axis)
        if np.count_nonzero(self.weights[1]) == 1 or self.ends:
            return difference
        from_median = _summed(self.weights[0], values, axis) - np.median(values, axis)
        return nearer_zero(difference, from_median)


def nearer_zero(first: Floats, second: Floats) -> Floats:
    """0 where their signs differ."""
    return np.clip(second, np.minimum(first, 0), np.maximum(first, 0))


def _summed(weights: Floats, values: Floats, axis: int) -> Floats:
    (members,) = weights.nonzero()
    if len(members) == 1 and weights[members[0]] == 1:  # a lone group's draws are not copied
        return np.moveaxis(values, axis, 0)[members[0]]
    weights = weights.astype(np.result_type(values, np.float32))
    if axis % values.ndim == values.ndim - 1:
        return values @ weights
    return weights @ np.moveaxis(values, axis, -2)


def contrasts_of(sample: Sample) -> list[Contrast]:
    """Each pair, first minus second; each group minus the rest; or a line's end minus its start."""
    labels = sample.group_labels
    alone = np.eye(len(labels))
    if sample.has_line:
        places = np.argmax(sample.scores), np.argmin(sample.scores)
        high, low = (sample.scores[g] for g in places)
        by_score = sample.banded or sample.contrast == "scores"
        first, second = (
            f"trend at {sample.shown_score(sample.scores[g]) if by_score else labels[g]}"
            for g in places
        )
        return [Contrast((first, second), _line_weights(sample, [high, low]), (high, low))]
    if sample.contrast == "rest":
        others = (1 - alone) * sample.shares
        others /= others.sum(axis=1, keepdims=True)
        return [Contrast((x, REST), np.array([alone[g], others[g]])) for g, x in enumerate(labels)]
    pairs = combinations(range(len(labels)), 2)
    return [Contrast((labels[a], labels[b]), alone[[a, b]]) for a, b in pairs]


def each_contrast(
    sample: Sample, values: Floats, axis: int = 0, own: bool = False
) -> Iterator[Floats]:
    """Each contrast's `of`, or its `own`, with the rest's average taken once for all groups."""
    if sample.contrast != "rest" or len(sample.shares) == 2:
        yield from (contrast.of(values, axis) for contrast in contrasts_of(sample))
        return
    mean = _summed(np.array(sample.shares), values, axis)
    median = np.median(values, axis) if own else mean
    for group, share in zip(np.moveaxis(values, axis, 0), sample.shares, strict=True):
        difference = (group - mean) / (1 - share)
        yield nearer_zero(difference, group - median) if own else difference


def contrasted(sample: Sample, values: Floats, axis: int = 0) -> Floats:
    """`values` with the groups along `axis` replaced by their contrasts."""
    return np.stack(list(each_contrast(sample, values, axis)), axis)


def unknown_contrasts(sample: Sample, unknown: Flags) -> Flags:
    """(group, ...) to (contrast, ...): those with a side that is one group, which lacks it."""
    lone = [np.flatnonzero((x.weights == 1).any(axis=0)) for x in contrasts_of(sample)]
    return np.array([unknown[groups].any(axis=0) for groups in lone])


def both_sides(sample: Sample, values: Floats) -> Floats:
    """(group, ...) to (2, contrast, ...)."""
    return np.stack([contrast.sides(values) for contrast in contrasts_of(sample)], 1)


def line_at(sample: Sample, values: Floats, at: Floats, axis: int = 0) -> Floats:
    """`values` with the groups along `axis` replaced by their line's values `at` some scores."""
    return np.stack([_summed(own, values, axis) for own in _line_weights(sample, at)], axis)


def _line_weights(sample: Sample, at: Floats | list[float], shares: Floats | None = None) -> Floats:
    """(place, group): the weighted least-squares line. Without a spread of scores, the mean."""
    shares = np.array(sample.shares) if shares is None else shares
    shares, scores = shares / shares.sum(), np.array(sample.scores)
    if not sample.has_line or not np.ptp(scores[shares > 0]):
        return np.tile(shares, (len(at), 1))
    mean = shares @ scores
    pull = shares * (scores - mean)
    return shares + np.outer(np.subtract(at, mean), pull / (pull @ (scores - mean)))


def completed(sample: Sample, edges: Floats) -> Floats:
    """(..., group, edge), with those that a group cannot estimate taken from the other groups.

    They are put on the others' line, or at their mean, where they have no say in a contrast.
    """
    if sample.unknown is None:
        return edges
    edges, scores = edges.copy(), np.array(sample.scores or sample.shares)
    patterns, which = np.unique(sample.unknown, axis=1, return_inverse=True)
    for number, lacking in enumerate(patterns.T):
        if lacking.any() and not lacking.all():
            weights = _line_weights(sample, scores[lacking], ~lacking * np.array(sample.shares))
            columns = np.flatnonzero(which.ravel() == number)
            known = edges[..., columns][..., ~lacking, :]
            edges[..., np.flatnonzero(lacking)[:, None], columns] = weights[:, ~lacking] @ known
    return edges


def with_scatter(sample: Sample, draws: Floats, rng: np.random.Generator, axis: int) -> Floats:
    """Unpooled draws of the groups' values, tilted so that their line speaks of groups like these.

    Axes before the groups' `axis` are draws. Where groups are the units, the slope's variance is at
    least that which their scatter about the line gives (HC3), and it has the tails of a t.
    """
    if sample.contrast != "scores":
        return draws
    scores, (line,) = np.array(sample.scores), contrasts_of(sample)
    hat, over = _line_weights(sample, scores), tuple(range(axis))
    means, change = np.moveaxis(draws.mean(axis=over), 0, -1), line.of(draws, axis)
    leverage = np.minimum(hat.diagonal(), 1 - 1e-6)
    scatter = (means - means @ hat.T) ** 2 @ (line.vector / (1 - leverage)) ** 2
    change -= change.mean(axis=over)
    df = len(scores) - 2
    tails = df / rng.chisquare(df, change.shape)
    widening = np.sqrt(np.maximum(scatter / (change.var(axis=over) + 1e-30), 1) * tails)
    tilt = (scores - np.average(scores, weights=sample.shares)) / line.span
    moved = np.multiply.outer(tilt, change * (widening - 1)).astype(draws.dtype)
    return draws + np.moveaxis(moved, 0, axis)
