"""Correlations between yes/no answers, as they would be at the pooled endorsement rates.

With the same couplings, rarer answers correlate less. Weighting rows by the exponential of a sum
of their answers changes the intercepts and no coupling, so raking takes that effect out exactly.
"""

import numpy as np

from bayesnet.families.correlations import Correlations
from bayesnet.families.estimator import Estimator, Fit, row_data
from bayesnet.families.ising.lasso import IsingFit, Regressions
from bayesnet.numerics.arrays import Floats, to_edges
from bayesnet.survey.sample import Sample

_RIDGE = 1 / 2.5**2  # on a change in log odds, for rates that a group's rows cannot reach
_MAX_STEPS, _TOLERANCE = 30, 0.2  # The tolerance is in standard errors of the rates.


class IsingCorrelations(Correlations):
    """Missing answers are imputed once. Covariates are partialled out linearly."""

    def __init__(self, sample: Sample, estimator: Estimator) -> None:
        super().__init__(sample, estimator)
        self._rows, self._columns, rates = [], [], []
        for g, rows in enumerate(sample.group_rows):
            laid_out = Regressions(*row_data(sample, rows))
            answers = laid_out.rows.answers * ~sample.unknown_items[g]
            self._rows.append((laid_out.rows.source, np.bincount(laid_out.rows.source)))
            self._columns.append(np.hstack([answers, laid_out.free[:, 1:]]).astype(np.float32))
            rates.append(laid_out.rows.weights @ answers)
        known = np.bincount(sample.group, sample.effective_weights) @ ~sample.unknown_items
        self._rates = np.sum(rates, axis=0) / known
        self._tilts = np.zeros((len(rates), len(known)))
        for g, rows in enumerate(sample.group_rows):
            self._tilts[g] = self._raked(g, sample.effective_weights[rows])[1]

    def of_fit(self, group: int, fit: Fit) -> Floats:
        assert isinstance(fit, IsingFit)
        own = self.sample.group_weights(group) if fit.weights is None else fit.weights
        size = self.sample.effective_size(group)
        return self.of_rows(group, own * (size / own.sum()))

    def of_rows(self, group: int, weights: Floats) -> Floats:
        p = len(self._rates)
        if not weights.any():
            return np.full(len(self.sample.tested), np.nan)
        covariance = self._raked(group, weights)[0]
        among, across, held = covariance[:p, :p], covariance[:p, p:], covariance[p:, p:]
        if held.size:
            among = among - across @ np.linalg.pinv(held, 1e-5, hermitian=True) @ across.T
        spread = np.sqrt(np.where(among.diagonal() > 1e-6, among.diagonal(), np.nan))
        return to_edges(among / np.outer(spread, spread))

    def _raked(self, group: int, weights: Floats) -> tuple[Floats, Floats]:
        """The columns' covariance after raking, and the tilt, by Newton's method."""
        (source, copies), p = self._rows[group], len(self._rates)
        weights = (weights / copies)[source]
        columns, weights = self._columns[group][weights > 0], weights[weights > 0]
        tilt, ridge = self._tilts[group].copy(), _RIDGE / weights.sum()
        varies = ~self.sample.unknown_items[group]
        for _ in range(_MAX_STEPS):
            lean = columns[:, :p] @ tilt.astype(np.float32)
            shares = weights * np.exp(lean - lean.max())
            shares = (shares / shares.sum()).astype(np.float32)
            means = shares @ columns
            scaled = (columns - means) * np.sqrt(shares)[:, None]
            covariance = (scaled.T @ scaled).astype(float)
            gap = (self._rates - means[:p]) * varies - ridge * tilt
            step = np.linalg.solve(covariance[:p, :p] + ridge * np.eye(p), gap)
            # The step's length in SDs of the rows' log weights: a long one overshoots.
            if (length := np.sqrt(abs(step @ gap))) < _TOLERANCE / np.sqrt(weights.sum()):
                break
            tilt += step / max(length, 1)
        return covariance, tilt
