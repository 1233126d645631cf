"""The probability of each row of yes/no answers, under a model fitted to the weighted rows."""

import numpy as np
from scipy import sparse
from scipy.special import softmax

from bayesnet.families.ising.ridge import SLOPE_PRECISION, curvatures, fitted, ridge_precisions
from bayesnet.numerics.arrays import Floats, edge_ends
from bayesnet.numerics.weighted import endorsement_rates

_MOST_ENUMERATED = 12
_MOST_STEPS, _TOLERANCE = 25, 1e-2


def fitted_log_likelihood(answers: Floats, weights: Floats) -> Floats:
    return (_enumerated if answers.shape[1] <= _MOST_ENUMERATED else _chained)(answers, weights)


def _enumerated(answers: Floats, weights: Floats) -> Floats:
    """The Ising model by maximum likelihood, with missing answers summed over."""
    p = answers.shape[1]
    states, (first, second) = np.arange(2**p), edge_ends(p)
    bits = 1 << np.arange(p)
    centred = (states[:, None] & bits > 0) - endorsement_rates(answers, weights)
    features = np.hstack([centred, centred[:, first] * centred[:, second]])
    masks = np.column_stack([~np.isnan(answers) @ bits, (answers == 1) @ bits])
    distinct, kind = np.unique(masks, axis=0, return_inverse=True)
    agree = sparse.csr_array(states & distinct[:, :1] == distinct[:, 1:], dtype=float)
    counts, coefficients = np.bincount(kind, weights), np.zeros(features.shape[1])
    for _ in range(_MOST_STEPS):
        mass = softmax(features @ coefficients)
        filled = mass * ((counts / (agree @ mass)) @ agree)
        deviations = features - mass @ features
        curvature = counts.sum() * (deviations.T * mass) @ deviations
        curvature += SLOPE_PRECISION * np.eye(len(curvature))
        step = np.linalg.solve(curvature, filled @ deviations - SLOPE_PRECISION * coefficients)
        # Small steps in many couplings can add up to a leap for one pattern.
        coefficients += step / max((deviations @ step).max() / 4, 1)
        if np.abs(step).max() < _TOLERANCE:
            break
    return np.log(agree @ softmax(features @ coefficients))[kind]


def _chained(answers: Floats, weights: Floats) -> Floats:
    """Each item regressed on those before it: nearly Ising, with no constant to normalise by."""
    seen, p = ~np.isnan(answers), answers.shape[1]
    centred = np.nan_to_num(answers - endorsement_rates(answers, weights))
    design, answers = np.column_stack([np.ones(len(answers)), centred]), np.nan_to_num(answers)
    earlier, counts = np.tri(p, p + 1), seen * weights[:, None]
    precisions, coefficients = ridge_precisions(p, p + 1), np.zeros((p, p + 1))
    for _ in range(_MOST_STEPS):
        chance = fitted(design, coefficients)
        score = (counts * (answers - chance)).T @ design * earlier - precisions * coefficients
        curvature = curvatures(design, counts * chance * (1 - chance))
        curvature = curvature * earlier[:, None] * earlier[..., None] + np.diag(precisions)
        step = np.linalg.solve(curvature, score[..., None])[..., 0]
        coefficients += step / np.maximum(np.abs(step).max(axis=1, keepdims=True) / 2, 1)
        if np.abs(step).max() < _TOLERANCE:
            break
    against = (1 - 2 * answers) * (design @ coefficients.T)
    return -(np.logaddexp(0, against) * seen).sum(axis=1)
