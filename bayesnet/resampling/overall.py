"""The overall test, on the correlation scale.

One changed edge moves many correlations, and those are measured far more precisely than edges.
"""

import numpy as np

from bayesnet.families.estimator import Fit
from bayesnet.numerics.arrays import Flags, Floats, to_edges
from bayesnet.resampling.covariance import EdgeCovariance
from bayesnet.resampling.pvalues import pieces, shares_as_large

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

    def statistics(self, z: Floats, debiased: Floats) -> Floats:
        """(1 + resample,): first for these observed differences, then for each resample.

        The largest standardised difference detects one large difference and their sum of squares
        many small ones. Fisher's rule combines the two p-values. The null's mean is taken off: it
        holds what unequal answer levels do to the correlations of attitudes that are not normal.
        The observed row counts as one more resample throughout, so that it stays exchangeable
        with the rest. An undefined difference counts as the mean.
        """
        observed = self._implied(debiased) if self._implied else z if z.size else debiased
        count, total, squares = self._sums + _power_sums(observed[None])
        mean = total / np.maximum(count, 1)
        variance = squares / np.maximum(count, 1) - mean**2
        precision = (variance > _CONSTANT) / np.maximum(variance, _CONSTANT)

        def summaries(part: Floats) -> Floats:
            squared = np.fmax((part - mean) ** 2 * precision, 0)
            return np.column_stack([squared.max(axis=1), squared.sum(axis=1)])

        both = np.vstack([summaries(observed[None]), *map(summaries, pieces(self._null))])
        return 2 * np.log(1 / shares_as_large(both)).sum(axis=1)


def _power_sums(rows: Floats) -> Floats:
    return np.array([(~np.isnan(rows)).sum(0), np.nansum(rows, 0), np.nansum(rows**2, 0)])
