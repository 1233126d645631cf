"""The latent-normal family's part in the Bayesian engine."""

import numpy as np
from scipy.special import ndtri

from bayesnet.families.estimator import Estimator
from bayesnet.families.latent_normal.estimation.estimator import LatentEstimator
from bayesnet.families.latent_normal.posterior.dense import DenseNetworks
from bayesnet.families.latent_normal.posterior.kernels.rows import box_log_likelihood
from bayesnet.families.latent_normal.posterior.latent import LatentLikelihood
from bayesnet.families.latent_normal.posterior.latent_answers import LatentAnswers
from bayesnet.families.latent_normal.posterior.linearised import LatentLinearisation
from bayesnet.families.latent_normal.simulator import cut, implied_correlations, latent_scores
from bayesnet.families.posterior import Likelihood, Transition
from bayesnet.families.posterior.linearised import Linearisation
from bayesnet.families.posterior.model import PosteriorModel
from bayesnet.numerics.arrays import Floats, definiteness_margin, to_matrices
from bayesnet.numerics.weighted import category_shares, column_moments

_LEAST_REVEALED = 1e-2  # for an item that a group lacks


class LatentPosterior(PosteriorModel):
    """Draws do not hold a continuous item's mean and SD, so the group's own stand in for them."""

    approximation = "a multivariate normal approximation to the latent-normal likelihood"
    pseudo_likelihood = "a latent-normal pseudo-likelihood at the design's effective size"
    corrections = (
        "Its draws were corrected to first order for the shrinkage of its Wishart prior, and "
        "widened by a sandwich estimate (White, 1982) where the answers varied more than latent "
        "normality implies."
    )
    assumes_spread = True

    def likelihood(self, weights: Floats) -> Likelihood:
        return LatentLikelihood(self._laid_out(np.empty((len(weights), 0)), weights))

    def wide_transition(
        self, covariates: Floats, rng: np.random.Generator
    ) -> tuple[Transition, int]:
        # Partial correlations given covariates are a block of those among items and covariates.
        answers = self._laid_out(covariates, self.sample.effective_weights)
        return DenseNetworks(answers), len(answers.categories)

    def linearised(
        self, estimator: Estimator, covariates: Floats, rng: np.random.Generator
    ) -> Linearisation:
        assert isinstance(estimator, LatentEstimator)
        return LatentLinearisation(self, estimator)

    def _laid_out(self, covariates: Floats, weights: Floats) -> LatentAnswers:
        sample, categories = self.sample, np.pad(self.categories, (0, covariates.shape[1]))
        answers = np.hstack([sample.answers, covariates])
        return LatentAnswers(answers, categories, sample.row_starts, weights)

    def error_shape(self, group: int, edges: Floats, covariates: Floats) -> Floats:
        """An item's answers act as its latent values plus noise, which the residuals inherit."""
        answers, weights = self._answers(group)[0], self.sample.group_weights(group)
        p, nodes = len(self.categories), len(self.categories) + covariates.shape[1]
        revealed = weights @ ~np.isnan(answers) / weights.sum()  # of the latent values' variance
        for j, shares in enumerate(self._shares(group)):
            if len(shares):
                moments = np.diff(np.exp(-0.5 * _cuts(shares) ** 2), prepend=0, append=0)
                revealed[j] *= np.sum(moments**2 / np.maximum(shares, 1e-9)) / (2 * np.pi)
        precision = np.eye(nodes) - to_matrices(edges, nodes)
        noise = np.linalg.inv(precision).diagonal()[:p] * (
            1 / np.fmax(revealed, _LEAST_REVEALED) - 1
        )
        among_items = precision[:p, :p]
        return among_items + (among_items * noise) @ among_items

    def exists(self, edges: Floats) -> bool:
        return definiteness_margin(to_matrices(edges, len(self.categories))) > 0

    def draw_answers(
        self, group: int, edges: Floats, thresholds: Floats | None, rng: np.random.Generator
    ) -> Floats:
        answers, mean, spread = self._answers(group)
        if thresholds is None:
            cuts = [_cuts(shares) for shares in self._shares(group)]
        else:
            cuts = np.split(thresholds, np.maximum(self.categories - 1, 0).cumsum()[:-1])
        network = to_matrices(edges, len(self.categories))
        scores = latent_scores(network, rng.standard_normal(answers.shape), rng)
        return mean + spread * cut(scores, cuts)

    def row_log_likelihood(self, group: int, edges: Floats, thresholds: Floats) -> Floats:
        answers, mean, spread = self._answers(group)
        scores, networks = (answers - mean) / spread, to_matrices(edges, len(self.categories))
        found = [
            box_log_likelihood(scores, self.categories, implied_correlations(network), cuts)
            for network, cuts in zip(networks, thresholds, strict=True)
        ]
        return np.array(found) - ~np.isnan(answers) @ np.log(spread)

    def _shares(self, group: int) -> list[Floats]:
        """Of each item's categories. A continuous item has none."""
        answers, weights = self._answers(group)[0], self.sample.group_weights(group)
        with np.errstate(invalid="ignore"):  # NaN for an item that the group lacks
            shares = category_shares(answers, self.categories, weights)
        return np.split(shares, self.categories.cumsum()[:-1])

    def _answers(self, group: int) -> tuple[Floats, Floats, Floats]:
        """With each continuous item's mean and SD, and 0 and 1 for the other items."""
        answers, coded = self.sample.answers[self.sample.rows(group)], self.categories > 0
        mean, variance = column_moments(answers, self.sample.group_weights(group))
        return answers, np.where(coded, 0, mean), np.where(coded, 1, np.sqrt(variance))


def _cuts(shares: Floats) -> Floats:
    return ndtri(np.minimum(shares.cumsum()[:-1], 1))
