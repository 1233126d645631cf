"""The covariance of estimated edges, held in items-by-items matrices.

Errors are correlated as the partial correlations of a normal sample are, if its precision matrix is
`shape`. With M the inverse of that, errors X in standard units have the log density

    -(tr(M X M X) / 2 - b' N b - c (sum of b)^2) / 2,    b = diag(M X),    N = (I + M * shape)^-1.

With c = 0 that is Fisher's information for a precision matrix, with the items' scales profiled out.
The sum of b is the error in the network's overall tightness. It is the most precise of all sums of
edges and the furthest from normal theory, so c widens it to what was measured.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from bayesnet.families.posterior.edge_prior import (
    RELAXATION,
    PriorArrays,
    keep_proposal,
    learn,
    propose,
    weight,
)
from bayesnet.numerics.arrays import Floats, to_edges, to_matrices
from bayesnet.numerics.compiled import allocating_helper, helper, kernel
from bayesnet.numerics.matrices import dot

# What a sweep keeps up to date for each source: X, a row of M X M, N b, and scratch space.
Tracked = tuple[Floats, Floats, Floats, Floats]


class Errors(NamedTuple):
    """Independent sources of error: one for each group, and then perhaps one that all share."""

    inverse: Floats  # (source, item, item): M
    profile: Floats  # (source, item, item): N + c
    scales: Floats  # (source, edge): what a standard unit is worth


def structured_errors(shapes: Floats, variances: Floats, examples: Sequence[Floats]) -> Errors:
    """Errors with these (source, edge) `variances`, and the correlations that `shapes` imply.

    `examples` has (draw, edge) values for each source, whose spread in tightness is kept.
    """
    identity = np.eye(shapes.shape[-1])
    # Under a general factor, some sums of edges are far more precise than any one edge. Variances
    # that the shape does not foresee would blur those sums, so their spread is added as noise.
    unforeseen = 0.5 * np.log(variances / _variances(shapes))
    shapes = shapes + unforeseen.var(axis=1)[:, None, None] * shapes * identity
    inverse, spread = np.linalg.inv(shapes), np.sqrt(_variances(shapes))
    profile = np.linalg.inv(identity + inverse * shapes)
    for s, draws in enumerate(examples):
        seen = np.var(draws @ (2 * to_edges(inverse[s]) * spread[s] / draws.std(axis=0)))
        unit = shapes[s] / shapes[s].diagonal()
        foreseen = 2 * ((unit * unit.T).sum() - len(unit))
        if seen > foreseen > 0:
            profile[s] += 1 / foreseen - 1 / seen
    return Errors(inverse, profile, np.ascontiguousarray(np.sqrt(variances) / spread))


def _variances(shapes: Floats) -> Floats:
    own = shapes.diagonal(0, 1, 2)
    products = to_edges(own[:, :, None] * own[:, None])
    return products * (1 - to_edges(shapes) ** 2 / products) ** 2


def log_density(errors: Errors, source: int | slice, values: Any) -> Any:
    """Up to a constant, of those sources' (..., edge) `values`, which may be a tensor."""
    inverse, p = errors.inverse[source], errors.inverse.shape[-1]
    edge_of = to_matrices(np.arange(errors.scales.shape[1]), p)
    product = inverse @ ((values / errors.scales[source])[..., edge_of] * (1 - np.eye(p)))
    own = (product * np.eye(p)).sum(axis=-1)
    profiled = own[..., :, None] * errors.profile[source] * own[..., None, :]
    return (0.5 * profiled - 0.25 * product * product.mT).sum()


def scores(errors: Errors, source: int, values: Floats) -> Floats:
    """The precision matrix times (..., edge) `values`, in their own floating-point type."""
    inverse, profile, scales = (each[source].astype(values.dtype) for each in errors)
    product = to_matrices(values / scales, len(inverse)) @ inverse
    profiled = product.diagonal(0, -2, -1) @ profile
    whole = inverse @ product - inverse * (profiled[..., :, None] + profiled[..., None, :])
    return to_edges(whole) / scales


@helper
def _multiply(matrix: Floats, vector: Floats, out: Floats) -> None:
    for i in range(len(out)):
        out[i] = dot(matrix[i], vector, len(out))


