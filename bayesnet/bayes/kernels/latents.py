"""The latent-normal sweep: latent values, then cuts, then edges.

Latent values are single precision, one row per item, with each group padded by weightless
respondents so that no loop has a scalar remainder.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bayesnet.arrays import Flags, Floats, Ints
from bayesnet.bayes.kernels import lanes
from bayesnet.bayes.kernels.blocks import update_cluster
from bayesnet.bayes.kernels.cuts import rescale_items, slide_free_cuts, stretch_cuts
from bayesnet.bayes.kernels.edge_prior import PriorArrays, learn
from bayesnet.bayes.kernels.partials import update_partials
from bayesnet.bayes.kernels.wishart import draw_network
from bayesnet.compiled import helper, kernel

F = np.float32
FAR = F(1e30)  # an open end of a category
_TINY = F(1e-12)
_FRESH_SHARE = F(0.15)
_CLUSTER_SHARE = 0.3  # of the clusters are moved in a sweep
_CHUNK = 1024  # respondents per single-precision sum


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
    clusters: Ints  # (cluster, member): similar items


@helper
def _fill_bounds(cuts: Floats, codes: Ints, low: Floats, high: Floats) -> None:
    for i in range(len(codes)):
        low[i], high[i] = -FAR, FAR
    for k in range(len(cuts)):
        cut, below, above = F(cuts[k]), np.int8(k), np.int8(k + 1)
        for i in range(len(codes)):
            low[i] = cut if codes[i] == above else low[i]
            high[i] = cut if codes[i] == below else high[i]


@kernel
def convert(data: LatentArrays, cuts: Floats, position: Floats, z: Floats, to_latent: bool) -> None:
    """Translate between latent values and the model's unconstrained `position`.

    Position is the log of the distance above the lower cut less the log of the distance below the
    upper one, where those exist. For a missing answer it is the latent value itself.
    """
    low, high = np.empty(z.shape[1], F), np.empty(z.shape[1], F)
    for g in range(len(cuts)):
        start, rows = data.padded_starts[g], data.row_starts[g + 1] - data.row_starts[g]
        for j in range(len(position)):
            codes, values = data.codes[j, start : start + rows], z[j, start : start + rows]
            place = position[j, data.row_starts[g] : data.row_starts[g + 1]]
            _fill_bounds(cuts[g, data.cut_starts[j] : data.cut_starts[j + 1]], codes, low, high)
            if data.continuous[j]:
                for i in range(rows):
                    if codes[i] >= 0:
                        values[i] = low[i] + (high[i] - low[i]) * data.scores[j, start + i]
                    elif to_latent:
                        values[i] = place[i]
                    else:
                        place[i] = values[i]
            elif to_latent:
                for i in range(rows):
                    t, a, b = F(place[i]), low[i], high[i]
                    odds = lanes.exp(t)
                    above = a + odds if b == FAR else a + (b - a) * (odds / (lanes.ONE + odds))
                    below = t if b == FAR else b - lanes.ONE / odds
                    values[i] = below if a == -FAR else above
            else:
                for i in range(rows):
                    value, a, b = values[i], low[i], high[i]
                    above = lanes.ONE if a == -FAR else max(value - a, _TINY)
                    below = lanes.ONE if b == FAR else max(b - value, _TINY)
                    place[i] = value if codes[i] < 0 else lanes.log(above / below)


@helper
def _conditional_mean(
    coefficients: Floats, z: Floats, start: int, stop: int, used: Ints, mean: Floats
) -> None:
    count = 0
    for k in range(len(coefficients)):
        used[count] = k
        count += coefficients[k] != 0
    for i in range(stop - start):
        mean[i] = 0
    for first in range(0, count, 4):
        k0, k1 = used[first], used[min(first + 1, count - 1)]
        k2, k3 = used[min(first + 2, count - 1)], used[min(first + 3, count - 1)]
        b0, b1 = F(coefficients[k0]), F(coefficients[k1] * (first + 1 < count))
        b2, b3 = (
            F(coefficients[k2] * (first + 2 < count)),
            F(coefficients[k3] * (first + 3 < count)),
        )
        z0, z1, z2, z3 = z[k0, start:stop], z[k1, start:stop], z[k2, start:stop], z[k3, start:stop]
        for i in range(len(z0)):
            mean[i] += b0 * z0[i] + b1 * z1[i] + b2 * z2[i] + b3 * z3[i]


@helper
def _follow_cuts(old: Floats, cuts: Floats, codes: Ints, z: Floats) -> None:
    for c in range(len(cuts) + 1):
        k = max(c - 1, 0)
        stretch = (cuts[c] - cuts[k]) / (old[c] - old[k]) if 0 < c < len(cuts) else 1.0
        source, target, factor, code = F(old[k]), F(cuts[k]), F(stretch), np.int8(c)
        for i in range(len(z)):
            z[i] = target + factor * (z[i] - source) if codes[i] == code else z[i]


@helper
def _slice_latents(z: Floats, mean: Floats, low: Floats, high: Floats, key: np.uint64) -> None:
    """One slice step for unit-variance truncated normals; it needs no care in the tails.

    Most values are mirrored within their slice, which carries less of the last sweep forward than
    a fresh draw would. A missing answer's value never is: its distance would never change.
    """
    for i in range(len(z)):
        height, place = lanes.uniform_pair(key, i)
        residual = z[i] - mean[i]
        radius = np.sqrt(residual * residual + F(2) * abs(lanes.log(height)))
        left, right = max(low[i], mean[i] - radius), min(high[i], mean[i] + radius)
        fresh_share = F(1) if high[i] - low[i] > F(1.5) * FAR else _FRESH_SHARE
        mirror, place = place > fresh_share, place / fresh_share
        z[i] = left + (right - z[i] if mirror else (right - left) * place)


@helper
def _cross_products(
    z: Floats, weights: Floats, start: int, stop: int, weighted: Floats, gram: Floats
) -> None:
    last = len(z) - 1
    for j in range(len(gram)):
        for k in range(len(gram)):
            gram[j, k] = 0.0
    for first in range(start, stop, _CHUNK):
        end = min(first + _CHUNK, stop)
        for j in range(len(z)):
            row, row_weights = z[j, first:end], weights[first:end]
            for i in range(len(row)):
                weighted[i] = row[i] * row_weights[i]
            for k in range(0, j + 1, 4):
                z0, z1 = z[k, first:end], z[min(k + 1, last), first:end]
                z2, z3 = z[min(k + 2, last), first:end], z[min(k + 3, last), first:end]
                s0, s1, s2, s3 = F(0), F(0), F(0), F(0)
                for i in range(len(z0)):
                    s0 += weighted[i] * z0[i]
                    s1 += weighted[i] * z1[i]
                    s2 += weighted[i] * z2[i]
                    s3 += weighted[i] * z3[i]
                gram[j, k] += s0
                gram[j, k + 1] += s1
                gram[j, k + 2] += s2
                gram[j, k + 3] += s3
    for j in range(len(z)):
        for k in range(j):
            gram[k, j] = gram[j, k]


@helper
def _update_group(
    data: LatentArrays, g: int, cuts: Floats, partials: Floats, z: Floats, scratch: Floats,
    rng: Generator,
) -> None:  # fmt: skip
    start, stop = data.padded_starts[g], data.padded_starts[g + 1]
    mean, low, high = scratch[0], scratch[1], scratch[2]
    old, terms = np.empty(data.counts.shape[2]), np.zeros((data.counts.shape[2], 3))
    used = np.empty(len(partials), np.int64)
    weights = data.weights[start:stop]
    for j in range(len(partials)):
        own, counts = cuts[data.cut_starts[j] : data.cut_starts[j + 1]], data.counts[g, j]
        codes, values = data.codes[j, start:stop], z[j, start:stop]
        _conditional_mean(partials[j], z, start, stop, used, mean)
        for k in range(len(own)):
            old[k] = own[k]
        stretch_cuts(own, counts, codes, weights, values, mean, terms, rng)
        _follow_cuts(old, own, codes, values)
        if data.continuous[j]:
            for i in range(len(codes)):
                low[i] = -FAR if codes[i] < 0 else values[i]
                high[i] = FAR if codes[i] < 0 else values[i]
        else:
            slide_free_cuts(own, counts, codes, values, rng)
            _fill_bounds(own, codes, low, high)
        _slice_latents(values, mean, low, high, np.uint64(rng.random() * 2.0**53))


@kernel
def sweep_latent(
    data: LatentArrays, parts: Floats, prior: PriorArrays, cuts: Floats, z: Floats,
    partials: Floats, covariance: Floats, sweeps: int, edge_passes: int, freedom: float,
    rng: Generator,
) -> None:  # fmt: skip
    """Run whole sweeps in place. With no respondents, only the edges move, under their prior.

    With `freedom`, a Wishart prior replaces the sparse one.
    `z` has a last row of ones, so that sums are cross-products too.
    """
    groups, p = partials.shape[0], partials.shape[1]
    scratch = np.empty((3, z.shape[1]), F)
    gram = np.zeros((groups, p + 4, p + 4))  # with room for the overhang of blocks of four
    affine = np.empty((groups, p, 2))
    for _ in range(sweeps):
        for g in range(groups):
            if data.sizes[g]:
                _update_group(data, g, cuts[g], partials[g], z, scratch, rng)
            start, stop = data.padded_starts[g], data.padded_starts[g + 1]
            _cross_products(z, data.weights, start, stop, scratch[0], gram[g])
            for j in range(p):
                affine[g, j, 0], affine[g, j, 1] = 1.0, 0.0
        for _ in range(edge_passes):
            if not freedom:
                learn(parts, prior, rng)
                update_partials(parts, prior, partials, covariance, gram, data.sizes, rng)
                for c in range(len(data.clusters)):
                    if rng.random() * edge_passes < _CLUSTER_SHARE:
                        update_cluster(
                            data.clusters[c], parts, prior.table, partials, covariance, gram,
                            data.sizes, rng,
                        )  # fmt: skip
            for g in range(groups):
                if data.sizes[g]:
                    rescale_items(cuts[g], data.cut_starts, partials[g], gram[g], affine[g], rng)
        for g in range(groups):
            if freedom:
                draw_network(
                    parts,
                    g,
                    cuts[g],
                    data.cut_starts,
                    partials[g],
                    gram[g],
                    freedom,
                    affine[g],
                    rng,
                )
            for j in range(p):
                values = z[j, data.padded_starts[g] : data.padded_starts[g + 1]]
                factor, shift = F(affine[g, j, 0]), F(affine[g, j, 1])
                for i in range(len(values)):
                    values[i] = factor * values[i] + shift
