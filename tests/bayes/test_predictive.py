import numpy as np
import pymc as pm
import pytest
import xarray as xr
from scipy.special import ndtr

import bayesnet as bn
from bayesnet.families.latent_normal.estimation.correlations import correlate
from bayesnet.numerics.arrays import to_matrices

QUICK = dict(random_seed=0, compile_kwargs={"mode": "FAST_COMPILE"})
NETWORKS = np.array([[0.6, 0.0, 0.0], [0.0, 0.0, -0.6]])  # (group, edge), far from the data's
ROWS, DRAWS = 150, 20


def model_of(simulated=(), **options):
    data, _ = bn.simulate([ROWS, ROWS], items=3, shift=0.5, rng=0, **dict(simulated))
    return bn.bayes.build_model(data, "group", items="q*", rng=0, **options)


def predicted(model, **values):
    """(group, draw and row, item), from a trace that holds only `values`, as a result's does."""
    dims = {name: model.named_vars_to_dims[name] for name in values}
    trace = xr.Dataset(
        {
            name: (("chain", "draw", *dims[name]), np.tile(value, (1, DRAWS, 1, 1)))
            for name, value in values.items()
        },
        {"chain": [0], "draw": range(DRAWS)},
    )
    found = pm.sample_posterior_predictive(trace, model, progressbar=False, **QUICK)
    answers = found["posterior_predictive"]["answers"]
    assert answers.dims == ("chain", "draw", "respondent", "item")
    np.testing.assert_array_equal(found["observed_data"]["answers"], model.survey.answers)
    return answers.values.reshape(DRAWS, 2, ROWS, 3).swapaxes(0, 1).reshape(2, -1, 3)


def assert_shares(events, expected):
    np.testing.assert_allclose(events, expected, atol=4 * 0.5 / np.sqrt(ROWS * DRAWS))


def test_latent_answers_follow_the_kept_edges_and_thresholds():
    def own_sd(model):
        return 0.1 + pm.HalfNormal("by_item", 0.1, dims="item").mean()

    model = model_of(dict(categories=[2, 3, 0], missing_rate=0.05), priors={"own_sd": own_sd})
    thresholds = np.array([[0.0, 0.0, 1.0], [-1.0, -0.5, 0.5]])
    first, second = predicted(model, edge_weight=NETWORKS, thresholds=thresholds)
    for answers, cuts in zip((first, second), thresholds, strict=True):
        assert_shares((answers[:, [0, 1, 1]] <= [0, 0, 1]).mean(axis=0), ndtr(cuts))
    # Sheppard's formula for both of two normals lying below their medians.
    assert_shares((first[:, :2] == 0).all(axis=1).mean(), 0.25 + np.arcsin(0.6) / (2 * np.pi))
    seen = model.survey.answers[ROWS:, 2]
    scores = (second[:, 2] - np.nanmean(seen)) / np.nanstd(seen)
    assert_shares([(scores < 0).mean(), (scores < 1).mean()], ndtr([0, 1]))
    assert np.corrcoef(second.T)[1, 2] < -0.45


def test_ising_answers_follow_the_kept_edges_and_intercepts():
    model = model_of(dict(model="ising", missing_rate=0.05))
    first, _ = predicted(model, edge_weight=3 * NETWORKS, thresholds=[[-1.0, 0, 0], [0, 0, 0]])
    odds = np.exp([0, -1, 0, -1 + 1.8])
    assert_shares(np.bincount((first[:, :2] @ [1, 2]).astype(int)) / len(first), odds / odds.sum())


@pytest.mark.parametrize(("kind", "unit"), [("ordinal", 1), ("ising", 4)])
def test_an_approximation_predicts_at_the_weighted_answer_shares(kind, unit):
    design = dict(model=kind, selection=1, clusters=20, confounding=0.3)
    model = model_of(design, weights="weight", cluster="cluster", covariates="age")
    survey = model.survey
    for g, answers in enumerate(predicted(model, edge_weight=unit * NETWORKS)):
        lowest = survey.answers[survey.rows(g)] == 0
        assert_shares((answers == 0).mean(axis=0), np.average(lowest, 0, survey.group_weights(g)))
        # One edge joins two items and leaves the third alone, so their table gives its weight.
        (edge,) = np.flatnonzero(NETWORKS[g])
        pair = answers[:, np.transpose(np.triu_indices(3, 1))[edge]]
        if kind == "ising":
            cells = np.bincount((pair @ [1, 2]).astype(int))
            found, error = np.log(cells) @ [1, -1, -1, 1], np.sqrt((1 / cells).sum())
        else:
            found, error = correlate(pair, np.array([5, 5]))[0, 1], len(pair) ** -0.5
        assert found == pytest.approx(unit * NETWORKS[g, edge], abs=4 * error)


def test_prior_draws_give_answers_exactly_where_the_networks_are_positive_definite():
    model = model_of(priors={"shared_sd": 0.5})
    with pytest.warns(bn.BayesnetWarning, match="not positive definite"):
        found = pm.sample_prior_predictive(40, model=model, **QUICK)
    precisions = np.eye(3) - to_matrices(found["prior"]["edge_weight"].values[0], 3)
    definite = (np.linalg.eigvalsh(precisions) > 0).all(axis=(1, 2))
    answers = found["prior_predictive"]["answers"].values[0]
    assert 0 < definite.sum() < 40
    assert np.isnan(answers[~definite]).all()
    assert set(np.unique(answers[definite])) == {0, 1, 2, 3, 4}


def test_a_prior_that_pymc_would_redraw_is_warned_of():
    model = model_of(dict(model="ising"), priors={"own_sd": lambda _: pm.Data("scale", 0.3)})
    with pytest.warns(bn.BayesnetWarning, match="predicts from the prior instead"):
        predicted(model, edge_weight=NETWORKS, thresholds=np.zeros((2, 3)))
