from dataclasses import replace

import numpy as np
import pandas as pd
import pymc as pm
import pytensor
import pytest
from scipy import stats

import bayesnet as bn
from bayesnet.bayes.closed_form import fit_closed_form
from bayesnet.bayes.pooling.variation import spread_columns
from bayesnet.bayes.transition import advance
from bayesnet.families.latent_normal.posterior.linearised import edge_changes
from bayesnet.families.posterior.errors import log_density, scores
from bayesnet.numerics.arrays import to_edges, to_matrices
from bayesnet.numerics.parallel import Running
from bayesnet.settings import make_settings
from bayesnet.survey import prepare

QUICK = dict(items="q*", draws=100, chains=2, rng=1, n_jobs=1, robustness=False)
pytestmark = pytest.mark.filterwarnings("ignore::bayesnet.BayesnetWarning")


def partials(correlations):
    precision = np.linalg.inv(correlations)
    roots = np.sqrt(precision.diagonal())
    return to_edges(-precision / np.outer(roots, roots))


def normal_groups(edges, sizes, rng):
    """A table of normal items with these (group, edge) partial correlations."""
    frames = []
    for g, (own, size) in enumerate(zip(edges, sizes, strict=True)):
        covariance = np.linalg.inv(np.eye(4) - to_matrices(own, 4))
        values = rng.multivariate_normal(np.full(4, g / 3), covariance, size)
        frames.append(pd.DataFrame(values, columns=["q1", "q2", "q3", "q4"]).assign(group=f"g{g}"))
    return pd.concat(frames, ignore_index=True)


def unpooled(data, **options):
    sample = prepare(data, "group", items="q*", contrast="rest", **options)
    settings = make_settings(sample, chains=2)
    return sample, fit_closed_form(sample, settings, np.random.default_rng(0), Running(1))


SHARED = np.array([0.3, 0.0, 0.2, 0.25, 0.0, -0.2])
TRUTH = np.tile(SHARED, (8, 1))
TRUTH[7, 1] = 0.35


@pytest.fixture(scope="module")
def countries():
    """Group 0 is tiny, group 1 lacks an item, and group 7 has an edge of its own."""
    data = normal_groups(TRUTH, [15, *[500] * 7], np.random.default_rng(0))
    data.loc[data["group"] == "g1", "q4"] = np.nan
    return bn.compare(data, "group", permutations=199, **QUICK)


def test_the_odd_group_and_its_edge_are_found_and_no_other(countries):
    found = countries.edges.query("verdict in ('both', 'bayes_only')")
    assert found[["group_a", "item_a", "item_b"]].values.tolist() == [["g7", "q1", "q3"]]
    varying = countries.heterogeneity.query("verdict in ('both', 'bayes_only')").squeeze()
    assert list(varying[["item_a", "item_b", "highest", "verdict"]]) == ["q1", "q3", "g7", "both"]
    assert varying["sd_low"] < TRUTH[1:, 1].std(ddof=1) < varying["sd_high"]
    departures = countries.departures.set_index("group")
    assert departures["departure"].idxmax() == departures["x"].idxmax() == "g7"


def test_a_tiny_group_and_a_lacking_item_borrow_from_the_others(countries):
    rows = countries.group_edges.assign(truth=TRUTH.ravel())
    tiny, lacking = rows.query("group == 'g0'"), rows.query("group == 'g1' and item_b == 'q4'")
    own, pooled = ((tiny[x] - tiny["truth"]).abs().mean() for x in ("post_mean", "pooled_mean"))
    assert pooled < own / 3
    assert lacking["post_mean"].isna().all()
    assert lacking["truth"].between(lacking["pooled_low"], lacking["pooled_high"]).all()
    matrices = np.array(list(countries.pooled_networks.values()))
    np.testing.assert_allclose(to_edges(matrices).ravel(), rows["pooled_mean"], atol=1e-6)
    shared = to_edges(countries.shared_network.to_numpy())
    np.testing.assert_allclose(shared, TRUTH[1:].mean(axis=0), atol=4 / np.sqrt(3000))


def test_checks_that_cannot_be_made_name_the_cause(countries):
    with pytest.raises(bn.InputError, match="g1 say nothing of the edge between q1 and q4"):
        countries.check_fit()
    with pytest.raises(bn.InputError, match="pooled posterior"):
        countries.with_log_likelihood()


@pytest.mark.slow
def test_scatter_between_groups_is_a_trend_among_them_but_not_among_their_like():
    edges = np.tile(SHARED, (8, 1))
    edges[:, 1] = [-0.25, 0.2, -0.2, 0.15, -0.1, 0.25, -0.15, 0.3]
    edges[:, 4] = np.linspace(-0.15, 0.15, 8)
    data = normal_groups(edges, [1500] * 8, np.random.default_rng(1))
    trend, scored = (
        bn.compare(data, "group", contrast=contrast, method="bayes", **QUICK).edges
        for contrast in ("trend", {f"g{g}": g for g in range(8)})
    )
    assert np.flatnonzero(trend["verdict"] == "bayes_only").tolist() == [1, 4]
    assert np.flatnonzero(scored["verdict"] == "bayes_only").tolist() == [4]
    assert scored.at[4, "slope_low"] < 0.3 / 7 < scored.at[4, "slope_high"]
    assert scored.at[1, "slope_low"] < 0 < scored.at[1, "slope_high"]


