import numba
import numpy as np
import pytest
from numpy.testing import assert_allclose

from bayesnet.numerics import matrices


@numba.njit
def operations(space, size):
    factor, inverse, rows, product, scratch, vectors = space
    sound = matrices.factorise(factor, size) and matrices.invert(inverse, size, scratch)
    matrices.multiply(product, inverse, rows, size, False)
    matrices.divide_rows(factor, rows, size, False)
    matrices.solve_upper(factor, vectors[0], vectors[1], size)
    matrices.solve_lower(factor, vectors[0], vectors[2], size)
    return sound


def padded(*squares):
    """The padding holds NaN, which must reach no result."""
    size = len(squares[0])
    space = np.full((len(squares), *[size + -size % 8] * 2), np.nan)
    space[:, :size, :size] = squares
    return space


@pytest.mark.parametrize("size", [3, 8, 9, 43])
def test_each_operation_matches_numpy(size):
    rng = np.random.default_rng(size)
    matrix, rows = np.cov(rng.normal(size=(size, 3 * size))), rng.normal(size=(size, size))
    space = padded(matrix, matrix, rows, rows, rows, rows)
    assert operations(tuple(space), size)
    factor, inverse, divided, product, _, vectors = space[:, :size, :size]
    lower = np.linalg.cholesky(matrix)
    assert_allclose(np.triu(factor), lower.T, atol=1e-12)
    assert_allclose(matrix @ inverse, np.eye(size), atol=1e-12)
    assert_allclose(matrix @ product, rows, atol=1e-12)
    assert_allclose(lower @ divided, rows, atol=1e-12)
    assert_allclose([lower.T @ vectors[1], lower @ vectors[2]], [rows[0]] * 2, atol=1e-12)


def test_a_matrix_that_is_not_positive_definite_is_reported():
    matrix = np.eye(10)
    matrix[2, 9] = matrix[9, 2] = 1.001
    assert not operations(tuple(padded(*[matrix] * 6)), 10)
