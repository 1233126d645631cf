"""Making a correlation matrix safely positive definite."""

import math

import numpy as np

from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.compiled import helper, kernel
from bayesnet.numerics.lanes import WIDTH, load, store, workspace

SMALLEST_EIGENVALUE = 0.02


def repair(matrix: Floats) -> tuple[Floats, float]:
    """`matrix`, shrunk if it is singular or nearly so, and the largest change to an entry.

    The nearest positive definite matrix would be almost singular, and its partial correlations
    near 1. Instead all correlations shrink by one factor. How far the smallest eigenvalue fell
    short measures the noise in the matrix, so it ends as far above the limit as it was below.
    """
    matrix = np.ascontiguousarray(matrix, float)
    if _is_sound(matrix):
        return matrix, 0.0
    smallest = np.linalg.eigvalsh(matrix)[0]
    target = min(2 * SMALLEST_EIGENVALUE - smallest, 0.2)
    repaired = matrix * ((1 - target) / (1 - smallest))
    np.fill_diagonal(repaired, 1.0)
    return repaired, float(np.abs(repaired - matrix).max())


@kernel
def _is_sound(matrix: Floats) -> bool:
    """Whether no eigenvalue is too small. Unlike NumPy's routines, this releases the GIL."""
    p = len(matrix)
    space = workspace(2, p + 2, p)
    for j in range(p):
        for k in range(space.shape[2]):
            space[0, j, k] = matrix[j, k] if k < p else 0.0
        space[0, j, j] -= SMALLEST_EIGENVALUE
    return math.isfinite(log_determinant(space[0, :p], space[1]))


@helper
def log_determinant(matrix: Floats, scratch: Floats) -> float:
    """By elimination on padded rows; NaN unless positive definite. `scratch` has two more rows."""
    p, padded = matrix.shape
    total = 0.0
    for j in range(p):
        for k in range(j):
            scratch[p + 1, k] = scratch[k, j] * scratch[p, k]
        for c in range(j - j % WIDTH, padded, WIDTH):
            row = load(matrix, (j, c))
            for k in range(j):
                row -= scratch[p + 1, k] * load(scratch, (k, c))
            store(scratch, (j, c), row)
        scratch[p, j] = 1.0 / scratch[j, j]
        total += math.log(scratch[j, j])
    return total
