"""A calibrated normal approximation to the Ising posterior, for many items or a complex design."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from bayesnet.families.ising.missing import fill_missing
from bayesnet.families.ising.posterior.kernels import INTERCEPT_SD
from bayesnet.families.ising.ridge import curvatures
from bayesnet.families.posterior import STATE, Point, Transition
from bayesnet.families.posterior.edge_prior import OWN, PriorArrays
from bayesnet.numerics.arrays import Floats, Ints, logistic, to_edges
from bayesnet.numerics.weighted import endorsement_rates

_FITTING_ROUNDS = 30


@dataclass(eq=False)
class _Regressions:
    """One group's logistic regression of each item on the other items and the covariates.

    Coefficients are (item, predictor), and an item's own column holds its intercept.
    """

    predictors: Floats  # (row, item + covariate), with missing answers filled
    unanswered: Ints  # (missing answer, 2)
    weights: Floats
    prior_precision: Floats
    coefficients: Floats
    covariance: Floats  # (item, predictor, predictor)

    def fitted(self, predictors: Floats, coefficients: Floats) -> Floats:
        coefficients = coefficients.astype(np.float32)
        intercepts = coefficients.diagonal()
        p = len(intercepts)
        return logistic(predictors @ coefficients.T + (1 - predictors[:, :p]) * intercepts)

    def newton_step(self, predictors: Floats, coefficients: Floats) -> Floats:
        p = len(coefficients)
        fitted = self.fitted(predictors, coefficients)
        # Firth's correction with even leverage: many predictors otherwise inflate every slope.
        variances = self.weights[:, None] * fitted * (1 - fitted)
        df = (1 - self.covariance.diagonal(0, 1, 2) * self.prior_precision).sum(axis=1)
        errors = self.weights[:, None] * (predictors[:, :p] - fitted)
        errors += variances * (0.5 - fitted) * (df / variances.sum(axis=0)).astype(np.float32)
        score = errors.T @ predictors
        np.fill_diagonal(score, errors.sum(axis=0))
        step = np.matvec(self.covariance, score - self.prior_precision * coefficients)
        # A long step overshoots where an answer is rare.
        return coefficients + step / np.maximum(np.abs(step).max(axis=1, keepdims=True), 1)

    def information(self) -> Floats:
        fitted = self.fitted(self.predictors, self.coefficients)
        design = np.column_stack([self.predictors, np.ones(len(fitted))])
        whole = curvatures(design, self.weights[:, None] * fitted * (1 - fitted))
        p, width = self.coefficients.shape
        # The column of ones takes the place of each item's own.
        place = np.where(np.eye(p, width), width, np.arange(width))
        found = whole[np.arange(p)[:, None, None], place[:, :, None], place[:, None, :]]
        return found + self.prior_precision[:, None, :] * np.eye(width)

    def filled(self, predictors: Floats, coefficients: Floats, rng: np.random.Generator) -> Floats:
        predictors, coefficients = predictors.copy(), coefficients.copy()
        fill_missing(predictors, self.unanswered, coefficients, rng.random(len(self.unanswered)))
        return predictors


def _fit(
    answers: Floats, covariates: Floats, weights: Floats, wide_sd: float, rng: np.random.Generator
) -> _Regressions:
    """Newton's method; with missing answers, stochastic EM with the curvature averaged."""
    p, missing = answers.shape[1], np.isnan(answers)
    rates = endorsement_rates(answers, np.ones(len(answers)))
    predictors = np.hstack(
        [np.where(missing, rng.random(answers.shape) < rates, answers), covariates]
    ).astype(np.float32)  # which halves the work of every sweep
    weights, width = weights.astype(np.float32), predictors.shape[1]
    prior_precision, coefficients = np.full((p, width), wide_sd**-2), np.zeros((p, width))
    np.fill_diagonal(prior_precision, INTERCEPT_SD**-2)
    np.fill_diagonal(coefficients, logit(rates))
    unanswered = np.argwhere(missing).copy()
    fit = _Regressions(
        predictors, unanswered, weights, prior_precision, coefficients, np.empty((p, width, width))
    )
    information = fit.information()
    for done in range(_FITTING_ROUNDS):
        fit.covariance = np.linalg.inv(information)
        before = fit.coefficients
        fit.coefficients = fit.newton_step(fit.predictors, before)
        if not len(unanswered) and np.abs(fit.coefficients - before).max() < 1e-3:
            break
        fit.predictors = fit.filled(fit.predictors, fit.coefficients, rng)
        averaged = max(done - _FITTING_ROUNDS // 2, 1) if len(unanswered) else 1
        information += (fit.information() - information) / averaged
    return fit


class NodewiseApproximation(Transition):
    """Draws edges around the mean of their two regression coefficients.

    Raw pseudo-likelihood counts each edge's evidence twice, once for each end. Each regression on
    its own is a true conditional likelihood, so the mean of the two variances is the calibrated
    one. Missing answers are redrawn from each draw, which carries their uncertainty through.
    """

    def __init__(
        self,
        answers: Floats,
        covariates: Floats,
        row_starts: Ints,
        weights: Floats,
        wide_sd: float,
        rng: np.random.Generator,
    ) -> None:
        p = answers.shape[1]
        rows = map(slice, row_starts[:-1], row_starts[1:])
        self._fits = [_fit(answers[r], covariates[r], weights[r], wide_sd, rng) for r in rows]
        self._upper = np.triu(np.ones((p, p), bool))
        self._roots, self._corrections = [], []
        for fit in self._fits:
            eigenvalues, vectors = np.linalg.eigh(fit.covariance)
            root = (vectors * np.sqrt(eigenvalues)[:, None]) @ vectors.mT
            # An edge's two ends share one standard normal, and so are correlated, as in fact.
            variances, own = fit.covariance.diagonal(0, 1, 2)[:, :p], root.diagonal(0, 1, 2)[:, :p]
            summed = variances + variances.T
            self._roots.append(root)
            self._corrections.append(np.sqrt(2 * summed / (summed + 2 * own * own.T)))
        self.cost = 300 + (0.02 * answers.size if np.isnan(answers).any() else 0)

    def start(self, rng: np.random.Generator) -> tuple[Floats, Point]:
        p = len(self._roots[0])
        weights = np.array([to_edges(fit.coefficients[:, :p]) for fit in self._fits])
        return weights, {STATE: [(fit.predictors, fit.coefficients) for fit in self._fits]}

    def advance(
        self, point: Point, parts: Floats, prior: PriorArrays, sweeps: int, rng: np.random.Generator
    ) -> tuple[Point, Floats]:
        states, intercepts = [], []
        for g, (fit, (predictors, mode)) in enumerate(zip(self._fits, point[STATE], strict=True)):
            p = len(mode)
            for _ in range(sweeps if len(fit.unanswered) else 0):
                predictors = fit.filled(predictors, self._draw(g, mode, rng), rng)
                mode = fit.newton_step(predictors, mode)
            draw = self._draw(g, mode, rng)
            parts[:, OWN + 2 * g] = to_edges(draw[:, :p])
            states.append((predictors, mode))
            intercepts.append(draw.diagonal())
        return {STATE: states}, np.array(intercepts)

    def _draw(self, group: int, mode: Floats, rng: np.random.Generator) -> Floats:
        p = len(mode)
        noise = rng.standard_normal(mode.shape)
        noise[:, :p] = np.where(self._upper, noise[:, :p], noise[:, :p].T)
        error = np.matvec(self._roots[group], noise)
        draw = mode + error
        draw[:, :p] = (mode[:, :p] + mode[:, :p].T) / 2
        draw[:, :p] += (error[:, :p] + error[:, :p].T) / 2 * self._corrections[group]
        return draw
