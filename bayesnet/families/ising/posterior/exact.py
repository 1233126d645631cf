"""The exact Ising likelihood, for as many items as can be enumerated."""

from typing import Any

import numpy as np
from scipy.special import softmax

from bayesnet.families.ising.posterior.kernels import INTERCEPT_SD, IsingArrays, sweep_ising
from bayesnet.families.ising.ridge import fit_ridge
from bayesnet.families.posterior import Likelihood, Point
from bayesnet.families.posterior.edge_prior import PriorArrays, weights_of
from bayesnet.numerics.arrays import Flags, Floats, Ints, edge_ends, to_edges, to_matrices
from bayesnet.numerics.weighted import endorsement_rates

_EDGE_PASSES = 4


class IsingLikelihood(Likelihood):
    """P(x) is proportional to ``exp(thresholds . x + sum of weight[j, k] x[j] x[k])``, x in 0/1."""

    description = "the exact likelihood of an Ising model"

    def __init__(self, answers: Floats, row_starts: Ints, weights: Floats | None = None) -> None:
        p, sizes = answers.shape[1], np.diff(row_starts)
        weights = np.ones(len(answers)) if weights is None else weights
        group = np.repeat(np.arange(len(sizes)), sizes)
        incomplete = np.isnan(answers).any(axis=1)
        self._rows = np.nan_to_num(answers[incomplete])
        self._missing = np.nonzero(np.isnan(answers[incomplete]))
        complete = [(group == g) & ~incomplete for g in range(len(sizes))]
        patterns, self._pattern_pairs = _patterns(p)
        self._data = IsingArrays(
            patterns,
            np.array([answers[rows].T * weights[rows] @ answers[rows] for rows in complete]),
            np.bincount(group, weights, len(sizes)).astype(float),
            weights[incomplete],
            group[incomplete],
            np.column_stack(self._missing).copy(),
            np.searchsorted(group[incomplete][self._missing[0]], np.arange(len(row_starts))),
        )
        self.sizes = {"missing_answer": len(self._missing[0])} if incomplete.any() else {}
        self._pilots = np.array([_pilot(rows) for rows in np.split(answers, row_starts[1:-1])])
        edge_cost = len(sizes) * len(self._pattern_pairs) * (0.2 + 2**p / 3000)
        self.cost = _EDGE_PASSES * edge_cost + 0.005 * self._rows.size

    def _point(self, intercepts: Floats, filled: Floats | Flags) -> Point:
        return {"thresholds": intercepts} | ({"filled": filled.astype(int)} if len(filled) else {})

    def start(self, rng: np.random.Generator) -> tuple[Floats, Point]:
        slopes = self._pilots[:, :, 1:]
        weights = rng.normal(to_edges(slopes + slopes.mT) / 2, 0.1)
        filled = rng.random(len(self._missing[0])) < 0.5
        return weights, self._point(self._pilots[:, :, 0].copy(), filled)

    def advance(
        self, point: Point, parts: Floats, prior: PriorArrays, sweeps: int, rng: np.random.Generator
    ) -> tuple[Point, Floats]:
        weights, intercepts = weights_of(parts), np.array(point["thresholds"], order="C")
        energies = weights @ self._pattern_pairs + intercepts @ self._data.patterns
        rows = self._rows.copy()
        rows[self._missing] = point.get("filled", 0)
        couplings = to_matrices(weights, intercepts.shape[1])
        tables = softmax(energies, axis=1)
        sweep_ising(
            self._data, parts, prior, couplings, intercepts, tables, rows, sweeps, _EDGE_PASSES, rng
        )
        return self._point(intercepts, rows[self._missing]), intercepts

    def declare(self, weights: Any) -> Any:
        import pymc as pm
        import pytensor.tensor as pt

        data = self._data
        intercepts = pm.Normal("thresholds", 0, INTERCEPT_SD, dims=("group", "threshold"))
        energies = weights @ self._pattern_pairs + intercepts @ data.patterns
        density = (weights * to_edges(data.complete)).sum()
        density += (intercepts * data.complete.diagonal(0, 1, 2)).sum()
        density -= data.sizes @ pt.logsumexp(energies, axis=1)
        if len(self._rows):
            filled = pm.Bernoulli("filled", 0.5, dims="missing_answer")
            rows = pt.as_tensor(self._rows)[self._missing].set(filled)
            pattern = (rows @ 2.0 ** np.arange(len(data.patterns))).astype("int64")
            density += energies[data.row_group, pattern] @ data.row_weights
            density += len(data.missing) * np.log(2)
        return density


def row_log_likelihood(answers: Floats, edges: Floats, intercepts: Floats) -> Floats:
    """(draw, row): the exact log probability of the patterns that agree with each row's answers."""
    patterns, pairs = _patterns(answers.shape[1])
    chances = softmax(edges @ pairs + intercepts @ patterns, axis=1)
    distinct, kind = np.unique(np.nan_to_num(answers, nan=-1), axis=0, return_inverse=True)
    clashes = (distinct == 0) @ patterns + (distinct == 1) @ (1 - patterns)
    return np.log(chances @ (clashes == 0).T)[:, kind]


def _patterns(p: int) -> tuple[Floats, Floats]:
    """(item, pattern) answers, and their (edge, pattern) products."""
    patterns = (np.arange(2**p) >> np.arange(p)[:, None] & 1).astype(float)
    first, second = edge_ends(p)
    return patterns, patterns[first] * patterns[second]


def _pilot(answers: Floats) -> Floats:
    """(item, intercept and slopes). From zero, strongly tied items would overshoot together."""
    given = ~np.isnan(answers)
    rates = endorsement_rates(answers, np.ones(len(answers)))
    design = np.column_stack([np.ones(len(answers)), np.where(given, answers, rates)])
    return fit_ridge(design, given.astype(float))
