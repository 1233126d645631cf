"""One item's column of the network, while the other items' edges are held.

With precision ``I - P``, and ``A`` its inverse without item j, column ``b = P[j]`` has log
likelihood ``n/2 log(1 - b'Ab) + b'S[j]``, and the matrix is positive definite when ``b'Ab < 1``.
A column's room is ``1 - b'Ab`` and its slope is ``Ab``. Row k of ``A`` is
``covariance[k] - covariance[j, k] * old``, where `old` is the slope that the column began with.

A column is kept as one (layer, group, item) array. Its rooms are the first entries of their layers.
"""

from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.compiled import helper
from bayesnet.numerics.lanes import WIDTH, load, store

LAYERS = 7
OLD, SLOPE, NEW_SLOPE, PRODUCTS, DIAGONAL, ROOM, NEW_ROOM = range(LAYERS)
LEAST_ROOM = 1e-10


@helper
def begin_column(j: int, p: int, covariance: Floats, gram: Floats, column: Floats) -> None:
    for g in range(column.shape[1]):
        column[ROOM, g, 0] = room = 1 / covariance[g, j, j]
        for k in range(column.shape[2]):
            column[OLD, g, k] = column[SLOPE, g, k] = old = covariance[g, j, k] * room
            column[DIAGONAL, g, k] = covariance[g, k, k] - covariance[g, j, k] * old
            column[PRODUCTS, g, k] = gram[g, j, k] if k < p else 0.0


@helper
def end_column(j: int, p: int, covariance: Floats, column: Floats) -> None:
    """Bring the covariance up to date with the column."""
    for g in range(column.shape[1]):
        old_variance, variance = covariance[g, j, j], 1 / column[ROOM, g, 0]
        for k in range(p):
            removed, added = column[OLD, g, k] * old_variance, column[SLOPE, g, k] * variance
            for c in range(0, p, WIDTH):
                change = added * load(column, (SLOPE, g, c)) - removed * load(column, (OLD, g, c))
                store(covariance, (g, k, c), load(covariance, (g, k, c)) + change)
