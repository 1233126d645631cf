"""A normal likelihood for each group's estimates, under the pooled prior."""

from typing import Any

import numpy as np

from bayesnet.bayes.misfit import moderated
from bayesnet.bayes.pooling.prior import PooledArrays
from bayesnet.families.posterior import Likelihood, Point
from bayesnet.families.posterior.edge_prior import PriorArrays
from bayesnet.families.posterior.errors import log_density, scores, structured_errors
from bayesnet.families.posterior.linearised import GroupEstimates
from bayesnet.families.posterior.pooled import sweep_pooled
from bayesnet.numerics.arrays import Floats

_PASSES = 3  # over the edges, in a sweep


class PooledLikelihood(Likelihood):
    """``estimates[g] = weight[g] + an error of the group's``, as in `families.posterior.errors`.

    `group_df` has the degrees of freedom of each group's variances. Where groups are `linked` by
    people or clusters, variances are those of the least precise contrast between groups, and
    `widen` gives back what that leaves out of their average.
    """

    description = "a multivariate normal likelihood for each group's estimates, partially pooled"

    def __init__(self, found: GroupEstimates, group_df: Floats, linked: bool) -> None:
        estimates, errors = found.edges
        by_group = list(errors.swapaxes(0, 1))
        variances = _steadied(errors.var(axis=0), group_df, found.shapes.shape[-1])
        working = structured_errors(found.shapes, variances, by_group)
        # What the structure misses of the replicates' covariance is made up for by widening.
        widening = np.array([
            max(np.mean(own * scores(working, g, own)), 1.0) for g, own in enumerate(by_group)
        ])  # fmt: skip
        self._common = errors[:0, 0]
        if linked:
            share, shortfall = _linkage(errors)
            widening *= share
            shares = 1 / variances / (1 / variances).sum(axis=0)
            self._common = np.sqrt(shortfall) * (errors * shares).sum(axis=1)
        self._estimates = np.ascontiguousarray(estimates)
        self._errors = working._replace(scales=working.scales * np.sqrt(widening)[:, None])
        self.cost = variances.size * (0.15 + 0.003 * found.shapes.shape[-1])

    def start(self, rng: np.random.Generator) -> tuple[Floats, Point]:
        return self._estimates, {}

    def advance(
        self, point: Point, parts: Floats, prior: PriorArrays, sweeps: int, rng: np.random.Generator
    ) -> tuple[Point, Floats]:
        assert isinstance(prior, PooledArrays)
        plain = PriorArrays(*prior)
        sweep_pooled(parts, plain, prior.pool, self._estimates, self._errors, sweeps, _PASSES, rng)
        return {}, np.empty((len(self._estimates), 0))

    def declare(self, weights: Any) -> Any:
        return log_density(self._errors, slice(None), weights - self._estimates)

    def widen(self, draw: dict[str, Floats], rng: np.random.Generator) -> None:
        """The edges that are present move alike in all groups, which changes no difference."""
        if count := len(self._common):
            common = rng.normal(0, count**-0.5, count) @ self._common * (draw["shared_weight"] != 0)
            draw["shared_weight"] += common
            draw["edge_weight"] += common


def _steadied(variances: Floats, group_df: Floats, items: int) -> Floats:
    """(group, edge): what the edge, the group and its items account for, and what is not noise.

    Noisy variances would pass for differences, and would weigh groups by their own errors.
    """
    logs = np.log(variances)
    by_edge = np.median(logs - logs.mean(axis=1, keepdims=True), axis=0)
    steady = np.exp(
        [
            by_edge + moderated(own - by_edge, 2 / df, items)
            for own, df in zip(logs, group_df, strict=True)
        ]
    )
    return steady * (variances / steady).mean(axis=1, keepdims=True)


def _linkage(errors: Floats) -> tuple[float, float]:
    """From (replicate, group, edge) errors: the largest share of its independent variance that any
    contrast has, and the share of the average's variance that this leaves out."""
    groups = errors.shape[1]
    standard = (errors / errors.std(axis=0)).swapaxes(0, 1).reshape(groups, -1)
    correlations, centring = np.corrcoef(standard), np.eye(groups) - 1 / groups
    share = float(np.linalg.eigvalsh(centring @ correlations @ centring)[-1])
    return share, max(1 - share * groups / correlations.sum(), 0)
