"""Short simulations with a known truth. The calibration study runs them at length."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from bayesnet.bayes.design_effects import edge_design_effects
from bayesnet.bayes.fit import refit_sparse, sparse_likelihood
from bayesnet.bayes.misfit import misfit_effects
from bayesnet.bayes.overall import overall_probability
from bayesnet.bayes.priors import resolve_priors
from bayesnet.bayes.summaries import prob_differs
from bayesnet.bayes.tempering import temperatures
from bayesnet.bayes.wide import fit_wide
from bayesnet.numerics.arrays import edge_ends, to_edges, to_matrices
from bayesnet.numerics.parallel import Running
from bayesnet.numerics.weighted import whiten
from bayesnet.settings import make_settings
from bayesnet.simulation.scenario import Scenario
from bayesnet.simulation.study import draw_study

CLUSTERS = dict(clusters=60, strata=4, cluster_share=0.5)


def wide_draws(scenario, seed):
    rng = np.random.default_rng(seed)
    study = draw_study(scenario, rng)
    sample = study.sample()
    settings = make_settings(sample, draws=100, chains=2)
    return fit_wide(sample, settings, rng, Running(1)).draws["edge_weight"], study.edges


@pytest.mark.parametrize(
    "options",
    [
        dict(selection=1.0),
        CLUSTERS,
        dict(paired=True, pair_share=0.85),
        dict(confounding=0.7),
        dict(categories=(2, 2, 5, 11, 0, 0, 3, 4), missing_rate=0.2, missingness="answers"),
        dict(model="ising", items=14),
        dict(model="ising", **CLUSTERS),
    ],
    ids=["weights", "clusters", "pairs", "covariates", "mixed", "many yes/no", "yes/no clusters"],
)
@pytest.mark.slow
def test_differences_are_neither_more_nor_less_sure_than_their_errors_warrant(options):
    scenario = Scenario(**dict(sizes=(400, 400), items=8, differences=2, shift=0.5) | options)
    errors = []
    for seed in range(12):
        draws, truth = wide_draws(scenario, seed)
        difference = draws[:, :, 0] - draws[:, :, 1]
        errors += list((difference.mean((0, 1)) - truth[0] + truth[1]) / difference.std((0, 1)))
    assert np.sqrt(np.mean(np.square(errors))) == pytest.approx(1, abs=0.17)


@pytest.mark.slow
def test_a_small_groups_network_is_not_made_to_look_weaker():
    slopes = []
    for seed in range(4):
        draws, truth = wide_draws(Scenario((100, 400), items=36), seed)
        slopes.append((draws.mean((0, 1)) * truth).sum(axis=1) / (truth**2).sum(axis=1))
    assert np.mean(slopes, axis=0) == pytest.approx([1, 1], abs=0.12)


def continuous(scores):
    sample = draw_study(
        Scenario((len(scores) // 2,) * 2, items=scores.shape[1], categories=0),
        np.random.default_rng(0),
    ).sample()
    return replace(sample, answers=scores)


def one_factor(size, items, rng):
    return rng.standard_normal((size, items)) + 1.2 * rng.standard_normal((size, 1))


def wide_fit(sample, draws, rng):
    return fit_wide(sample, make_settings(sample, draws=draws, chains=2), rng, Running(1))


def test_without_the_priors_shrinkage_continuous_items_give_the_samples_own_network():
    rng = np.random.default_rng(0)
    sample = continuous(one_factor(160, 16, rng))
    found = wide_fit(sample, 700, rng).draws["edge_weight"].mean(axis=(0, 1))[0]
    precision = np.linalg.inv(np.cov(sample.answers[:80].T))
    own = -to_edges(precision / np.sqrt(np.outer(precision.diagonal(), precision.diagonal())))
    assert found @ own / (own @ own) == pytest.approx(1, abs=0.03)
    assert np.abs(found - own).max() < 0.03


def test_misfit_effects_of_a_scale_mixture_have_their_closed_form():
    """Where each person has a scale s, a correlation's variance grows by E s^4 / (E s^2)^2."""
    rng = np.random.default_rng(0)
    scores = one_factor(6000, 8, rng)
    scores[3000:] *= np.resize([1, 2], 3000)[:, None]
    sample = continuous(scores)
    model, edges = make_settings(sample).family.posterior(sample), np.full((2, 28), 1.44 / 11.08)
    effects = misfit_effects(model, edges, np.empty((6000, 0)), rng)
    assert effects.mean(axis=1) == pytest.approx([1, 8.5 / 2.5**2], abs=0.06)


