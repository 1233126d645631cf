"""The measures as a user meets them."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import bayesnet as bn
from bayesnet.cli import main
from bayesnet.numerics.arrays import to_edges

pytestmark = pytest.mark.filterwarnings("ignore::bayesnet.errors.BayesnetWarning")
NAMES = list("abcdef")
HALVES = {"first": NAMES[:3], "second": NAMES[3:]}
QUICK = {"method": "permutation", "permutations": 99, "rng": 1, "n_jobs": 1}


def one_factor(*loadings, sizes=(900, 300), shift=0.0):
    """Continuous answers. The second group's have each person's own `shift` besides."""
    rng, frames = np.random.default_rng(0), []
    for g, (loading, n) in enumerate(zip(loadings, sizes, strict=True)):
        loading = np.broadcast_to(loading, 6)
        scores = rng.normal(size=(n, 1)) * loading + rng.normal(0, np.sqrt(1 - loading**2), (n, 6))
        scores += g * rng.normal(0, shift, (n, 1))
        frames.append(pd.DataFrame(scores, columns=NAMES).assign(group=f"g{g + 1}"))
    return pd.concat(frames, ignore_index=True)


def total(network):
    return network.to_numpy().sum() / 2


@pytest.fixture(scope="module")
def result():
    return bn.compare(
        one_factor(0.75, 0.5), "group", communities=HALVES, permutations=199, draws=100, chains=2,
        statistics={"ab": lambda x: x.at["a", "b"], "total": total}, rng=1, n_jobs=1,
    )  # fmt: skip


def test_tighter_attitudes_are_found_and_sized(result):
    rows, values = result.contrasts.set_index("test"), result.measures.set_index("test")
    r = np.array([0.75, 0.5]) ** 2
    truths = {
        "constraint": r, "predictability": 5 * r**2 / (1 + 4 * r), "within": 6 * r / (1 + 4 * r),
        "between": 9 * r / (1 + 4 * r), "ab": r / (1 + 4 * r),
    }  # fmt: skip
    for name, truth in truths.items():
        own = values.loc[name]
        assert (np.abs(own["value"] - truth) < 0.75 * (own["high"] - own["low"])).all()  # 3 SDs
    assert set(rows.loc[["constraint", "predictability", "total"], "verdict"]) == {"differs"}
    assert rows.at["constraint", "effect_high"] - rows.at["constraint", "effect_low"] < 0.15
    assert rows.at["similarity", "verdict"] == "undecided"


def test_the_numbers_subtract_and_add_up(result):
    values = result.measures.pivot(index="test", columns="group", values="value")
    rows = result.contrasts.set_index("test").loc[values.index]
    np.testing.assert_allclose(rows[["value_a", "value_b"]], values)
    np.testing.assert_allclose(rows["effect"], values["g1"] - values["g2"])
    np.testing.assert_allclose(rows["effect"], rows["post_mean"], atol=1e-5)
    parts = values.loc[["within first", "within second", "between"]].sum()
    np.testing.assert_allclose(parts, values.loc["total"], atol=1e-5)


def test_tests_are_adjusted_together_and_few_are_notable(result):
    tests = result.tests
    assert (tests["p_adjusted"] >= tests["p_value"]).all()
    assert tests.at["ab", "p_adjusted"] > tests.at["ab", "p_value"]
    notable = tests[tests["notable"]]
    assert {"constraint", "ab", "total"} < set(notable.index) and len(notable) <= 5


@pytest.mark.slow
def test_own_statistics_outlive_their_functions(result, tmp_path):
    result.save(tmp_path / "x.nc")
    loaded = bn.load(tmp_path / "x.nc")
    for other in (loaded, loaded.with_posterior(loaded.idata)):
        pd.testing.assert_frame_equal(other.measures, result.measures)
        pd.testing.assert_frame_equal(other.tests.iloc[3:], result.tests.iloc[3:])
    assert loaded.plot("null", Figure().add_subplot(), test="total").get_title("left") == "Total"


def test_constraint_that_is_yea_saying_is_fragile():
    keyed = 0.3 * np.array([1, 1, 1, 1, -1, -1]) * [2, 2, 1, 1, 1, 1]
    data = one_factor(keyed, keyed, sizes=(2000, 2000), shift=0.8)
    row = bn.compare(data, "group", **QUICK).tests.loc["constraint"]
    assert row["p_adjusted"] <= 0.05 and row["verdict"] == "fragile"
    assert "yea-saying" in row["reason"]


def test_one_tight_group_does_not_make_the_others_differ_from_the_rest():
    data = one_factor(0.5, 0.5, 0.85, 0.5, 0.5, sizes=[500] * 5)
    rows = bn.compare(data, "group", contrast="rest", robustness=False, **QUICK).contrasts
    assert list(rows.query("test == 'constraint' and verdict == 'differs'")["group_a"]) == ["g3"]


def test_with_scores_the_scatter_between_groups_is_error():
    data, found = one_factor(0.3, 0.8, 0.4, 0.7, 0.4, 0.8, sizes=[500] * 6), []
    for contrast in ("trend", {f"g{g}": g for g in range(1, 7)}):
        result = bn.compare(data, "group", contrast=contrast, robustness=False, **QUICK)
        found.append(result.tests.at["constraint", "verdict"])
    assert found == ["differs", "undecided"]


def test_blocks_warn_of_reverse_keyed_items():
    keyed = 0.7 * np.array([1, 1, -1, 1, 1, 1])
    found = bn.compare(one_factor(keyed, keyed), "group", communities=HALVES, **QUICK)
    assert any("cancel: c " in note.message for note in found.notes)


def test_named_edges_leave_out_what_they_cannot_define():
    data = one_factor(0.7, 0.7)
    found = bn.compare(data, "group", edges=[["a", "b"], ["c", "d"]], **QUICK)
    assert list(found.tests.index[3:]) == ["constraint", "density", "distance"]
    seen = to_edges(data.query("group == 'g1'")[NAMES].corr().to_numpy())[[0, 9]].mean()
    assert found.measures.query("test == 'constraint'")["value"].iloc[0] == pytest.approx(
        seen, abs=0.01
    )


@pytest.mark.parametrize(
    ("statistics", "message"),
    [
        (lambda x: 1.0, "needs a name"),
        ({"density": total}, "'density', which is taken"),
        ([3], "3 is not one"),
        ({"sums": lambda x: x.sum()}, "'sums' returned a Series"),
        ({"none": lambda x: np.nan}, "'none' returned nan"),
        ({"stray": lambda x: x.at["a", "z"]}, "'stray' failed .KeyError"),
        ("total", "file.py:function"),
        ("absent.py:total", "could not load 'total' from absent.py"),
    ],
)
def test_a_faulty_statistic_is_named_with_its_remedy(statistics, message):
    with pytest.raises(bn.InputError, match=message):
        bn.compare(one_factor(0.5, 0.5, sizes=(80, 80)), "group", statistics=statistics)


def test_the_command_line_takes_functions_from_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    one_factor(0.5, 0.5, sizes=(80, 80)).to_csv("poll.csv", index=False)
    (tmp_path / "mine.py").write_text("def top(network):\n    return network.max(axis=None)\n")
    words = "compare poll.csv --by group --method permutation --permutations 20 --csv out"
    assert main([*words.split(), "--statistics", "mine.py:top", "size=numpy.linalg:norm"]) == 0
    assert {"top", "size"} < set(pd.read_csv("out/measures.csv")["test"])
