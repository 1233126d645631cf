"""True networks: random ones, stated ones, and differences planted in them."""

import numpy as np
from numpy.typing import ArrayLike

from bayesnet.errors import InputError
from bayesnet.families.family import Family
from bayesnet.numerics.arrays import Floats, Ints, definiteness_margin, edge_ends, to_matrices

# The smallest eigenvalue of a random precision matrix, and of one with planted differences.
_RANDOM_MARGIN, _PLANTED_MARGIN = 0.25, 0.08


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
) -> Floats:
    """Move `count` random edges by exactly `size`, each in a direction that the network allows."""
    if among is None:
        among = np.arange(len(network) * (len(network) - 1) // 2)
    margin = family.simulator.margin
    floor = min(_PLANTED_MARGIN, margin(network) / 2)
    planted = 0
    for edge in rng.permutation(among):
        if planted == count:
            break
        for change in rng.permutation([size, -size]):
            candidate = moved(network, edge, change)
            if margin(candidate) >= floor:
                network, planted = candidate, planted + 1
                break
    if planted < count:
        raise InputError(
            f"Only {planted} of {count} edges can move by {size} in this network. "
            "Ask for fewer differences or smaller ones."
        )
    return network
