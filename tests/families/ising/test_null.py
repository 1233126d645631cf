from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from bayesnet.families import family_of
from bayesnet.families.estimator import fit_groups
from bayesnet.families.ising.bootstrap import ScoreBootstrap
from bayesnet.families.ising.null import ConditionalPermutations, group_log_chances, ising_scheme
from bayesnet.measures.statistics import global_differences
from bayesnet.numerics.parallel import Running
from bayesnet.resampling.permutation import permutation_test
from bayesnet.settings import Settings
from bayesnet.simulation.scenario import Scenario
from bayesnet.simulation.study import draw_study
from bayesnet.survey import prepare

PAIR = np.array([[0, 1.5, 0], [1.5, 0, 0], [0, 0, 0]])
DESIGNS = {
    "simple": {},
    "weights": {"selection": 1.5},
    "clusters": {"clusters": 60, "strata": 3, "cluster_share": 0.6},
    "pairs": {"paired": True, "pair_share": 0.95, "seen_once": 0.1},
    "covariates": {"confounding": 1.0},
    "ballots": {"missingness": "ballots", "selection": 0.5},
}


def lasso(sample):
    return family_of("ising").estimator(sample.categories, 0.25)


def draw(rng, sizes=(700, 900), **options):
    return draw_study(Scenario(sizes, model="ising", network=PAIR, **options), rng).sample()


def p_values(sample, permutations, rng, **options):
    observed = fit_groups(sample, lasso(sample))
    settings = Settings("ising", gamma=0.25, permutations=permutations, **options)
    return permutation_test(sample, settings, observed, rng, Running(1), nodes=False)


def test_the_shuffle_draws_labellings_by_their_odds():
    rng = np.random.default_rng(0)
    scheme = ConditionalPermutations(sample := draw(rng), lasso(sample))
    log_odds = np.array([-1.5, -0.5, 0.0, 1.0, 2.0])
    scheme._log_chances = np.column_stack([np.zeros(5), log_odds])
    odds = {pair: np.exp(log_odds[list(pair)].sum()) for pair in combinations(range(5), 2)}
    group, seen = np.array([1, 1, 0, 0, 0]), dict.fromkeys(odds, 0)
    for _ in range(3000):
        scheme.shuffle(group, 8, rng)
        seen[tuple(np.flatnonzero(group))] += 1 / 3000
    expected = np.array(list(odds.values())) / sum(odds.values())
    np.testing.assert_allclose(list(seen.values()), expected, atol=0.04)


def test_shuffles_keep_three_groups_sizes_and_endorsement_rates():
    rng = np.random.default_rng(0)
    sample = draw(rng, (1500, 2000, 2500), shift=1.5)
    group = sample.group.copy()
    ConditionalPermutations(sample, lasso(sample)).shuffle(group, 30, rng)
    assert np.bincount(group).tolist() == [1500, 2000, 2500]
    assert np.mean(group != sample.group) > 0.4
    rates = [pd.DataFrame(sample.answers).groupby(g).mean() for g in (group, sample.group)]
    np.testing.assert_allclose(*rates, atol=0.04)


def test_a_groups_own_gaps_stay_with_it():
    group = np.repeat([0, 1], 300)
    answers = np.random.default_rng(0).integers(0, 2, (600, 3)).astype(float)
    answers[:150, 0] = np.nan
    assert np.exp(group_log_chances(answers, group))[:150, 0].min() > 0.9


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.slow
def test_the_null_has_the_centre_and_spread_of_real_differences(design):
    rng = np.random.default_rng(0)
    samples = [draw(rng, shift=1.0, **DESIGNS[design]) for _ in range(120)]

    def gap(fits):
        return fits[0].debiased[0] - fits[1].debiased[0]

    real = np.array([gap(fit_groups(sample, lasso(sample))) for sample in samples])
    null = [
        gap(fits)
        for sample in samples[:16]
        for fits in ising_scheme(sample, lasso(sample)).draw(rng, 10)
    ]
    # Three standard errors, from 120 data sets and 160 resamples.
    assert np.mean(null) == pytest.approx(real.mean(), abs=0.37 * real.std())
    assert np.log(np.std(null) / real.std()) == pytest.approx(0, abs=0.33)


@pytest.mark.parametrize("design", DESIGNS)
def test_a_large_difference_is_found_and_leaves_no_trace_in_the_null(design):
    rng = np.random.default_rng(0)
    scenario = Scenario(
        (1500, 1500), items=4, model="ising", differences=1, difference=2.0, **DESIGNS[design]
    )
    study = draw_study(scenario, rng)
    result, planted = p_values(study.sample(), 39, rng), study.edges[0] != study.edges[1]
    assert result.edge_adjusted[0, planted] <= 0.05
    assert abs(result.null.edges[:, planted].mean()) < 0.25


def test_groups_that_answers_give_away_are_bootstrapped():
    rng = np.random.default_rng(0)
    for shift, scheme in ((0.5, ConditionalPermutations), (4.0, ScoreBootstrap)):
        sample = draw(rng, ceiling=-shift / 2, shift=shift)
        assert isinstance(ising_scheme(sample, lasso(sample)), scheme)


@pytest.mark.slow
def test_plain_p_values_match_r(outside_file):
    data = pd.read_csv(outside_file("data/adhd.csv"))
    sample = prepare(data, "group", groups=[1, 0], items=list(data.columns[1:]))
    result = p_values(sample, 1000, np.random.default_rng(0), scheme="plain")
    tests = pd.read_csv(outside_file("reference/adhd_tests.csv"))
    edges = pd.read_csv(outside_file("reference/adhd_edge_tests.csv"))
    by_pair = {frozenset((a, b)): p for a, b, p in edges.itertuples(index=False)}
    expected = np.r_[
        tests["p_value"], [by_pair[frozenset(e)] for e in combinations(sample.names, 2)]
    ]
    found = np.r_[result.omnibus_p[:2], result.edge_p[0]]
    networks = np.array([fit.edges for fit in fit_groups(sample, lasso(sample))])
    statistics = global_differences(sample, networks)[:2, 0]
    np.testing.assert_allclose(statistics, tests["statistic"], atol=0.02)
    middle = (found + expected) / 2
    assert (np.abs(found - expected) <= 4 * np.sqrt(2 * middle * (1 - middle) / 1000)).all()
