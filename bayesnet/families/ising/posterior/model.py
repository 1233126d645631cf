"""The Ising family's part in the Bayesian engine."""

import numpy as np

from bayesnet.families.estimator import Estimator
from bayesnet.families.ising.posterior.exact import IsingLikelihood, row_log_likelihood
from bayesnet.families.ising.posterior.linearised import IsingLinearisation
from bayesnet.families.ising.posterior.nodewise import NodewiseApproximation
from bayesnet.families.ising.simulator import ising_answers, ising_population
from bayesnet.families.posterior import Likelihood, Transition
from bayesnet.families.posterior.linearised import Linearisation
from bayesnet.families.posterior.model import WIDE_SD, PosteriorModel
from bayesnet.numerics.arrays import Floats, to_matrices
from bayesnet.numerics.weighted import column_moments, endorsement_rates, standard_scores

MAX_ENUMERATED_ITEMS = 10


class IsingPosterior(PosteriorModel):
    approximation = "a calibrated multivariate normal approximation to the Ising pseudo-likelihood"
    pseudo_likelihood = "the Ising likelihood, weighted to the design's effective size"
    corrections = ""
    assumes_spread = False

    def likelihood(self, weights: Floats) -> Likelihood | None:
        if len(self.categories) > MAX_ENUMERATED_ITEMS:
            return None
        return IsingLikelihood(self.sample.answers, self.sample.row_starts, weights)

    def wide_transition(
        self, covariates: Floats, rng: np.random.Generator
    ) -> tuple[Transition, int]:
        sample = self.sample
        transition = self.exact_likelihood() or NodewiseApproximation(
            sample.answers, covariates, sample.row_starts, sample.effective_weights, WIDE_SD, rng
        )
        return transition, len(sample.items)

    def linearised(
        self, estimator: Estimator, covariates: Floats, rng: np.random.Generator
    ) -> Linearisation:
        return IsingLinearisation(self, covariates, rng)

    def error_shape(self, group: int, edges: Floats, covariates: Floats) -> Floats:
        """Residuals of linear regressions. In log odds, a rarer answer's are larger."""
        rows, weights = self.sample.rows(group), self.sample.group_weights(group)
        answers, p = self.sample.answers[rows], len(self.categories)
        scores = standard_scores(np.hstack([answers, covariates[rows]]), weights)
        products = (scores.T * weights) @ scores + np.eye(scores.shape[1])  # one row's ridge
        rates = endorsement_rates(answers, weights)
        spread = np.sqrt(rates * (1 - rates))
        return weights.sum() * np.linalg.inv(products)[:p, :p] / np.outer(spread, spread)

    def draw_answers(
        self, group: int, edges: Floats, thresholds: Floats | None, rng: np.random.Generator
    ) -> Floats:
        answers = self.sample.answers[self.sample.rows(group)]
        couplings = to_matrices(edges, answers.shape[1])
        if thresholds is not None:
            return ising_answers(couplings, thresholds, len(answers), rng)
        rates = column_moments(answers, self.sample.group_weights(group))[0]
        return ising_population(couplings, rates, len(answers), rng)

    def row_log_likelihood(self, group: int, edges: Floats, thresholds: Floats) -> Floats:
        return row_log_likelihood(self.sample.answers[self.sample.rows(group)], edges, thresholds)
