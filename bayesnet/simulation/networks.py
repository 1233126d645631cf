"""True networks: random ones, stated ones, and differences planted in them."""

import numpy as np
from numpy.typing import ArrayLike

from bayesnet.errors import InputError
from bayesnet.families.family import Family
from bayesnet.numerics.arrays import (
    Floats,
    Ints,
    definiteness_margin,
    edge_ends,
    to_edges,
    to_matrices,
)

# The smallest eigenvalue of a random precision matrix, and of one with planted differences.
_RANDOM_MARGIN, _PLANTED_MARGIN = 0.25, 0.08
_FACET = 4
_SAME_FACTOR = 0.02  # how far the largest eigenvalue of a survey-shaped network may move


def checked_network(network: ArrayLike | None, family: Family) -> Floats:
    """A user's matrix of edge weights, with its diagonal ignored."""
    try:
        matrix = np.array(network, float)
    except (TypeError, ValueError):
        raise InputError("The network must be a matrix of numbers, items by items.") from None
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or len(matrix) < 2:
        raise InputError(f"The network has shape {matrix.shape}. Give a square matrix of items.")
    np.fill_diagonal(matrix, 0.0)
    if not np.isfinite(matrix).all() or not np.allclose(matrix, matrix.T, atol=1e-6):
        raise InputError("The network must be symmetric and complete. Write 0 for no edge.")
    if family.simulator.margin(matrix) <= 0:
        raise InputError(
            "No population has these partial correlations: they are not positive definite. "
            "Weaken the strongest edges, and check that these are not plain correlations."
        )
    return (matrix + matrix.T) / 2


def random_network(
    n_items: int, density: float, family: Family, rng: np.random.Generator
) -> Floats:
    """Partial correlations of 0.1 to 0.3, a fifth negative, scaled down where they must be."""
    n_edges = n_items * (n_items - 1) // 2
    present = rng.permutation(n_edges) < round(density * n_edges)
    signs = rng.choice([1.0, -1.0], n_edges, p=[0.8, 0.2])
    network = to_matrices(np.where(present, signs * rng.uniform(0.1, 0.3, n_edges), 0.0), n_items)
    network /= max(1.0, (1 - definiteness_margin(network)) / (1 - _RANDOM_MARGIN))
    return network * family.unit


def survey_network(n_items: int, family: Family, rng: np.random.Generator) -> Floats:
    """As in real batteries: a general factor, facets of about four items, and small ties too."""
    facets = np.arange(n_items)[:, None] // _FACET == np.arange(-(-n_items // _FACET))
    loadings = np.column_stack(
        [
            rng.uniform(0.35, 0.7, n_items) * rng.choice([1, -1], n_items, p=[0.85, 0.15]),
            facets * rng.uniform(0.2, 0.55, (n_items, 1)),
            rng.normal(0, 0.3 / np.sqrt(n_items), (n_items, n_items)),
        ]
    )
    unique = np.maximum(1 - (loadings**2).sum(axis=1), 0.2)
    precision = np.linalg.inv(loadings @ loadings.T + np.diag(unique))
    scale = np.sqrt(np.diag(precision))
    return to_matrices(to_edges(-precision / np.outer(scale, scale)), n_items) * family.unit


def moved(network: Floats, edge: int, change: float) -> Floats:
    first, second = (ends[edge] for ends in edge_ends(len(network)))
    result = network.copy()
    result[[first, second], [second, first]] += change
    return result


def plant_differences(
    network: Floats,
    count: int,
    size: float,
    family: Family,
    rng: np.random.Generator,
    among: Ints | None = None,
    keep_factor: bool = False,
) -> Floats:
    """Move `count` random edges by exactly `size`, each in a direction that the network allows.

    With `keep_factor`, the general factor keeps its strength, which would give the change away.
    """
    if among is None:
        among = np.arange(len(network) * (len(network) - 1) // 2)
    margin = family.simulator.margin
    floor = min(_PLANTED_MARGIN, margin(network) / 2)
    planted, factor = 0, definiteness_margin(network / family.unit)
    for edge in rng.permutation(among):
        if planted == count:
            break
        for change in rng.permutation([size, -size]):
            candidate = moved(network, edge, change)
            same = (
                not keep_factor
                or abs(definiteness_margin(candidate / family.unit) - factor) <= _SAME_FACTOR
            )
            if same and margin(candidate) >= floor:
                network, planted = candidate, planted + 1
                break
    if planted < count:
        raise InputError(
            f"Only {planted} of {count} edges can move by {size} in this network. "
            "Ask for fewer differences or smaller ones."
        )
    return network
