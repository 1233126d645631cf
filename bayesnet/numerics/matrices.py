"""Dense algebra on small matrices, where a library call would cost more than the work."""

import math

import numpy as np

from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.compiled import helper
from bayesnet.numerics.lanes import WIDTH, load, store


@helper
def dot(first: Floats, second: Floats, count: int) -> float:
    total = 0.0
    for i in range(count):
        total += first[i] * second[i]
    return total


@helper
def add_row(out: Floats, i: int, factor: float, source: Floats, k: int) -> None:
    """``out[i] += factor * source[k]``, on padded rows."""
    for c in range(0, out.shape[1], WIDTH):
        store(out, (i, c), load(out, (i, c)) + factor * load(source, (k, c)))


@helper
def invert(matrix: Floats) -> float:
    """In place, on rows padded with zeros. The log determinant, or NaN if not positive definite."""
    size, log_determinant = len(matrix), 0.0
    for j in range(size):
        pivot = matrix[j, j]
        if not pivot > 0:
            return np.nan
        log_determinant += math.log(pivot)
        matrix[j, j] = 1 + pivot  # so that the same sum also fills column j
        for i in range(size):
            if i != j:
                add_row(matrix, i, -matrix[i, j] / pivot, matrix, j)
        matrix[j, j] = 1.0
        for c in range(0, matrix.shape[1], WIDTH):
            store(matrix, (j, c), load(matrix, (j, c)) * (1 / pivot))
    return log_determinant


@helper
def cholesky(matrix: Floats, size: int) -> None:
    """Replace the leading lower triangle with its factor."""
    for j in range(size):
        for k in range(j):
            matrix[j, k] = (matrix[j, k] - dot(matrix[j], matrix[k], k)) / matrix[k, k]
        matrix[j, j] = math.sqrt(matrix[j, j] - dot(matrix[j], matrix[j], j))
