"""From resampled statistics to p-values, and their adjustment for many tests.

`null` always has the shape of `observed` after a leading axis of resamples. Tests are two-sided,
and the observed value counts as one resample, so no p-value is 0.
"""

import math
from collections.abc import Iterator

import numpy as np

from bayesnet.arrays import Floats
from bayesnet.settings import Adjust

# Values this close are tied: resamples are kept in single precision.
_TIE = 1e-6
_RESAMPLES_AT_ONCE = 64


def _pieces(null: Floats) -> Iterator[Floats]:
    """A few resamples at a time, so that the whole null distribution is never copied."""
    for start in range(0, len(null), _RESAMPLES_AT_ONCE):
        yield null[start : start + _RESAMPLES_AT_ONCE].astype(float)


def p_values(observed: Floats, null: Floats) -> Floats:
    bar = np.abs(observed) * (1 - _TIE)
    as_large = np.sum([(np.abs(part) >= bar).sum(axis=0) for part in _pieces(null)], axis=0)
    return (1 + as_large) / (1 + len(null))


def adjusted_p_values(
    observed: Floats,
    null: Floats,
    adjust: Adjust = "fdr",
    debiased: tuple[Floats, Floats] | None = None,
) -> Floats:
    """Adjust all of `observed` as one family. Its last axis lists tests on a common scale.

    "fdr" ranks the tests by their `debiased` observed and null values, where given. The lasso
    spreads a real difference onto neighbouring edges, which would count as discoveries too.
    """
    raw = p_values(observed, null)
    if adjust == "holm":
        return _holm(raw)
    if adjust == "bh":
        return benjamini_hochberg(raw)
    return np.maximum(benjamini_hochberg(_pooled_p_values(*debiased or (observed, null))), raw)


def resamples_needed(tests: int, alpha: float) -> int:
    """The fewest with which Holm or Benjamini-Hochberg can reject a single one of `tests`."""
    return math.ceil(tests / alpha - 1e-9) - 1


def _pooled_p_values(observed: Floats, null: Floats) -> Floats:
    """Each test's score against the scores of every test in every resample.

    A score is the distance from zero or from the null's centre, whichever is less, in standard
    deviations. Unequal sizes or selective skipping move that centre and the observed value with
    it; a real difference can move the centre alone. The observed values count as one more
    resample throughout, which keeps them exchangeable.
    """
    count = len(null) + 1
    mean = (observed + null.sum(axis=0, dtype=float)) / count
    squares, non_zero = (observed - mean) ** 2, (observed != 0).astype(int)
    for part in _pieces(null):
        squares += ((part - mean) ** 2).sum(axis=0)
        non_zero += (part != 0).sum(axis=0)
    # An edge that the lasso nearly always sets to zero has a tiny spread but an ordinary tail, so
    # each zero counts in the spread as a difference of the typical size.
    typical = squares.sum(-1, keepdims=True) / np.maximum(non_zero.sum(-1, keepdims=True), 1)
    spread = np.sqrt((squares + (count - non_zero) * typical) / count + 1e-300)
    # Aligned resamples keep a trace of the observed difference, so a small mean is no centre.
    centre = mean - np.clip(mean, -spread, spread)

    def scores(values: Floats) -> Floats:
        return (np.minimum(np.abs(values), np.abs(values - centre)) / spread).ravel()

    bar = scores(observed) * (1 - _TIE)
    smaller = np.searchsorted(np.sort(scores(observed)), bar)
    for part in _pieces(null):
        smaller += np.searchsorted(np.sort(scores(part)), bar)
    pool = observed.size * count
    return ((pool - smaller) / pool).reshape(observed.shape)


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


def familywise_p_values(observed: Floats, null: Floats) -> Floats:
    """Single-step adjustment of (contrast,) statistics by the smallest p-value in each resample.

    Comparing p-values, not statistics, stops the noisiest pair of groups from deciding alone.
    """
    values = np.abs(np.vstack([observed, null]))
    smaller = np.column_stack(
        [np.searchsorted(np.sort(column), column * (1 - _TIE)) for column in values.T]
    )
    return (smaller.max(axis=1)[:, None] >= smaller[0]).mean(axis=0)
