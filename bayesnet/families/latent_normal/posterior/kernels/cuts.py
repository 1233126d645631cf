"""An item's cuts, moved together with the latent values that lie between them.

The prior is normal on the midpoint of the outer cuts and half-normal on each gap.
"""

import math

import numpy as np
from numpy.random import Generator

from bayesnet.families.posterior.edge_prior import CAUTIOUS_SHARE, RELAXATION, accepts
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.compiled import helper

CENTER_SD = 3.0
SPAN_SD = 6.0  # a gap's scale is this over the item's number of cuts
F = np.float32


@helper
def prior_squares(cuts: Floats) -> float:
    """Minus twice the log prior."""
    total = (0.5 * (cuts[0] + cuts[-1]) / CENTER_SD) ** 2
    for k in range(1, len(cuts)):
        total += ((cuts[k] - cuts[k - 1]) * len(cuts) / SPAN_SD) ** 2
    return total


@helper
def _stretch_terms(
    cuts: Floats, counts: Floats, codes: Ints, weights: Floats, z: Floats, mean: Floats,
    terms: Floats,
) -> None:  # fmt: skip
    """The quadratic in the cuts' steps when each latent keeps its place within its category.

    ``terms[k]`` is cut k's gradient, its curvature, and its coupling with cut k + 1.
    """
    last = len(cuts)
    for c in range(last + 1):
        inner = 0 < c < last
        low = F(cuts[c - 1] if inner else 0.0)
        per_width = F(1 / (cuts[c] - cuts[c - 1]) if inner else 0.0)
        r_sum, ur_sum, u_sum, uu_sum = F(0), F(0), F(0), F(0)
        code = np.int8(c)
        for i in range(len(z)):
            w = weights[i] * F(codes[i] == code)
            u, r = (z[i] - low) * per_width, z[i] - mean[i]
            r_sum += w * r
            ur_sum += w * u * r
            u_sum += w * u
            uu_sum += w * u * u
        if c == 0:
            terms[0, 0], terms[0, 1] = -r_sum, counts[0]
            continue
        terms[c - 1, 0] -= r_sum - ur_sum
        terms[c - 1, 1] += counts[c] - 2 * u_sum + uu_sum
        terms[c - 1, 2] = u_sum - uu_sum
        if inner:
            terms[c, 0], terms[c, 1] = -ur_sum, uu_sum


@helper
def _stretch_density(cuts: Floats, k: int, step: float, counts: Floats, terms: Floats) -> float:
    density = step * (terms[k, 0] - 0.5 * terms[k, 1] * step) - 0.5 * prior_squares(cuts)
    for c in range(max(k, 1), min(k + 2, len(cuts))):
        width = cuts[c] - cuts[c - 1]
        if width < 1e-9:
            return -np.inf
        density += counts[c] * math.log(width)
    return density


@helper
def stretch_cuts(
    cuts: Floats, counts: Floats, codes: Ints, weights: Floats, z: Floats, mean: Floats,
    terms: Floats, rng: Generator,
) -> None:  # fmt: skip
    """Slice-sample each cut. The caller then carries the latents along with their categories."""
    _stretch_terms(cuts, counts, codes, weights, z, mean, terms)
    for k in range(len(cuts)):
        span = cuts[k + 1] - cuts[k - 1] if 0 < k < len(cuts) - 1 else 2.0
        window = 4 * span / math.sqrt(1 + counts[k] + counts[k + 1])
        start = cuts[k]
        level = _stretch_density(cuts, k, 0.0, counts, terms) - rng.standard_exponential()
        low = -window * rng.random()
        high = low + window
        for attempt in range(61):
            step = low + (high - low) * rng.random() if attempt < 60 else 0.0
            cuts[k] = start + step
            if _stretch_density(cuts, k, step, counts, terms) >= level:
                break
            if step < 0:
                low = step
            else:
                high = step
        terms[k + 1, 0] -= terms[k, 2] * (cuts[k] - start)


@helper
def slide_free_cuts(cuts: Floats, counts: Floats, codes: Ints, z: Floats, rng: Generator) -> None:
    """Move cuts beside an empty category past no latent value. Stretching explores these slowly."""
    for k in range(len(cuts)):
        if counts[k] and counts[k + 1]:
            continue
        low = cuts[k - 1] + 1e-9 if k else -np.inf
        high = cuts[k + 1] - 1e-9 if k + 1 < len(cuts) else np.inf
        for i in range(len(z)):
            if codes[i] == k:
                low = max(low, z[i])
            elif codes[i] == k + 1:
                high = min(high, z[i])
        for _ in range(4):
            start, squares = cuts[k], prior_squares(cuts)
            cuts[k] += min(high - low, SPAN_SD / len(cuts)) * rng.standard_normal()
            if not (low < cuts[k] < high and accepts(0.5 * (squares - prior_squares(cuts)), rng)):
                cuts[k] = start


@helper
def _draw_factor(power: float, linear: float, curvature: float, rng: Generator) -> float:
    """A Metropolis-Hastings step from c = 1 for ``c^power exp(linear c - curvature c^2 / 2)``."""
    mode = (linear + math.sqrt(linear * linear + 4 * curvature * power)) / (2 * curvature)
    # The cautious normal leaves out the power's curvature, and so covers both tails.
    bend = 0.0 if rng.random() < CAUTIOUS_SHARE else power / mode**2
    noise = math.sqrt((1 - RELAXATION**2) / (curvature + bend)) * rng.standard_normal()
    factor = mode + RELAXATION * (1 - mode) + noise
    if factor <= 0:
        return 1.0
    log_ratio = power * (math.log(factor) - (factor - 1) / mode)
    log_ratio += 0.5 * bend * ((factor - mode) ** 2 - (1 - mode) ** 2)
    return factor if accepts(log_ratio, rng) else 1.0


@helper
def rescale_items(
    cuts: Floats, starts: Ints, partials: Floats, gram: Floats, affine: Floats, rng: Generator
) -> None:
    """Shift and rescale each item's cuts and latents as one, from their cross-products alone.

    The last row of `gram` holds the latents' sums and their count. ``affine[j]`` gathers the factor
    and shift that are still to be applied to the latents themselves.
    """
    p = len(partials)
    n = gram[p, p]
    for j in range(p):
        own = cuts[starts[j] : starts[j + 1]]
        pull, cross = -gram[p, j] - 0.5 * (own[0] + own[-1]) / CENTER_SD**2, 0.0
        for k in range(p):
            pull += partials[j, k] * gram[p, k]
        precision = n + 1 / CENTER_SD**2
        shift = (1 - RELAXATION) * pull / precision
        shift += math.sqrt((1 - RELAXATION**2) / precision) * rng.standard_normal()
        squares = gram[j, j] + shift * (2 * gram[p, j] + n * shift)
        for k in range(p):
            cross += partials[j, k] * (gram[j, k] + shift * gram[p, k])
        for k in range(len(own)):
            own[k] += shift

        factor = _draw_factor(n + len(own) - 1, cross, squares + prior_squares(own), rng)
        for k in range(len(own)):
            own[k] *= factor
        for k in range(p + 1):
            gram[j, k] = gram[k, j] = factor * (gram[j, k] + shift * gram[p, k])
        gram[j, j] = factor * factor * squares
        affine[j, 0] *= factor
        affine[j, 1] = factor * (affine[j, 1] + shift)
