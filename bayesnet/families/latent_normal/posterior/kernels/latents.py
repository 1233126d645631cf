"""Latent values and their cuts, given the network.

The array `z` is single precision, with a row for each item, a row of ones so that sums are
cross-products too, and `WORK_ROWS` of scratch space. Each group is padded by weightless
respondents, so that no loop has a scalar remainder.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bayesnet.families.latent_normal.posterior.kernels.cuts import slide_free_cuts, stretch_cuts
from bayesnet.families.latent_normal.posterior.kernels.means import PANEL, conditional_mean
from bayesnet.numerics import single
from bayesnet.numerics.arrays import Flags, Floats, Ints
from bayesnet.numerics.compiled import allocating_helper, helper
from bayesnet.numerics.products import cross_products

F = np.float32
FAR = F(1e30)  # an open end of a category
_FRESH_SHARE = F(0.15)
WORK_ROWS = PANEL + 2


class LatentArrays(NamedTuple):
    """A continuous item has two cuts, at standard scores 0 and 1, and every answer has code 1."""

    codes: Ints  # (item, padded respondent); -1 is missing
    scores: Floats  # the same shape: a continuous item's standard scores
    weights: Floats  # (padded respondent,)
    continuous: Flags  # (item,)
    counts: Floats  # (group, item, category), weighted
    cut_starts: Ints  # (item + 1,)
    row_starts: Ints  # (group + 1,), without padding
    padded_starts: Ints  # (group + 1,)
    sizes: Floats  # (group,), the sum of weights


@helper
def fill_bounds(cuts: Floats, codes: Ints, low: Floats, high: Floats) -> None:
    for i in range(len(codes)):
        low[i], high[i] = -FAR, FAR
    for k in range(len(cuts)):
        cut, below, above = F(cuts[k]), np.int8(k), np.int8(k + 1)
        for i in range(len(codes)):
            low[i] = cut if codes[i] == above else low[i]
            high[i] = cut if codes[i] == below else high[i]


@helper
def _follow_cuts(old: Floats, cuts: Floats, codes: Ints, z: Floats) -> None:
    for c in range(len(cuts) + 1):
        k = max(c - 1, 0)
        stretch = (cuts[c] - cuts[k]) / (old[c] - old[k]) if 0 < c < len(cuts) else 1.0
        source, target, factor, code = F(old[k]), F(cuts[k]), F(stretch), np.int8(c)
        for i in range(len(z)):
            z[i] = target + factor * (z[i] - source) if codes[i] == code else z[i]


@helper
def _slice_latents(z: Floats, mean: Floats, low: Floats, high: Floats, bits: Ints) -> None:
    """One slice step for unit-variance truncated normals; it needs no care in the tails.

    Most values are mirrored within their slice, which carries less of the last sweep forward than
    a fresh draw would. A missing answer's value never is: its distance would never change.
    """
    for i in range(len(z)):
        height, place = single.uniform(bits[0, i]), single.uniform(bits[1, i])
        residual = z[i] - mean[i]
        radius = np.sqrt(residual * residual + F(2) * abs(single.log(height)))
        left, right = max(low[i], mean[i] - radius), min(high[i], mean[i] + radius)
        fresh_share = F(1) if high[i] - low[i] > F(1.5) * FAR else _FRESH_SHARE
        mirror, place = place > fresh_share, place / fresh_share
        z[i] = left + (right - z[i] if mirror else (right - left) * place)


@allocating_helper
def _update_item(
    data: LatentArrays, g: int, j: int, cuts: Floats, values: Floats, mean: Floats, bounds: Floats,
    rng: Generator,
) -> None:  # fmt: skip
    """Move item j's `cuts` and latent `values` in group g, given their conditional `mean`."""
    start, stop = data.padded_starts[g], data.padded_starts[g + 1]
    codes, counts, low, high = data.codes[j, start:stop], data.counts[g, j], bounds[0], bounds[1]
    old, terms = np.empty(len(cuts)), np.empty((len(cuts) + 1, 3))
    for k in range(len(cuts)):
        old[k] = cuts[k]
    stretch_cuts(cuts, counts, codes, data.weights[start:stop], values, mean, terms, rng)
    _follow_cuts(old, cuts, codes, values)
    if data.continuous[j]:
        for i in range(len(codes)):
            low[i] = -FAR if codes[i] < 0 else values[i]
            high[i] = FAR if codes[i] < 0 else values[i]
    else:
        slide_free_cuts(cuts, counts, codes, values, rng)
        fill_bounds(cuts, codes, low, high)
    _slice_latents(values, mean, low, high, single.random_bits(len(values), rng))


@allocating_helper
def update_latents(
    data: LatentArrays, cuts: Floats, partials: Floats, z: Floats, rng: Generator
) -> None:
    """Move every item's cuts and latents in turn."""
    p = partials.shape[1]
    means, bounds = z[p + 1 : p + 1 + PANEL], z[p + 1 + PANEL :]
    for g in range(len(cuts)):
        start, stop = data.padded_starts[g], data.padded_starts[g + 1]
        for j in range(p if data.sizes[g] else 0):
            mean = conditional_mean(partials[g], j, z, start, stop, means)
            own = cuts[g, data.cut_starts[j] : data.cut_starts[j + 1]]
            _update_item(data, g, j, own, z[j, start:stop], mean, bounds, rng)


@helper
def fill_gram(data: LatentArrays, z: Floats, gram: Floats) -> None:
    """Each group's cross-products of the latents and the row of ones."""
    rows, starts = len(z) - WORK_ROWS, data.padded_starts
    for g in range(len(gram)):
        cross_products(z[:rows], data.weights, starts[g], starts[g + 1], z[rows:], gram[g])


@helper
def move_latents(data: LatentArrays, affine: Floats, z: Floats) -> None:
    """Apply the (group, item, 2) factors and shifts that were gathered, and reset them."""
    for g in range(affine.shape[0]):
        for j in range(affine.shape[1]):
            values = z[j, data.padded_starts[g] : data.padded_starts[g + 1]]
            factor, shift = F(affine[g, j, 0]), F(affine[g, j, 1])
            for i in range(len(values)):
                values[i] = factor * values[i] + shift
            affine[g, j, 0], affine[g, j, 1] = 1.0, 0.0
