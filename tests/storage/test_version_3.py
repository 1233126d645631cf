"""Files that users saved in format 3 must keep loading, and keep rendering."""

from pathlib import Path

import pytest

import bayesnet as bn
from bayesnet.checks.kinds import CHECKS

HERE = Path(__file__).parent


def test_a_comparison_holds_what_was_saved():
    old = bn.load(HERE / "version_3.nc")
    assert old.tests.loc[["structure", "constraint"], "p_value"].tolist() == [0.65, 0.425]
    assert old.edges.loc[3, "effect"] == pytest.approx(0.10664397152140737, abs=1e-15)
    assert [type(check) for check in old.checks] == list(CHECKS.values())
    assert "SIMULATED DATA" in str(old)


def test_a_pooled_trend_holds_what_was_saved(tmp_path):
    old = bn.load(HERE / "version_3_trend.nc")
    assert old.edges.loc[0, "slope"] == pytest.approx(0.022633985793218032, abs=1e-15)
    assert (len(old.heterogeneity), len(old.group_edges), len(old.measures)) == (15, 60, 44)
    assert old.tests.at["sum", "kind"] == "own" and list(old.sample.reversed_names) == ["q1"]
    assert old.communities.items["community"].value_counts().tolist() == [4, 2]
    assert old.idata["posterior"]["slope"].shape == (2, 20, 15)
    old.report(tmp_path / "report.html")
    assert "No overall trend" in (tmp_path / "report.html").read_text("utf-8")


def test_the_other_results_hold_what_was_saved():
    posterior = bn.load(HERE / "version_3_posterior.nc")
    assert posterior.edges["post_mean"][0] == pytest.approx(-0.1306876360438764, abs=1e-15)
    overview = bn.load(HERE / "version_3_overview.nc")
    assert overview.comparisons["group"].idata["posterior"]["edge_weight"].shape == (2, 40, 2, 6)
