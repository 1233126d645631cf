"""The overall test, on the correlation scale.

One changed edge moves many correlations, and those are measured far more precisely than edges.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bayesnet.families.estimator import Fit
from bayesnet.numerics.arrays import Flags, Floats, to_edges
from bayesnet.resampling.covariance import EdgeCovariance
from bayesnet.resampling.pvalues import (
    familywise_p_values,
    p_values,
    pieces,
    shares_as_large,
    standardised,
)
from bayesnet.resampling.rest import Rest

_LARGEST = 0.999  # Fisher's z of 1 is infinite.
_CONSTANT = 1e-14


def fisher_z(fit: Fit, tested: Flags) -> Floats:
    """(edge,), or empty where equal correlations are not the hypothesis."""
    if fit.correlations is None or not tested.all():
        return np.empty(0)
    return np.arctanh(_LARGEST * np.clip(to_edges(fit.correlations), -1, 1))


class OverallTest:
    """For one contrast, from its (resample, edge) null differences in `fisher_z` and in edges.

    Where there is no `fisher_z`, the correlations are those that the tested edges' debiased
    differences imply, so that no other edge has a say. Scattered edges stand for themselves.
    """

    def __init__(self, z: Floats, debiased: Floats, covariance: EdgeCovariance | None) -> None:
        self._implied = None if z.size or covariance is None else covariance.in_correlations
        self._null = z if z.size else debiased
        if self._implied:
            self._null = np.concatenate([self._implied(x).astype("f4") for x in pieces(debiased)])
        self._sums = sum(map(_power_sums, pieces(self._null)))

    def compared(self, z: Floats, debiased: Floats) -> Floats:
        """The observed differences, on the scale of this test."""
        return self._implied(debiased) if self._implied else z if z.size else debiased

    def moments(self, observed: Floats) -> tuple[Floats, Floats]:
        """Each difference's mean and precision under the null.

        The mean holds what unequal answer levels do to the correlations of attitudes that are not
        normal. The observed row counts as one more resample, so that it stays exchangeable.
        """
        count, total, squares = self._sums + _power_sums(observed[None])
        mean = total / np.maximum(count, 1)
        variance = squares / np.maximum(count, 1) - mean**2
        return mean, (variance > _CONSTANT) / np.maximum(variance, _CONSTANT)

    def summaries(self, observed: Floats) -> Floats:
        """(1 + resample, 2): first for the `compared` differences, then for each resample.

        The largest squared standard score detects one large difference, and their sum many small
        ones. An undefined difference counts as the mean.
        """
        mean, precision = self.moments(observed)

        def summarise(part: Floats) -> Floats:
            squared = part - mean
            squared *= squared
            squared *= precision
            np.fmax(squared, 0, out=squared)
            return np.column_stack([squared.max(axis=1), squared.sum(axis=1)])

        return np.vstack([summarise(observed[None]), *map(summarise, pieces(self._null))])

    def statistics(self, z: Floats, debiased: Floats) -> Floats:
        """(1 + resample,), for a study with this contrast alone."""
        return _fisher_combined(self.summaries(self.compared(z, debiased)))


class Overall(NamedTuple):
    """`statistics` is (1 + resample, contrast), and `adjusted` (contrast,)."""

    statistics: Floats
    adjusted: Floats
    omnibus_p: float


def overall_tests(
    tests: Sequence[OverallTest], z: Floats, debiased: Floats, rest: Rest | None
) -> Overall:
    """Of all the contrasts, from their (contrast, edge) observed differences."""
    seen = np.array(list(map(OverallTest.compared, tests, z, debiased)))
    summaries = np.stack(list(map(OverallTest.summaries, tests, seen)), axis=1)
    if rest is None:
        return _adjusted(summaries)
    # Groups that all differ a little show in the sum over them, though none may stand apart.
    clarity = standardised(summaries)
    over_groups = np.column_stack([clarity.max(axis=(1, 2)), clarity.sum(axis=(1, 2))])
    combined = _fisher_combined(over_groups - over_groups.min(axis=0))
    omnibus_p = float(p_values(combined[0], combined[1:]))
    mean, precision = np.stack(list(map(OverallTest.moments, tests, seen)), axis=1)
    scores = rest.own_together((seen - mean) * np.sqrt(precision))
    summaries[0] = np.minimum(summaries[0], np.c_[(scores**2).max(axis=1), (scores**2).sum(axis=1)])
    statistics, adjusted, _ = _adjusted(summaries)
    return Overall(statistics, np.maximum(adjusted, omnibus_p), omnibus_p)


def _adjusted(summaries: Floats) -> Overall:
    statistics = np.column_stack([_fisher_combined(own) for own in summaries.swapaxes(0, 1)])
    clarity = standardised(summaries).sum(axis=2)
    adjusted = familywise_p_values(statistics[0], statistics[1:], clarity)
    return Overall(statistics, adjusted, float(adjusted.min()))


def _fisher_combined(summaries: Floats) -> Floats:
    """Fisher's rule on the p-values that each row's summaries have among all the rows."""
    return 2 * np.log(1 / shares_as_large(summaries)).sum(axis=1)


def _power_sums(rows: Floats) -> Floats:
    return np.array([(~np.isnan(rows)).sum(0), np.nansum(rows, 0), np.nansum(rows**2, 0)])
