"""Whole-number weights must act as repeated rows."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import zscore

from bayesnet.numerics.weighted import (
    category_shares,
    kish_scaled,
    standard_scores,
    standardise,
    whiten,
)


@pytest.fixture(params=range(3))
def counted_rows(request):
    rng = np.random.default_rng(request.param)
    values = rng.integers(4, size=(60, 3)).astype(float)
    return values, rng.random(values.shape) < 0.2, rng.integers(1, 5, 60)


def test_kish_size_of_two_kinds_of_weight():
    scaled = kish_scaled(np.array([1.0, 1, 1, 3]))
    assert (scaled.sum(), scaled @ scaled) == pytest.approx((3, 3))


def test_standardising_skips_gaps_and_blanks_a_constant(counted_rows):
    values, gaps, counts = counted_rows
    values[gaps], values[:, 2] = np.nan, 0.1
    found = standardise(values, counts * 1.0).repeat(counts, axis=0)
    assert_allclose(found[:, :2], zscore(values[:, :2].repeat(counts, axis=0), nan_policy="omit"))
    assert np.isnan(found[:, 2]).all() and not standard_scores(values, counts * 1.0)[:, 2].any()


def test_whitening_spans_the_columns_once(counted_rows):
    values, _, counts = counted_rows
    columns = np.column_stack([values, values[:, 0] - 2 * values[:, 1], np.full(60, 7.3)])
    white = whiten(columns, counts * 1.0)
    assert_allclose(np.cov(white.T, fweights=counts, bias=True), np.eye(3), atol=1e-12)
    assert np.linalg.matrix_rank(np.column_stack([white, columns])) == 4


def test_category_shares_skip_gaps_and_continuous_items(counted_rows):
    values, gaps, counts = counted_rows
    values[gaps] = np.nan
    first, _, last = values.repeat(counts, axis=0).T
    expected = [np.mean(x[~np.isnan(x)] == k) for x, n in ((first, 4), (last, 5)) for k in range(n)]
    assert_allclose(category_shares(values, np.array([4, 0, 5]), counts * 1.0), expected)
