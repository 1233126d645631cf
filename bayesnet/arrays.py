"""Array aliases, and how edges, vectors and categories are held in arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

ROW_MULTIPLE = 32  # Kernels' rows are padded to this, so that no loop has a scalar remainder.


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


def aligned_zeros(rows: int, columns: int) -> Floats:
    """Single-precision zeros that start a cache line, as vector loads are slower across two."""
    memory = np.zeros(rows * columns + 16, np.float32)
    return memory[-memory.ctypes.data // 4 % 16 :][: rows * columns].reshape(rows, columns)


def padded_transpose(columns: Floats) -> Floats:
    """In single precision, with each row aligned and filled with zeros to whole vectors."""
    length, count = columns.shape
    rows = aligned_zeros(count, length + -length % ROW_MULTIPLE)
    rows[:, :length] = columns.T
    return rows


def category_codes(scores: Floats, cuts: Floats) -> Ints:
    """How many of each item's (item, cut) `cuts` lie below each of the (row, item) `scores`."""
    codes = np.zeros_like(scores, np.min_scalar_type(cuts.shape[1]))
    for cut in cuts.T:
        codes += scores > cut
    return codes
