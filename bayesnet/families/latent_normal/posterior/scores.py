"""Quick stand-ins for latent values, for starting points and design effects."""

import numpy as np
from scipy.special import ndtri

from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.weighted import standard_scores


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
