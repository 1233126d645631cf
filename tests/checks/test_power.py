import numpy as np
import pandas as pd
import pytest

from bayesnet import power
from bayesnet.checks.power import pilot_power
from bayesnet.checks.power.population import design_effect
from bayesnet.comparison.networks import labelled_networks
from bayesnet.errors import InputError
from bayesnet.families import family_of
from bayesnet.families.estimator import fit_groups
from bayesnet.families.ising.simulator import IsingPool
from bayesnet.numerics.arrays import to_matrices
from bayesnet.numerics.parallel import Running
from bayesnet.options import PilotCall
from bayesnet.resampling.permutation import permutation_test
from bayesnet.settings import Settings
from bayesnet.simulation.networks import moved
from bayesnet.simulation.scenario import Scenario
from bayesnet.simulation.study import draw_study

CHAIN = to_matrices(np.array([0.3, 0, 0, 0.25, 0, 0.3]), 4)


def draw(sizes=(300, 300), network=CHAIN, seed=0, **options):
    scenario = Scenario(sizes, network=network, **options)
    return draw_study(scenario, np.random.default_rng(seed))


def pilot(sample, model="polychoric", **options):
    rng = np.random.default_rng(0)
    settings = Settings(model, gamma=0.5)
    networks = labelled_networks(sample, settings, fit_groups(sample, settings.estimator(sample)))
    return pilot_power(sample, networks, PilotCall(n_jobs=1, **options), rng)


@pytest.mark.slow
def test_power_agrees_with_whole_permutation_tests():
    found = []
    for seed in range(100):
        study = draw(seed=seed, differences=1, difference=0.25)
        sample, rng = study.sample(), np.random.default_rng(seed)
        fits = fit_groups(sample, family_of("polychoric").estimator(sample.categories, 0.5))
        settings = Settings("polychoric", gamma=0.5, permutations=99)
        result = permutation_test(sample, settings, fits, rng, Running(1), nodes=False)
        found.append(result.edge_adjusted[0, study.edges[0] != study.edges[1]] <= 0.05)
    table = power(CHAIN, sizes=300, difference=0.25, rng=0, n_jobs=1).tables["power"]
    planned = table.query("n_a == 300 and difference == 0.25")["power"].item()
    assert 0.3 < planned < 0.9
    assert planned == pytest.approx(np.mean(found), abs=0.18)  # Three standard errors.


@pytest.mark.slow
def test_the_sizes_needed_give_the_target_power():
    options = dict(difference=0.2, edge=(0, 1), simulations=100, rng=0, n_jobs=1)
    needed = power(CHAIN, sizes=(100, 200), **options).tables["sizes"].iloc[0]
    assert needed["n_b"] == pytest.approx(2 * needed["n_a"], abs=10)
    sizes = int(needed["n_a"]), int(needed["n_b"])
    again = power(CHAIN, sizes=sizes, **options | {"rng": 1})
    assert again.tables["detectable"]["difference"][0] == pytest.approx(0.2, rel=0.15)


@pytest.mark.slow
def test_missing_answers_in_a_pilot_cost_power():
    whole, gappy = (
        pilot(draw((800, 800), missing_rate=rate).sample(), difference=[], simulations=60)
        for rate in (0, 0.4)
    )
    smallest = [check.tables["detectable"]["difference"][0] for check in (whole, gappy)]
    assert smallest[1] > 1.3 * smallest[0]


@pytest.mark.slow
def test_an_ising_pilot_with_three_groups():
    sample = draw((600, 900, 500), 4 * CHAIN, model="ising").sample()
    check = pilot(sample, "ising", difference=[], simulations=60)
    assert check.tables["detectable"].iloc[0].tolist()[:2] == [600, 500]
    # A log odds ratio's error is about 4 / sqrt(n) in each group, and z must reach about 3.7.
    expected = 3.7 * 4.4 * np.sqrt(1 / 600 + 1 / 500)
    assert check.tables["detectable"]["difference"][0] == pytest.approx(expected, rel=0.25)
    assert "g1 and g3" in check.summary


def test_the_ising_pool_has_the_rates_and_takes_a_new_coupling():
    rng, network, rates = (
        np.random.default_rng(0),
        np.array([[0, 1.0], [1, 0]]),
        np.array([0.2, 0.6]),
    )
    group = IsingPool(network, rates, rng)
    np.testing.assert_allclose(group(network, 50_000, rng).mean(0), rates, atol=0.015)
    counts = np.log(pd.crosstab(*group(moved(network, 0, -1.5), 50_000, rng).T).to_numpy())
    assert counts.trace() - counts[::-1].trace() == pytest.approx(-0.5, abs=0.15)


def test_design_effects():
    clustered = draw((2000, 2000), clusters=100, cluster_share=0.5, categories=0).sample()
    paired = draw((2000, 2000), paired=True, pair_share=0.8, categories=0).sample()
    # Products correlate as the square of the share; half of a cluster's effect is common.
    expected = 1 + 20 * (0.5**2 - 0.25**2)
    assert design_effect(clustered, [0, 1]) == pytest.approx(expected, rel=0.25)
    assert design_effect(paired, [0, 1]) == pytest.approx(1 - 0.8**2, rel=0.2)


def test_a_hopeless_study_says_so():
    check = power(CHAIN, sizes=12, difference=0.001, simulations=20, rng=0, n_jobs=1)
    assert "no difference in one edge" in check.summary and "more than 20,000" in check.summary
    assert check.tables["sizes"]["n_a"].isna().all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sizes": (100, 100, 100)}, "sizes"),
        ({"sizes": 10**7}, "sizes"),
        ({"difference": -0.1}, "difference"),
        ({"difference": 1.5}, "positive definite"),
        ({"edge": (0, 9)}, "edge"),
        ({"target": 80}, "target"),
        ({"categories": 1}, "categories"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        power(CHAIN, **{"sizes": 100} | options)
