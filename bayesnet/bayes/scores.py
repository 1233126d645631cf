"""Quick stand-ins for latent values, for starting points and design effects."""

import numpy as np
from scipy.special import ndtri

from bayesnet.arrays import Floats, Ints


def standard_scores(values: Floats, weights: Floats) -> Floats:
    """Columns with weighted mean 0 and SD 1. A missing value becomes 0."""
    shares = weights[:, None] * ~np.isnan(values)
    shares /= np.maximum(shares.sum(axis=0), 1e-300)
    centred = np.nan_to_num(values - np.nansum(shares * values, axis=0))
    spread = np.sqrt((shares * centred**2).sum(axis=0))
    return centred / np.where(spread > 0, spread, 1)


def normal_scores(answers: Floats, categories: Ints) -> Floats:
    """The normal quantile at the middle of each answer's category. A missing answer becomes 0."""
    scores = standard_scores(answers, np.ones(len(answers)))
    for j in np.flatnonzero(categories):
        given = ~np.isnan(answers[:, j])
        codes = answers[given, j].astype(int)
        counts = np.bincount(codes)
        scores[given, j] = ndtri((counts.cumsum() - counts / 2) / len(codes))[codes]
    return scores


def shrunk_precision(scores: Floats, shrinkage: float, weights: Floats | None = None) -> Floats:
    """The inverse of the scores' correlation matrix, drawn towards the identity."""
    products = scores.T @ (scores if weights is None else scores * weights[:, None])
    spread = np.sqrt(np.maximum(np.diag(products), 1e-12))
    correlations = (1 - shrinkage) * products / np.outer(spread, spread)
    np.fill_diagonal(correlations, 1)
    return np.linalg.inv(correlations)
