"""Dense algebra on small matrices, where a library call would cost more than the work."""

import math

import numpy as np

from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.compiled import helper


@helper
def dot(first: Floats, second: Floats, count: int) -> float:
    total = 0.0
    for i in range(count):
        total += first[i] * second[i]
    return total


@helper
def invert(matrix: Floats, work: Floats) -> float:
    """Invert in place. Returns the log determinant, or NaN if not positive definite."""
    size, log_determinant = len(matrix), 0.0
    for j in range(size):
        pivot = matrix[j, j]
        if not pivot > 0:
            return np.nan
        log_determinant += math.log(pivot)
        matrix[j, j] = 1.0
        for k in range(size):
            work[k] = matrix[j, k] / pivot
        for i in range(size):
            factor = matrix[i, j]
            matrix[i, j] = 0.0
            for k in range(size):
                matrix[i, k] -= factor * work[k]
        for k in range(size):
            matrix[j, k] = work[k]
    return log_determinant


@helper
def cholesky(matrix: Floats, size: int) -> None:
    """Replace the leading lower triangle with its factor."""
    for j in range(size):
        for k in range(j):
            matrix[j, k] = (matrix[j, k] - dot(matrix[j], matrix[k], k)) / matrix[k, k]
        matrix[j, j] = math.sqrt(matrix[j, j] - dot(matrix[j], matrix[j], j))
