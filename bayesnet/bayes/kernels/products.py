"""The two matrix products of a latent sweep, which cost respondents times items squared.

Both are written in blocks that fit the processor's registers, on columns `start` to `stop` of `z`.
At these shapes BLAS spends most of its time repacking, and takes about three times as long.
"""

import numpy as np

from bayesnet.arrays import Floats, Ints
from bayesnet.compiled import helper

F = np.float32
PANEL = 8  # items whose means are summed in one pass over the latents
_CHUNK = 1024  # respondents at a time: few enough for the cache, and for single-precision sums


@helper
def _add_four_by_four(
    slopes: Floats, used: Ints, z: Floats, start: int, stop: int, means: Floats, at: int
) -> None:
    """``means[a, at:] += sum of slopes[k, a] * z[used[k], start:stop]``, for four of each."""
    z0, z1 = z[used[0], start:stop], z[used[1], start:stop]
    z2, z3 = z[used[2], start:stop], z[used[3], start:stop]
    m0, m1, m2, m3 = means[0, at:], means[1, at:], means[2, at:], means[3, at:]
    a0, a1, a2, a3 = slopes[0, 0], slopes[0, 1], slopes[0, 2], slopes[0, 3]
    b0, b1, b2, b3 = slopes[1, 0], slopes[1, 1], slopes[1, 2], slopes[1, 3]
    c0, c1, c2, c3 = slopes[2, 0], slopes[2, 1], slopes[2, 2], slopes[2, 3]
    d0, d1, d2, d3 = slopes[3, 0], slopes[3, 1], slopes[3, 2], slopes[3, 3]
    for i in range(len(z0)):
        a, b, c, d = z0[i], z1[i], z2[i], z3[i]
        m0[i] += a0 * a + b0 * b + c0 * c + d0 * d
        m1[i] += a1 * a + b1 * b + c1 * c + d1 * d
        m2[i] += a2 * a + b2 * b + c2 * c + d2 * d
        m3[i] += a3 * a + b3 * b + c3 * c + d3 * d


@helper
def _start_panel(
    partials: Floats, first: int, z: Floats, start: int, stop: int, means: Floats
) -> None:
    """The means of `PANEL` items from `first` on, without the items that will move before each."""
    p = len(partials)
    slopes, used = np.empty((PANEL // 4, p + 4, 4), F), np.empty((PANEL // 4, p + 4), np.int64)
    counts = np.empty(PANEL // 4, np.int64)
    for block in range(PANEL // 4):
        count = 0
        for k in range(p + 4):
            used[block, count], needed = min(k, p), k >= p and count % 4 > 0
            for a in range(4):
                j = first + 4 * block + a
                slope = partials[j, k] if max(j, k) < p and not first <= k < j else 0.0
                slopes[block, count, a] = slope
                needed |= slope != 0
            count += needed
        counts[block] = count
    for chunk in range(start, stop, _CHUNK):
        end, at = min(chunk + _CHUNK, stop), chunk - start
        for a in range(PANEL):
            mean = means[a, at:]
            for i in range(end - chunk):
                mean[i] = 0
        for block in range(PANEL // 4):
            for k in range(0, counts[block], 4):
                _add_four_by_four(
                    slopes[block, k:], used[block, k:], z, chunk, end, means[4 * block :], at
                )


@helper
def conditional_mean(
    partials: Floats, j: int, z: Floats, start: int, stop: int, means: Floats
) -> Floats:
    """``partials[j] @ z``. Ask for each item in order, changing only that item's row in between.

    `means` has `PANEL` rows, in which the work done ahead for the next items is kept.
    """
    first = j - j % PANEL
    if j == first:
        _start_panel(partials, first, z, start, stop, means)
    mean = means[j - first]
    for k in range(first, j):
        slope, moved = F(partials[j, k]), z[k, start:stop]
        for i in range(len(moved) if slope else 0):
            mean[i] += slope * moved[i]
    return mean


@helper
def cross_products(
    z: Floats, weights: Floats, start: int, stop: int, weighted: Floats, gram: Floats
) -> None:
    """``(z * weights) @ z.T``. `gram` has two rows and columns to spare; `weighted` is scratch."""
    last = len(z) - 1
    for j in range(len(gram)):
        for k in range(len(gram)):
            gram[j, k] = 0.0
    for chunk in range(start, stop, _CHUNK):
        end = min(chunk + _CHUNK, stop)
        for j in range(0, len(z), 3):
            for a in range(3):
                row, own, out = z[min(j + a, last), chunk:end], weights[chunk:end], weighted[a]
                for i in range(len(row)):
                    out[i] = row[i] * own[i]
            x0, x1, x2 = weighted[0], weighted[1], weighted[2]
            for k in range(0, j + 1, 3):
                y0, y1 = z[k, chunk:end], z[min(k + 1, last), chunk:end]
                y2 = z[min(k + 2, last), chunk:end]
                a0 = a1 = a2 = b0 = b1 = b2 = c0 = c1 = c2 = F(0)
                for i in range(len(y0)):
                    a0, a1, a2 = a0 + x0[i] * y0[i], a1 + x0[i] * y1[i], a2 + x0[i] * y2[i]
                    b0, b1, b2 = b0 + x1[i] * y0[i], b1 + x1[i] * y1[i], b2 + x1[i] * y2[i]
                    c0, c1, c2 = c0 + x2[i] * y0[i], c1 + x2[i] * y1[i], c2 + x2[i] * y2[i]
                sums = (a0, a1, a2, b0, b1, b2, c0, c1, c2)
                for cell in range(9):
                    gram[j + cell // 3, k + cell % 3] += sums[cell]
    for j in range(len(z)):
        for k in range(j):
            gram[k, j] = gram[j, k]
