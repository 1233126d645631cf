"""One group's answers to its lasso network, whatever the model."""

from dataclasses import dataclass

import numpy as np

from bayesnet.families.ising.lasso import IsingFit, fit_ising
from bayesnet.families.latent_normal.estimation.correlations import correlate_counts, partial_out
from bayesnet.families.latent_normal.estimation.glasso import select_network
from bayesnet.families.latent_normal.estimation.repair import repair
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.settings import Model, Rule, Settings, latent_categories
from bayesnet.survey.sample import Sample


@dataclass(frozen=True, eq=False)
class Fit:
    """A selected network.

    Attributes
    ----------
    edges : (edge,)
    correlations : (item, item) or None
        After any covariates are partialled out, and before repair. NaN where a pair showed no
        variation, which the network takes as 0. None for an Ising model.
    repair : float
        The largest change that the repair made to a correlation; 0 for none.
    degenerate : bool
        Whether some pair of items showed no variation, or the network is empty.
    debiased : (edge,)
        The edges with the lasso's shrinkage undone to first order.
    """

    edges: Floats
    correlations: Floats | None
    effective_n: float
    penalty: float
    repair: float
    degenerate: bool
    converged: bool
    debiased: Floats

    @classmethod
    def of_ising(cls, fit: IsingFit) -> "Fit":
        flags = fit.degenerate, fit.converged
        return cls(fit.edges, None, fit.effective_n, fit.penalty, 0.0, *flags, fit.debiased)


@dataclass(frozen=True, eq=False)
class Estimator:
    """How networks are estimated. `categories` is 0 for a continuous item."""

    model: Model
    categories: Ints
    gamma: float
    rule: Rule = "and"

    @classmethod
    def of(cls, sample: Sample, settings: Settings) -> "Estimator":
        return cls(settings.model, sample.categories, settings.gamma, settings.rule)

    def fit(
        self,
        answers: Floats,
        weights: Floats | None = None,
        covariates: Floats | None = None,
        *,
        effective_n: float | None = None,
    ) -> Fit:
        """Estimate from (row, item) `answers`, in which NaN is missing.

        Only the ratios of `weights` matter, and 0 drops a row. `effective_n` replaces the sample
        size in the EBIC, as when the weights count how often a bootstrap drew each row.
        """
        if self.model == "ising":
            return Fit.of_ising(
                fit_ising(answers, weights, covariates, self.gamma, self.rule, effective_n)
            )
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
        categories = latent_categories(self.categories, self.model)
        matrix = correlate_counts(answers, categories, counts)
        if covariates is None:
            return matrix, 0
        return partial_out(matrix, answers, categories, counts, covariates)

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
