"""Sparse partial correlations given the latent values' cross-products.

With precision ``I - P``, and ``A`` its inverse without item j, column ``b = P[j]`` has log
likelihood ``n/2 log(1 - b'Ab) + b'S[j]``, and the matrix is positive definite when ``b'Ab < 1``.
Below, a column's room is ``1 - b'Ab`` and its slope is ``Ab``.
"""

import math

import numpy as np
from numpy.random import Generator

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
from bayesnet.numerics.compiled import allocating_helper, helper, kernel
from bayesnet.numerics.lanes import WIDTH, load, store, workspace
from bayesnet.numerics.matrices import invert

_LEAST_ROOM = 1e-10


@helper
def unpack(parts: Floats, partials: Floats, covariance: Floats) -> bool:
    """Fill each group's P and the padded inverse of I - P. False if a network does not exist."""
    groups, p = partials.shape[0], partials.shape[1]
    for g in range(groups):
        e = 0
        for j in range(p):
            partials[g, j, j], covariance[g, j, j] = 0.0, 1.0
            for k in range(j + 1, p):
                value = weight(parts, e, g)
                partials[g, j, k] = partials[g, k, j] = value
                covariance[g, j, k] = covariance[g, k, j] = -value
                e += 1
            for k in range(p, covariance.shape[2]):
                covariance[g, j, k] = 0.0
        if math.isnan(invert(covariance[g])):
            return False
    return True


@helper
def fill_sds(covariance: Floats, sds: Floats) -> None:
    for g in range(sds.shape[0]):
        for j in range(sds.shape[1]):
            sds[g, j] = math.sqrt(covariance[g, j, j])


@kernel
def marginal_sds(parts: Floats, sds: Floats) -> bool:
    """Fill the latent values' (group, item) `sds`. False if a network does not exist."""
    groups, p = sds.shape
    covariance = workspace(groups, p, p)
    exists = unpack(parts, np.empty((groups, p, p)), covariance)
    fill_sds(covariance, sds)
    return exists


@helper
def _normal_step(
    room: float, slope: float, a: float, s: float, n: float, cautious: bool
) -> tuple[float, float]:
    """The likelihood along one edge as a normal: its precision, and the step to its mode."""
    if not n:
        return 0.0, 0.0
    offset = slope / a
    reach = room + slope * offset
    y = 2 * s * reach / (n * a + math.sqrt((n * a) ** 2 + 4 * s * s * a * reach))
    bend = 0.0 if cautious else a * y * y
    return n * a * (reach + bend) / (reach - bend) ** 2, y - offset


@allocating_helper
def update_partials(
    parts: Floats, prior: PriorArrays, partials: Floats, covariance: Floats, gram: Floats,
    sizes: Floats, rng: Generator,
) -> None:  # fmt: skip
    """One Metropolis-Hastings update of every edge. A size of 0 turns the likelihood off."""
    groups, p, padded = covariance.shape
    table, linked = prior.table, prior.linked
    space = workspace(2, groups, p)
    old, slope = space[0], space[1]  # before the column began, and now
    room, new_room, diagonal = np.empty(groups), np.empty(groups), np.empty(groups)
    normal, new = np.empty((groups, 2)), np.empty((1, parts.shape[1]))
    e = -1
    for j in range(p - 1):
        cautious = rng.random() < CAUTIOUS_SHARE
        for g in range(groups):
            room[g] = 1 / covariance[g, j, j]
            for k in range(padded):
                old[g, k] = slope[g, k] = covariance[g, j, k] * room[g]
        for k in range(j + 1, p):
            e += 1
            for g in range(groups):
                diagonal[g] = covariance[g, k, k] - covariance[g, j, k] * old[g, k]
                normal[g, 0], step = _normal_step(
                    room[g], slope[g, k], diagonal[g], gram[g, j, k], sizes[g], cautious
                )
                normal[g, 1] = partials[g, j, k] + step
            propose(parts, table, linked, e, normal, 0.0, new, RELAXATION, rng)
            log_ratio = 0.0
            for g in range(groups):
                step = weight(new, 0, g) - partials[g, j, k]
                new_room[g] = room[g] - step * (2 * slope[g, k] + step * diagonal[g])
                if new_room[g] < _LEAST_ROOM:
                    log_ratio = -np.inf
                elif step:
                    log_ratio += 0.5 * sizes[g] * math.log(new_room[g] / room[g])
                    from_mode = partials[g, j, k] + 0.5 * step - normal[g, 1]
                    log_ratio += step * (gram[g, j, k] + normal[g, 0] * from_mode)
            if not accepts(log_ratio, rng):
                continue
            keep_proposal(parts, e, new)
            for g in range(groups):
                value = weight(new, 0, g)
                step = value - partials[g, j, k]
                if step:
                    partials[g, j, k] = partials[g, k, j] = value
                    room[g] = new_room[g]
                    through_j = step * covariance[g, j, k]
                    for c in range(0, padded, WIDTH):
                        change = step * load(covariance, (g, k, c)) - through_j * load(old, (g, c))
                        store(slope, (g, c), load(slope, (g, c)) + change)
        for g in range(groups):
            old_variance, variance = covariance[g, j, j], 1 / room[g]
            for k in range(p):
                removed, added = old[g, k] * old_variance, slope[g, k] * variance
                for c in range(0, padded, WIDTH):
                    change = added * load(slope, (g, c)) - removed * load(old, (g, c))
                    store(covariance, (g, k, c), load(covariance, (g, k, c)) + change)
