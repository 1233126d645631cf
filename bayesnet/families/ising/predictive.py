"""Predictive checks of an Ising model."""

import numpy as np
from scipy.special import expit, ndtr

from bayesnet.families.ising.missing import fill_missing
from bayesnet.families.ising.posterior.kernels import INTERCEPT_SD
from bayesnet.families.ising.simulator import ising_answers
from bayesnet.families.predictive import Predictive
from bayesnet.numerics.arrays import Floats, to_edges, to_matrices


class IsingPredictive(Predictive):
    assumption = "a constant coupling"
    measure = "R-squared of the answers"

    def replicate(self, edges: Floats, thresholds: Floats, rng: np.random.Generator) -> Floats:
        rows, p = self.answers.shape
        return self.as_collected(ising_answers(to_matrices(edges, p), thresholds, rows, rng), rng)

    def misfit(
        self, codes: Floats, edges: Floats, thresholds: Floats, rng: np.random.Generator
    ) -> Floats:
        """The statistic depends on the draw, so the real answers' is taken off at each."""
        couplings = to_matrices(edges, len(thresholds))
        replicated = self._interactions(codes, couplings, thresholds, rng)
        return replicated - self._interactions(self.answers, couplings, thresholds, rng)

    def _interactions(
        self, codes: Floats, couplings: Floats, intercepts: Floats, rng: np.random.Generator
    ) -> Floats:
        """How each coupling grows with the number of other items endorsed, which it should not.

        An Ising model reproduces every 2x2 table, so this looks one order higher.
        """
        filled, missing = np.nan_to_num(codes).copy(), np.argwhere(np.isnan(codes)).copy()
        for _ in range(10):
            fill_missing(filled, missing, couplings + np.diag(intercepts), rng.random(len(missing)))
        errors = self.weights[:, None] * (filled - expit(filled @ couplings + intercepts))
        centred = filled - np.nanmean(self.answers, axis=0)
        total = centred.sum(axis=1, keepdims=True)
        scores = (errors * (total - centred)).T @ centred - errors.T @ centred**2
        return to_edges(scores + scores.T)[self.pairs]

    def observed_misfit(self) -> Floats:
        return np.zeros(self.pairs.sum())

    def judge(
        self, mean: Floats, variance: Floats, observed: Floats, inflation: float
    ) -> tuple[Floats, Floats]:
        distance = np.abs(mean) / np.sqrt(variance * inflation)
        return 2 * ndtr(-distance), distance / np.sqrt(self.weights.sum())

    def from_prior(self, edges: Floats, rng: np.random.Generator) -> list[Floats]:
        return [edges, rng.normal(0, INTERCEPT_SD, (len(edges), len(self.categories)))]

    def explained(self, edges: Floats, thresholds: Floats, rng: np.random.Generator) -> Floats:
        """One less the Brier score over the variance, with rows reweighted by a Bayesian bootstrap.

        A draw's noise costs as much fit as overfitting gains, so no further correction is due.
        """
        given, missing = ~np.isnan(self.answers), np.argwhere(np.isnan(self.answers)).copy()
        filled, found = np.nan_to_num(self.answers).copy(), []
        for draw, own in zip(edges, thresholds, strict=True):
            couplings = to_matrices(draw, len(own))
            fill_missing(filled, missing, couplings + np.diag(own), rng.random(len(missing)))
            shares = (self.weights * rng.standard_exponential(len(given)))[:, None] * given
            shares /= shares.sum(axis=0)
            rate = (shares * filled).sum(axis=0)
            errors = (shares * (filled - expit(filled @ couplings + own)) ** 2).sum(axis=0)
            found.append(np.maximum(1 - errors / (rate * (1 - rate)), 0))
        return np.array(found)
