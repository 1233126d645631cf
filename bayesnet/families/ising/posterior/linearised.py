"""Ising edges as a linear function of each group's nodewise scores."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from bayesnet.families.ising.missing import fill_missing
from bayesnet.families.ising.posterior.kernels import INTERCEPT_SD
from bayesnet.families.ising.ridge import SLOPE_PRECISION, fitted, information, scores
from bayesnet.families.posterior.linearised import GroupEstimates, Replicated, own_share, topped_up
from bayesnet.families.posterior.model import PosteriorModel
from bayesnet.numerics.arrays import Floats, Ints, to_edges
from bayesnet.numerics.weighted import endorsement_rates

_ROUNDS = 15
_TIGHT = 1e6  # a prior precision that holds a group's slopes at the shared ones
_LEAST_ANSWERED = 0.1


@dataclass(eq=False)
class _Regressions:
    """One group's, with missing answers filled. Predictors are 1, the covariates and the items."""

    design: Floats  # (row, predictor)
    missing_cells: Ints  # (missing answer, 2)
    weights: Floats  # (row, item), 0 where an answer is missing
    coefficients: Floats  # (item, predictor)

    @classmethod
    def of(cls, answers: Floats, covariates: Floats, weights: Floats) -> "_Regressions":
        missing, rates = np.isnan(answers), endorsement_rates(answers, weights)
        filled = np.where(missing, rates, answers)
        design = np.column_stack([np.ones(len(answers)), covariates, filled])
        coefficients = np.zeros((len(rates), design.shape[1]))
        coefficients[:, 0] = logit(rates)
        return cls(design, np.argwhere(missing).copy(), ~missing * weights[:, None], coefficients)

    def scores(self) -> Floats:
        return scores(self.design, self.weights, self.coefficients)

    def covariance(self, precisions: Floats) -> Floats:
        """(item, predictor, predictor), under a normal prior."""
        curvature = information(self.design, self.weights, self.coefficients)
        return np.linalg.inv(curvature + np.diag(precisions))

    def improve(self, centre: Floats, precisions: Floats, rng: np.random.Generator) -> Floats:
        """A bounded Newton step under a prior about `centre`. Returns the covariance."""
        covariance = self.covariance(precisions)
        pull = precisions * (self.coefficients - centre)
        self.coefficients += _bounded(np.matvec(covariance, self.scores() - pull))
        first = self.design.shape[1] - len(centre)
        fill_missing(
            self.design,
            self.missing_cells,
            self.coefficients,
            rng.random(len(self.missing_cells)),
            first,
        )
        return covariance


