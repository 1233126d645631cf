"""A bootstrap of the survey design, moved so that the groups share one correlation matrix."""

from collections.abc import Iterator

import numpy as np

from bayesnet.families.estimator import Fit, row_data
from bayesnet.families.latent_normal.estimation.estimator import LatentEstimator
from bayesnet.families.latent_normal.estimation.leeway import expected_errors
from bayesnet.numerics.arrays import Flags, Floats
from bayesnet.numerics.blas import one_blas_thread
from bayesnet.numerics.normal import MAX_CORRELATION
from bayesnet.numerics.parallel import Running, in_threads
from bayesnet.numerics.weighted import kish_scaled
from bayesnet.survey.sample import Sample

_PILOT_REPLICATES, _MIXED_REPLICATES, _AT_ONCE = 30, 100, 10
_MANY_ROWS, _MANY_GROUPS = 20_000, 10


class RecentredScheme:
    """For weights, clusters, strata, covariates and skip patterns: rows are not exchangeable.

    A replicate shows how far sampling moves each group's correlations. Those deviations, less
    their mean, are added to the pooled matrix. Like a permutation, that holds the pool fixed.
    All this is done in Fisher's z, whose spread depends little on the correlation itself.

    In a large study a replicate is slow. Each resample is then a random normal mixture of a fixed
    set of replicates, which has their covariance, with the t tails of a variance from so few.
    """

    def __init__(
        self, sample: Sample, estimator: LatentEstimator, fits: list[Fit], rng: np.random.Generator,
        running: Running,
    ) -> None:  # fmt: skip
        is_large = len(sample.answers) >= _MANY_ROWS or len(fits) >= _MANY_GROUPS
        mixtures = f"random mixtures of {_MIXED_REPLICATES} " * is_large
        self.description = (
            f"{mixtures}design-based bootstrap replicates, recentred on a common network"
        )
        self._estimator = estimator
        self._design = sample.design
        self._groups = []
        for g in range(len(sample.group_labels)):
            answers, _, covariates = row_data(sample, sample.rows(g))
            counts = kish_scaled(sample.group_weights(g))
            self._groups.append((sample.rows(g), answers, counts, covariates))
        self._rooms = [estimator.leeway(answers, counts) for _, answers, counts, _ in self._groups]
        self._sizes = np.array([fit.effective_n for fit in fits])
        observed = _fisher(np.array([fit.correlations for fit in fits]))
        self._observed, self._undefined = np.nan_to_num(observed), np.isnan(observed)
        pilot = self._pilot(_MIXED_REPLICATES if is_large else _PILOT_REPLICATES, rng, running)
        seen = np.einsum("r...,r...->...", pilot, pilot) / len(pilot)
        self._mixed = (pilot - pilot.mean(axis=0)).astype(np.float32) if is_large else None
        # Replicates of the few who gave a rare answer show too little of its noise.
        errors = map(expected_errors, self._rooms, self._sizes)
        self._unseen = np.array(
            [np.maximum(x**2 - own, 0) for x, own in zip(errors, seen, strict=True)]
        )
        self._shares = _precision_shares(seen + self._unseen, self._undefined)
        self._centre = self._pooled(self._observed)

    def _pooled(self, matrices: Floats) -> Floats:
        return (self._shares * matrices).sum(axis=0)

    def _pilot(self, count: int, rng: np.random.Generator, running: Running) -> Floats:
        pilot = np.empty((count, *self._observed.shape))
        with one_blas_thread():
            for part in np.split(pilot, count // _AT_ONCE):
                factors = [self._design.replicate(rng) for _ in part]
                part[:] = np.nan_to_num(in_threads(self._replicated, factors, running))
        return pilot

    def _deviations(self, rng: np.random.Generator) -> Floats:
        if self._mixed is None:
            return self._replicated(self._design.replicate(rng))
        count, groups = self._mixed.shape[:2]
        mixture = np.tensordot(rng.standard_normal(count, np.float32), self._mixed, 1)
        mixture = mixture / np.sqrt(rng.chisquare(count - 1, (groups, 1, 1)))
        return np.where(self._undefined, np.nan, mixture)

    def _replicated(self, factors: Floats) -> Floats:
        """(group, item, item): one replicate's correlations less the observed ones."""
        replicate = [
            self._estimator.correlate(answers, counts * factors[rows], covariates)[0]
            for rows, answers, counts, covariates in self._groups
        ]
        return _fisher(np.array(replicate)) - self._observed

    def draw(self, rng: np.random.Generator, count: int) -> Iterator[list[Fit]]:
        for _ in range(count):
            deviations = self._deviations(rng) * self._design.widening(rng)[:, None, None]
            if self._unseen.any():
                noise = np.triu(rng.normal(0, np.sqrt(self._unseen)))
                deviations += noise + noise.swapaxes(1, 2)
            deviations -= self._pooled(np.nan_to_num(deviations))
            matrices = np.tanh(self._centre + deviations)
            np.einsum("gii->gi", matrices)[:] = 1.0
            yield list(map(self._estimator.select, matrices, self._sizes, self._rooms))


def _fisher(correlations: Floats) -> Floats:
    return np.arctanh(correlations.clip(-MAX_CORRELATION, MAX_CORRELATION))


def _precision_shares(variances: Floats, undefined: Flags) -> Floats:
    """Each group's share in each pooled correlation, from (group, item, item) rough variances.

    Only pooling by precision leaves each null matrix as noisy as its group's real one. That
    matters because noise adds edges: a group that answers at the ceiling looks stronger.
    The variances are smoothed to a product of one factor for each item.
    """
    by_item = np.where(undefined, 0, variances).sum(axis=2) / (~undefined).sum(axis=2) + 1e-12
    precisions = by_item.mean(axis=1)[:, None, None] / (by_item[:, :, None] * by_item[:, None, :])
    precisions[undefined] = 0.0
    return precisions / (precisions.sum(axis=0) + 1e-300)
