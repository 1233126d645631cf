import subprocess
import sys

import numpy as np
import pandas as pd
import pymc as pm
import pytensor
import pytest

import bayesnet as bn

pytestmark = pytest.mark.filterwarnings("ignore:The posterior has not converged")

QUICK = dict(items="q*", permutations=99, draws=150, chains=2, rng=1)


@pytest.fixture(scope="module")
def study():
    return bn.simulate([900, 800], items=7, differences=1, difference=0.35, shift=0.4, rng=3)


@pytest.fixture(scope="module")
def result(study):
    return bn.compare(study[0], "group", items="q*", rng=1)


def true_differences(truth, edges):
    a, b = (truth.networks[edges[side][0]] for side in ("group_a", "group_b"))
    return np.array([(a - b).loc[row.item_a, row.item_b] for row in edges.itertuples()])


def test_both_engines_find_the_planted_edge_and_the_default_run_converges(study, result):
    edges, truth = result.edges, true_differences(study[1], result.edges)
    assert list(edges["verdict"] == "both") == list(truth != 0)
    planted = edges[truth != 0].iloc[0]
    assert planted["post_mean"] == pytest.approx(truth[truth != 0][0], abs=0.15)
    assert planted["effect_low"] < truth[truth != 0][0] < planted["effect_high"]
    assert list(edges["basis"] == "averaged") == list(truth != 0)
    assert planted["bf_difference"] > 100 > 1 > edges["bf_difference"].median()
    assert result.sampling.converged
    assert result.tests.loc["structure", "p_value"] < 0.01


def test_the_tables_have_the_documented_shape(result):
    assert list(result.edges) == [
        "item_a",
        "item_b",
        "group_a",
        "group_b",
        "estimate_a",
        "estimate_b",
        "difference",
        "p_value",
        "p_adjusted",
        "post_mean",
        "post_low",
        "post_high",
        "prob_positive",
        "prob_differs",
        "prob_equivalent",
        "bf_difference",
        *("value_a", "value_b", "effect", "effect_low", "effect_high", "change", "basis"),
        "verdict",
        "reason",
        "set",
    ]
    assert list(result.tests) == [
        "statistic",
        "p_value",
        "post_mean",
        "post_low",
        "post_high",
        "prob_differs",
        "verdict",
        "reason",
        *("p_adjusted", "label", "meaning", "kind", "notable"),
    ]
    assert result.idata["posterior"]["edge_weight"].dims == ("chain", "draw", "group", "edge")
    assert result.hubs.groupby("group")["prob_hub"].sum().to_numpy() == pytest.approx(1)


def test_every_row_carries_its_own_numbers(study):
    data, _ = bn.simulate([200, 250, 300], items=5, differences=1, rng=0)
    result = bn.compare(data, "group", **QUICK, communities={"a": ["q1", "q2"], "b": "q[345]"})
    wide = result.idata["wide_posterior"]["edge_weight"].mean(["chain", "draw"])
    for row in result.edges.itertuples():
        a, b = (
            result.networks[g].matrix.loc[row.item_a, row.item_b]
            for g in (row.group_a, row.group_b)
        )
        assert (row.estimate_a, row.estimate_b) == (a, b)
        means = wide.sel(edge=f"{row.item_a} -- {row.item_b}", group=[row.group_a, row.group_b])
        assert row.post_mean == pytest.approx(float(means[0] - means[1]), abs=1e-5)
        assert row.effect == row.value_a - row.value_b
        assert row.basis == "averaged" or row.value_a == pytest.approx(float(means[0]), abs=1e-5)
    levels = result.centralities.set_index(["group", "measure", "item"])
    for row in result.nodes.itertuples():
        a, b = (levels.loc[g, row.measure, row.item] for g in (row.group_a, row.group_b))
        assert (
            row.estimate_a == result.networks[row.group_a].centrality().loc[row.item, row.measure]
        )
        assert row.post_mean == pytest.approx(a["post_mean"] - b["post_mean"], abs=1e-6)
    assert "bridge_strength" in set(result.nodes["measure"])


