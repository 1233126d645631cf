"""One group's answers to its lasso network, whatever the model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from bayesnet.families.skipping import Rows, Skipping
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.survey.sample import Sample


@dataclass(frozen=True, eq=False)
class Fit:
    """A selected network.

    Attributes
    ----------
    edges : (edge,)
    correlations : (item, item) or None
        After any covariates are partialled out, and before repair. NaN where a pair showed no
        variation, which the network takes as 0. None for a model that has none.
    repair : float
        The largest change that the repair made to a correlation; 0 for none.
    degenerate : bool
        Whether some pair of items showed no variation, or the network is empty.
    debiased : (edge,)
        The edges with the lasso's shrinkage undone to first order.
    """

    edges: Floats
    correlations: Floats | None
    effective_n: float
    penalty: float
    repair: float
    degenerate: bool
    converged: bool
    debiased: Floats


class Estimator(Protocol):
    @property
    def skipping(self) -> Skipping | None:
        """The skip patterns that it was suited to."""

    def suited_to(self, groups: Sequence[Rows]) -> "Estimator":
        """One that corrects the troubles seen in any of these groups, in all that it then fits."""

    def corrections(self, names: Sequence[str]) -> list[str]:
        """What it corrects, as sentences that name the items."""

    def fit(
        self, answers: Floats, weights: Floats | None = None, covariates: Floats | None = None,
        *, effective_n: float | None = None,
    ) -> Fit:  # fmt: skip
        """Estimate from (row, item) `answers`, in which NaN is missing.

        Only the ratios of `weights` matter, and 0 drops a row. `effective_n` replaces the sample
        size in the EBIC, as when the weights count how often a bootstrap drew each row.
        """


def row_data(sample: Sample, rows: slice | Ints) -> Rows:
    """Some rows' answers, weights and covariates, as `Estimator.fit` takes them."""
    weights, covariates = (
        None if column is None else column[rows] for column in (sample.weights, sample.covariates)
    )
    # `take` gathers rows several times faster than indexing does.
    answers = sample.answers[rows] if isinstance(rows, slice) else sample.answers.take(rows, axis=0)
    return answers, weights, covariates


def defined_mean(values: Floats, sizes: Floats) -> Floats:
    """Over the groups, along the first axis, in which a value is not NaN; 0 if there are none."""
    counted = np.tensordot(sizes, ~np.isnan(values), 1)
    return np.tensordot(sizes, np.nan_to_num(values), 1) / np.maximum(counted, 1e-300)


def fit_groups(sample: Sample, estimator: Estimator) -> list[Fit]:
    """Each group's observed network."""
    return [estimator.fit(*row_data(sample, rows)) for rows in sample.group_rows]
