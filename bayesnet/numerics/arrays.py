"""Array aliases, and the small array operations that every layer shares."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

ROW_MULTIPLE = 32  # Kernels' rows are padded to this, so that no loop has a scalar remainder.


@cache
def edge_ends(n_items: int) -> tuple[Ints, Ints]:
    """The two items of each edge: the upper triangle, row by row."""
    first, second = np.triu_indices(n_items, 1)
    first.flags.writeable = second.flags.writeable = False  # All callers share them.
    return first, second


@cache
def _places(n_items: int) -> tuple[Ints, Ints]:
    """Each edge's place in a flattened matrix, and each cell's edge counted from 1."""
    first, second = edge_ends(n_items)
    numbers = np.zeros((n_items, n_items), np.intp)
    numbers[first, second] = numbers[second, first] = np.arange(len(first)) + 1
    return first * n_items + second, numbers


def to_edges(matrices: NDArray[Any]) -> NDArray[Any]:
    """(..., item, item) to (..., edge)."""
    p = matrices.shape[-1]
    return matrices.reshape(*matrices.shape[:-2], p * p).take(_places(p)[0], axis=-1)


def to_matrices(edges: NDArray[Any], n_items: int) -> NDArray[Any]:
    """(..., edge) to symmetric (..., item, item) with a zero diagonal."""
    padded = np.zeros((*edges.shape[:-1], len(edge_ends(n_items)[0]) + 1), edges.dtype)
    padded[..., 1:] = edges
    return padded.take(_places(n_items)[1], axis=-1)


def definiteness_margin(partial_correlations: Floats) -> float:
    """The precision's smallest eigenvalue. Only a network with a positive margin exists."""
    return float(1 - np.linalg.eigvalsh(partial_correlations)[-1])


def aligned_zeros(rows: int, columns: int) -> Floats:
    """Single-precision zeros that start a cache line, as vector loads are slower across two."""
    memory = np.zeros(rows * columns + 16, np.float32)
    return memory[-memory.ctypes.data // 4 % 16 :][: rows * columns].reshape(rows, columns)


def padded_transpose(*blocks: Floats) -> Floats:
    """The blocks' columns as single-precision rows, aligned and padded with zeros."""
    length, widths = len(blocks[0]), [block.shape[1] for block in blocks]
    rows = aligned_zeros(sum(widths), length + -length % ROW_MULTIPLE)
    np.concatenate([block.T for block in blocks], out=rows[:, :length])
    return rows


def category_codes(scores: Floats, cuts: Floats) -> Ints:
    """How many of each item's (item, cut) `cuts` lie below each of the (row, item) `scores`."""
    codes = np.zeros_like(scores, np.min_scalar_type(cuts.shape[1]))
    for cut in cuts.T:
        codes += scores > cut
    return codes


def logistic(log_odds: Floats) -> Floats:
    """Through tanh, which NumPy vectorises. It loses digits only in chances below about 1e-6."""
    return 0.5 + 0.5 * np.tanh(0.5 * log_odds)
