"""What measures of the items' correlations ask of a model."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtri, stdtrit

from bayesnet.families.estimator import Estimator, Fit
from bayesnet.measures.noise import Corrected, Measures, corrected
from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.parallel import Running, in_threads
from bayesnet.survey.sample import Sample

_REPLICATES, _FEWER, _MANY_ROWS = 200, 50, 10_000  # Fewer widen an interval by about 2%.


def t_widening(df: float) -> float:
    """How much wider a 95% interval is when its variance has these degrees of freedom."""
    return float(stdtrit(df, 0.975) / ndtri(0.975))


class Correlations(ABC):
    """Correlations that are equal wherever networks are, whatever the groups' answer levels.

    They are (edge,), given the covariates, and NaN where an item does not vary.
    """

    def __init__(self, sample: Sample, estimator: Estimator) -> None:
        self.sample, self.estimator = sample, estimator

    @abstractmethod
    def of_rows(self, group: int, weights: Floats) -> Floats:
        """With these weights on the group's rows."""

    @abstractmethod
    def of_fit(self, group: int, fit: Fit) -> Floats:
        """Of a fit to the group's own rows, however they were weighted or adjusted."""

    def of(self, fits: Sequence[Fit]) -> Floats:
        """(group, edge), with 0 for NaN."""
        return np.nan_to_num([self.of_fit(g, fit) for g, fit in enumerate(fits)])

    def measured(self, measures: Measures, rng: np.random.Generator, running: Running) -> Corrected:
        """Those of the `measures` that are of correlations, with errors from the design."""
        found = corrected(measures.of_kind(True), *self._bootstrap(rng, running), running)
        widening = np.array([[self.widening(g)] for g in range(len(found.values))])
        return replace(found, errors=found.errors * widening)

    def widening(self, group: int) -> float:
        """What replicates understate an error by: here, that of a variance from few clusters."""
        return t_widening(self.sample.design.group_df[group])

    def _bootstrap(self, rng: np.random.Generator, running: Running) -> tuple[Floats, Floats]:
        """The (group, edge) estimates, and how far each replicate of the design moves them."""
        sample, groups = self.sample, list(enumerate(self.sample.group_rows))
        weights = sample.effective_weights
        estimates = np.array([self.of_rows(g, weights[rows]) for g, rows in groups])

        def deviation(stream: np.random.Generator) -> Floats:
            drawn = weights * sample.design.replicate(stream)
            moved = [self.of_rows(g, drawn[rows]) for g, rows in groups] - estimates
            return np.nan_to_num(moved).astype(np.float32)

        count = _REPLICATES if len(weights) < _MANY_ROWS else _FEWER
        errors = in_threads(deviation, rng.spawn(count), running)
        return np.nan_to_num(estimates), np.array(errors)
