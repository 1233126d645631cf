"""Where the people who give an answer lie, as the other items predict."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from bayesnet.numerics.arrays import Flags, Floats
from bayesnet.numerics.weighted import standard_scores

SURE = 4.0  # standard errors


@dataclass(frozen=True)
class Shortfall:
    """How far out a category's choosers lie, against where a true end's would at least."""

    place: float
    least: float
    error: float

    def shown(self, errors: float, share: float) -> bool:
        """Whether they fall that many errors short, and within that share of the way out."""
        return self.least - self.place > errors * self.error and self.place < share * self.least


class Prediction:
    """Each item as the sum of the others' scores, weighted by correlations that omit the row."""

    def __init__(self, targets: Floats, predictors: Floats, answered: Flags) -> None:
        ones = np.ones(len(targets))
        y, z = standard_scores(targets, ones), standard_scores(predictors, ones)
        weights = z.T @ y
        np.fill_diagonal(weights, 0)
        sums = z @ weights - y * ((z * z).sum(axis=1)[:, None] - z * z)
        fitted = ~np.isnan(targets)
        scores = standard_scores(np.where(answered, sums, np.nan), ones)
        self.scores = scores - _means(scores, fitted)
        self.slopes = np.maximum(_means(self.scores * y, fitted), 0)
        self.answered = answered

    def gap(self, near: Flags, far: Flags, items: Sequence[int], end: bool = True) -> Shortfall:
        """Pooled over `items`, with an error that allows for people who choose `far` often."""
        scores, near, far = self.scores[:, items], near[:, items], far[:, items]
        n_near, n_far = np.maximum(near.sum(axis=0), 1), np.maximum(far.sum(axis=0), 1)
        variance = 1 / n_near + 1 / n_far
        weights = near.any(axis=0) * far.any(axis=0) * self.slopes[items] / variance
        if not weights.any():
            return Shortfall(0, 0, 1)
        weights /= weights.sum()
        inner, outer = _means(scores, near), _means(scores, far)
        influence = near * (scores - inner) / n_near - far * (scores - outer) / n_far
        error = np.sqrt(max(np.sum((influence @ weights) ** 2), weights**2 @ variance))
        if end:  # A neighbour that nearly everybody chooses lies at the middle itself.
            shares = np.minimum(n_far / self.answered[:, items].sum(axis=0), 0.5)
            expected = [NormalDist().pdf(NormalDist().inv_cdf(x)) / x for x in shares]
            inner = np.maximum(inner, self.slopes[items] * expected / 2)
        return Shortfall(weights @ outer, weights @ inner, error)


def _means(scores: Floats, chosen: Flags) -> Floats:
    return (scores * chosen).sum(axis=0) / np.maximum(chosen.sum(axis=0), 1)
