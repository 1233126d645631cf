import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import false_discovery_control

from bayesnet.resampling.pvalues import (
    SharedNull,
    adjusted_p_values,
    false_discovery_p_values,
    familywise_p_values,
    p_values,
    resamples_needed,
)

LADDER = np.tile(
    np.arange(1.0, 100)[:, None], 4
)  # so that a value of 100 - k has p = (k + 1) / 100


def test_the_observed_value_counts_and_ties_survive_single_precision():
    null = np.array([[0.7, 0, 1], [-0.7, 0, 1], [0.1, 0, 1]], np.float32)
    assert_allclose(p_values(np.array([0.7, 0, -5]), null), [3 / 4, 1, 1 / 4])


def test_holm_and_benjamini_hochberg():
    observed = np.array([97.0, 100, 98, 41])
    assert_allclose(p_values(observed, LADDER), [0.04, 0.01, 0.03, 0.6])
    assert_allclose(adjusted_p_values(observed, LADDER, "holm"), [0.09, 0.04, 0.09, 0.6])
    expected = false_discovery_control([0.04, 0.01, 0.03, 0.6])
    assert_allclose(adjusted_p_values(observed, LADDER, "bh"), expected)


@pytest.mark.parametrize("adjust", ["holm", "bh"])
def test_the_stated_number_of_resamples_is_just_enough(adjust):
    observed, needed = np.array([9.0, 0, 0]), resamples_needed(3, 0.05)
    assert adjusted_p_values(observed, np.ones((needed, 3)), adjust)[0] <= 0.05
    assert adjusted_p_values(observed, np.ones((needed - 1, 3)), adjust)[0] > 0.05


@pytest.mark.parametrize("tests", [1, 15, 9045])
def test_a_lone_difference_is_found_among_any_number_of_noisier_tests(tests):
    values = np.random.default_rng(0).normal(size=(200, tests)) * np.geomspace(1, 20, tests)
    values[0, 0] = 8
    adjusted = adjusted_p_values(values[0], values[1:])
    assert adjusted[0] == pytest.approx(1 / 200)
    assert np.all(adjusted >= p_values(values[0], values[1:]))


def test_a_difference_is_found_though_its_null_distribution_is_off_centre():
    values = np.random.default_rng(1).normal(size=(1000, 171))
    values[:, 0] += 2.5
    values[0, 0] = 8
    assert adjusted_p_values(values[0], values[1:])[0] < 0.01


@pytest.mark.parametrize("differing", [0, 8])
def test_the_false_discovery_rate_holds_with_statistics_that_are_often_zero(differing):
    rng, shares = np.random.default_rng(2), []
    for _ in range(1000):
        values = rng.normal(size=(60, 40))
        values[0, :differing] += 5
        values -= np.clip(values, -np.linspace(0, 2.5, 40), np.linspace(0, 2.5, 40))
        found = adjusted_p_values(values[0], values[1:]) <= 0.05
        shares.append(found[differing:].sum() / max(found.sum(), 1))
    assert 0.01 < np.mean(shares) < 0.05 + 3 * np.std(shares) / np.sqrt(1000)


def test_a_precise_contrast_is_not_drowned_by_a_noisy_one():
    null = np.random.default_rng(3).normal(size=(999, 3)) * [1, 10, 10]
    adjusted = familywise_p_values(np.array([5.0, 8, 8]), null)
    assert adjusted[0] <= 0.003 and adjusted[1:].min() > 0.5


def test_a_single_contrast_is_not_adjusted():
    assert_allclose(familywise_p_values(np.array([97.0]), LADDER[:, :1]), 0.04)


@pytest.mark.parametrize("tests", [6, 300])
def test_a_shared_null_decides_as_the_real_rule_does(tests):
    rng = np.random.default_rng(0)
    values = rng.normal(0, rng.uniform(0.5, 2, tests), (700, tests))
    values[400:, 0] += np.linspace(0, 7, 300) * values[:, 0].std()
    shared, found = SharedNull(values[:400]), []
    for one in values[400:]:
        real = false_discovery_p_values(one, values[:400])[0]
        found.append((real <= 0.05, shared.adjusted_p_values(one)[0] <= 0.05))
    real, quick = np.transpose(found)
    assert 0.3 < real.mean() < 0.7
    assert (real != quick).mean() <= 0.01
