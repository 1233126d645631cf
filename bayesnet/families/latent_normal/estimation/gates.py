"""Regressions of a latent item on the latent gates, which selection on the gates does not bias."""

import math

import numpy as np
from scipy.special import ndtri

from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.compiled import helper, kernel
from bayesnet.numerics.normal import FAR, below, density

_SLOPE_PRECISION = 1 / 2.5**2  # A weak normal prior, for a gate that hardly varies among the asked.
_MEAN_SQUARE = 0.83  # Of 3 tanh(x / 3), for a standard normal x.
_MAX_STEPS, _TOLERANCE = 40, 1e-3


@helper
def mass(low: float, high: float) -> float:
    """Worked out in the nearer tail, where small probabilities keep their digits."""
    return below(-low) - below(-high) if low + high > 0.0 else below(high) - below(low)


class GateScores:
    """What each row's answers say of the gates' latent scores, whose `correlations` are given.

    Rows with the same `pattern` of answers share their (pattern, gate) bounds and their moments.
    """

    def __init__(self, low: Floats, high: Floats, pattern: Ints, correlations: Floats) -> None:
        self.correlations, self.pattern = correlations, pattern
        self.means, self.covariances, self.skews = _moments(low, high, correlations)

    def ordered_regression(
        self, rows: Ints, counts: Floats, codes: Floats, most: int
    ) -> tuple[Floats, Floats]:
        """Probit slopes, and the `most` + 1 thresholds, where the residual's variance is 1."""
        size, q = self.means.shape
        table = np.bincount(self.pattern[rows] * most + codes.astype(np.intp), counts, size * most)
        table = table.reshape(size, most)
        totals = table.sum(axis=0)
        used = totals > 0
        table, shares = table.compress(used, axis=1), totals[used].cumsum()
        values = np.concatenate([np.zeros(q), [-FAR], ndtri(shares[:-1] / shares[-1]), [FAR]])
        _fit_probit(table, self.means, self.covariances, self.skews, values)
        return values[:q], values[q:][np.concatenate([[0], used.cumsum()])]

    def linear_regression(
        self, rows: Ints, counts: Floats, values: Floats
    ) -> tuple[Floats, Floats]:
        """A continuous item's slopes, and its values less the intercept, scaled likewise."""
        shares, pattern = counts / counts.sum(), self.pattern[rows]
        centre, values = shares @ self.means[pattern], values - shares @ values
        centred = self.means[pattern] - centre
        weighted = centred.T * shares
        gram = weighted @ centred + np.eye(len(centre)) * (_SLOPE_PRECISION / counts.sum())
        slopes = np.linalg.solve(gram, weighted @ values)
        unexplained = shares @ (values - centred @ slopes) ** 2
        # What the gates' answers leave open of their scores is not the item's own noise.
        blur = shares @ (self.covariances @ slopes @ slopes)[pattern]
        spread = np.sqrt(max(unexplained - blur, 0.05 * unexplained))
        return slopes / spread, (values + centre @ slopes) / spread


@kernel
def _moments(low: Floats, high: Floats, correlations: Floats) -> tuple[Floats, Floats, Floats]:
    """The means, covariances and third cumulants of normal scores that lie between bounds.

    Each gate in turn updates a normal approximation, as in Mendell and Elston's method. That is
    exact for one gate.
    """
    n, q = low.shape
    means, covariances, skews = np.empty((n, q)), np.empty((n, q, q)), np.empty((n, q))
    own = np.empty(q)
    for i in range(n):
        for a in range(q):
            means[i, a] = 0.0
            for b in range(q):
                covariances[i, a, b] = correlations[a, b]
        for g in range(q):
            spread = math.sqrt(max(covariances[i, g, g], 1e-12))
            left, right = (low[i, g] - means[i, g]) / spread, (high[i, g] - means[i, g]) / spread
            share = mass(left, right)
            shift, lost, skew = min(max(0.0, left), right), 1.0, 0.0
            if share > 1e-12:
                lower, upper = density(left) / share, density(right) / share
                shift = lower - upper
                lost = shift * shift - left * lower + right * upper
                skew = (left - shift) ** 2 * lower - (right - shift) ** 2 * upper
                skew -= shift * (1.0 - lost)
            skews[i, g] = skew * spread**3
            for a in range(q):
                own[a] = covariances[i, a, g] / spread
            for a in range(q):
                means[i, a] += shift * own[a]
                for b in range(q):
                    covariances[i, a, b] -= lost * own[a] * own[b]
    return means, covariances, skews


