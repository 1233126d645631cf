"""Figures of many groups, of trends and of communities."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import bayesnet as bn
from bayesnet.reporting import gallery
from bayesnet.reporting.figures import plot_result
from bayesnet.reporting.figures.catalogue import PLOTS
from bayesnet.reporting.figures.standings import plain_verdicts
from bayesnet.reporting.figures.trend import band_reach
from bayesnet.reporting.figures.views import contrast_views
from bayesnet.results import Communities
from tests.made_records import made_comparison

YEARS = np.array([2002.0, 2004, 2010, 2012, 2020])
EDGE = {"edge": ("q2", "q1")}


def draw(result, kind, **options):
    return plot_result(result, kind, "detached", **options)


@pytest.mark.parametrize(
    ("scatter", "correlation"), [(1, 0), (2.5, 0), (1, 0.6)], ids=["trend", "scores", "panel"]
)
def test_the_band_is_that_of_a_least_squares_line(scatter, correlation):
    made = made_comparison(3, "abcde")
    census = replace(made.census, paired=(30, 0) if correlation else None)
    result = replace(made, sample=made.sample.contrasted_by("trend", YEARS, "year"), census=census)
    at = np.linspace(2002, 2020, 7)
    weights = np.vander(at, 2) @ np.linalg.pinv(np.vander(YEARS, 2))
    covariance = (0.1 * scatter) ** 2 * (correlation + (1 - correlation) * np.eye(5))
    change = weights[-1] - weights[0]
    found = band_reach(result, np.full(5, 0.1), np.sqrt(change @ covariance @ change), at)
    np.testing.assert_allclose(found, np.sqrt(np.diag(weights @ covariance @ weights.T)), 1e-6)


def test_small_multiples_name_every_group_once_and_the_items_once():
    groups = [f"region {i}" for i in range(7)]
    ax = draw(made_comparison(10, groups, permutations=19), "networks")
    texts = [text.get_text().partition(" (")[0] for text in ax.texts]
    assert all(texts.count(name) == 1 for name in (*groups, "q1", "q4"))


@pytest.mark.parametrize(("overall", "name"), [("differs", "differs"), ("undecided", "tentative")])
def test_figures_call_a_measure_firm_only_where_the_tables_do(overall, name):
    made = made_comparison()
    made = replace(made, tests=made.tests.assign(verdict=overall))
    assert list(plain_verdicts(made, pd.Series(["differs", "fragile"]))) == [name, "fragile"]


def test_a_groups_thresholds_are_drawn_though_another_group_lacks_the_item():
    made = made_comparison(3, ("a", "b", "c"))
    table = made.thresholds.copy()
    lacking = (table["item"] == "q1") & table[["group_a", "group_b"]].eq("b").any(axis=1)
    table.loc[lacking, "mean_a":] = np.nan
    first, second, _ = draw(replace(made, thresholds=table), "thresholds").lines
    expected = table.query("group_a == 'a' and group_b == 'c' and item == 'q1'")["mean_a"]
    np.testing.assert_allclose(first.get_xdata()[: len(expected)], expected)
    assert np.isnan(second.get_xdata()[: len(expected)]).all()


def test_each_items_stability_is_its_bar():
    items = pd.DataFrame({"item": ["q1", "q2", "q3"], "community": [*"ABA"]})
    groups = pd.concat([items.assign(group="left"), items.assign(group="right", community="A")])
    found = Communities(items.assign(stability=[0.5, 0.7, 0.9]), groups, 0.3, 100, 0.5, False)
    ax = draw(replace(made_comparison(3), communities=found), "communities")
    names = [label.get_text() for label in ax.get_yticklabels()]
    bars = {names[round(bar.get_center()[1])]: bar.get_width() for bar in ax.patches}
    assert bars == {"q3": 0.9, "q1": 0.5, "q2": 0.7} and names == ["q3", "q1", "q2"]
    assert [text.get_text() for text in ax.texts[1:]] == ["2 of 2", "2 of 2", "1 of 2"]


@pytest.fixture(scope="module")
def results():
    """The edge q1 -- q2 rises steadily over seven groups, of which the third lacks q4."""
    frames = []
    for group, weight in enumerate(np.linspace(-0.3, 0.6, 7)):
        network = np.diag([weight, 0.2, 0.3], 1)
        frame = bn.simulate([150], network=network + network.T, rng=group).data.filter(like="q")
        frames.append(frame.assign(wave=f"w{group}", **{"q4": np.nan} if group == 2 else {}))
    scores = {f"w{group}": 10 * group for group in range(7)}
    quick = dict(permutations=199, chains=2, draws=100, robustness=False, n_jobs=1, rng=0)
    runs = {"rest": {}, "scores": {"contrast": scores}}
    runs["trend"] = {"contrast": "trend", "method": "permutation"}
    with pytest.warns(bn.BayesnetWarning):
        data = pd.concat(frames, ignore_index=True)
        return {x: bn.compare(data, "wave", items="q*", **quick, **run) for x, run in runs.items()}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("contrast", "refused"),
    [
        ("rest", {"trend"}),
        ("scores", set()),
        ("trend", {"posterior", "pooled", "crosscheck", "thresholds", "similarity"}),
    ],
)
def test_every_kind_draws_for_each_contrast_or_says_why_not(results, contrast, refused):
    for kind in PLOTS[bn.Comparison]:
        if kind in refused | {"communities"}:
            with pytest.raises(bn.InputError, match=r"(Compare|Run again) with"):
                draw(results[contrast], kind)
        else:
            assert draw(results[contrast], kind).has_data()
    with pytest.raises(bn.InputError, match=r"result\.pair"):
        draw(results[contrast], "forest", groups=["w0", "w1"])


@pytest.mark.slow
def test_an_edge_across_groups_has_each_groups_interval_in_its_row(results):
    ax, table = draw(results["rest"], "across", **EDGE), results["rest"].group_edges
    table = table.query("item_a == 'q1' and item_b == 'q2'").set_index("group")
    names = [label.get_text() for label in ax.get_yticklabels()]
    assert names[0] == "w6" and names[-1] == "w0"
    *own, pooled = (lines.get_segments() for lines in ax.collections)
    for segments, columns in (([x for part in own for x in part], "post"), (pooled, "pooled")):
        drawn = {names[round(y)]: (low, high) for (low, y), (high, _) in segments}
        expected = table[[f"{columns}_low", f"{columns}_high"]]
        np.testing.assert_allclose([drawn[group] for group in table.index], expected)


@pytest.mark.slow
def test_the_trend_runs_between_the_tables_values_and_gives_its_slope(results):
    ax, row = draw(results["scores"], "trend", **EDGE), results["scores"].edges.iloc[0]
    ends = ax.lines[1].get_xydata()[[0, -1]]
    np.testing.assert_allclose(ends, [[0, row["value_b"]], [60, row["value_a"]]])
    assert f"Slope {row['slope']:+.3f} [" in ax.get_title("left") and 0.012 < row["slope"] < 0.018


@pytest.mark.slow
def test_the_report_of_many_groups_has_their_figures(results):
    pictures = gallery.comparison_pictures(results["rest"])
    assert all(pictures[x] for x in ("difference", "similarity", "heterogeneity", "measures"))
    assert pictures["across"][0].name == "across-q1-q2"


@pytest.mark.slow
def test_a_group_is_not_drawn_with_edges_to_an_item_that_it_lacks(results):
    panels = contrast_views(results["rest"], ("w2", "rest"))["posterior"].panels
    assert [(2, 3) in {(i, j) for i, j, _ in panel.edges} for panel in panels] == [False, True]
