"""Files that users saved in format 1 must keep loading, and keep rendering."""

from pathlib import Path

import numpy as np
import pytest

from bayesnet import load
from bayesnet.bayes.priors import Beta, LogNormal, NotSaved, Priors
from bayesnet.checks.kinds import CHECKS
from bayesnet.reporting.report import write_report
from bayesnet.storage import version_1
from tests.storage.test_netcdf import assert_same


@pytest.fixture(scope="module")
def old():
    return load(Path(__file__).with_name("version_1.nc"))


def test_it_holds_what_was_saved(old):
    assert old.sample.names == ["信頼", "=1+1", "q3", "q4"]
    assert [network.n for network in old.networks.values()] == [200, 240]
    assert old.tests["p_value"].to_dict() == {"structure": 0.65, "global_strength": 0.875}
    assert old.edges.loc[3, "difference"] == pytest.approx(0.16281658147069855, abs=1e-15)
    assert old.verdict == "undecided" and old.sets.empty and (old.edges["set"] == -1).all()
    assert old.null.edges.shape == (39, 6) and old.null.structure.shape == (39, 1)
    assert old.idata["posterior"]["edge_weight"].shape == (2, 40, 2, 6)


def test_it_renders_with_every_check_and_its_warning_first(old, tmp_path):
    write_report(old, tmp_path / "report.html")
    body = (tmp_path / "report.html").read_text("utf-8").split("<main>")[1]
    assert body.count('class="check"') == 5
    assert body.index("NOT CONVERGED") < body.index("<h1>")


def test_what_it_only_described_becomes_data(old):
    assert (old.priors.shared_sd, old.priors.shared_df) == (LogNormal(0.15, 0.7), np.inf)
    assert old.priors.describe().replace("; shared_df inf", "") == old.sampling.priors
    assert [type(check) for check in old.checks] == list(CHECKS.values())
    assert set(old.checks[0].with_measures("closeness").table["measure"]) == {"edge", "closeness"}
    assert len(old.check_priors().tables["edges"]) == 6


def test_it_saves_in_the_present_format(old, tmp_path):
    old.save(tmp_path / "new.nc")
    assert_same(load(tmp_path / "new.nc"), old)


def test_stated_priors_are_read_from_their_words():
    stated = Priors("independent", None, Beta(0.5, 2e-05), None, LogNormal(1e3, 0.7), None, -0.25)
    assert vars(version_1.priors_from(stated.describe())) == vars(stated)
    per_edge = Priors(own_sd=np.ones(3), shared_df=np.inf)
    assert version_1.priors_from(per_edge.describe()).own_sd == NotSaved("set per edge")
    assert version_1.priors_from(per_edge.describe()).shared_df == np.inf
    assert version_1.priors_from("the analyst's own priors") is None
