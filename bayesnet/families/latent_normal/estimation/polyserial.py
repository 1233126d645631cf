"""Polyserial correlations: maximum likelihood, given the thresholds, mean and variance.

The likelihood is a sum over respondents of a smooth function of their continuous answer. Those
who share a category and a bin of that answer are replaced by two weighted points with the same
first three moments, so the search costs the same for any number of respondents.
"""

import math

import numpy as np

from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.compiled import helper, kernel
from bayesnet.numerics.normal import FAR, MAX_CORRELATION, below, bracketed_step, density

_BINS = 16
_BIN_WIDTH = 0.4


@helper
def _gauss_points(moments: Floats, bins: int, points: Floats) -> int:
    """Fill `points` with (category, position, weight), pooling the moments into `bins` bins."""
    count, pooled = 0, _BINS // bins
    for k in range(len(moments) - 1):
        for start in range(0, _BINS, pooled):
            weight = mean = square = cube = 0.0
            for b in range(start, start + pooled):
                weight += moments[k, b, 0]
                mean += moments[k, b, 1]
                square += moments[k, b, 2]
                cube += moments[k, b, 3]
            if weight > 0.0:
                mean, square, cube = mean / weight, square / weight, cube / weight
                variance = max(square - mean * mean, 1e-9)
                lean = 0.5 * (cube - 3.0 * mean * square + 2.0 * mean**3) / variance
                reach = math.sqrt(variance + lean * lean)
                for side in range(-1, 2, 2):
                    points[count, 0], points[count, 1] = k, mean + lean + side * reach
                    points[count, 2] = 0.5 * weight * (1.0 - side * lean / reach)
                    count += 1
    return count


@helper
def _derivatives(points: Floats, cuts: Floats, rho: float) -> tuple[float, float]:
    """The log likelihood's slope, and minus its curvature."""
    scale = 1.0 / math.sqrt(1.0 - rho * rho)
    score = information = 0.0
    for point in range(len(points)):
        k, z = int(points[point, 0]), points[point, 1]
        # Work in the nearer tail, where small probabilities keep their digits.
        flip = -1.0 if cuts[k] + cuts[k + 1] > 2.0 * rho * z else 1.0
        mass = slope = bend = 0.0
        for side in range(2):
            cut, sign = cuts[k + side], 2.0 * side - 1.0
            if abs(cut) >= FAR:
                mass += sign * flip * (flip * cut > 0.0)
                continue
            x = (cut - rho * z) * scale
            speed = (rho * cut - z) * scale**3
            height = sign * density(x)
            mass += sign * flip * below(flip * x)
            slope += height * speed
            bend += height * (cut * scale**3 + 3.0 * rho * speed * scale**2 - x * speed * speed)
        if mass < 1e-280:
            return -rho, 0.0  # An answer is all but impossible, so the maximum lies nearer zero.
        slope /= mass
        score += points[point, 2] * slope
        information += points[point, 2] * (slope * slope - bend / mass)
    return score, information


@helper
def _solve(moments: Floats, cuts: Floats, means: Floats, points: Floats) -> float:
    """One pair's correlation; NaN if fewer than two categories have a continuous answer."""
    cross = spread = 0.0
    used = 0
    for k in range(len(means)):
        before = spread
        for b in range(_BINS):
            cross += means[k] * moments[k, b, 1]
            spread += (means[k] ** 2 + 1e-12) * moments[k, b, 0]
        used += spread > before
    if used < 2:
        return np.nan
    rho, low, high = min(max(cross / spread, -0.95), 0.95), -MAX_CORRELATION, MAX_CORRELATION
    # The weaker the correlation, the nearer the log likelihood is to a quadratic in the answer.
    bins = (
        1
        if abs(rho) < 0.1
        else 2
        if abs(rho) < 0.2
        else 4
        if abs(rho) < 0.45
        else 8
        if abs(rho) < 0.6
        else _BINS
    )
    count = _gauss_points(moments, bins, points)
    for _ in range(60):
        score, information = _derivatives(points[:count], cuts, rho)
        previous = rho
        rho, low, high = bracketed_step(rho, score, information, low, high)
        if abs(rho - previous) < 3e-3 * (1.0 - rho * rho) ** 2:
            break
    return rho


@kernel
def fill_polyserials(
    codes: Ints,
    cuts: Floats,
    means: Floats,
    scores: Floats,
    weights: Floats,
    items: Ints,
    others: Ints,
    matrix: Floats,
) -> None:
    """Write the correlations of the coded `items` with the continuous `others` into `matrix`.

    `means` are the latent means of the categories, and `scores` the standardised answers.
    """
    p, most = len(cuts), cuts.shape[1] - 1
    moments, powers = np.empty((p * (most + 1), _BINS, 4)), np.empty(4)
    points = np.empty((2 * most * _BINS, 3))
    for column in range(len(others)):
        for layer in range(len(moments)):
            for b in range(_BINS):
                for order in range(4):
                    moments[layer, b, order] = 0.0
        for row in range(len(codes)):
            z = scores[row, column]
            if math.isnan(z):
                continue
            place = np.uint64(min(max(z / _BIN_WIDTH + _BINS / 2, 0.0), _BINS - 1.0))
            for order in range(4):
                powers[order] = weights[row] * z**order
            terms = powers[0], powers[1], powers[2], powers[3]  # in registers, for the next loop
            for j in range(p):
                own = np.uint64(j * (most + 1) + codes[row, j])
                for order in range(4):
                    moments[own, place, order] += terms[order]
        for j in range(p):
            rho = _solve(moments[j * (most + 1) : (j + 1) * (most + 1)], cuts[j], means[j], points)
            matrix[items[j], others[column]] = matrix[others[column], items[j]] = rho
