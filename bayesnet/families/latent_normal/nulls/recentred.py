"""A bootstrap of the survey design, moved so that the groups share one correlation matrix."""

from collections.abc import Iterator

import numpy as np

from bayesnet.families.estimator import Fit, row_data
from bayesnet.families.latent_normal.estimation.estimator import LatentEstimator
from bayesnet.families.latent_normal.estimation.leeway import expected_errors
from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.normal import MAX_CORRELATION
from bayesnet.numerics.weighted import kish_scaled
from bayesnet.survey.sample import Sample

_PILOT_REPLICATES = 30


class RecentredScheme:
    """For weights, clusters, strata, covariates and skip patterns: rows are not exchangeable.

    A replicate shows how far sampling moves each group's correlations. Those deviations, less
    their mean, are added to the pooled matrix. Like a permutation, that holds the pool fixed.
    All this is done in Fisher's z, whose spread depends little on the correlation itself.
    """

    description = "design-based bootstrap replicates, recentred on a common network"

    def __init__(
        self, sample: Sample, estimator: LatentEstimator, fits: list[Fit], rng: np.random.Generator
    ) -> None:
        self._estimator = estimator
        self._design = sample.design
        self._groups = []
        for g in range(len(sample.group_labels)):
            answers, _, covariates = row_data(sample, sample.rows(g))
            counts = kish_scaled(sample.group_weights(g))
            self._groups.append((sample.rows(g), answers, counts, covariates))
        self._rooms = [estimator.leeway(answers, counts) for _, answers, counts, _ in self._groups]
        self._sizes = np.array([fit.effective_n for fit in fits])
        self._observed = np.nan_to_num(_fisher(np.array([fit.correlations for fit in fits])))
        squares = sum(np.nan_to_num(self._deviations(rng)) ** 2 for _ in range(_PILOT_REPLICATES))
        seen = np.asarray(squares) / _PILOT_REPLICATES
        # Replicates of the few who gave a rare answer show too little of its noise.
        errors = map(expected_errors, self._rooms, self._sizes)
        self._unseen = np.array(
            [np.maximum(x**2 - own, 0) for x, own in zip(errors, seen, strict=True)]
        )
        self._shares = _precision_shares(seen + self._unseen)
        self._centre = self._pooled(self._observed)

    def _pooled(self, matrices: Floats) -> Floats:
        return (self._shares * matrices).sum(axis=0)

    def _deviations(self, rng: np.random.Generator) -> Floats:
        """(group, item, item): one replicate's correlations less the observed ones."""
        factors = self._design.replicate(rng)
        replicate = [
            self._estimator.correlate(answers, counts * factors[rows], covariates)[0]
            for rows, answers, counts, covariates in self._groups
        ]
        return _fisher(np.array(replicate)) - self._observed

    def draw(self, rng: np.random.Generator, count: int) -> Iterator[list[Fit]]:
        for _ in range(count):
            deviations = self._deviations(rng) * self._design.widening(rng)
            if self._unseen.any():
                noise = np.triu(rng.normal(0, np.sqrt(self._unseen)))
                deviations += noise + noise.swapaxes(1, 2)
            deviations -= self._pooled(np.nan_to_num(deviations))
            matrices = np.tanh(self._centre + deviations)
            np.einsum("gii->gi", matrices)[:] = 1.0
            yield list(map(self._estimator.select, matrices, self._sizes, self._rooms))


def _fisher(correlations: Floats) -> Floats:
    return np.arctanh(correlations.clip(-MAX_CORRELATION, MAX_CORRELATION))


def _precision_shares(variances: Floats) -> Floats:
    """Each group's share in each pooled correlation, from (group, item, item) rough variances.

    Only pooling by precision leaves each null matrix as noisy as its group's real one. That
    matters because noise adds edges: a group that answers at the ceiling looks stronger.
    The variances are smoothed to a product of one factor for each item.
    """
    by_item = variances.mean(axis=2) + 1e-12
    precisions = by_item.mean(axis=1)[:, None, None] / (by_item[:, :, None] * by_item[:, None, :])
    return precisions / precisions.sum(axis=0)