def test_thresholds_are_on_the_standard_normal_scale(study, result):
    from scipy.stats import norm

    data = study[0]
    for row in result.thresholds.itertuples():
        below = (data.loc[data["group"] == row.group_a, row.item] <= row.cut).mean()
        assert row.mean_a == pytest.approx(norm.ppf(below), abs=0.04)


@pytest.mark.slow
def test_sameness_is_a_finding_in_a_large_study_and_undecided_in_a_small_one():
    verdicts = {}
    for size in (60, 15_000):
        data, _ = bn.simulate([size, size], items=4, rng=0)
        verdicts[size] = list(bn.compare(data, "group", **QUICK).edges["verdict"])
    assert set(verdicts[60]) == {"undecided"}
    assert verdicts[15_000].count("equivalent") >= 4


def test_numbers_depend_on_the_seed_and_not_on_cores_or_the_other_engine(study):
    one, two = (bn.compare(study[0], "group", **QUICK, n_jobs=n) for n in (1, 2))
    pd.testing.assert_frame_equal(one.edges, two.edges, check_exact=True)
    alone = bn.compare(study[0], "group", **QUICK, method="bayes")
    assert alone.edges["prob_differs"].equals(one.edges["prob_differs"])
    assert alone.edges["p_value"].isna().all()
    other = bn.compare(study[0], "group", **QUICK | {"rng": 2}, method="bayes")
    assert not other.edges["post_mean"].equals(one.edges["post_mean"])


def test_an_unconverged_run_says_so_first_and_warns(study):
    with pytest.warns(bn.BayesnetWarning, match="not converged"):
        result = bn.compare(study[0], "group", **QUICK | {"draws": 20})
    assert str(result).startswith("NOT CONVERGED")


@pytest.mark.filterwarnings("ignore:(The posterior has not converged|Too few people gave)")
@pytest.mark.slow
def test_a_slow_posterior_extends_itself():
    data, _ = bn.simulate([700, 700], items=7, categories=3, ceiling=2.2, density=1, rng=0)
    fixed = bn.compare(data, "group", items="q*", method="bayes", draws=1000, rng=1)
    extended = bn.compare(data, "group", items="q*", method="bayes", rng=1)
    assert not fixed.sampling.converged
    assert extended.sampling.converged


def test_focus_conditions_on_all_items_and_shows_some(study, result):
    focused = bn.compare(study[0], "group", **QUICK, focus=["q2", "q4", "q5"])
    rows = focused.edges.merge(result.edges, on=["item_a", "item_b"])
    assert len(rows) == len(focused.edges) == 3
    assert rows["difference_x"].equals(rows["difference_y"])
    assert rows["post_mean_x"].to_numpy() == pytest.approx(rows["post_mean_y"], abs=0.02)
    assert set(focused.nodes["item"]) == set(focused.thresholds["item"]) == {"q2", "q4", "q5"}


@pytest.mark.slow
def test_weights_matter_only_through_their_ratios():
    data, _ = bn.simulate([200, 200], items=4, selection=1, rng=0)
    data = data.assign(eight=8 * data["weight"], equal=3.0)
    edges = {
        w: bn.compare(data, "group", **QUICK, weights=w).edges
        for w in ("weight", "eight", "equal", None)
    }
    pd.testing.assert_frame_equal(edges["weight"], edges["eight"])
    pd.testing.assert_frame_equal(edges["equal"], edges[None])
    assert not edges["weight"]["post_mean"].equals(edges[None]["post_mean"])