@pytest.mark.parametrize("tempered", [True, False])
@pytest.mark.slow
def test_nearly_equal_weights_give_nearly_the_unweighted_answer(tempered):
    """Taken alone, each difference is 2.6 standard errors, and has a probability of about 0.4."""
    rng, p, n = np.random.default_rng(0), 10, 800
    networks = np.full((2, 45), 0.104)
    networks[1, 0] -= 0.13
    networks[1, 44] += 0.13
    noise = [whiten(rng.standard_normal((n, p)), np.ones(n)) for _ in networks]
    roots = np.linalg.cholesky(np.linalg.inv(np.eye(p) - to_matrices(networks, p)))
    plain = continuous(np.vstack(noise @ roots.mT))
    weighted, found = replace(plain, weights=np.exp(rng.normal(0, 0.02, 2 * n))), []
    for sample in (plain, weighted):
        settings = make_settings(sample, draws=400, chains=2)
        priors = resolve_priors({"present_rate": 1, "differs_rate": 0.1}, sample, settings.model)
        likelihood, _ = sparse_likelihood(sample, settings, rng, Running(1), tempered=tempered)
        draws, _ = refit_sparse(sample, settings, priors, likelihood, rng, Running(1))
        found.append(prob_differs(sample, settings.rope, draws["edge_weight"])[0])
    assert found[1][[0, 44]].min() > 0.7
    np.testing.assert_allclose(*found, atol=0.12)


@pytest.mark.parametrize(
    ("own", "between", "odd_edge", "expected"),
    [
        (0.9, 0, 1, [1, 1]),
        (1.4, 0, 1, [1.6, 1.6]),
        (1, 0.2, 1, [1, 1]),
        (1, -0.2, 1, [1.3, 1.3]),
        (1, 0.3, 1, None),
        (1.6, 0, 1, None),
        (1, 0, 1.5, None),
    ],
)
def test_tempering_is_only_for_designs_whose_variances_it_reaches(own, between, odd_edge, expected):
    effects = np.tile(np.array([[own, between], [between, own]], float), (100, 1, 1))
    effects[0] *= odd_edge
    found = temperatures(effects, np.ones((2, 100)))
    assert found is None if expected is None else found == pytest.approx(expected)


@pytest.mark.parametrize("model", ["ordinal", "ising"])
@pytest.mark.slow
def test_a_weighted_likelihood_counts_a_row_of_weight_two_twice(model):
    rng = np.random.default_rng(0)
    scenario = Scenario((1500, 1500), items=4, model=model, missing_rate=0.1)
    sample = draw_study(scenario, rng).sample()
    counts = 1 + (sample.answers[:, 0] == sample.answers[:, 1])
    rows = np.repeat(np.arange(3000), counts)
    repeated = replace(sample, answers=sample.answers[rows], group=sample.group[rows])
    settings, means = make_settings(sample, draws=150, chains=2), []
    priors = resolve_priors({"present_rate": 1, "differs_rate": 1}, sample, settings.model)
    for each, weights in ((sample, counts), (repeated, np.ones(len(rows)))):
        likelihood = settings.family.posterior(each).likelihood(weights)
        draws, _ = refit_sparse(each, settings, priors, likelihood, rng, Running(1))
        means.append(draws["edge_weight"].mean(axis=(0, 1)))
    np.testing.assert_allclose(*means, atol=0.01 * settings.family.unit)


def test_the_overall_probability_is_uniform_when_only_untested_edges_differ():
    rng, precision = np.random.default_rng(0), 1.18 * np.eye(6) - 0.18
    found = np.linalg.inv(stats.wishart(500, np.linalg.inv(precision)).rvs(1200, rng))
    scale = np.sqrt(found.diagonal(0, 1, 2))
    errors = (-to_edges(found / scale[:, :, None] / scale[:, None]) - 0.18).reshape(-1, 2, 15)
    sample, shapes = continuous(one_factor(100, 6, rng)), np.array([precision] * 2)
    first, second = edge_ends(6)
    for tested in (first >= 0, second < 4, second == first + 1):
        moved = np.outer([0, 0.5], ~tested)
        chosen, draws = replace(sample, tested=tested), errors[None, 200:] + moved
        null = [overall_probability(chosen, draws + x, shapes)[0] for x in errors[:200]]
        assert stats.kstest(null, "uniform").pvalue > 0.001
        draws[:, :, 0, 0] += 0.25
        assert overall_probability(chosen, draws, shapes)[0] > 0.99


def test_design_effects_of_duplicated_people_have_their_closed_form():
    sample = draw_study(Scenario((600, 600), items=5), np.random.default_rng(0)).sample()
    answers = np.tile(np.repeat(sample.answers[:300], 2, axis=0), (2, 1))
    unit = np.tile(np.repeat(np.arange(300), 2), 2)
    doubled = replace(
        sample, answers=answers, unit=unit, unit_stratum=np.zeros(300, int), clustered=True
    )
    effects = edge_design_effects(doubled, np.empty((1200, 0)))
    np.testing.assert_allclose(effects, 2, rtol=0.02)
