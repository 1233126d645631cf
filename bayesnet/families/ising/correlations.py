"""Correlations between yes/no answers, at the groups' average endorsement rates.

With the same couplings, rarer answers correlate less. Weighting rows by the exponential of a sum
of their answers changes the intercepts and no coupling, so raking takes that effect out exactly.
"""

import numpy as np

from bayesnet.families.correlations import Correlations, t_widening
from bayesnet.families.estimator import Estimator, Fit, row_data
from bayesnet.families.ising.lasso import IsingFit, Regressions
from bayesnet.numerics.arrays import Floats, to_edges
from bayesnet.survey.sample import Sample

_RIDGE = 1 / 2.5**2  # on a change in log odds, for rates that a group's rows cannot reach
_MOST_LEVERAGE = 0.5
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
            rates.append(np.average(answers, axis=0, weights=laid_out.rows.weights))
        # Groups count equally, as a small one cannot afford to be raked far.
        self._rates = np.sum(rates, axis=0) / np.sum(~sample.unknown_items, axis=0)
        self._tilts = np.zeros((len(rates), len(sample.items)))
        for g, rows in enumerate(sample.group_rows):
            self._tilts[g] = self._raked(g, sample.effective_weights[rows])[1]

    def widening(self, group: int) -> float:
        """Raking fits the rows that it weights most, so errors are enlarged as HC3's are.

        Those rows also decide the variance, which is then as uncertain as if they were all.
        """
        source, _ = self._rows[group]
        lean = self._columns[group][:, : len(self._rates)] @ self._tilts[group]
        factors = np.bincount(source, np.exp(lean - lean.max())) / np.bincount(source)
        weights = self.sample.group_weights(group) * factors
        first, second, third, fourth = ((weights**power).sum() for power in (1, 2, 3, 4))
        leverage = min(len(self._rates) * third / second / first, _MOST_LEVERAGE)
        df = min(self.sample.design.group_df[group], max(second**2 / fourth, 3))
        return t_widening(df) / (1 - leverage)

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
        tilt, size = self._tilts[group], weights.sum()
        target = np.where(self.sample.unknown_items[group], 0, self._rates)
        least, step = np.inf, np.zeros(p)
        for _ in range(_MAX_STEPS):
            trial = tilt + step
            lean = columns[:, :p] @ trial.astype(np.float32)
            shares = weights * np.exp(lean - lean.max())
            loss = np.log(shares.sum()) + lean.max() + trial @ (_RIDGE / size * trial / 2 - target)
            if loss > least:
                step /= 2
                continue
            tilt, least, shares = trial, loss, (shares / shares.sum()).astype(np.float32)
            means = shares @ columns
            scaled = (columns - means) * np.sqrt(shares)[:, None]
            covariance = (scaled.T @ scaled).astype(float)
            gap = target - means[:p] - _RIDGE / size * tilt
            step = np.linalg.solve(covariance[:p, :p] + _RIDGE / size * np.eye(p), gap)
            if size * step @ gap < _TOLERANCE**2:
                break
        return covariance, tilt