class IsingLinearisation:
    """A group's statistics are the gradients of its nodewise log likelihoods."""

    def __init__(self, model: PosteriorModel, covariates: Floats, rng: np.random.Generator) -> None:
        sample, p = model.sample, len(model.categories)
        self._model, self._covariates, self._rows = model, covariates, sample.group_rows
        weights = sample.effective_weights
        self._groups = [
            _Regressions.of(sample.answers[rows], covariates[rows], weights[rows])
            for rows in self._rows
        ]
        centre, self._own_shares = self._fit_shared(rng), np.zeros(len(self._groups))
        for g, group in enumerate(self._groups):
            covariance = group.covariance(self._priors(SLOPE_PRECISION))
            step = np.matvec(covariance, group.scores())[:, -p:]
            variances = covariance.diagonal(0, 1, 2)[:, -p:][~np.eye(p, dtype=bool)]
            if share := own_share(np.mean(step[~np.eye(p, dtype=bool)] ** 2 / variances), 1):
                precision = (1 / share - 1) / float(np.median(variances))
                for _ in range(_ROUNDS // 2):
                    group.improve(centre, self._priors(max(precision, SLOPE_PRECISION)), rng)
                self._own_shares[g] = share
        self._residuals = [
            x.weights * (x.design[:, -p:] - fitted(x.design, x.coefficients)) for x in self._groups
        ]

    def _fit_shared(self, rng: np.random.Generator) -> Floats:
        """Give all groups the slopes that suit them best together. Each has its own intercepts."""
        groups, p = self._groups, len(self._model.categories)
        centre, precisions = np.zeros_like(groups[0].coefficients), self._priors(_TIGHT)
        slack = SLOPE_PRECISION / _TIGHT
        for _ in range(_ROUNDS):
            # How far a tight prior lets the slopes stray gives the gradient and the curvature.
            loose = sum(x.improve(centre, precisions, rng)[:, -p:, -p:] for x in groups)
            pull = sum((x.coefficients - centre)[:, -p:] for x in groups) - slack * centre[:, -p:]
            held = (len(groups) + slack) * np.eye(p) - _TIGHT * loose
            centre[:, -p:] += _bounded(np.linalg.solve(held, pull[..., None])[..., 0])
        return centre

    def _priors(self, on_slopes: float) -> Floats:
        counts = [1 + self._covariates.shape[1], len(self._model.categories)]
        return np.repeat([INTERCEPT_SD**-2, on_slopes], counts)

    def statistics(self, factors: Floats) -> Floats:
        each = zip(self._rows, self._groups, self._residuals, strict=True)
        found = np.array([(own.T * factors[rows]) @ x.design for rows, x, own in each])
        p = found.shape[1]
        np.einsum("gii->gi", found[..., -p:])[:] = 0
        return found.reshape(len(found), -1)

    def estimates(self, replicates: Floats, rng: np.random.Generator) -> GroupEstimates:
        observed, p = self.statistics(np.ones(self._rows[-1].stop)), len(self._model.categories)
        edges, intercepts = [], []
        for g, group in enumerate(self._groups):
            covariance = group.covariance(self._priors(SLOPE_PRECISION))
            # A predictor that was filled in says nothing of how this group departs from the start.
            totals = group.weights.sum(axis=0)
            reach = np.ones(group.design.shape[1])
            reach[-p:] = 1 / np.maximum(totals / totals.max(), _LEAST_ANSWERED)
            gradients = np.vstack([observed[g], replicates[:, g] - observed[g]])
            steps = np.matvec(covariance, gradients.reshape(-1, *group.coefficients.shape))
            extra = steps * (reach - 1)
            extra[..., 0] = -extra @ group.design.mean(axis=0)
            steps += extra
            steps[0] += group.coefficients
            expected = covariance.diagonal(0, 1, 2) * reach**2
            slopes, variances = _joined(steps[..., -p:]), _joined(expected[:, -p:])
            edges.append((slopes[0], topped_up(slopes[1:], variances, rng)))
            intercepts.append((steps[0, :, 0], topped_up(steps[1:, :, 0], expected[:, 0], rng)))
        return GroupEstimates(_stacked(edges), _stacked(intercepts), self._shapes())

    def _shapes(self) -> Floats:
        """A small group's own shape is mostly noise, so it is steadied as its network is."""
        model, groups = self._model, range(len(self._groups))
        shapes = [model.error_shape(g, np.empty(0), self._covariates) for g in groups]
        inverses = np.linalg.inv(shapes)
        sizes = model.sample.effective_sizes
        shared = np.average(inverses, axis=0, weights=sizes)
        return np.linalg.inv(shared + self._own_shares[:, None, None] * (inverses - shared))


def _bounded(step: Floats) -> Floats:
    return step / np.maximum(np.abs(step).max(axis=1, keepdims=True) / 2, 1)


def _joined(slopes: Floats) -> Floats:
    """The mean over an edge's two ends."""
    return to_edges(slopes + slopes.mT) / 2


def _stacked(groups: list[tuple[Floats, Floats]]) -> Replicated:
    estimates, errors = zip(*groups, strict=True)
    return Replicated(np.array(estimates), np.stack(errors, axis=1))
