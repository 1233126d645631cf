"""One group's answers to its partial-correlation network."""

from dataclasses import dataclass

import numpy as np

from bayesnet.families.estimator import Fit
from bayesnet.families.latent_normal.estimation.correlations import correlate_counts, partial_out
from bayesnet.families.latent_normal.estimation.glasso import select_network
from bayesnet.families.latent_normal.estimation.repair import repair
from bayesnet.numerics.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class LatentEstimator:
    """`categories` are the items' own and `modelled` those of the correlations; 0 is continuous."""

    categories: Ints
    modelled: Ints
    gamma: float

    def fit(
        self, answers: Floats, weights: Floats | None = None, covariates: Floats | None = None,
        *, effective_n: float | None = None,
    ) -> Fit:  # fmt: skip
        coverage = pair_coverage(answers)
        size = _kish_size(coverage, weights) if effective_n is None else effective_n
        if weights is not None:
            weights = weights * (size / max(float(weights @ coverage), 1e-300))
        matrix, spent = self.correlate(answers, weights, covariates)
        return self.select(matrix, size - spent if effective_n is None else size)

    def correlate(
        self, answers: Floats, counts: Floats | None = None, covariates: Floats | None = None
    ) -> tuple[Floats, int]:
        """The correlations, NaN where nothing varies, and how many covariates were removed."""
        if counts is not None and not counts.any():
            return np.where(np.eye(len(self.categories)), 1.0, np.nan), 0
        matrix = correlate_counts(answers, self.modelled, counts)
        if covariates is None:
            return matrix, 0
        return partial_out(matrix, answers, self.modelled, counts, covariates)

    def select(self, correlations: Floats, effective_n: float) -> Fit:
        """The network for a correlation matrix, in which NaN counts as 0."""
        undefined = np.isnan(correlations)
        incomplete = bool(undefined.any())
        filled = np.where(undefined, 0.0, correlations) if incomplete else correlations
        matrix, change = repair(filled)
        size = max(float(effective_n), 2.0)
        (edges, debiased), penalty, converged = select_network(
            matrix, filled, size, float(self.gamma)
        )
        degenerate = incomplete or not edges.any()
        return Fit(edges, correlations, size, penalty, change, degenerate, converged, debiased)


def pair_coverage(answers: Floats) -> Floats:
    """The share of item pairs that each row answers. Its sum is the mean pairwise sample size."""
    p = answers.shape[1]
    answered = p - np.isnan(answers).sum(axis=1)
    return answered * (answered - 1) / (p * (p - 1))


def _kish_size(coverage: Floats, weights: Floats | None) -> float:
    if weights is None:
        return float(coverage.sum())
    return float((weights @ coverage) ** 2 / max(float(weights**2 @ coverage), 1e-300))
