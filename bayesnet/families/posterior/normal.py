"""A normal likelihood for each edge, from estimates with design-based covariances."""

from typing import Any

import numpy as np

from bayesnet.families.posterior import Likelihood, Point
from bayesnet.families.posterior.edge_prior import PriorArrays, sweep_normal
from bayesnet.numerics.arrays import Floats

_EDGE_PASSES = 2


class NormalLikelihood(Likelihood):
    """``estimates[g, e] = weight[g, e] + an error of the group's + an error common to all groups``.

    The common error carries what pairing and shared clusters cancel from a difference. It is the
    smallest covariance between two groups, so that no difference's variance is understated.
    """

    def __init__(self, estimates: Floats, covariances: Floats, description: str) -> None:
        groups = len(estimates)
        variances = covariances.diagonal(0, 1, 2)
        between = covariances[:, ~np.eye(groups, dtype=bool)]
        smallest = between.min(axis=1) if groups > 1 else np.zeros(len(covariances))
        smallest = np.minimum(smallest, 0.95 * variances.min(axis=1))
        self._common = np.maximum(smallest, 0)
        self._normals = np.stack([1 / (variances - smallest[:, None]), estimates.T], axis=-1).copy()
        self.description = description
        self.cost = _EDGE_PASSES * 0.05 * estimates.size

    def start(self, rng: np.random.Generator) -> tuple[Floats, Point]:
        precision, estimates = self._normals.T
        return rng.normal(estimates, precision**-0.5), {}

    def advance(
        self, point: Point, parts: Floats, prior: PriorArrays, sweeps: int, rng: np.random.Generator
    ) -> tuple[Point, Floats]:
        sweep_normal(parts, prior, self._normals, self._common, _EDGE_PASSES * sweeps, rng)
        return {}, np.empty((self._normals.shape[1], 0))

    def declare(self, weights: Any) -> Any:
        precision, estimates = self._normals.T
        errors = estimates - weights
        explained = self._common / (1 + self._common * precision.sum(axis=0))
        squares = (precision * errors**2).sum() - explained @ (precision * errors).sum(axis=0) ** 2
        return -0.5 * squares
