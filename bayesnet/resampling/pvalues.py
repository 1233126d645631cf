"""From resampled statistics to p-values, and their adjustment for many tests.

`null` always has the shape of `observed` after a leading axis of resamples. Tests are two-sided,
and the observed value counts as one resample, so no p-value is 0.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import numpy as np

from bayesnet.numerics.arrays import Floats
from bayesnet.options import Adjust

# Values this close are tied: resamples are kept in single precision.
_TIE = 1e-6
_RESAMPLES_AT_ONCE = 64


def pieces(null: Floats) -> Iterator[Floats]:
    """A few resamples at a time, so that the whole null distribution is never copied."""
    for start in range(0, len(null), _RESAMPLES_AT_ONCE):
        yield null[start : start + _RESAMPLES_AT_ONCE].astype(float)


def p_values(observed: Floats, null: Floats) -> Floats:
    bar = np.abs(observed) * (1 - _TIE)
    as_large = np.sum([(np.abs(part) >= bar).sum(axis=0) for part in pieces(null)], axis=0)
    return (1 + as_large) / (1 + len(null))


def adjusted_p_values(observed: Floats, null: Floats, adjust: Adjust = "fdr") -> Floats:
    """Adjust all of `observed` as one family. Its last axis lists tests on a common scale."""
    raw = p_values(observed, null)
    if adjust == "holm":
        return _holm(raw)
    if adjust == "bh":
        return benjamini_hochberg(raw)
    return np.maximum(false_discovery_p_values(observed, null), raw)


def resamples_needed(tests: int, alpha: float) -> int:
    """The fewest with which Holm or Benjamini-Hochberg can reject a single one of `tests`."""
    return math.ceil(tests / alpha - 1e-9) - 1


class _NullScale:
    """Each test's null moments, from which scores on a scale common to all tests are made.

    A score is the distance from zero or from the null's centre, whichever is less, in standard
    deviations. Unequal sizes or selective skipping move that centre and the observed value with
    it; a real difference can move the centre alone.
    """

    def __init__(self, null: Floats) -> None:
        self._count, self.mean = len(null), null.mean(axis=0, dtype=float)
        self._squares = sum(((part - self.mean) ** 2).sum(axis=0) for part in pieces(null))
        self._non_zero = sum((part != 0).sum(axis=0) for part in pieces(null))

    def scorer(self, observed: Floats) -> Callable[[Floats], Floats]:
        """`observed` counts as one more resample, which keeps it exchangeable with the rest."""
        count = self._count + 1
        mean = self.mean + (observed - self.mean) / count
        squares = self._squares + (observed - self.mean) * (observed - mean)
        non_zero = self._non_zero + (observed != 0)
        # An edge that the lasso nearly always sets to zero has a tiny spread but an ordinary tail,
        # so each zero counts in the spread as a difference of the typical size.
        typical = squares.sum(-1, keepdims=True) / np.maximum(non_zero.sum(-1, keepdims=True), 1)
        spread = np.sqrt((squares + (count - non_zero) * typical) / count + 1e-300)
        # Aligned resamples keep a trace of the observed difference, so a small mean is no centre.
        centre = mean - np.clip(mean, -spread, spread)
        return lambda values: (np.minimum(np.abs(values), np.abs(values - centre)) / spread).ravel()


def _share_as_large(scores: Floats, sorted_pools: Iterable[Floats]) -> Floats:
    order, as_large, total = np.argsort(scores), np.zeros(len(scores)), 0
    bar = scores[order] * (1 - _TIE)  # Searching for them in order is several times faster.
    for pool in chain([scores[order]], sorted_pools):
        as_large[order] += len(pool) - np.searchsorted(pool, bar)
        total += len(pool)
    return as_large / total


def false_discovery_p_values(observed: Floats, null: Floats) -> Floats:
    """Benjamini-Hochberg, with each test's score set against those of all tests and resamples."""
    score = _NullScale(null).scorer(observed)
    pools = (np.sort(score(part)) for part in pieces(null))
    return benjamini_hochberg(_share_as_large(score(observed), pools).reshape(observed.shape))


class SharedNull:
    """`false_discovery_p_values` for many studies that share one (resample, test) null.

    The null is scored and sorted once, so unlike in a real test no study's own values move it.
    """

    def __init__(self, null: Floats) -> None:
        self._scale = _NullScale(null)
        self._pool = np.sort(self._scale.scorer(self._scale.mean)(null))

    def adjusted_p_values(self, observed: Floats) -> Floats:
        scores = self._scale.scorer(observed)(observed)
        return benjamini_hochberg(_share_as_large(scores, [self._pool]))


def benjamini_hochberg(p: Floats) -> Floats:
    order = np.argsort(p, axis=None)[::-1]
    adjusted = np.empty(p.size)
    adjusted[order] = np.minimum.accumulate(p.ravel()[order] * p.size / np.arange(p.size, 0, -1))
    return adjusted.reshape(p.shape)


def _holm(p: Floats) -> Floats:
    order = np.argsort(p, axis=None)
    adjusted = np.empty(p.size)
    adjusted[order] = np.maximum.accumulate(p.ravel()[order] * np.arange(p.size, 0, -1))
    return np.minimum(adjusted, 1).reshape(p.shape)


def familywise_p_values(observed: Floats, null: Floats, clarity: Floats | None = None) -> Floats:
    """Single-step adjustment of (contrast,) statistics by the smallest p-value in each resample.

    Comparing p-values, not statistics, stops the noisiest contrast from deciding alone. Each one's
    largest value has the same p-value, so among many contrasts nothing could be found unless such
    ties were broken. They go by the (1 + resample, contrast) `clarity`, by default standard scores.
    """
    values = np.abs(np.vstack([observed, null]))
    shares = shares_as_large(values)
    if len(observed) > 1:
        clarity = standardised(values) if clarity is None else clarity
        ranks = shares_as_large(clarity.reshape(-1, 1) - clarity.min()).reshape(values.shape)
        shares += ranks / (2 * len(values))
    return (shares.min(axis=1)[:, None] <= shares[0]).mean(axis=0)


def standardised(values: Floats) -> Floats:
    """Along the first axis."""
    return (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-300)


def shares_as_large(values: Floats) -> Floats:
    """The p-value that each row of non-negative (row, test) `values` has among all the rows."""
    smaller = [np.searchsorted(np.sort(column), column * (1 - _TIE)) for column in values.T]
    return 1 - np.column_stack(smaller) / len(values)
