"""Lightly ridged nodewise logistic regressions: the pilot fit behind imputations and nulls."""

import numpy as np

from bayesnet.numerics.arrays import Floats, aligned_zeros, logistic, padded_transpose
from bayesnet.numerics.compiled import kernel
from bayesnet.numerics.products import cross_products

SLOPE_PRECISION = 1 / 2.5**2  # A weak normal prior keeps slopes finite beside an empty cell.
FREE_PRECISION = 1e-4
_MAX_STEP, _MAX_STEPS = 2.0, 30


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


def ridge_step(design: Floats, weights: Floats, coefficients: Floats, curvature: Floats) -> Floats:
    """A Newton step, of bounded length, for every item's ridge logistic regression at once.

    `curvature` is the `information` there, or something near it.
    """
    precisions = ridge_precisions(*coefficients.shape)
    score = scores(design, weights, coefficients) - precisions * coefficients
    step = np.linalg.solve(curvature + np.diag(precisions), score[..., None])[..., 0]
    return step / np.maximum(np.abs(step).max(1, keepdims=True) / _MAX_STEP, 1.0)


def fit_ridge(design: Floats, weights: Floats) -> Floats:
    """Every item's coefficients (item, predictor) under the weak prior."""
    coefficients = np.zeros((weights.shape[1], design.shape[1]))
    for _ in range(_MAX_STEPS):
        step = ridge_step(design, weights, coefficients, information(design, weights, coefficients))
        coefficients += step
        if np.abs(step).max() < 1e-4:
            break
    return coefficients
