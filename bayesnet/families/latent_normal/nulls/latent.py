"""Latent normal scores that are consistent with one group's answers."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from bayesnet.families.latent_normal.estimation.repair import repair
from bayesnet.families.latent_normal.estimation.tables import code_answers
from bayesnet.numerics import single
from bayesnet.numerics.arrays import Floats, Ints, category_codes
from bayesnet.numerics.compiled import kernel
from bayesnet.numerics.normal import FAR
from bayesnet.numerics.weighted import column_moments

_ROWS_AT_ONCE = 256
_BELOW_ONE = np.nextafter(single.ONE, np.float32(0))  # A score at its bound could change category.


@dataclass(frozen=True, eq=False)
class Margins:
    """How one group turns latent scores into answers.

    `cuts` is (item, threshold), from ``-FAR`` to ``FAR``. A continuous item, which has 0
    `categories`, uses `mean` and `spread` instead.
    """

    categories: Ints
    cuts: Floats
    mean: Floats
    spread: Floats

    @classmethod
    def of(cls, answers: Floats, categories: Ints, weights: Floats | None = None) -> "Margins":
        weights = np.ones(len(answers)) if weights is None else weights
        items, most = np.arange(len(categories)), max(int(categories.max()), 1)
        _, cuts = code_answers(np.ascontiguousarray(answers, float), weights, items, most)
        mean, variance = column_moments(answers, weights)
        return cls(categories, cuts, mean, np.sqrt(variance))

    def bounds(self, answers: Floats) -> tuple[Floats, Floats]:
        """The lowest and highest score, each (item, row), that gives each answer."""
        answers = np.ascontiguousarray(answers.T)
        missing, continuous = np.isnan(answers), self.categories == 0
        codes = np.where(missing | continuous[:, None], 0, answers).astype(int)
        low, high = (np.take_along_axis(self.cuts, codes + side, 1) for side in (0, 1))
        centred = answers[continuous] - self.mean[continuous, None]
        low[continuous] = high[continuous] = centred / self.spread[continuous, None]
        low[missing], high[missing] = -FAR, FAR
        return low, high

    def answers(self, scores: Floats) -> Floats | Ints:
        """The (row, item) answers that (item, row) `scores` give, as bytes if all are codes."""
        codes = category_codes(scores.T, self.cuts[:, 1:-1])
        continuous = self.categories == 0
        if not continuous.any():
            return codes.copy()
        answers = codes.astype(float, order="C")
        answers[:, continuous] = scores[continuous].T * self.spread[continuous]
        answers[:, continuous] += self.mean[continuous]
        return answers


def starting_scores(low: Floats, high: Floats) -> Floats:
    """The median of a standard normal between each pair of bounds."""
    return np.clip(ndtri((ndtr(low) + ndtr(high)) / 2), low, high)


def precision_of(correlations: Floats) -> Floats:
    return np.linalg.inv(repair(np.nan_to_num(correlations))[0])


def redraw(
    scores: Floats,
    low: Floats,
    high: Floats,
    precision: Floats,
    rng: np.random.Generator,
    sweeps: int,
) -> Floats:
    """(item, row) `scores` after Gibbs sweeps on a normal that is truncated to the bounds."""
    scores = np.clip(scores, low, high)
    for _ in range(sweeps):
        _sweep(scores, low, high, precision, rng)
    return scores


@kernel
def _sweep(
    scores: Floats, low: Floats, high: Floats, precision: Floats, rng: np.random.Generator
) -> None:
    """One slice-sampling step for every score, given the row's others."""
    p, rows = scores.shape
    pull = np.empty(_ROWS_AT_ONCE)
    for start in range(0, rows, _ROWS_AT_ONCE):
        size = min(_ROWS_AT_ONCE, rows - start)
        for j in range(p):
            variance = 1.0 / precision[j, j]
            for r in range(size):
                pull[r] = 0.0
            for k in range(p):
                slope = precision[j, k] * variance
                for r in range(size):
                    pull[r] += slope * scores[k, np.uint64(start + r)]
            own, lows, highs = scores[j, start:], low[j, start:], high[j, start:]
            bits = single.random_bits(size, rng)
            for r in range(size):
                height, place = single.uniform(bits[0, r]), single.uniform(bits[1, r])
                mean = own[r] - pull[r]
                reach = (pull[r] ** 2 + 2.0 * variance * abs(single.log(height))) ** 0.5
                left, right = max(lows[r], mean - reach), min(highs[r], mean + reach)
                own[r] = left + min(place, _BELOW_ONE) * (right - left)
