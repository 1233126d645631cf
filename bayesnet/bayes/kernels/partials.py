"""Partial correlations given the latent values' cross-products.

With precision ``I - P``, and ``A`` its inverse without item j, column ``b = P[j]`` has log
likelihood ``n/2 log(1 - b'Ab) + b'S[j]``, and the matrix is positive definite when ``b'Ab < 1``.
"""

import math

import numpy as np
from numpy.random import Generator

from bayesnet.arrays import Floats
from bayesnet.bayes.kernels.edge_prior import PriorArrays, accepts, keep_proposal, propose, weight
from bayesnet.compiled import helper, kernel

# The likelihood's tail is heavier on one side than its normal approximation's, so a chain far
# from the mode could stick. This share of columns uses a normal that covers both tails.
_CAUTIOUS_SHARE = 0.1


@kernel
def unpack(parts: Floats, partials: Floats, covariance: Floats) -> bool:
    """Fill each group's P and the inverse of I - P. False if one is not positive definite."""
    groups, p = partials.shape[0], partials.shape[1]
    pivot_row = np.empty(p)
    for g in range(groups):
        e = 0
        for j in range(p):
            partials[g, j, j], covariance[g, j, j] = 0.0, 1.0
            for k in range(j + 1, p):
                value = weight(parts, e, g)
                partials[g, j, k] = partials[g, k, j] = value
                covariance[g, j, k] = covariance[g, k, j] = -value
                e += 1
        for j in range(p):
            pivot = covariance[g, j, j]
            if not pivot > 0:
                return False
            covariance[g, j, j] = 1.0
            for k in range(p):
                pivot_row[k] = covariance[g, j, k] / pivot
            for i in range(p):
                factor = covariance[g, i, j]
                covariance[g, i, j] = 0.0
                for k in range(p):
                    covariance[g, i, k] -= factor * pivot_row[k]
            for k in range(p):
                covariance[g, j, k] = pivot_row[k]
    return True


@helper
def update_partials(
    parts: Floats, prior: PriorArrays, partials: Floats, covariance: Floats, gram: Floats,
    sizes: Floats, rng: Generator,
) -> None:  # fmt: skip
    """One Metropolis-Hastings update of every edge. A size of 0 turns the likelihood off."""
    groups, p = partials.shape[0], partials.shape[1]
    table, linked = prior.table, prior.linked
    old, slope = np.empty((groups, p)), np.empty((groups, p))  # Ab before the column, and now
    room, new_room, diagonal = np.empty(groups), np.empty(groups), np.empty(groups)  # 1 - b'Ab
    normal, new = np.zeros((groups, 2)), np.empty((1, parts.shape[1]))
    e = -1
    for j in range(p - 1):
        cautious = rng.random() < _CAUTIOUS_SHARE
        for g in range(groups):
            room[g] = 1 / covariance[g, j, j]
            for k in range(p):
                old[g, k] = slope[g, k] = covariance[g, j, k] * room[g]
        for k in range(j + 1, p):
            e += 1
            for g in range(groups):
                a = diagonal[g] = covariance[g, k, k] - covariance[g, j, k] * old[g, k]
                if sizes[g]:
                    offset, s, na = slope[g, k] / a, gram[g, j, k], sizes[g] * a
                    reach = room[g] + slope[g, k] * offset
                    y = 2 * s * reach / (na + math.sqrt(na * na + 4 * s * s * a * reach))
                    bend = 0.0 if cautious else a * y * y
                    normal[g, 0] = na * (reach + bend) / (reach - bend) ** 2
                    normal[g, 1] = partials[g, j, k] - offset + y
            propose(parts, table, linked, e, normal, 0.0, new, rng)
            log_ratio = 0.0
            for g in range(groups):
                step = weight(new, 0, g) - partials[g, j, k]
                new_room[g] = room[g] - step * (2 * slope[g, k] + step * diagonal[g])
                if new_room[g] < 1e-10:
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
                    for i in range(p):
                        slope[g, i] += step * covariance[g, k, i] - through_j * old[g, i]
        for g in range(groups):
            old_variance, variance = covariance[g, j, j], 1 / room[g]
            for k in range(p):
                removed, added = old[g, k] * old_variance, slope[g, k] * variance
                for i in range(p):
                    covariance[g, k, i] += added * slope[g, i] - removed * old[g, i]
