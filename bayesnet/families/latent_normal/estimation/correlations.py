"""Correlations between items of any type, each from the rows that answer both.

Throughout, `answers` is (row, item) with NaN for a missing answer, and `categories` gives each
item's number of categories, or 0 for a continuous item.
"""

import numpy as np
from scipy.special import ndtr

from bayesnet.families.latent_normal.estimation.polychoric import fill_polychorics
from bayesnet.families.latent_normal.estimation.polyserial import fill_polyserials
from bayesnet.families.latent_normal.estimation.tables import code_answers
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.weighted import (
    inverse_spread,
    kish_scaled,
    standard_scores,
    standardise,
)

MISSING_CODE = 255


def correlate(answers: Floats, categories: Ints, weights: Floats | None = None) -> Floats:
    """The (item, item) polychoric, polyserial or Pearson correlations, as each pair needs.

    A pair in which either item does not vary gets 0. Only the ratios of `weights` matter.
    """
    counts = None if weights is None else kish_scaled(weights)
    return np.nan_to_num(correlate_counts(answers, categories, counts))


def correlate_counts(answers: Floats, categories: Ints, counts: Floats | None = None) -> Floats:
    """Like `correlate`, with each row standing for `counts` people, and NaN for no variation.

    If all items are ordinal, `answers` may be bytes, with `MISSING_CODE` in place of NaN.
    """
    counts = np.ones(len(answers)) if counts is None else np.ascontiguousarray(counts, float)
    if not (categories.all() or counts.all()):
        answers, counts = answers[counts > 0], counts[counts > 0]
    answers = np.ascontiguousarray(answers, None if answers.dtype == np.uint8 else float)
    (ordinal,) = categories.nonzero()
    if not len(ordinal):
        return _pearson(answers, counts)

    matrix = np.eye(len(categories))
    codes, cuts = code_answers(answers, counts, ordinal, int(categories.max()))
    fill_polychorics(codes, cuts, counts, ordinal, matrix)
    if len(ordinal) < len(categories):
        (continuous,) = (categories == 0).nonzero()
        scores = standardise(answers.take(continuous, axis=1), counts)
        matrix[continuous[:, None], continuous] = _pearson(scores, counts)
        means = category_means(cuts)
        fill_polyserials(codes, cuts, means, scores, counts, ordinal, continuous, matrix)
    return matrix


def _pearson(values: Floats, weights: Floats) -> Floats:
    shares = weights / weights.sum()
    mean = shares @ values
    if np.isnan(mean).any():
        matrix = _pairwise_pearson(standardise(values, weights), weights)
    else:
        centred = values - mean
        centred *= np.sqrt(shares)[:, None]
        matrix = centred.T @ centred
        scale = inverse_spread(mean, matrix.diagonal())
        matrix *= scale * scale[:, None]
    np.fill_diagonal(matrix, 1.0)
    return matrix


def _pairwise_pearson(scores: Floats, weights: Floats) -> Floats:
    """Each pair has the means and variances of the rows that answer both."""
    missing, roots = np.isnan(scores), np.sqrt(weights)[:, None]
    scores, seen = np.where(missing, 0.0, scores), ~missing * roots
    weighted = scores * roots
    with np.errstate(invalid="ignore", divide="ignore"):
        joint = seen.T @ seen
        means = weighted.T @ seen / joint
        variances = (weighted * scores).T @ seen / joint - means**2
        variances[variances < 1e-12] = np.nan
        return (weighted.T @ weighted / joint - means * means.T) / np.sqrt(variances * variances.T)


def category_means(cuts: Floats) -> Floats:
    """The mean of a standard normal between neighbouring thresholds; 0 in an unused category."""
    shares = np.diff(ndtr(cuts))
    moments = -np.diff(np.exp(-0.5 * cuts**2)) / np.sqrt(2 * np.pi)
    return np.divide(moments, shares, out=np.zeros_like(shares), where=shares > 0)


def covariate_loadings(
    answers: Floats, categories: Ints, weights: Floats, whitened: Floats
) -> Floats:
    """(item, covariate): the latent items' correlations with uncorrelated, standard covariates.

    Each is the covariance with the item's latent category means over the variance of those means.
    Unlike a polyserial likelihood this is linear in the covariate, so it suits 0/1 columns and
    does not depend on which category was left out.
    """
    scores = np.zeros(answers.shape)
    continuous = categories == 0
    scores[:, continuous] = standard_scores(answers[:, continuous], weights)
    (ordinal,) = categories.nonzero()
    if len(ordinal):
        answers = np.ascontiguousarray(answers, float)
        codes, cuts = code_answers(answers, weights, ordinal, int(categories.max()))
        means = np.column_stack([category_means(cuts), np.zeros(len(ordinal))])
        scores[:, ordinal] = means[np.arange(len(ordinal)), codes]
    spread = np.maximum(weights @ scores**2, 1e-300)
    return (scores.T * weights) @ whitened / spread[:, None]


def partial_out(matrix: Floats, loadings: Floats) -> Floats:
    """The correlations left after regressing each latent item on the covariates."""
    residual = matrix - loadings @ loadings.T
    # An item that the covariates all but determine would otherwise divide by nothing.
    scale = np.sqrt(np.maximum(residual.diagonal(), 0.01))
    residual = np.clip(residual / np.outer(scale, scale), -1, 1)
    np.fill_diagonal(residual, 1.0)
    return residual