@pytest.mark.parametrize(
    ("simulated", "options", "model"),
    [
        (dict(model="ising", difference=2.0), {}, "ising"),
        (dict(model="ising", difference=2.0, items=12, missing_rate=0.05), {}, "ising"),
        (dict(model="ising", difference=2.0, confounding=0.5), dict(covariates="age"), "ising"),
        (dict(categories=[2, 0, 11, 5, 5]), {}, "mixed"),
        (dict(), dict(correlation="pearson"), "pearson"),
        (dict(paired=True), dict(pair_by="person"), "polychoric"),
        (dict(clusters=100, strata=4), dict(cluster="cluster", strata="stratum"), "polychoric"),
        (dict(), dict(priors="independent"), "polychoric"),
    ],
)
def test_each_design_finds_a_large_difference_and_can_be_checked(simulated, options, model):
    data, truth = bn.simulate(
        [1000, 1000], **dict(items=5, differences=1, difference=0.45) | simulated, rng=0
    )
    result = bn.compare(data, "group", **QUICK, **options)
    planted = true_differences(truth, result.edges) != 0
    assert result.settings.model == model
    assert list(result.edges["verdict"][planted]) == ["both"]
    assert result.predictability().table["post_mean"].between(0, 1).all()


def test_a_users_posterior_feeds_the_tables(study, result):
    model = bn.bayes.build_model(study[0], "group", groups=["g2", "g1"], items="q*")
    with model, pytensor.config.change_flags(mode="FAST_COMPILE"):
        idata = pm.sample(
            200, tune=50, chains=2, cores=1, step=bn.bayes.NetworkStep(), quiet=True,
            var_names=["edge_weight", "own_sd"], compute_convergence_checks=False, random_seed=0,
        )  # fmt: skip
    mine = result.with_posterior(idata)
    assert mine.edges["verdict"].eq("both").equals(result.edges["verdict"].eq("both"))
    assert mine.sampling.draws == 200
    assert "own_sd" in mine.idata["posterior"]
    with pytest.raises(bn.InputError, match="do not share the edge"):
        bn.compare(study[0], "group", **QUICK | {"items": "q[123]"}).with_posterior(idata)


def test_one_groups_posterior(study):
    data, truth = study
    found = bn.posterior(data[data["group"] == "g1"], items="q*", draws=300, chains=2, rng=1)
    np.testing.assert_allclose(found.matrix, truth.networks["g1"], atol=0.12)
    assert found.hubs["prob_hub"].sum() == pytest.approx(1)


def test_overview_has_a_row_for_each_column(study):
    data = study[0].assign(coin=np.random.default_rng(0).integers(1, 3, len(study[0])))
    found = bn.overview(
        data, ["group", "coin"], **QUICK | {"items": None}, groups={"group": ["g2", "g1"]}
    )
    assert found.table["sizes"][0] == "800 v 900"
    assert list(found.table["bayes_edges"] != "") == [True, False]
    assert "coin" not in found.comparisons["group"].sample.names


@pytest.mark.parametrize(
    "option",
    [dict(alpha=5), dict(permutations=0), dict(method="mcmc"), dict(rope=-1), dict(ci_prob=95),
     dict(chains=1), dict(n_jobs=0), dict(rng=-1), dict(gamma="high"), dict(permutations=10**9)],
)  # fmt: skip
def test_a_bad_option_is_named(study, option):
    with pytest.raises(bn.InputError, match=f"{next(iter(option))}="):
        bn.compare(study[0], "group", items="q*", **option)


def test_importing_the_package_imports_nothing_heavy():
    code = "import sys, bayesnet; print({'numpy', 'pandas', 'numba', 'pymc'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.slow
def test_strong_partisans_differ_most_on_the_military_and_god(outside_file):
    path = outside_file("data/nonvoters.csv")
    result = bn.compare(
        path, "strong_party", items=["Q2_*", "Q8_*"], missing=[-1], draws=500, rng=1
    )
    top = result.edges.loc[result.edges["post_mean"].abs().idxmax()]
    assert (top["item_a"], top["item_b"], top["verdict"]) == ("Q2_7", "Q2_9", "both")


def test_a_smaller_group_with_the_same_dense_network_is_not_found_more_central():
    data, _ = bn.simulate([150, 900], items=16, density=1, rng=0)
    result = bn.compare(data, "group", **QUICK, method="bayes")
    covered = (result.nodes["post_low"] <= 0) & (result.nodes["post_high"] >= 0)
    assert covered.groupby(result.nodes["measure"]).mean().min() > 0.8
    strength = result.tests.loc["global_strength"]
    assert strength["post_low"] < 0 < strength["post_high"]
