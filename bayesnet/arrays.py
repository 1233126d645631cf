"""Array aliases, and the one order in which edges are listed."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


def edge_ends(n_items: int) -> tuple[Ints, Ints]:
    """The two items of each edge: the upper triangle, row by row."""
    first, second = np.triu_indices(n_items, 1)
    return first, second


def to_edges(matrices: NDArray[Any]) -> NDArray[Any]:
    """(..., item, item) to (..., edge)."""
    first, second = edge_ends(matrices.shape[-1])
    return matrices[..., first, second]


def to_matrices(edges: NDArray[Any], n_items: int) -> NDArray[Any]:
    """(..., edge) to symmetric (..., item, item) with a zero diagonal."""
    first, second = edge_ends(n_items)
    matrices = np.zeros((*edges.shape[:-1], n_items, n_items), edges.dtype)
    matrices[..., first, second] = edges
    matrices[..., second, first] = edges
    return matrices
