"""Ising networks by nodewise lasso logistic regression with EBIC selection."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayesnet.families.estimator import Fit
from bayesnet.families.ising.missing import Imputed, impute
from bayesnet.families.ising.path import select_regressions
from bayesnet.families.skipping import Rows, Skipping, find_skipping
from bayesnet.numerics.arrays import Flags, Floats, padded_transpose, to_edges
from bayesnet.numerics.weighted import kish_scaled, whiten

_TOLERANCE = 2e-7
_STEP_RIDGE = 0.01  # For items that copy each other.
_PATTERN_ITEMS = 20  # With more items, few rows repeat.


@dataclass(frozen=True, eq=False)
class IsingFit(Fit):
    """Log odds on 0/1 coding.

    `intercepts` are the nodewise ones, at the mean of any covariates. `penalty` is the mean over
    items. `degenerate` marks an empty network, or an item whose rarer answer came at most once.
    `weights` are those that the rows were given.
    """

    intercepts: Floats
    weights: Floats | None


@dataclass(frozen=True)
class IsingEstimator:
    gamma: float = 0.25
    rule: str = "and"
    skipping: Skipping | None = None

    def suited_to(self, groups: Sequence[Rows]) -> "IsingEstimator":
        return replace(self, skipping=find_skipping(groups))

    def corrections(self, names: Sequence[str]) -> list[str]:
        if self.skipping is None:
            return []
        return [
            f"{self.skipping.phrase(names)}. Imputation from the other answers allowed for that "
            "selection, taking answers as missing at random."
        ]

    def fit(
        self, answers: Floats, weights: Floats | None = None, covariates: Floats | None = None,
        *, effective_n: float | None = None,
    ) -> IsingFit:  # fmt: skip
        """Regress each item on the rest, and join the two estimates of each edge.

        Each regression uses the rows that answered its item, with other missing answers imputed.
        It takes the penalty with the lowest ``deviance + J log n + 2 gamma J log(p - 1)`` for J
        non-zero slopes. By default n is Kish's effective size times the mean share of rows that
        answered both items of a pair. An edge is the mean of its two slopes; under the "and" rule
        it is 0 unless both are selected. Covariates are in every regression, unpenalised.
        """
        return Regressions(answers, weights, covariates, effective_n).select(self.gamma, self.rule)


class Regressions:
    """One group's rows, laid out for the nodewise regressions.

    Attributes
    ----------
    rows : Imputed
        The rows with missing answers imputed. Their weights sum to Kish's effective size.
    free : (row, predictor)
        The intercept and covariates of `rows`.
    usable : (item,)
        Items whose rarer answer came twice or more. The rest stay isolated.
    """

    def __init__(
        self,
        answers: Floats,
        weights: Floats | None = None,
        covariates: Floats | None = None,
        effective_n: float | None = None,
    ) -> None:
        self._given = weights
        if weights is None:
            weights = np.ones(len(answers))
        kept = weights > 0
        answers, weights = answers[kept], kish_scaled(weights[kept])
        free = np.ones((len(weights), 1))
        if covariates is not None:
            free = np.hstack([free, whiten(covariates[kept], weights)])
        self.usable: Flags = np.minimum((answers == 1).sum(0), (answers == 0).sum(0)) >= 2
        self.rows: Imputed = impute(answers, weights, free)
        self.free = free[self.rows.source]
        self._sizes = _pairwise_sizes(answers, weights)
        if effective_n is not None:
            self._sizes *= effective_n / self._sizes.mean()

        answers, weights, free = self.rows.answers, self.rows.weights, self.free
        item_weights = self.rows.observed * weights[:, None]
        if answers.shape[1] <= _PATTERN_ITEMS and free.shape[1] == 1:
            answers, weights, item_weights = _patterns(answers, weights, item_weights)
            free = free[: len(answers)]
        self._totals = item_weights.sum(0)
        endorsed = np.einsum("ij,ij->j", item_weights, answers)
        self._log_odds = np.log((endorsed + 0.5) / (self._totals - endorsed + 0.5))

        y = answers[:, self.usable]
        self._means = weights @ y / weights.sum()
        self._spreads = np.sqrt(self._means * (1 - self._means))
        self._x = padded_transpose(free, y)
        standard = self._x[free.shape[1] :, : len(y)]
        standard -= self._means[:, None].astype(np.float32)
        standard /= self._spreads[:, None].astype(np.float32)
        shares = padded_transpose(weights[:, None] / weights.sum())
        self._gram = ((self._x * shares) @ self._x.T).astype(float)
        self._y = padded_transpose(y)
        self._weights = padded_transpose(item_weights[:, self.usable] / self._totals[self.usable])

    def select(
        self, gamma: float, rule: str, offsets: Floats | None = None, exhaustive: bool = False
    ) -> IsingFit:
        """Fit the network. `offsets` (item, item) is added to each item's score for its slopes."""
        usable, n_free = self.usable, self.free.shape[1]
        p, sizes = int(usable.sum()), self._sizes[usable]
        coefficients, residuals, shifts = np.zeros((3, p, n_free + p))
        coefficients[:, 0] = self._log_odds[usable]
        if offsets is not None:
            per_row = offsets[np.ix_(usable, usable)] / self._totals[usable, None]
            shifts[:, n_free:] = per_row / self._spreads
        penalties = np.zeros(p)
        converged = select_regressions(
            self._x,
            self._gram,
            self._y,
            self._weights,
            shifts,
            sizes,
            np.log(np.maximum(sizes, 2)) + 2 * gamma * np.log(max(p - 1, 1)),
            1e-2 if self._sizes.mean() < p - 1 else 1e-4,
            _TOLERANCE,
            exhaustive,
            coefficients,
            residuals,
            penalties,
        )
        slopes = np.zeros((len(usable), len(usable)))
        slopes[np.ix_(usable, usable)] = used = coefficients[:, n_free:] / self._spreads
        # Where a few rows are predicted perfectly, slopes run past the largest log odds ratio that
        # they could show with half a row added to each cell. The unshrunk ones then step from zero.
        separated = np.abs(used).max(axis=1, initial=0) > 2 * np.log(sizes + 1)
        if separated.any():
            residuals[separated] = self._scores_at_zero(shifts)[separated]
        unshrunk = np.zeros_like(slopes)
        unshrunk[np.ix_(usable, usable)] = (
            used * ~separated[:, None] + self._newton_steps(residuals) / self._spreads
        )
        intercepts = self._log_odds.copy()
        intercepts[usable] = coefficients[:, 0] - used @ self._means
        joined = (slopes + slopes.T) / 2
        edges = to_edges(joined if rule == "or" else np.where(slopes * slopes.T != 0, joined, 0.0))
        return IsingFit(
            edges=edges,
            intercepts=intercepts,
            weights=self._given,
            correlations=None,
            repair=0.0,
            effective_n=float(self._sizes.mean()),
            penalty=float(penalties.mean()) if p else 0.0,
            degenerate=not (usable.all() and edges.any()),
            converged=converged,
            debiased=to_edges(unshrunk + unshrunk.T) / 2,
        )

    def _scores_at_zero(self, shifts: Floats) -> Floats:
        """(item, predictor): the score with an intercept alone, over the answer's variance."""
        rates = (self._weights * self._y).sum(axis=1, keepdims=True)
        scores = (self._weights * (self._y - rates)) @ self._x.T + shifts
        return scores / (rates * (1 - rates))

    def _newton_steps(self, residuals: Floats) -> Floats:
        """(item, item): unpenalised steps, with the predictors' covariance as every curvature."""
        n_free = self.free.shape[1]
        inverse = np.linalg.inv(self._gram + _STEP_RIDGE * np.eye(len(self._gram)))[:, n_free:]
        steps, among = residuals @ inverse, inverse[n_free:]
        # This takes each item out of its own regression.
        return steps - among * (np.diag(steps) / np.diag(among))[:, None]


def _pairwise_sizes(answers: Floats, weights: Floats) -> Floats:
    """For each item, the mean weight of the rows that answered both it and another."""
    answered = ~np.isnan(answers)
    others = (answered.sum(1) - 1) / (answers.shape[1] - 1)
    return np.maximum((weights * others) @ answered, 1e-9)


def _patterns(
    answers: Floats, weights: Floats, item_weights: Floats
) -> tuple[Floats, Floats, Floats]:
    """Merge identical rows: six items have at most 64 patterns, however many people answer."""
    codes = (answers @ 2.0 ** np.arange(answers.shape[1])).astype(np.uint32)
    order = np.argsort(codes)
    starts = np.flatnonzero(np.r_[True, np.diff(codes[order]) > 0])
    merged = (np.add.reduceat(values[order], starts) for values in (weights, item_weights))
    return answers[order[starts]], next(merged), next(merged)
