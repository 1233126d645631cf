"""No data at all: the prior, with the restriction that the real likelihood would bring."""

import numpy as np

from bayesnet.bayes.edge_prior import EdgePrior
from bayesnet.families.posterior import Likelihood, Point, Restriction
from bayesnet.families.posterior.edge_prior import PriorArrays
from bayesnet.numerics.arrays import Floats


class NoLikelihood(Likelihood):
    """Positive definiteness truncates the whole prior, rates and scales included, so it is sampled.

    A fresh draw from the unrestricted prior is an independence proposal that is accepted whenever
    it is allowed. Where it is not, a sweep moves edge by edge.
    """

    description = "no likelihood"

    def __init__(self, edge_prior: EdgePrior, restriction: Restriction | None) -> None:
        self._edge_prior, self._restriction = edge_prior, restriction
        self.cost = np.inf  # one sweep a draw is enough

    def start(self, rng: np.random.Generator) -> tuple[Floats, Point]:
        return np.zeros((self._edge_prior.groups, self._edge_prior.edges)), {}

    def advance(
        self, point: Point, parts: Floats, prior: PriorArrays, sweeps: int, rng: np.random.Generator
    ) -> tuple[Point, Floats]:
        fresh_parts, fresh_table = self._edge_prior.draw(prior.table, rng)
        if self._restriction is None or self._restriction.move(fresh_parts, prior, 0, rng):
            parts[:], prior.table[:] = fresh_parts, fresh_table
        else:
            self._restriction.move(parts, prior, sweeps, rng)
        self._edge_prior.redraw_rest(prior, rng)
        return {}, np.empty((self._edge_prior.groups, 0))

    def declare(self, weights: object) -> None:
        """There are no answers. Only the step, which keeps to the restriction, moves the edges."""
