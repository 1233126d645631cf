"""Lightly ridged nodewise logistic regressions: the pilot fit behind imputations and nulls."""

import numpy as np

from bayesnet.families.ising.loss import evaluate
from bayesnet.numerics.arrays import Floats, aligned_zeros, logistic, padded_transpose
from bayesnet.numerics.compiled import kernel
from bayesnet.numerics.lanes import WIDTH
from bayesnet.numerics.matrices import factorise, solve_lower, solve_upper
from bayesnet.numerics.products import cross_products

SLOPE_PRECISION = 1 / 2.5**2  # A weak normal prior keeps slopes finite beside an empty cell.
FREE_PRECISION = 1e-4
_MAX_STEP, _MAX_STEPS = 2.0, 30
_ROUNDING = 1e-5  # of a single-precision curvature, which must stay positive definite


def fitted(design: Floats, coefficients: Floats) -> Floats:
    return logistic(design @ coefficients.T.astype(design.dtype))


def scores(design: Floats, weights: Floats, coefficients: Floats) -> Floats:
    """The gradients (item, predictor) of the nodewise log likelihoods.

    `design` is (row, predictor) with the items last, and `weights` is (row, item). An item does
    not predict itself, so that entry is 0, here and in `information`.
    """
    p = len(coefficients)
    score = (weights * (design[:, -p:] - fitted(design, coefficients))).T @ design
    np.fill_diagonal(score[:, -p:], 0.0)
    return score


def information(design: Floats, weights: Floats, coefficients: Floats) -> Floats:
    """The curvatures (item, predictor, predictor) of the nodewise log likelihoods."""
    p, q = coefficients.shape
    chance = fitted(design, coefficients)
    curvature = curvatures(design, weights * chance * (1 - chance))
    item, own = np.arange(p), np.arange(q - p, q)
    curvature[item, own] = curvature[item, :, own] = 0.0
    return curvature


def curvatures(design: Floats, variances: Floats) -> Floats:
    """(item, predictor, predictor): the design's cross-products under each item's row weights."""
    columns, weights, q = padded_transpose(design), padded_transpose(variances), design.shape[1]
    products = np.empty((len(weights), q + 2, q + 2))
    _fill_products(columns, weights, aligned_zeros(3, columns.shape[1]), products)
    return products[:, :q, :q]


@kernel
def _fill_products(columns: Floats, weights: Floats, scratch: Floats, out: Floats) -> None:
    for item in range(len(weights)):
        cross_products(columns, weights[item], 0, columns.shape[1], scratch, out[item])


def ridge_precisions(n_items: int, n_predictors: int) -> Floats:
    return np.repeat([FREE_PRECISION, SLOPE_PRECISION], [n_predictors - n_items, n_items])


class Ridge:
    """Every item's ridge logistic regression on the rows of `x`, of which the items are the last.

    `x` is (predictor, row) and `weights` is (item, row), both from `padded_transpose`.
    """

    def __init__(self, x: Floats, weights: Floats) -> None:
        p, q = len(weights), len(x)
        self._x, self._weights, self._precisions = x, weights, ridge_precisions(p, q)
        self.coefficients = np.zeros((p, q))
        self._factors = np.zeros((p, *[q + 2 + -(q + 2) % WIDTH] * 2))
        self._scratch = aligned_zeros(5, x.shape[1])

    def step(self, counts: Floats) -> float:
        """A Newton step of bounded length, whose largest part is returned.

        The curvature is renewed from the first rows, each taken `counts` times, if there are any.
        """
        return _step(
            self._x, self._weights, counts, self._precisions, self.coefficients, self._factors,
            self._scratch,
        )  # fmt: skip


@kernel
def _step(
    x: Floats, weights: Floats, counts: Floats, precisions: Floats, coefficients: Floats,
    factors: Floats, scratch: Floats,
) -> float:  # fmt: skip
    (p, q), vectors, largest = coefficients.shape, np.zeros((4, factors.shape[1])), 0.0
    nothing, score, halfway, step = vectors[0], vectors[1], vectors[2], vectors[3]
    for item in range(p):
        b, factor, variance, own = coefficients[item], factors[item], scratch[3], q - p + item
        evaluate(x, x[own], weights[item], nothing, b, scratch[4], variance, score)
        if len(counts):
            for i in range(len(counts)):
                variance[i] *= counts[i]
            cross_products(x, variance, 0, len(counts), scratch, factor)
            for k in range(q):
                factor[k, own] = factor[own, k] = 0.0
                factor[k, k] = factor[k, k] * (1 + _ROUNDING) + precisions[k]
            factorise(factor, q)
        for k in range(q):
            score[k] = (score[k] - precisions[k] * b[k]) * (k != own)
        solve_lower(factor, score, halfway, q)
        solve_upper(factor, halfway, step, q)
        length = 0.0
        for k in range(q):
            length = max(length, abs(step[k]))
        for k in range(q):
            b[k] += step[k] / max(length / _MAX_STEP, 1.0)
        largest = max(largest, length)
    return largest


def fit_ridge(design: Floats, weights: Floats) -> Floats:
    """Every item's coefficients (item, predictor) under the weak prior."""
    x = padded_transpose(design)
    ridge = Ridge(x, padded_transpose(weights))
    for _ in range(_MAX_STEPS):
        if ridge.step(np.ones(x.shape[1], np.float32)) < 1e-4:
            break
    return ridge.coefficients
