"""Sparse partial correlations given the latent values' cross-products, column by column."""

import math

import numpy as np
from numpy.random import Generator

from bayesnet.families.latent_normal.posterior.kernels.blocks import VECTORS, update_block
from bayesnet.families.latent_normal.posterior.kernels.columns import (
    DIAGONAL,
    LAYERS,
    LEAST_ROOM,
    NEW_ROOM,
    OLD,
    PRODUCTS,
    ROOM,
    SLOPE,
    begin_column,
    end_column,
)
from bayesnet.families.posterior.edge_prior import (
    CAUTIOUS_SHARE,
    RELAXATION,
    PriorArrays,
    accepts,
    keep_proposal,
    propose,
    weight,
)
from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.compiled import allocating_helper, helper
from bayesnet.numerics.lanes import WIDTH, load, store, workspace
from bayesnet.numerics.matrices import invert, squares

_TIED = 1 / 3  # of an item's variance. Where the others explain less, its edges hardly trade off.


@helper
def unpack(parts: Floats, partials: Floats) -> None:
    """Fill each group's P."""
    groups, p = partials.shape[0], partials.shape[1]
    for g in range(groups):
        e = 0
        for j in range(p):
            partials[g, j, j] = 0.0
            for k in range(j + 1, p):
                partials[g, j, k] = partials[g, k, j] = weight(parts, e, g)
                e += 1


@helper
def fill_covariances(parts: Floats, p: int, covariance: Floats) -> bool:
    """Each group's inverse of I - P, with a last layer to spare. False if one does not exist."""
    for g in range(len(covariance) - 1):
        e = 0
        for j in range(p):
            covariance[g, j, j] = 1.0
            for k in range(j + 1, p):
                covariance[g, j, k] = -weight(parts, e, g)
                e += 1
        if not invert(covariance[g], p, covariance[-1]):
            return False
    return True


@allocating_helper
def update_partials(
    parts: Floats, prior: PriorArrays, p: int, covariance: Floats, gram: Floats, sizes: Floats,
    rng: Generator,
) -> None:  # fmt: skip
    """Every edge moves alone, and in its two items' blocks. Sizes of 0 turn the likelihood off."""
    groups, table, linked = len(sizes), prior.table, prior.linked
    column, factor, work = workspace(LAYERS, groups, p), squares(1, p), workspace(1, VECTORS, p)
    normal, new = np.empty((groups, 2)), np.empty((1, parts.shape[1]))
    listed, e = np.empty((2, p), np.int64), -1
    for j in range(p):
        begin_column(j, p, covariance, gram, column)
        cautious = rng.random() < CAUTIOUS_SHARE
        for k in range(j + 1, p):
            e += 1
            for g in range(groups):
                normal[g, 0], step = _normal_step(column, g, j, k, sizes[g], cautious)
                normal[g, 1] = weight(parts, e, g) + step
            propose(parts, table, linked, e, normal, 0.0, new, RELAXATION, rng)
            log_ratio = 0.0
            for g in range(groups):
                step = weight(new, 0, g) - weight(parts, e, g)
                if step:
                    room, slope = column[ROOM, g, 0], column[SLOPE, g, k]
                    left = room - step * (2 * slope + step * column[DIAGONAL, g, k])
                    column[NEW_ROOM, g, 0] = left
                    log_ratio += (
                        0.5 * sizes[g] * math.log(left / room) if left > LEAST_ROOM else -np.inf
                    )
                    from_mode = weight(parts, e, g) + 0.5 * step - normal[g, 1]
                    log_ratio += step * (column[PRODUCTS, g, k] + normal[g, 0] * from_mode)
            if log_ratio and not accepts(log_ratio, rng):
                continue
            for g in range(groups):
                step = weight(new, 0, g) - weight(parts, e, g)
                if step:
                    column[ROOM, g, 0] = column[NEW_ROOM, g, 0]
                    through_j = step * covariance[g, j, k]
                    for c in range(0, p, WIDTH):
                        change = step * load(covariance, (g, k, c))
                        change -= through_j * load(column, (OLD, g, c))
                        store(column, (SLOPE, g, c), load(column, (SLOPE, g, c)) + change)
            keep_proposal(parts, e, new)
        is_tied = gram[0, j, j] * (1 - _TIED) > sizes[0]
        for part in range(-1, groups if is_tied else -1):
            update_block(
                j, part, parts, table, covariance, p, sizes, column, factor[0], work[0],
                listed, rng,
            )  # fmt: skip
        end_column(j, p, covariance, column)


@helper
def _normal_step(
    column: Floats, g: int, j: int, k: int, n: float, cautious: bool
) -> tuple[float, float]:
    """The likelihood along one edge as a normal: its precision, and the step to its mode.

    Neither the precision nor the mode depends on the edge's own value.
    """
    if not n:
        return 0.0, 0.0
    a, s, slope = column[DIAGONAL, g, k], column[PRODUCTS, g, k], column[SLOPE, g, k]
    offset = slope * (1 / a)
    reach = column[ROOM, g, 0] + slope * offset
    step = 2 * s * reach / (n * a + ((n * a) ** 2 + 4 * s * s * a * reach) ** 0.5) - offset
    return n * a if cautious else a * column[PRODUCTS, g, j] + 2 * s * s / n, step
