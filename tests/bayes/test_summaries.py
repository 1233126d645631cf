import numpy as np
import pytest
from arviz_stats.base import array_stats
from scipy.signal import lfilter

from bayesnet.bayes.convergence import diagnose, rhat_and_ess
from bayesnet.bayes.global_draws import global_draws, omnibus
from bayesnet.bayes.monitors import network_quantities
from bayesnet.bayes.network_draws import network_draws
from bayesnet.bayes.summaries import bayes_factors, discoveries, intervals
from bayesnet.numerics.parallel import Running
from bayesnet.settings import make_settings
from bayesnet.simulation.scenario import Scenario
from bayesnet.simulation.study import draw_study


@pytest.mark.parametrize("draws", [200, 151])
def test_diagnostics_are_arvizs(draws):
    noise = np.random.default_rng(0).normal(size=(4, draws, 3))
    series = [lfilter([1], [1, -memory], noise, axis=1) for memory in (-0.5, 0, 0.7, 0.99)]
    apart, wider = noise + np.arange(4)[:, None, None] / 4, noise * np.arange(1, 5)[:, None, None]
    values = np.concatenate([*series, apart, wider, series[2] * (series[2] > 0), series[2] > 1], -1)
    values = np.round(values * 1024) / 1024  # exact in single precision, so that ties agree
    found, axes = rhat_and_ess(values), dict(chain_axis=0, draw_axis=1)
    np.testing.assert_allclose(found[:, 1], array_stats.ess(values, method="bulk", **axes), 1e-6)
    np.testing.assert_allclose(found[:, 0], array_stats.rhat(values, **axes), 1e-6)


def test_a_chain_stuck_apart_fails_and_is_named():
    values = np.random.default_rng(0).normal(size=(4, 1000, 3))
    assert diagnose([("abc", values)], Running(1)).converged
    values[0, :, 1] += 1
    found = diagnose([("abc", values)], Running(1))
    assert not found.converged
    assert found.rhat[1] == "b"


def test_intervals_are_numpys_quantiles():
    values = np.random.default_rng(0).normal(size=(3, 101, 2, 600))
    found = intervals(values, 0.9)
    expected = np.quantile(values, [0.05, 0.95], axis=(0, 1))
    np.testing.assert_allclose([found["post_low"], found["post_high"]], expected)


@pytest.mark.parametrize(
    ("probabilities", "count"),
    [([0.94], 0), ([0.96], 1), ([1, 0.91, 0.85], 2), ([1] * 20 + [0.7], 20), ([1, 0.92, 0.92], 1)],
)
def test_discoveries(probabilities, count):
    assert discoveries(np.array(probabilities, float), 0.05).sum() == count


def test_the_expected_false_share_of_discoveries_is_within_alpha():
    rng = np.random.default_rng(0)
    for _ in range(200):
        probabilities = rng.beta(0.6, 0.2, (2, 15)).round(2)
        found = discoveries(probabilities, 0.05)
        assert (1 - probabilities[found]).sum() <= 0.05 * found.sum() + 1e-9
        assert probabilities[found].min(initial=2) > probabilities[~found].max(initial=0)


def test_bayes_factor_is_the_change_in_odds_and_stays_finite():
    factors = bayes_factors(np.array([0.5, 0.0, 1.0]), 4000, np.full(3, 0.2), 10**6)
    assert factors[0] == pytest.approx(4, rel=1e-3)
    assert 0 < factors[1] < 0.001
    assert 10_000 < factors[2] < np.inf


@pytest.mark.parametrize("groups", [1, 2])
def test_global_strength_must_converge_only_where_it_is_reported(groups):
    rng = np.random.default_rng(0)
    sample = draw_study(Scenario([50] * groups, items=3), rng).sample()
    sparse, wide = rng.normal(size=(2, 2, 130, groups, 3)).astype(np.float32)
    networks = network_draws(sample, sparse, wide, Running(1))
    statistics = global_draws(sample, make_settings(sample), sparse, wide, networks)
    names = [name for some, _ in network_quantities(sample, networks, statistics) for name in some]
    for label in sample.group_labels:
        assert {f"strength of q1 in {label}", f"prob_hub of q1 in {label}"} <= set(names)
    for statistic in ("global strength", "structure"):
        assert any(name.startswith(statistic) for name in names) == (groups == 2)


def test_the_largest_difference_is_that_of_the_edge_table():
    """The sparse fit shrinks the one real difference, and the wide fit's other edges are noise."""
    rng = np.random.default_rng(0)
    sample = draw_study(Scenario([50] * 3, items=6), rng).sample()
    sparse, wide = np.full((2, 130, 3, 15), 0.1), rng.normal(0.1, 0.1, (2, 130, 3, 15))
    sparse[:, :, 2, 4] += 0.26
    wide[:, :, 2, 4] = wide[:, :, 0, 4] + rng.normal(0.38, 0.03, (2, 130))
    networks = network_draws(sample, sparse, wide, Running(1))
    found = global_draws(sample, make_settings(sample), sparse, wide, networks)
    assert not found["structure"][..., 0].any()
    np.testing.assert_allclose(found["structure"][..., 1], wide[:, :, 2, 4] - wide[:, :, 0, 4])
    gaps = np.abs(found["global_strength"].mean(axis=(0, 1)))
    assert omnibus("global_strength", found["global_strength"]).mean() == pytest.approx(gaps.max())