def test_the_linear_map_is_the_derivative_of_the_partial_correlations():
    rng = np.random.default_rng(0)
    correlations, change = np.corrcoef(rng.normal(size=(5, 12))), rng.normal(size=10)
    moved = partials(correlations + 1e-7 * to_matrices(change, 5)) - partials(correlations)
    found = edge_changes(np.linalg.inv(correlations), change)
    np.testing.assert_allclose(found, moved / 1e-7, atol=1e-4)


def test_large_groups_get_their_own_networks_with_the_textbook_errors():
    edges = SHARED * np.array([[1.0], [0.3], [-0.5]])
    data = normal_groups(edges, [4000] * 3, np.random.default_rng(2))
    sample, fit = unpooled(data)
    own = np.array([partials(np.corrcoef(sample.answers[rows].T)) for rows in sample.group_rows])
    errors, draws = (1 - own**2) / np.sqrt(4000), fit.draws["edge_weight"]
    assert (np.abs(draws.mean(axis=(0, 1)) - own) < errors / 3).all()
    np.testing.assert_allclose(draws.std(axis=(0, 1)), errors, rtol=4 / np.sqrt(2 * 200))


def test_yes_no_groups_get_their_log_odds_ratios():
    data = bn.simulate(
        [3000] * 3, items=2, model="ising", differences=1, difference=1.5, rng=0
    ).data
    sample, fit = unpooled(data)
    for g, rows in enumerate(sample.group_rows):
        cells = np.bincount((sample.answers[rows] @ [2, 1]).astype(int))
        error, draws = np.sqrt((1 / cells).sum()), fit.draws["edge_weight"][:, :, g]
        assert abs(draws.mean() - np.log(cells) @ [1, -1, -1, 1]) < error / 3
        assert draws.std() == pytest.approx(error, rel=4 / np.sqrt(2 * 200))


def test_what_pairing_cancels_is_no_variation_and_stays_in_the_average():
    once = normal_groups(TRUTH[:1], [400], np.random.default_rng(3)).assign(id=range(400))
    data = once.loc[once.index.repeat(3)].assign(group=["a", "b", "c"] * 400)
    data[["q1", "q2", "q3", "q4"]] += np.random.default_rng(4).normal(0, 0.2, (1200, 4))
    result = bn.compare(data, "group", pair_by="id", contrast="rest", method="bayes", **QUICK)
    assert (result.heterogeneity["sd_high"] < 0.1).all()
    # Three answers from each of 400 people say no more of the shared network than one does.
    spread = result.idata["posterior"]["shared_weight"].values.std(axis=(0, 1))
    assert spread.mean() == pytest.approx(1 / np.sqrt(400), rel=0.2)


@pytest.mark.parametrize("sd", [0.0, 0.05, 0.3])
def test_the_interval_for_an_edges_spread_covers(sd):
    rng, groups, edges = np.random.default_rng(0), 6, 990
    sample = prepare(bn.simulate([20] * groups, items=3, rng=0).data, "group", items="q*")
    sample = replace(sample, tested=np.ones(edges, bool), unknown=None)
    errors, truth = np.geomspace(0.03, 0.2, groups)[:, None], rng.normal(0, sd, (groups, 1))
    noise = rng.standard_normal((1, 200, groups, edges))
    noise = (noise - noise.mean(axis=1)) / noise.std(axis=1) + rng.standard_normal((groups, edges))
    found = spread_columns(sample, 0.05, 0.95, truth + errors * noise)
    true_sd = np.sqrt(np.cov(truth[:, 0], aweights=errors[:, 0] ** -2))
    slack = 3 * np.sqrt(0.025 / edges)
    assert np.mean(found["sd_low"] > true_sd) == pytest.approx(0.025, abs=slack)
    assert np.mean(found["sd_high"] < true_sd) < 0.025 + slack


@pytest.mark.slow
def test_a_sweep_keeps_the_joint_distribution_that_pymc_declares():
    """Parameters from PyMC's prior, and estimates from those, stay so distributed after a move."""
    data = bn.simulate([150] * 4, items=3, rng=0).data
    model = bn.bayes.build_model(
        data, "group", items="q*", contrast="trend",
        priors={"present_rate": 0.7, "own_mean": 0.05, "shared_mean": 0.1, "shared_df": 5},
    )  # fmt: skip
    likelihood, rng, count = model.likelihood, np.random.default_rng(0), 40_000
    errors = likelihood._errors
    precisions = np.array([scores(errors, g, np.eye(3)) for g in range(4)])
    roots = np.linalg.cholesky(np.linalg.inv(precisions))
    with pytensor.config.change_flags(mode="FAST_COMPILE"):
        values = [
            rv if (change := model.rvs_to_transforms[rv]) is None else change.forward(rv)
            for rv in model.free_RVs
        ]
        *drawn, weights = pm.draw([*values, model["edge_weight"]], count, random_seed=0)

    def summaries(point, edges):
        residuals = edges - likelihood._estimates
        found = [np.mean(x) for _, x in sorted(point.items())]
        found += [np.mean(np.tanh(x) ** 2) for _, x in sorted(point.items())]
        return [*found, log_density(errors, slice(None), residuals), *residuals[0]]

    changes = []
    for i, edges in enumerate(weights):
        point = {x.name: own[i] for x, own in zip(model.value_vars, drawn, strict=True)}
        likelihood._estimates = edges + np.matvec(roots, rng.standard_normal((4, 3)))
        moved, draw = advance(model.edge_prior, likelihood, point, {}, 3, rng)
        changes.append(np.subtract(summaries(moved, draw["edge_weight"]), summaries(point, edges)))
    p_values = stats.ttest_1samp(changes, 0).pvalue
    assert p_values.min() > 0.01 / len(p_values)
