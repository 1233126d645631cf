import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import ndtri

import bayesnet as bn
from bayesnet.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::bayesnet.errors.BayesnetWarning")
QUICK = {"items": "q*", "method": "permutation", "permutations": 59, "robustness": False, "rng": 1}


@pytest.fixture(scope="module")
def people():
    """Only q1 and q2 are tied, by 0.01 more each year. All levels rise steeply with age."""
    rng = np.random.default_rng(0)
    age, noise = rng.integers(20, 80, 2400), rng.normal(size=(4, 2400))
    tie = 0.01 * (age - 20)
    noise[1] = tie * noise[0] + np.sqrt(1 - tie**2) * noise[1]
    frame = pd.DataFrame((noise + (age / 25) ** 2).T, columns=["q1", "q2", "q3", "q4"])
    return frame.assign(age=age, cohort=age // 8 * 8)


def test_a_slope_is_in_the_columns_own_units_and_levels_are_no_change(people):
    edges = bn.compare(people, "age", **QUICK).edges
    assert list(edges["verdict"] != "undecided") == [True] + [False] * 5
    assert_allclose(edges["slope"], [0.01, 0, 0, 0, 0, 0], atol=0.003)  # three standard errors


def test_any_pair_comes_from_a_saved_result(people, tmp_path):
    data = people[:800].assign(q4=people["q4"].mask(people["cohort"] == 24))
    result = bn.compare(data, "cohort", **QUICK)
    lacking = (result.edges["group_a"] == "24") & (result.edges["item_b"] == "q4")
    assert result.edges["p_adjusted"].isna().equals(lacking)
    assert result.edges["difference"].isna().equals(lacking)

    result.save(whole := tmp_path / "whole.nc")
    main(["report", str(whole), "--pair", "72", "32", "--csv", str(tmp_path)])
    named = bn.compare(data, "cohort", groups=[72, 32], accept="cut_groups", **QUICK)
    columns = ["effect", "p_adjusted"]
    assert_allclose(pd.read_csv(tmp_path / "edges.csv")[columns], named.edges[columns])
    with pytest.raises(bn.InputError, match="no group 33"):
        result.pair(33, 32)


@pytest.mark.slow
def test_power_takes_each_contrast_or_says_why_not(people):
    results = {
        name: bn.compare(people[:800], "cohort", contrast=contrast, **QUICK)
        for name, contrast in {"rest": "rest", "trend": "trend", "scores": "cohort"}.items()
    }
    sizes = np.bincount(results["trend"].sample.group)
    scores = np.repeat(results["trend"].sample.scores, sizes)
    worth = 2 * len(scores) * scores.var() / np.ptp(scores) ** 2
    table = results["trend"].power(difference=0.4, simulations=20).table
    assert table["n_a"][0] == table["n_b"][0] == round(worth)
    table = results["rest"].power(difference=0.6, simulations=20).table
    assert (table["n_a"][0], table["n_b"][0]) == (sizes.min(), 5 * sizes.min())
    with pytest.raises(bn.InputError, match="groups are the units"):
        results["scores"].power()


@pytest.mark.parametrize("contrast", ["rest", "trend"])
def test_a_group_that_lacks_an_item_has_no_say_in_its_thresholds(contrast):
    data = bn.simulate([300] * 4, items=3, categories=3, ceiling=1.0, rng=1).data
    data.loc[data["group"] == "g2", "q1"] = np.nan
    run = QUICK | {"method": "bayes", "chains": 2, "draws": 200}
    table = bn.compare(data, "group", contrast=contrast, **run).thresholds
    row = table.query("item == 'q1' and cut == 1").iloc[0]
    cuts = ndtri((data["q1"] == 1).groupby(data["group"]).mean()[["g1", "g3", "g4"]].to_numpy())
    expected = [cuts[0], cuts[1:].mean()]
    if contrast == "trend":
        expected = np.polyval(np.polyfit([1, 3, 4], cuts, 1), [4, 1])
    # Five Monte Carlo errors, with the 0.02 by which the prior's one answer moves a threshold.
    assert_allclose(row[["mean_a", "mean_b"]].to_numpy(float), expected, atol=0.05)


def test_a_pair_keeps_the_values_of_answers_around_one_that_neither_group_gave():
    data = bn.simulate([100] * 3, items=3, rng=1).data
    data.loc[(data["group"] != "g3") & data["q1"].isin([3, 4]), "q1"] = 2
    pair = bn.compare(data, "group", correlation="pearson", **QUICK).pair("g1", "g2")
    expected = data[data["group"] == "g1"].filter(like="q").corr()
    assert_allclose(pair.networks["g1"].correlations, expected)
