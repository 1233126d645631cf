"""Making a correlation matrix safely positive definite."""

import numpy as np

from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.compiled import kernel
from bayesnet.numerics.matrices import factorise, squares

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
    lowered = squares(1, p)[0]
    for j in range(p):
        for k in range(p):
            lowered[j, k] = matrix[j, k] - SMALLEST_EIGENVALUE * (j == k)
    return factorise(lowered, p)
