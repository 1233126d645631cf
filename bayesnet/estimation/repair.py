"""Making a correlation matrix safely positive definite."""

import numpy as np

from bayesnet.arrays import Floats

SMALLEST_EIGENVALUE = 0.02


def repair(matrix: Floats) -> tuple[Floats, float]:
    """`matrix`, shrunk if it is singular or nearly so, and the largest change to an entry."""
    repaired, size, _ = repair_with_spectrum(matrix)
    return repaired, size


def repair_with_spectrum(matrix: Floats) -> tuple[Floats, float, Floats]:
    """Like `repair`, with the result's eigenvalues.

    The nearest positive definite matrix would be almost singular, and its partial correlations
    near 1. Instead all correlations shrink by one factor. How far the smallest eigenvalue fell
    short measures the noise in the matrix, so it ends as far above the limit as it was below.
    """
    eigenvalues = np.linalg.eigvalsh(matrix)
    smallest = eigenvalues[0]
    if smallest >= SMALLEST_EIGENVALUE:
        return matrix, 0.0, eigenvalues
    target = min(2 * SMALLEST_EIGENVALUE - smallest, 0.2)
    kept = (1 - target) / (1 - smallest)
    repaired = kept * matrix
    np.fill_diagonal(repaired, 1.0)
    return repaired, float(np.abs(repaired - matrix).max()), 1 + kept * (eigenvalues - 1)
