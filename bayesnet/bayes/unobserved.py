"""No data at all: the prior, with the restriction that the real likelihood would bring."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from bayesnet.bayes.edge_prior import EdgePrior
from bayesnet.families.latent_normal.posterior.kernels.partials import unpack
from bayesnet.families.latent_normal.posterior.latent import LatentLikelihood, declare_precisions
from bayesnet.families.latent_normal.posterior.latent_answers import LatentAnswers
from bayesnet.families.posterior import STATE, Likelihood, Point
from bayesnet.families.posterior.edge_prior import PriorArrays
from bayesnet.numerics.arrays import Floats

if TYPE_CHECKING:
    import pymc as pm


class NoLikelihood(Likelihood):
    """Positive definiteness truncates the whole prior, rates and scales included, so it is sampled.

    A fresh draw from the unrestricted prior is an independence proposal that is accepted whenever
    it is allowed. Where it is not, a sweep moves edge by edge.
    """

    description = "no likelihood"

    def __init__(self, edge_prior: EdgePrior, n_items: int, restricted: bool) -> None:
        self._edge_prior, self._n_items, self._restricted = edge_prior, n_items, restricted
        nobody = LatentAnswers.of_nobody(np.full(n_items, 2), edge_prior.groups)
        self._latent = LatentLikelihood(nobody)
        cuts = np.zeros((edge_prior.groups, n_items))
        self._latent_point = {STATE: (cuts, nobody.blank_latents())}
        self.cost = np.inf  # one sweep a draw is enough

    def start(self, rng: np.random.Generator) -> tuple[Floats, Point]:
        return np.zeros((self._edge_prior.groups, self._edge_prior.edges)), {}

    def advance(
        self, point: Point, parts: Floats, prior: PriorArrays, sweeps: int, rng: np.random.Generator
    ) -> tuple[Point, Floats]:
        groups = self._edge_prior.groups
        fresh_parts, fresh_table = self._edge_prior.draw(prior.table, rng)
        partials, covariance = np.empty((2, groups, self._n_items, self._n_items))
        if not self._restricted or unpack(fresh_parts, partials, covariance):
            parts[:], prior.table[:] = fresh_parts, fresh_table
        else:
            self._latent.advance(self._latent_point, parts, prior, sweeps, rng)
        return {}, np.empty((groups, 0))

    def declare(self, model: pm.Model, weights: Any) -> None:
        if self._restricted:
            declare_precisions(weights, self._edge_prior.groups, self._n_items)
