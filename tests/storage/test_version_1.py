"""Files that users saved in format 1 must keep loading, and keep rendering."""

from pathlib import Path

import pytest

from bayesnet.reporting.report import write_report
from bayesnet.storage import load


@pytest.fixture(scope="module")
def old():
    return load(Path(__file__).with_name("version_1.nc"))


def test_it_holds_what_was_saved(old):
    assert old.sample.names == ["信頼", "=1+1", "q3", "q4"]
    assert [network.n for network in old.networks.values()] == [200, 240]
    assert old.tests["p_value"].to_dict() == {"structure": 0.65, "global_strength": 0.875}
    assert old.edges.loc[3, "difference"] == pytest.approx(0.16281658147069855, abs=1e-15)
    assert old.null.edges.shape == (39, 6)
    assert old.idata["posterior"]["edge_weight"].shape == (2, 40, 2, 6)


def test_it_renders_with_every_check_and_its_warning_first(old, tmp_path):
    write_report(old, tmp_path / "report.html")
    body = (tmp_path / "report.html").read_text("utf-8").split("<main>")[1]
    assert body.count('class="check"') == 5
    assert body.index("NOT CONVERGED") < body.index("<h1>")
