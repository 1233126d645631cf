"""Correlations of follow-up items, as they would be had everybody answered.

Every latent item is its regression on the gates plus a residual that is independent of them.
Selecting people by their gates changes neither the regressions nor the residuals' correlations, so
both are estimated from those who answered, and joined to the gates' distribution in everybody.
This is the selection formula of Pearson and Lawley, on the latent scale.
"""

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from bayesnet.families.latent_normal.estimation.correlations import (
    correlate_counts,
    covariate_loadings,
)
from bayesnet.families.latent_normal.estimation.gates import GateScores
from bayesnet.families.latent_normal.estimation.repair import repair
from bayesnet.families.latent_normal.estimation.residuals import residual_covariances
from bayesnet.families.latent_normal.estimation.tables import code_answers
from bayesnet.families.skipping import Skipping
from bayesnet.numerics.arrays import Flags, Floats, Ints
from bayesnet.numerics.normal import FAR, MAX_CORRELATION
from bayesnet.numerics.weighted import standardise

_TERMS = 40
_FINE_CUTS = ndtri(np.linspace(0, 1, 501)[None, 1:-1])  # A continuous item's ranks, as categories.


class Selection:
    """One group's latent correlations, corrected for `skipping`.

    `counts` are positive, and `whitened` holds any covariates, which are always gates.

    Attributes
    ----------
    matrix : (column, column)
        Among the items and then the covariates.
    cuts : (column, threshold)
    follow_ups : (column,)
        Those that somebody in this group did not answer.
    """

    def __init__(
        self, answers: Floats, categories: Ints, counts: Floats, whitened: Floats | None,
        skipping: Skipping,
    ) -> None:  # fmt: skip
        matrix, columns = correlate_counts(answers, categories, counts), answers
        if whitened is not None:
            loadings = covariate_loadings(answers, categories, counts, whitened)
            matrix = np.block([[matrix, loadings], [loadings.T, np.eye(whitened.shape[1])]])
            columns = np.hstack([answers, whitened])
            categories = np.concatenate([categories, np.zeros(whitened.shape[1], int)])
        self.matrix, self._values = matrix, np.array(columns, float, order="C")
        self._categories, self._counts = categories, counts
        self._seen = ~np.isnan(columns)
        self._answered = counts @ self._seen
        self.follow_ups, self._gates = np.zeros(len(matrix), bool), np.ones(len(matrix), bool)
        p = len(skipping.gates)
        self.follow_ups[:p] = skipping.follow_ups & ~self._seen[:, :p].all(axis=0)
        self._gates[:p] = skipping.gates
        self._most = max(int(categories.max()), 1)
        self.cuts = code_answers(self._values, counts, np.arange(len(matrix)), self._most)[1]
        if not categories.all():
            self._values[:, categories == 0] = standardise(columns[:, categories == 0], counts)
        if self._gates.any():
            self._correct()

    def of_codes(self, ranked: int = 0) -> Floats:
        """The Pearson correlations of the answers' codes that the latent ones imply.

        By Mehler's formula, with each code's coefficients on the normalised Hermite polynomials.
        The first `ranked` columns count by their mid-ranks instead.
        """
        by_rank, continuous = np.arange(len(self.matrix)) < ranked, self._categories == 0
        scaled = _hermite_terms(self.cuts[:, 1:-1], by_rank)
        scaled[:, continuous] = np.eye(_TERMS, 1)
        if (continuous & by_rank).any():
            scaled[:, continuous & by_rank] = _hermite_terms(_FINE_CUTS, by_rank[:1])
        implied = np.zeros(self.matrix.shape)
        for term in scaled[::-1]:
            implied = (implied + term[:, None] * term) * self.matrix
        np.fill_diagonal(implied, 1.0)
        return implied

    def _correct(self) -> None:
        matrix, follow_ups = self.matrix, self.follow_ups
        (gates,), (rest,) = self._gates.nonzero(), (~self._gates).nonzero()
        # A follow-up that is itself a gate comes after the gates that more people answered.
        gates = gates[np.lexsort([-self._answered[gates], follow_ups[gates]])]
        for place in follow_ups[gates].nonzero()[0]:
            if place:
                self._regress(gates[place : place + 1], gates[:place])
        scores = self._regress(rest if follow_ups[gates].any() else rest[follow_ups[rest]], gates)

        asked = rest[follow_ups[rest]]
        items = np.concatenate([asked, rest[~follow_ups[rest]]])
        known = _or_zero(matrix[items[:, None], gates])
        slopes = known @ np.linalg.inv(scores.correlations)
        residuals = residual_covariances(
            self._values.take(items, axis=1), self._counts, self.cuts[items],
            self._categories[items], slopes, len(asked), scores,
        )  # fmt: skip
        whole = (residuals + slopes[: len(asked)] @ known.T).clip(-MAX_CORRELATION, MAX_CORRELATION)
        matrix[asked[:, None], items], matrix[items[:, None], asked] = whole, whole.T
        np.fill_diagonal(matrix, 1.0)

    def _regress(self, items: Ints, gates: Ints) -> GateScores:
        """Replace the `items`' correlations with `gates`, and their thresholds or values."""
        scores = self._gate_scores(gates)
        for item in items:
            (rows,) = self._seen[:, item].nonzero()
            counts, values = self._counts[rows], self._values[:, item].take(rows)
            if not len(rows) or values.min() == values.max():
                continue
            if self._categories[item]:
                slopes, points = scores.ordered_regression(rows, counts, values, self._most)
            else:
                slopes, points = scores.linear_regression(rows, counts, values)
            covariances = scores.correlations @ slopes
            spread = np.sqrt(1 + slopes @ covariances)
            self.matrix[item, gates] = self.matrix[gates, item] = covariances / spread
            if self._categories[item]:
                self.cuts[item] = np.where(np.abs(points) < FAR, points / spread, points)
            else:
                self._values[rows, item] = points / spread
        return scores

    def _gate_scores(self, gates: Ints) -> GateScores:
        """Rows that agree on every gate, be it a covariate such as age, are worked out once."""
        keys = np.zeros(len(self._counts), np.int64)
        for gate in gates:
            if self._categories[gate]:
                codes = np.fmin(self._values[:, gate], self._most).astype(np.int64)
            else:
                codes = pd.factorize(self._values[:, gate], use_na_sentinel=False)[0]
            keys = (keys if keys.max() < 2**40 else pd.factorize(keys)[0]) * (
                codes.max() + 1
            ) + codes
        pattern, distinct = pd.factorize(keys)
        examples = np.empty(len(distinct), np.intp)
        examples[pattern] = np.arange(len(pattern))
        low, high = np.empty((2, len(examples), len(gates)))
        for place, gate in enumerate(gates):
            low[:, place], high[:, place] = self._bounds(gate, examples)
        correlations = repair(_or_zero(self.matrix[gates[:, None], gates]))[0]
        return GateScores(low, high, pattern, correlations)

    def _bounds(self, gate: int, rows: Ints) -> tuple[Floats, Floats]:
        low = high = values = self._values[rows, gate]
        if self._categories[gate]:
            codes = np.fmax(values, 0).astype(np.intp)
            low, high = self.cuts[gate][codes], self.cuts[gate][codes + 1]
        unknown = np.isnan(values)
        return np.where(unknown, -FAR, low), np.where(unknown, FAR, high)


def _hermite_terms(cuts: Floats, by_rank: Flags) -> Floats:
    """(term, item), of the standardised codes or mid-ranks between (item, threshold) `cuts`."""
    shares = np.diff(ndtr(cuts), prepend=0, append=1)
    values = np.where(by_rank[:, None], shares.cumsum(1) - shares / 2, np.arange(shares.shape[1]))
    variances = (shares * values**2).sum(axis=1) - (shares * values).sum(axis=1) ** 2
    earlier, latest, terms = 0.0, np.diff(values) * np.exp(-0.5 * cuts**2) / np.sqrt(2 * np.pi), []
    for m in range(1, _TERMS + 1):
        terms.append(latest.sum(axis=1) / np.sqrt(m))
        earlier, latest = latest, (cuts * latest - np.sqrt(m - 1) * earlier) / np.sqrt(m)
    return np.array(terms) / np.sqrt(np.maximum(variances, 1e-12))


def _or_zero(values: Floats) -> Floats:
    """Several times faster than `np.nan_to_num` on small arrays."""
    return np.where(np.isnan(values), 0.0, values)
