"""Each check fires on a planted violation and stays quiet without one."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import bayesnet as bn
from bayesnet.bayes.priors import NotSaved

pytestmark = pytest.mark.filterwarnings("ignore:The posterior has not converged")

QUICK = dict(items="q*", method="bayes", draws=200, chains=2, rng=1)


@pytest.fixture(scope="module")
def study():
    return bn.simulate([900, 900], items=5, differences=1, difference=0.4, missing_rate=0.03, rng=0)


@pytest.fixture(scope="module")
def result(study):
    return bn.compare(study[0], "group", **QUICK)


def flagged(check):
    pairs = check.tables["pairs"]
    return list(pairs.loc[pairs["misfit"], ["group", "item_a", "item_b"]].itertuples(False, None))


def test_fit_is_quiet_when_the_model_holds(result):
    check = result.check_fit()
    assert flagged(check) == []
    assert not check.tables["shares"]["misfit"].any()
    assert check.to_arviz()["posterior_predictive"]["share"].shape == (1, 200, 2, 25)


def test_fit_names_the_pair_that_is_not_latent_normal(study):
    data, rng = study[0].copy(), np.random.default_rng(0)
    first, second, noise = rng.normal(size=(3, len(data)))
    second = np.where(data["group"] == "g2", 0.4 * (first**2 - 1) + 0.8 * noise, second)
    data["q6"], data["q7"] = np.digitize([first, second], [-1, -0.3, 0.3, 1]) + 1
    check = bn.compare(data, "group", **QUICK).check_fit()
    assert flagged(check) == [("g2", "q6", "q7")]
    assert "q6 and q7 in g2" in check.summary


@pytest.mark.slow
def test_fit_names_a_continuous_item_that_is_not_normal(study):
    data = study[0].assign(q6=np.random.default_rng(0).lognormal(size=len(study[0])))
    shares = bn.compare(data, "group", **QUICK).check_fit().tables["shares"]
    assert set(shares.loc[shares["misfit"], "item"]) == {"q6"}


@pytest.mark.slow
def test_fit_of_an_ising_model_finds_a_three_way_interaction():
    data, _ = bn.simulate([1500, 1500], items=4, model="ising", missing_rate=0.02, rng=0)
    assert flagged(bn.compare(data, "group", **QUICK).check_fit()) == []
    noisy = np.random.default_rng(0).random(len(data)) < 0.3
    data["q5"] = ((data["q1"] == data["q2"]) ^ noisy).astype(int)
    assert ("g1", "q1", "q5") in flagged(bn.compare(data, "group", **QUICK).check_fit())


@pytest.mark.slow
def test_fit_is_quiet_under_a_weighted_clustered_design():
    data, _ = bn.simulate([700, 700], items=5, selection=1, clusters=60, rng=0)
    result = bn.compare(data, "group", **QUICK, weights="weight", cluster="cluster")
    assert flagged(result.check_fit()) == []


@pytest.mark.slow
def test_fit_does_not_take_a_skip_pattern_for_misfit():
    rng = np.random.default_rng(0)
    scores = rng.standard_normal((2000, 4)) + rng.standard_normal((2000, 1))
    data = pd.DataFrame(np.digitize(scores, [-1.2, -0.4, 0.4, 1.2]) + 1.0).add_prefix("q")
    data["group"] = np.repeat(["a", "b"], 1000)
    data.loc[(data["group"] == "b") & (data["q0"] < 3), "q1"] = np.nan
    with pytest.warns(bn.BayesnetWarning, match="Who answered q1"):
        result = bn.compare(data, "group", **QUICK)
    check = result.check_fit()
    assert [pair for pair in flagged(check) if pair[0] == "b"] == []
    assert not check.tables["shares"]["misfit"].any()


def test_priors_leave_a_clear_result_alone(result):
    check = result.check_priors()
    assert check.table.empty
    assert (check.tables["edges"]["verdict"] == "bayes_only").sum() == 1


def test_priors_name_a_verdict_that_the_prior_made(study):
    stingy = bn.Priors(own_sd=0.006, differs_rate=0.5)
    data, _ = bn.simulate([6000, 6000], items=4, differences=1, difference=0.3, rng=0)
    check = bn.compare(data, "group", **QUICK, priors=stingy).check_priors()
    assert "bayes_only" in set(check.table["verdict_wider"])
    assert "bayes_only" not in set(check.table["verdict"])


@pytest.mark.slow
def test_a_loaded_result_holds_its_priors_and_refuses_others(study, tmp_path):
    scales = np.linspace(0.1, 0.3, 10)
    result = bn.compare(study[0], "group", **QUICK, priors={"own_sd": scales})
    result.save(tmp_path / "x.nc")
    loaded = bn.load(tmp_path / "x.nc")
    pd.testing.assert_frame_equal(*(x.check_priors().tables["edges"] for x in (loaded, result)))
    for other in ({"own_sd": scales[::-1]}, {"own_sd": 0.2}, "shared", "independent"):
        with pytest.raises(bn.InputError, match="run with another"):
            loaded.check_priors(other)


def test_priors_that_a_file_could_not_hold_are_asked_for_and_taken_on_trust(result):
    loaded = replace(result, priors=replace(result.priors, own_sd=NotSaved("set per edge")))
    with pytest.raises(bn.InputError, match="Pass those same priors"):
        loaded.check_priors()
    assert (
        "own_sd, so yours was taken on trust" in loaded.check_priors({"own_sd": [0.2] * 10}).summary
    )


def test_the_prior_of_a_users_own_posterior_is_not_invented(result):
    own = result.with_posterior(result.idata)
    check = own.check_fit()
    assert check.tables["shares"][["prior_low", "prior_high"]].isna().all(axis=None)
    assert "The prior was not checked" in check.summary
    assert check.plot("shares").has_data()
    with pytest.raises(bn.InputError, match="posterior is your own"):
        own.check_priors()


def test_predictability_is_the_true_r_squared(study, result):
    table = result.predictability().table.set_index(["group", "item"])
    truth = pd.concat(
        {
            label: pd.Series(1 - 1 / np.diag(np.linalg.inv(np.eye(5) - network)), network.index)
            for label, network in study[1].networks.items()
        }
    )
    errors = (table["post_mean"] - truth.to_numpy()).abs()
    assert (errors < table["post_high"] - table["post_low"] + 0.005).all()
    assert errors.max() < 0.07 < truth.max()


def test_checks_need_a_posterior(study):
    result = bn.compare(study[0], "group", items="q*", method="permutation", permutations=20)
    for check in (result.check_fit, result.check_priors, result.predictability):
        with pytest.raises(bn.InputError, match="needs a posterior"):
            check()