@allocating_helper
def tracked(errors: Errors, values: Floats) -> Tracked:
    """For a sweep that starts at these (source, edge) errors."""
    sources, p = errors.inverse.shape[:2]
    standard, work = np.zeros((sources, p, p)), np.empty(p)
    slopes, profiled = np.empty((sources, p)), np.empty((sources, p))
    for s in range(sources):
        e = 0
        for j in range(p):
            for k in range(j + 1, p):
                standard[s, j, k] = standard[s, k, j] = values[s, e] / errors.scales[s, e]
                e += 1
            work[j] = dot(errors.inverse[s, j], standard[s, j], p)
        _multiply(errors.profile[s], work, profiled[s])
    return standard, slopes, profiled, work


@helper
def begin_item(errors: Errors, state: Tracked, j: int) -> None:
    """Call before visiting the edges from item j to later items."""
    standard, slopes, _, work = state
    for s in range(len(standard)):
        _multiply(standard[s], errors.inverse[s, j], work)
        _multiply(errors.inverse[s], work, slopes[s])


@helper
def conditionals(errors: Errors, state: Tracked, j: int, k: int, e: int, normal: Floats) -> None:
    """Fill ``normal[source]`` with edge e's precision and its error's mode, given the others."""
    (inverse, profile, scales), (standard, slopes, profiled, _) = errors, state
    for s in range(len(standard)):
        link = inverse[s, j, k]
        spent = profile[s, j, j] + profile[s, k, k] + 2 * profile[s, j, k]
        curvature = inverse[s, j, j] * inverse[s, k, k] + link * link * (1 - spent)
        slope = slopes[s, k] - link * (profiled[s, j] + profiled[s, k])
        normal[s, 0] = curvature / scales[s, e] ** 2
        normal[s, 1] = scales[s, e] * (standard[s, j, k] - slope / curvature)


@helper
def move_errors(errors: Errors, state: Tracked, j: int, k: int, e: int, values: Floats) -> None:
    """Edge e's errors become these (source, edge) `values`."""
    (inverse, profile, scales), (standard, slopes, profiled, work) = errors, state
    for s in range(len(standard)):
        value = values[s, e] / scales[s, e]
        step = value - standard[s, j, k]
        if abs(step) > 1e-12:
            standard[s, j, k] = standard[s, k, j] = value
            along, across = step * inverse[s, j, j], step * inverse[s, j, k]
            for i in range(len(work)):
                slopes[s, i] += along * inverse[s, k, i] + across * inverse[s, j, i]
            for i in range(len(work)):
                profiled[s, i] += across * (profile[s, j, i] + profile[s, k, i])


@kernel
def sweep_normal(
    parts: Floats, prior: PriorArrays, estimates: Floats, errors: Errors, common: Floats,
    sweeps: int, rng: Generator,
) -> None:  # fmt: skip
    """Gibbs sweeps, where each group's ``weight + common - estimate`` is its own error."""
    groups, (sources, p) = len(estimates), errors.inverse.shape[:2]
    normal, new = np.empty((sources, 2)), np.empty((1, parts.shape[1]))
    values = np.empty(errors.scales.shape)
    for s in range(sources):
        for e in range(len(parts)):
            own = weight(parts, e, s) - estimates[s, e] if s < groups else 0.0
            values[s, e] = common[e] + own
    state = tracked(errors, values)

    for _ in range(sweeps):
        learn(parts, prior, rng)
        e = -1
        for j in range(p - 1):
            begin_item(errors, state, j)
            for k in range(j + 1, p):
                e += 1
                conditionals(errors, state, j, k, e, normal)
                shared = sources > groups
                variance, mode = (1 / normal[-1, 0], normal[-1, 1]) if shared else (0.0, 0.0)
                for g in range(groups):
                    normal[g, 1] += estimates[g, e] - mode
                propose(
                    parts, prior.table, prior.linked, e, normal[:groups], variance, new,
                    RELAXATION, rng,
                )  # fmt: skip
                keep_proposal(parts, e, new)
                if shared:
                    precision, pull = normal[-1, 0], 0.0
                    for g in range(groups):
                        precision += normal[g, 0]
                        pull += normal[g, 0] * (normal[g, 1] - weight(parts, e, g))
                    common[e] = mode + (pull + precision**0.5 * rng.standard_normal()) / precision
                for s in range(sources):
                    own = weight(parts, e, s) - estimates[s, e] if s < groups else 0.0
                    values[s, e] = common[e] + own
                move_errors(errors, state, j, k, e, values)
