"""An item's edges, moved together.

Edges to similar items trade off, so that one at a time they barely move. The indicators stay as
they are, and the values take an over-relaxed Newton step with noise. Its curvature does not depend
on them, and so is the same in both directions.

A block is of one `part` of the edges: -1 for their shared values, or a group for its own.
"""

import math

import numpy as np
from numpy.random import Generator

from bayesnet.families.latent_normal.posterior.kernels.columns import (
    DIAGONAL,
    LEAST_ROOM,
    NEW_ROOM,
    NEW_SLOPE,
    OLD,
    PRODUCTS,
    ROOM,
    SLOPE,
)
from bayesnet.families.posterior.edge_prior import (
    DIFFERS,
    LOCAL,
    OWN,
    OWN_MEAN,
    OWN_SD,
    SHARED_MEAN,
    SHARED_SD,
    accepts,
)
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.compiled import helper
from bayesnet.numerics.lanes import WIDTH, load, store, zeros
from bayesnet.numerics.matrices import factorise, solve_lower, solve_upper

VECTORS = 7
_PRECISIONS, _PULLS, _GRADIENT, _THERE, _BACK, _STEP, _ROW = range(VECTORS)
# A value whose prior gives it more than this share of its precision mixes well enough alone.
_PRIOR_SHARE = 1 / 8
_RELAXATION = -0.65  # Milder than a single edge's, as an edge's two blocks would undo each other.


@helper
def update_block(
    j: int, part: int, parts: Floats, table: Floats, covariance: Floats, p: int, sizes: Floats,
    column: Floats, factor: Floats, work: Floats, listed: Ints, rng: Generator,
) -> None:  # fmt: skip
    """The last arrays are scratch space: a square, `VECTORS` padded rows, and two of integers."""
    count, items, edges = 0, listed[0], listed[1]
    first, last = (0, len(sizes)) if part < 0 else (part, part + 1)
    for k in range(p):  # Without branches, as most of these loads miss the cache.
        a, b = min(j, k), max(j, k)
        e, curvature = (a * (2 * p - a - 3) >> 1) + b - 1, 0.0
        for g in range(first, last):
            curvature += column[PRODUCTS, g, j] * column[DIAGONAL, g, k]
        variance = (table[e, SHARED_SD] * table[e, LOCAL] if part < 0 else table[e, OWN_SD]) ** 2
        items[count], edges[count], work[_PRECISIONS, count] = k, e, variance
        count += _PRIOR_SHARE * curvature * variance * parts[e, DIFFERS + 2 * part] * (k != j) > 1
    if count < 2:
        return

    precisions, pulls, gradient = work[_PRECISIONS], work[_PULLS], work[_GRADIENT]
    there, back, step, row = work[_THERE], work[_BACK], work[_STEP], work[_ROW]
    for i in range(count):
        k, top, precisions[i] = items[i], i - i % WIDTH, 1 / precisions[i]
        mean = table[edges[i], SHARED_MEAN if part < 0 else OWN_MEAN + part]
        gradient[i] = pulls[i] = precisions[i] * (mean - parts[edges[i], OWN + 2 * part])
        for g in range(first, last):
            squares, product = column[PRODUCTS, g, j], column[PRODUCTS, g, k]
            gradient[i] += product - sizes[g] / column[ROOM, g, 0] * column[SLOPE, g, k]
            through_j, along = squares * covariance[g, j, k], 2 / sizes[g] * product
            for c in range(items[top] - items[top] % WIDTH, p, WIDTH):
                total = squares * load(covariance, (g, k, c))
                total += along * load(column, (PRODUCTS, g, c))
                total -= through_j * load(column, (OLD, g, c))
                store(row, (c,), total + (load(row, (c,)) if g > first else zeros()))
        for other in range(top, count):
            factor[i, np.uint64(other)] = row[np.uint64(items[np.uint64(other)])]
        factor[i, i] += precisions[i]
    if not factorise(factor, count):
        return

    solve_lower(factor, gradient, there, count)
    log_ratio, fresh = 0.0, math.sqrt(1 - _RELAXATION**2)
    for i in range(count):
        noise = rng.standard_normal()
        log_ratio += 0.5 * noise * noise
        there[i] = (1 - _RELAXATION) * there[i] + fresh * noise
    solve_upper(factor, there, step, count)
    for i in range(count):
        log_ratio += step[i] * (pulls[i] - 0.5 * precisions[i] * step[i])
        gradient[i] = pulls[i] - precisions[i] * step[i]
    for g in range(first, last):
        room = _try_step(j, g, items[:count], step, covariance, column)
        if not room > LEAST_ROOM:
            return
        log_ratio += 0.5 * sizes[g] * math.log(room / column[ROOM, g, 0])
        for i in range(count):
            product = column[PRODUCTS, g, items[i]]
            log_ratio += step[i] * product
            gradient[i] += product - sizes[g] / room * column[NEW_SLOPE, g, items[i]]
    solve_lower(factor, gradient, back, count)
    for i in range(count):
        log_ratio -= 0.5 * ((there[i] + (1 - _RELAXATION) * back[i]) / fresh) ** 2
    if not accepts(log_ratio, rng):
        return

    for i in range(count):
        parts[edges[i], OWN + 2 * part] += step[i]
    for g in range(first, last):
        column[ROOM, g, 0] = column[NEW_ROOM, g, 0]
        for c in range(0, p, WIDTH):
            store(column, (SLOPE, g, c), load(column, (NEW_SLOPE, g, c)))


@helper
def _try_step(
    j: int, g: int, items: Ints, step: Floats, covariance: Floats, column: Floats
) -> float:
    """Fill group g's new slope and room, were its edges to `items` to move. Returns that room."""
    through_j, room = 0.0, column[ROOM, g, 0]
    for i in range(len(items)):
        through_j += step[i] * covariance[g, j, items[i]]
    for c in range(0, column.shape[2], WIDTH):
        total = load(column, (SLOPE, g, c)) - through_j * load(column, (OLD, g, c))
        store(column, (NEW_SLOPE, g, c), total)
    for i in range(len(items)):
        k, size = items[i], step[i]
        for c in range(0, column.shape[2], WIDTH):
            total = load(column, (NEW_SLOPE, g, c)) + size * load(covariance, (g, k, c))
            store(column, (NEW_SLOPE, g, c), total)
    for i in range(len(items)):
        room -= step[i] * (column[SLOPE, g, items[i]] + column[NEW_SLOPE, g, items[i]])
    column[NEW_ROOM, g, 0] = room
    return room
