"""Covariances of the latent items' residuals given the gates, from those who answered both.

An answer is scored by the mean residual of its category, given the row's gates. By Mehler's
formula the expected product of two scores is a power series in their latent correlation, which is
set equal to the product observed. Rows that share a pattern of gates share the series.
"""

import math

import numpy as np

from bayesnet.families.latent_normal.estimation.gates import GateScores, mass, unskewed
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.compiled import helper, kernel
from bayesnet.numerics.normal import FAR, MAX_CORRELATION, density

_TERMS = 24
_ROOTS = np.sqrt(np.arange(_TERMS + 2))
# What is summed for each pair, after the series' terms.
_PRODUCT, _OWN, _OTHER, _OWN_EXPECTED, _OTHER_EXPECTED, _GAIN, _SHARED, _COSKEW = range(
    _TERMS, _TERMS + 8
)


def residual_covariances(
    values: Floats, counts: Floats, cuts: Floats, ordered: Ints, slopes: Floats, leading: int,
    scores: GateScores,
) -> Floats:  # fmt: skip
    """(leading, item), for (row, item) `values`: codes where `ordered`, else standard scores.

    `slopes` (item, gate) are the standard latent items' on the gates. NaN where nothing varies.
    """
    variances = np.maximum(1 - ((slopes @ scores.correlations) * slopes).sum(axis=1), 0.01)
    rows = np.flatnonzero(~np.isnan(values[:, :leading]).all(axis=1))
    rows = rows[np.argsort(scores.pattern[rows], kind="stable")]
    sums, covariances = np.zeros((leading, _COSKEW + 1, len(cuts))), np.empty((leading, len(cuts)))
    _solve_pairs(
        values, counts, rows, scores.pattern, cuts, ordered, slopes, variances, scores.means,
        scores.covariances, scores.skews, sums, covariances,
    )  # fmt: skip
    limit = MAX_CORRELATION * np.sqrt(variances[:leading, None] * variances)
    return covariances.clip(-limit, limit)


@helper
def _score_categories(
    cuts: Floats, centre: float, scale: float, lean: float, points: Floats, series: Floats
) -> None:
    """Fill in each category's mean residual, and the Hermite coefficients of those `points`."""
    left = -FAR
    for k in range(len(points)):
        right = cuts[k + 1]
        if abs(right) < FAR:
            right = unskewed((right - centre) * scale, lean)
        share, height = mass(left, right), density(left)
        nearest = min(max(0.0, left), right)
        points[k] = (height - density(right)) / share if share > 1e-9 else nearest
        if k and abs(left) < FAR:
            earlier, latest = 0.0, (points[k] - points[k - 1]) * height
            for m in range(_TERMS):
                series[m] += latest / _ROOTS[m + 1]
                earlier, latest = latest, (left * latest - _ROOTS[m] * earlier) / _ROOTS[m + 1]
        left = right


@helper
def _root(sums: Floats) -> float:
    """One pair's covariance."""
    if not sums[0] > 1e-9:
        return np.nan
    # Scaling by the observed spreads takes out their noise, as in Pearson's correlation.
    spreads = sums[_OWN_EXPECTED] * sums[_OTHER_EXPECTED] / (sums[_OWN] * sums[_OTHER])
    target = sums[_PRODUCT] * math.sqrt(spreads) - sums[_COSKEW]
    rho = 0.0
    for _ in range(20):
        value = slope = 0.0
        for m in range(_TERMS - 1, -1, -1):
            slope, value = slope * rho + value, value * rho + sums[m]
        step = (target - value * rho) / max(value + slope * rho, 0.05 * sums[0])
        previous, rho = rho, min(max(rho + step, 0.5 * (rho - 1.0)), 0.5 * (rho + 1.0))
        if abs(rho - previous) < 1e-4:
            break
    # Part of that correlation comes from what the gates' answers leave open of their scores.
    return (rho * sums[0] - sums[_SHARED]) / sums[_GAIN]


@kernel
def _solve_pairs(
    values: Floats, counts: Floats, rows: Ints, pattern: Ints, cuts: Floats, ordered: Ints,
    slopes: Floats, variances: Floats, means: Floats, covariances: Floats, skews: Floats,
    sums: Floats, out: Floats,
) -> None:  # fmt: skip
    """`rows` are sorted by pattern, and `sums` is zero."""
    (leading, p), q = out.shape, slopes.shape[1]
    series, points = np.empty((p, _TERMS)), np.empty((p, cuts.shape[1] - 1))
    blur, joint, work = np.empty((p, q)), np.empty((leading, p)), np.empty((4, p))
    centres, scales, residuals, seen = work[0], work[1], work[2], work[3]
    position = 0
    while position < len(rows):
        s = pattern[rows[position]]
        for k in range(p):
            centre, variance, third = 0.0, variances[k], 0.0
            for a in range(q):
                blur[k, a] = 0.0
                for b in range(q):
                    blur[k, a] += covariances[s, a, b] * slopes[k, b]
                centre += slopes[k, a] * means[s, a]
                variance += slopes[k, a] * blur[k, a]
                third += slopes[k, a] ** 3 * skews[s, a]
            centres[k], scales[k] = centre, 1.0 / math.sqrt(variance)
            for m in range(_TERMS):
                series[k, m] = m == 0 and not ordered[k]
            if ordered[k]:
                lean = third * scales[k] ** 3
                _score_categories(cuts[k], centre, scales[k], lean, points[k], series[k])
            for j in range(leading):
                joint[j, k] = 0.0
        while position < len(rows) and pattern[rows[position]] == s:
            row, position = rows[position], position + 1
            for k in range(p):
                value = values[row, k]
                seen[k], residuals[k] = not math.isnan(value), 0.0
                if seen[k]:
                    residuals[k] = (
                        points[k, int(value)] if ordered[k] else (value - centres[k]) * scales[k]
                    )
            for j in range(leading):
                count, own = counts[row] * seen[j], residuals[j]
                for k in range(p):
                    joint[j, k] += count * seen[k]
                    sums[j, _PRODUCT, k] += count * own * residuals[k]
                    sums[j, _OWN, k] += count * own * own * seen[k]
                    sums[j, _OTHER, k] += count * residuals[k] * residuals[k]
        for j in range(leading):
            for k in range(j + 1, p):
                count = joint[j, k]
                if count == 0.0:
                    continue
                for m in range(_TERMS):
                    sums[j, m, k] += count * series[j, m] * series[k, m]
                gain = count * series[j, 0] * series[k, 0] * scales[j] * scales[k]
                sums[j, _OWN_EXPECTED, k] += count * series[j, 0]
                sums[j, _OTHER_EXPECTED, k] += count * series[k, 0]
                sums[j, _GAIN, k] += gain
                for a in range(q):
                    sums[j, _SHARED, k] += gain * blur[j, a] * slopes[k, a]
                    # Edgeworth's first term for a skewed gate that both items lean on.
                    x, y = slopes[j, a] * scales[j], slopes[k, a] * scales[k]
                    bends = x * series[j, 1] * series[k, 0] + y * series[j, 0] * series[k, 1]
                    sums[j, _COSKEW, k] += count * skews[s, a] * x * y * bends / _ROOTS[2]
    for j in range(leading):
        for k in range(j, p):
            out[j, k] = _root(sums[j, :, k])
            if k < leading:
                out[k, j] = out[j, k]
