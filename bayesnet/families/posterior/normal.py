"""A normal likelihood for all edges together, from estimates with design-based covariances."""

from typing import Any

import numpy as np

from bayesnet.families.posterior import Likelihood, Point
from bayesnet.families.posterior.edge_prior import PriorArrays
from bayesnet.families.posterior.errors import log_density, structured_errors, sweep_normal
from bayesnet.numerics.arrays import Floats

_EDGE_PASSES = 2
_LEAST_COMMON_SHARE = 0.02  # of a variance. Less is not worth sampling.


class NormalLikelihood(Likelihood):
    """``estimates[g] = weight[g] + an error of the group's + an error common to all groups``.

    The estimates and their variances are those of a wide fit's (chain, draw, group, edge) `draws`,
    times the (edge, group, group) design `effects`. `shapes` gives the correlations between a
    group's edges, as in `errors`. The common error carries what pairing and shared clusters cancel
    from a difference. It is the smallest covariance between two groups, so that no difference's
    variance is understated.
    """

    def __init__(self, draws: Floats, effects: Floats, shapes: Floats, description: str) -> None:
        groups, p = shapes.shape[:2]
        flat = draws.reshape(-1, *draws.shape[2:])
        estimates, spread = flat.mean(axis=0, dtype=float), flat.std(axis=0).T.astype(float)
        covariances = effects * spread[:, :, None] * spread[:, None, :]
        examples = [flat[:, g] for g in range(groups)]
        variances = covariances.diagonal(0, 1, 2).T
        between, least = covariances[:, ~np.eye(groups, dtype=bool)], variances.min(axis=0)
        smallest = np.minimum(between.min(axis=1), 0.95 * least) if groups > 1 else 0 * least
        variances, share = variances - smallest, np.mean(smallest / least)
        self._has_common = share > _LEAST_COMMON_SHARE
        if self._has_common:
            variances = np.vstack([variances, share * least])
            shapes = np.concatenate([shapes, shapes.mean(axis=0, keepdims=True)])
            examples.append(flat.mean(axis=1))
        self._estimates, self._spread = np.ascontiguousarray(estimates), np.sqrt(variances[:groups])
        self._errors = structured_errors(shapes, variances, examples)
        self.description = description
        self.cost = _EDGE_PASSES * variances.size * (0.06 + 0.0008 * p)

    def _point(self, common: Floats) -> Point:
        return {"common_error": common} if self._has_common else {}

    def start(self, rng: np.random.Generator) -> tuple[Floats, Point]:
        weights = rng.normal(self._estimates, self._spread)
        return weights, self._point(np.zeros(weights.shape[1]))

    def advance(
        self, point: Point, parts: Floats, prior: PriorArrays, sweeps: int, rng: np.random.Generator
    ) -> tuple[Point, Floats]:
        common = np.zeros(len(parts)) + point.get("common_error", 0.0)
        passes = _EDGE_PASSES * sweeps
        sweep_normal(parts, prior, self._estimates, self._errors, common, passes, rng)
        return self._point(common), np.empty((len(self._estimates), 0))

    def declare(self, weights: Any) -> Any:
        import pymc as pm

        groups, errors, density = len(self._estimates), weights - self._estimates, 0.0
        if self._has_common:
            # A stand-in prior that PyMC can draw from, which the density then cancels.
            common = pm.Normal("common_error", dims="edge")
            errors += common
            density = log_density(self._errors, groups, common) + 0.5 * (common**2).sum()
        return density + sum(log_density(self._errors, g, errors[g]) for g in range(groups))
