"""A bootstrap of the survey design for Ising networks, recentred on common couplings."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import block_diag

from bayesnet.families.estimator import Fit, row_data
from bayesnet.families.ising.lasso import IsingEstimator, Regressions
from bayesnet.families.ising.missing import Imputed, impute
from bayesnet.families.ising.ridge import fit_ridge, fitted, information, ridge_precisions, scores
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.survey.sample import Sample

_MOST_LEVERAGE = 0.75


class ScoreBootstrap:
    """For weights, clusters, strata, pairs and covariates.

    The null fit has common slopes and each group's own intercepts and covariate effects. A group's
    score there is all that its data say against the null. A resample replaces that score with the
    amount by which a replicate of the design moves it, and reruns the lasso. What would move the
    null fit itself is projected out, so that, as under permutation, the pooled network stays put.
    """

    description = "bootstrap replicates of the sampling design, recentred on common couplings"

    def __init__(self, sample: Sample, estimator: IsingEstimator) -> None:
        self._estimator = estimator
        self._design = sample.design
        # A regression partly fits each of a few clusters, so their scores understate the noise.
        self._few_units = 1 + 1 / sample.design.group_df
        self._groups = groups = [_Group(sample, g) for g in range(len(sample.group_labels))]
        p = len(sample.items)
        free = block_diag(*(group.regressions.free for group in groups))
        design = np.column_stack([free, np.vstack([group.rows.answers for group in groups])])
        null = fit_ridge(design, np.vstack([_item_weights(group.rows) for group in groups]))
        pooled = np.tile(np.diag(ridge_precisions(*null.shape)), (p, 1, 1))
        first = 0
        for group in groups:
            own = np.arange(first, first := first + group.regressions.free.shape[1])
            group.centre(null, np.r_[own, np.arange(free.shape[1], design.shape[1])])
            pooled[:, group.columns[:, None], group.columns] += group.information
        self._inverse = np.linalg.inv(pooled)
        item, itself = np.arange(p), np.arange(-p, 0)
        self._inverse[item, itself, itself] = 0.0  # An item does not predict itself.
        for group in groups:
            group.allow_for_leverage(self._inverse[:, group.columns[:, None], group.columns])

    def draw(self, rng: np.random.Generator, count: int) -> Iterator[list[Fit]]:
        for _ in range(count):
            factors = self._design.replicate(rng)
            widening = self._design.widening(rng) * self._few_units
            deviations = [
                own * group.deviation(factors)
                for own, group in zip(widening, self._groups, strict=True)
            ]
            total = np.zeros(self._inverse.shape[:2])
            for group, deviation in zip(self._groups, deviations, strict=True):
                total[:, group.columns] += deviation - group.score
            drift = self._inverse @ total[..., None]
            yield [
                group.refit(
                    deviation - (group.information @ drift[:, group.columns])[..., 0],
                    self._estimator,
                )
                for group, deviation in zip(self._groups, deviations, strict=True)
            ]


class _Group:
    """One group's regressions, and their scores at the null fit."""

    def __init__(self, sample: Sample, group: int) -> None:
        self._slice = sample.rows(group)
        self._answers, weights, covariates = row_data(sample, self._slice)
        self.regressions = Regressions(self._answers, weights, covariates)
        self.rows = self.regressions.rows
        self._design = np.column_stack([self.regressions.free, self.rows.answers])
        self._weights = np.bincount(self.rows.source, self.rows.weights)
        self._free = self.regressions.free[np.unique(self.rows.source, return_index=True)[1]]

        # The score of slope k in item j's regression is the count of joint endorsements, less its
        # expectation. A count that no 2 x 2 table allows would send the slope to infinity.
        weighted, answers = _item_weights(self.rows), self.rows.answers
        both, either = (weighted * answers).T @ answers, weighted.T @ answers
        endorsed, totals = np.diag(both)[:, None], weighted.sum(0)[:, None]
        self._least = np.maximum(endorsed + either - totals, 0) - both
        self._most = np.minimum(endorsed, either) - both

    def centre(self, null: Floats, columns: Ints) -> None:
        """Take this group's `columns` of the null fit."""
        self.columns, self._null = columns, null[:, columns]
        self.score = scores(self._design, _item_weights(self.rows), self._null)
        self.information = information(self._design, _item_weights(self.rows), self._null)

    def allow_for_leverage(self, covariances: Floats) -> None:
        """Enlarge each residual by the share of it that the null fit absorbed, as HC3 does."""
        design, weights = self._design, _item_weights(self.rows)
        chance = fitted(design, self._null)
        reach = np.column_stack([((design @ matrix) * design).sum(1) for matrix in covariances])
        leverage = np.zeros(self._answers.shape)
        np.add.at(leverage, self.rows.source, weights * chance * (1 - chance) * reach)
        self._enlarged = 1 / (1 - np.minimum(leverage, _MOST_LEVERAGE))
        self._centre = scores(design, weights * self._enlarged[self.rows.source], self._null)

    def deviation(self, factors: Floats) -> Floats:
        """How far a replicate moves the score. Imputing afresh adds the missing answers' noise."""
        weights = self._weights * factors[self._slice]
        drawn = np.flatnonzero(weights)
        rows = impute(self._answers[drawn], weights[drawn], self._free[drawn])
        source = drawn[rows.source]
        design = np.column_stack([self._free[source], rows.answers])
        enlarged = _item_weights(rows) * self._enlarged[source]
        return scores(design, enlarged, self._null) - self._centre

    def refit(self, score: Floats, estimator: IsingEstimator) -> Fit:
        """The network that these rows would give if their score at the null fit were `score`."""
        offsets = np.clip((score - self.score)[:, -len(score) :], self._least, self._most)
        return self.regressions.select(estimator.gamma, estimator.rule, offsets)


def _item_weights(rows: Imputed) -> Floats:
    return rows.observed * rows.weights[:, None]
