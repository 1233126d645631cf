"""A few hundred posterior draws in the forms that checks use."""

import numpy as np

from bayesnet.arrays import Floats, to_matrices

_KEPT = 500
_LARGEST_EIGENVALUE = 0.999


def spaced(draws: Floats, group: int) -> Floats:
    """One group's values at evenly spaced places in (chain, draw, group, ...) draws."""
    chains, length = draws.shape[:2]
    chain, draw = np.divmod(np.linspace(0, chains * length - 1, _KEPT).astype(int), length)
    return draws[chain, draw, group].astype(float)


def latent_correlations(partials: Floats, n_items: int) -> Floats:
    """The correlations that a network implies.

    A calibrated draw can lie just outside the positive definite networks, and is scaled back in.
    """
    matrix = to_matrices(partials, n_items)
    matrix /= max(np.linalg.eigvalsh(matrix)[-1] / _LARGEST_EIGENVALUE, 1)
    covariance = np.linalg.inv(np.eye(n_items) - matrix)
    spread = np.sqrt(covariance.diagonal())
    return covariance / np.outer(spread, spread)
