"""Predictive checks of a latent-normal model."""

import numpy as np
from scipy.special import gammaincc

from bayesnet.families.latent_normal.deviances import table_deviances
from bayesnet.families.latent_normal.posterior.latent_answers import LatentAnswers
from bayesnet.families.latent_normal.simulator import cut, latent_scores
from bayesnet.families.predictive import Predictive
from bayesnet.numerics.arrays import Floats, definiteness_margin, to_edges, to_matrices


class LatentPredictive(Predictive):
    assumption = "latent normality"
    measure = "R-squared of the latent attitude"

    def replicate(self, edges: Floats, thresholds: Floats, rng: np.random.Generator) -> Floats:
        rows, p = self.answers.shape
        scores = latent_scores(to_matrices(edges, p), rng.standard_normal((rows, p)), rng)
        own = np.split(thresholds, np.maximum(self.categories - 1, 0).cumsum()[:-1])
        return self.as_collected(cut(scores, own), rng)

    def misfit(
        self, codes: Floats, edges: Floats, thresholds: Floats, rng: np.random.Generator
    ) -> Floats:
        return table_deviances(codes, self.bands, self.weights, self.pairs)

    def observed_misfit(self) -> Floats:
        return table_deviances(self.coded(self.answers), self.bands, self.weights, self.pairs)

    def judge(
        self, mean: Floats, variance: Floats, observed: Floats, inflation: float
    ) -> tuple[Floats, Floats]:
        mean = np.maximum(mean, 1e-9)
        scale = np.maximum(variance / mean, 2)  # no lighter than a chi-square's tail
        p_values = gammaincc(mean / scale, observed / scale)
        discrepancy = np.sqrt(np.maximum(observed / mean - 1, 0) / self.weights.sum())
        # Some bivariate normal fits any 2x2 table.
        saturated = to_edges(np.outer(self.categories == 2, self.categories == 2))[self.pairs]
        p_values[saturated], discrepancy[saturated] = 1, 0
        return p_values, discrepancy

    def from_prior(self, edges: Floats, rng: np.random.Generator) -> list[Floats]:
        # A design-based fit's prior is not held to positive definite networks; answers need one.
        p = len(self.categories)
        edges = edges * [[definiteness_margin(to_matrices(x, p)) > 0.001] for x in edges]
        nobody = LatentAnswers.of_nobody(self.categories, 1)
        return [edges, nobody.draw_thresholds(np.sqrt(self._variances(edges)), rng)]

    def explained(self, edges: Floats, thresholds: Floats, rng: np.random.Generator) -> Floats:
        return 1 - 1 / self._variances(edges)

    def _variances(self, edges: Floats) -> Floats:
        """(draw, item): the latents' variances, when each has variance 1 given the rest."""
        p = len(self.categories)
        return np.array([np.linalg.inv(np.eye(p) - to_matrices(x, p)).diagonal() for x in edges])
