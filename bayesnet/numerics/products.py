"""Weighted cross-products of single-precision rows, in blocks that fit the processor's registers.

For a hundred rows or fewer, BLAS spends most of its time repacking and takes about twice as long.
"""

import numpy as np

from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.compiled import helper

F = np.float32
_CHUNK = 1024  # columns at a time: few enough for the cache, and for single-precision sums


@helper
def cross_products(
    z: Floats, weights: Floats, start: int, stop: int, weighted: Floats, gram: Floats
) -> None:
    """``(z * weights) @ z.T`` over columns `start` to `stop`.

    `gram` has two rows and columns to spare, and `weighted` is three rows of scratch space.
    """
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
