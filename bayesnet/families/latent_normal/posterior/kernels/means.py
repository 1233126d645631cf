"""Each latent item's mean given the others, on columns `start` to `stop` of `z`.

Items move one at a time, so this is no single matrix product. Working ahead for a panel of items,
in blocks that fit the processor's registers, makes it about as fast as one.
"""

import numpy as np

from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.compiled import allocating_helper, helper

F = np.float32
PANEL = 8  # items whose means are summed in one pass over the latents
_CHUNK = 1024  # respondents at a time: few enough for the cache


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


@allocating_helper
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


@allocating_helper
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
