import numpy as np
import pandas as pd
import pytest

from bayesnet.errors import InputError
from bayesnet.families.ising.simulator import gibbs_sweep, ising_answers, ising_states
from bayesnet.numerics.arrays import definiteness_margin as margin
from bayesnet.simulation import POLL_WORDING, simulate, simulated_poll
from bayesnet.simulation.scenario import Scenario
from bayesnet.simulation.study import draw_study


def partials(values, weights=None):
    precision = np.linalg.inv(np.cov(values.T, aweights=weights))
    scale = np.sqrt(np.diag(precision))
    return np.eye(len(scale)) - precision / np.outer(scale, scale)


@pytest.mark.parametrize(
    "design",
    [
        {},
        {"latent": "skewed"},
        {"latent": "heavy"},
        {"selection": 1.0},
        {"clusters": 20_000},
        {"paired": True, "seen_once": 0.3, "selection": 1.0},
    ],
)
def test_the_truth_is_the_population_network(design):
    scenario = Scenario((30_000, 40_000), items=4, categories=0, differences=2, shift=1.0, **design)
    study = draw_study(scenario, np.random.default_rng(0))
    for group, network in enumerate(study.networks):
        rows = study.group == group
        weights = None if study.weights is None else study.weights[rows]
        np.testing.assert_allclose(partials(study.answers[rows], weights), network, atol=0.03)


@pytest.mark.parametrize("design", [{"selection": 1.0}, {"confounding": 0.5}])
def test_ignoring_the_design_fakes_a_difference(design):
    study = draw_study(
        Scenario((20_000,) * 2, items=4, categories=0, **design), np.random.default_rng(0)
    )
    first, second = (partials(study.answers[study.group == group]) for group in (0, 1))
    assert np.abs(first - second).max() > 0.1


@pytest.mark.parametrize("model", ["ordinal", "ising"])
def test_pairs_and_clusters_are_alike(model):
    data, _ = simulate([2000, 2400], model=model, paired=True, seen_once=0.25, clusters=20, rng=0)
    waves = data.pivot(index="person", columns="group", values="q1").dropna()
    assert len(waves) == 1500
    assert waves.corr().iloc[0, 1] > 0.2
    assert data.groupby("person")["cluster"].nunique().max() == 1
    assert data.groupby("cluster")["q1"].mean().var() > 5 * data["q1"].var() / 220


@pytest.mark.parametrize("strength", [1.0, 3.5])
def test_gibbs_and_tied_rows_follow_the_exact_distribution(strength):
    rng = np.random.default_rng(0)
    couplings = strength * (1 - np.eye(5))
    intercepts = -couplings.sum(0) / 2 + [0.5, 0.3, 0.0, -0.2, 0.4]
    states, probabilities = ising_states(couplings, intercepts)
    drawn = ising_answers(couplings, np.tile(intercepts, (8000, 1)), 8000, rng)
    gibbs_sweep(drawn, couplings, intercepts, rng.random(drawn.shape))
    expected = states.T @ (states * probabilities[:, None])
    np.testing.assert_allclose(drawn.T @ drawn / 8000, expected, atol=4 * 0.5 / np.sqrt(8000))


def test_couplings_are_log_odds_ratios():
    data, _ = simulate([50_000], model="ising", network=[[0, 1.2], [1.2, 0]], ceiling=1, rng=0)
    table = np.log(pd.crosstab(data["q1"], data["q2"]).to_numpy())
    assert table[0, 0] + table[1, 1] - table[0, 1] - table[1, 0] == pytest.approx(1.2, abs=0.08)


@pytest.mark.parametrize("density", [None, 1.0])
@pytest.mark.parametrize("seed", range(5))
def test_planted_differences_are_exact_and_possible(density, seed):
    _, truth = simulate([5, 5], items=18, density=density, differences=5, rng=seed)
    assert truth.differences["true_difference"].abs().tolist() == pytest.approx([0.25] * 5)
    assert margin(truth.networks["g2"].to_numpy()) > 0


@pytest.mark.parametrize(("missingness", "share"), [("random", 0.1), ("ballots", 0.4)])
def test_missing_shares(missingness, share):
    data, _ = simulate(missing_rate=0.1, missingness=missingness, rng=0)
    assert data.filter(like="q").isna().mean(axis=None) == pytest.approx(share, abs=0.015)


def test_missingness_can_depend_on_answers():
    data, _ = simulate(missing_rate=0.2, missingness="answers", rng=0)
    skipped = data["q2"].isna().groupby(data["q1"]).mean()
    assert skipped[5] > skipped[1] + 0.2


def test_sample_codes_only_used_categories():
    scenario = Scenario(
        (60, 60), items=3, categories=[2, 40, 0], clusters=8, strata=2, selection=1.0
    )
    sample = draw_study(scenario, np.random.default_rng(0)).sample()
    assert [item.kind for item in sample.items] == ["binary", "ordinal", "continuous"]
    assert np.unique(sample.answers[:, 1]).tolist() == list(range(sample.categories[1]))
    assert sample.group_weights(1).mean() == pytest.approx(1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sizes": 500}, "sizes"),
        ({"categories": [3, 4]}, "categories"),
        ({"model": "potts"}, "model"),
        ({"missing_rate": 10}, "missing_rate"),
        ({"differences": 3, "difference": 2.0}, "can move"),
        ({"network": np.full((4, 4), 0.6)}, "positive definite"),
        ({"network": [[0, 0.1], [0.3, 0]]}, "symmetric"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        simulate(**options)


def test_the_poll():
    data, truth = simulated_poll(1)
    assert data.shape == (5757, len(POLL_WORDING) + 5)
    assert data["ideology"].value_counts()[["very conservative", "very liberal"]].tolist() == [
        470,
        625,
    ]
    assert data["Q11A"].mean() > data["Q12A"].mean() + 0.5
    assert all(margin(network.to_numpy()) > 0.05 for network in truth.networks.values())
    assert (truth.differences[["item_a", "item_b"]] == ["Q11Q", "Q12Q"]).all(axis=1).any()
    assert set(truth.actions.differences["item_a"]) == {"Q13B"}
    pd.testing.assert_frame_equal(data, simulated_poll(1).data)
    assert simulated_poll(1, questions=128).data.filter(regex="^Q").shape[1] == 128


def test_a_survey_shaped_truth_is_dense_and_keeps_its_general_factor():
    for seed in range(5):
        options = {"items": 19, "differences": 4, "difference": 0.2, "rng": seed}
        _, truth = simulate([20, 20], shape="survey", **options)
        first, second = (np.linalg.eigvalsh(network)[-1] for network in truth.networks.values())
        assert 0.8 < first < 1
        assert abs(first - second) <= 0.02
        assert np.count_nonzero(truth.networks["g1"]) == 19 * 18
        np.testing.assert_allclose(truth.differences.true_difference.abs(), [0.2] * 4)
