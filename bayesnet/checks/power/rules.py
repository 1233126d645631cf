"""The default decision rules, for many simulated studies that share one null distribution."""

from dataclasses import replace

import numpy as np

from bayesnet.numerics.arrays import Flags, Floats
from bayesnet.resampling.conditional import scorer
from bayesnet.resampling.covariance import EdgeCovariance
from bayesnet.resampling.overall import OverallTest
from bayesnet.resampling.pvalues import SharedNull, p_values


class SharedRules:
    """`null` is (study, estimate), with each row laid out as by `Plan.estimate`.

    Scoring the null afresh for each study's free edges would take most of the time. Those edges
    keep the scores' scale, so one null serves all studies with the same spread.
    """

    def __init__(
        self, null: Floats, correlations: Floats, tested: Flags, rope: float, seed: int
    ) -> None:
        self._breaks = [int(tested.sum()), 2 * int(tested.sum())]
        self._lasso, debiased, z = np.split(null, self._breaks, axis=1)
        covariance = EdgeCovariance.among(correlations, tested, debiased)
        self._overall = OverallTest(z, debiased, covariance)
        self._scorer = scorer(covariance, debiased, rope, seed)
        self._nulls: dict[float, SharedNull] = {}

    def p_values(self, edge: int, differences: Floats) -> tuple[float, float]:
        """The adjusted one of `edge`, and that of the overall test."""
        lasso, debiased, z = np.split(differences, self._breaks)
        how = self._scorer.explain(debiased)
        if how.spread not in self._nulls:
            self._nulls[how.spread] = SharedNull(self._scorer.null_scores(replace(how, free=())))
        adjusted = self._nulls[how.spread].adjusted_p_values(self._scorer.scores(debiased, how))
        own = float(p_values(lasso[edge], self._lasso[:, edge]))
        overall = self._overall.statistics(z, debiased)
        return max(how.negligible * adjusted[edge], own), float(p_values(overall[0], overall[1:]))