@kernel
def _fit_probit(
    table: Floats, means: Floats, covariances: Floats, skews: Floats, values: Floats
) -> None:
    """Gauss-Newton steps on `values`, the slopes and then the thresholds, in place."""
    size, q = len(values), means.shape[1]
    system, slopes = np.empty((size, size + 1)), np.empty((3, q))
    for _ in range(_MAX_STEPS):
        for a in range(size):
            for b in range(size):
                system[a, b] = (a == b) * (_SLOPE_PRECISION if a < q else 1e-9)
            system[a, size] = -_SLOPE_PRECISION * values[a] * (a < q)
        for i in range(len(table)):
            _add_pattern(table[i], means[i], covariances[i], skews[i], values, slopes, system)
        for a in range(size):
            for b in range(size):
                ratio = (a != b) * system[b, a] / system[a, a]
                for c in range(a, size + 1):
                    system[b, c] -= ratio * system[a, c]
        # The step is cut short if it is long, or would close half the gap between two thresholds.
        largest, share, previous = 0.0, 1.0, 0.0
        for a in range(size):
            step = system[a, size] = system[a, size] / system[a, a]
            largest = max(largest, abs(step))
            if a > q and previous > step:
                share = min(share, 0.5 * (values[a] - values[a - 1]) / (previous - step))
            previous = step
        for a in range(size):
            values[a] += min(share, 2.0 / largest) * system[a, size]
        if largest < _TOLERANCE:
            break


@helper
def _add_pattern(
    counts: Floats, mean: Floats, covariance: Floats, skew: Floats, values: Floats,
    slopes: Floats, system: Floats,
) -> None:  # fmt: skip
    """Add one pattern's curvature to `system`, and its score to the last column."""
    size, q = len(values), len(mean)
    blur, lower, upper = slopes[0], slopes[1], slopes[2]
    centre, variance, third = 0.0, 1.0, 0.0
    for a in range(q):
        blur[a] = 0.0
        for b in range(q):
            blur[a] += covariance[a, b] * values[b]
        centre += values[a] * mean[a]
        variance += values[a] * blur[a]
        third += values[a] ** 3 * skew[a]
    scale = 1.0 / math.sqrt(variance)
    lean = third * scale**3
    for k in range(q, size - 1):
        if counts[k - q] == 0.0:
            continue
        left = unskewed((values[k] - centre) * scale, lean) if k > q else -FAR
        right = unskewed((values[k + 1] - centre) * scale, lean) if k + 2 < size else FAR
        share = mass(left, right)
        if share < 1e-100:
            continue
        # The log likelihood's slopes in its two bounds, and minus its second derivatives.
        down = -scale * density(left) / share if k > q else 0.0
        up = scale * density(right) / share if k + 2 < size else 0.0
        count = counts[k - q]
        downs, ups = count * down * (down + scale * left), count * up * (up + scale * right)
        both = count * down * up
        for a in range(q):
            lower[a] = -mean[a] - left * scale * blur[a]
            upper[a] = -mean[a] - right * scale * blur[a]
        for a in range(q):
            first, second = downs * lower[a] + both * upper[a], both * lower[a] + ups * upper[a]
            system[a, size] += count * (down * lower[a] + up * upper[a])
            for b in range(q):
                system[a, b] += first * lower[b] + second * upper[b]
            system[a, k] += first
            system[k, a] += first
            system[a, k + 1] += second
            system[k + 1, a] += second
        system[k, size] += count * down
        system[k + 1, size] += count * up
        system[k, k] += downs
        system[k, k + 1] += both
        system[k + 1, k] += both
        system[k + 1, k + 1] += ups


@helper
def unskewed(x: float, lean: float) -> float:
    """The normal score of x where the skewness is `lean`, since a gate's end categories lean.

    This is Cornish and Fisher's quadratic, levelled off so that it never turns back.
    """
    bounded = math.tanh(x / 3.0) * 3.0
    return x - min(max(lean, -1.5), 1.5) / 6.0 * (bounded * bounded - _MEAN_SQUARE)
