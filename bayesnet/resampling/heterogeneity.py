"""Whether an edge varies between three or more groups, by Cochran's Q against the resamples."""

from dataclasses import dataclass

import numpy as np

from bayesnet.numerics.arrays import Flags, Floats
from bayesnet.options import Adjust
from bayesnet.resampling.pvalues import adjusted_p_values, p_values, pieces


@dataclass(frozen=True, eq=False)
class Heterogeneity:
    """Of the debiased edges. `variances` is (group, tested edge), and the rest (tested edge,).

    `sd` is DerSimonian and Laird's (1986) estimate of the true edge's SD between groups.
    """

    statistic: Floats
    p_value: Floats
    p_adjusted: Floats
    sd: Floats
    variances: Floats


class HeterogeneityTest:
    """From (group, edge) `observed` values and their (resample, group, edge) `resamples`.

    Each group is centred and scaled by its own resamples, so that neither its size nor its answer
    levels pass for a difference. The observed values count as one more, to stay exchangeable.
    """

    def __init__(self, observed: Floats, resamples: Floats, unknown: Flags | bool) -> None:
        count, mean = len(resamples), resamples.mean(axis=0, dtype=float)
        squares = sum(((part - mean) ** 2).sum(axis=0) for part in pieces(resamples))
        self._variances = np.where(unknown, np.inf, squares / max(count - 1, 1))
        self._centre = mean + (observed - mean) / (count + 1)
        squares = squares + (observed - mean) * (observed - self._centre)
        self._weights = np.where(unknown | (squares < 1e-14), 0, count / (squares + 1e-300))
        self._null = np.concatenate([self._q(part, self._weights) for part in pieces(resamples)])

    def _q(self, values: Floats, weights: Floats) -> Floats:
        left = values - self._centre
        left -= (weights * left).sum(-2, keepdims=True) / (weights.sum(axis=0) + 1e-300)
        return (weights * left**2).sum(axis=-2)

    def judge(self, values: Floats, adjust: Adjust) -> Heterogeneity:
        seen, null = self._q(values, self._weights), self._null
        mean = (null.sum(axis=0) + seen) / (len(null) + 1)
        adjusted = adjusted_p_values(np.fmax(seen - mean, 0), np.fmax(null - mean, 0), adjust)
        weights = (self._weights > 0) / (self._variances + 1e-14)
        total = weights.sum(axis=0) + 1e-300
        excess = np.maximum(self._q(values, weights) - null.mean(axis=0), 0)
        sd = np.sqrt(excess / np.maximum(total - (weights**2).sum(axis=0) / total, 1e-12))
        return Heterogeneity(seen, p_values(seen, null), adjusted, sd, self._variances)
