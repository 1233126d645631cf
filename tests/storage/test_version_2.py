"""Files that users saved in format 2 must keep loading, and keep rendering."""

from pathlib import Path

import numpy as np
import pytest

import bayesnet as bn
from bayesnet.checks.kinds import CHECKS
from bayesnet.messages import Option

HERE = Path(__file__).parent


def test_a_comparison_holds_what_was_saved():
    old = bn.load(HERE / "version_2.nc")
    assert old.tests["p_value"].iloc[:2].to_dict() == {"structure": 0.65, "global_strength": 0.875}
    assert old.edges.loc[3, "difference"] == pytest.approx(0.16281658147069855, abs=1e-15)
    assert old.idata["posterior"]["edge_weight"].shape == (2, 40, 2, 6)
    assert [type(check) for check in old.checks] == list(CHECKS.values())
    assert Option("permutations", 119) in old.notes[-1].message.parts
    np.testing.assert_array_equal(old.priors.own_sd, np.linspace(0.1, 0.2, 6))
    assert str(old).startswith("NOT CONVERGED")


def test_the_other_results_hold_what_was_saved():
    posterior = bn.load(HERE / "version_2_posterior.nc")
    assert posterior.edges["post_mean"][0] == pytest.approx(-0.1306876360438764, abs=1e-15)
    assert "n = 440" in str(posterior) and not len(posterior.sample.answers)
    overview = bn.load(HERE / "version_2_overview.nc")
    assert "g1 (200) v g2 (240)" in str(overview)
    assert overview.comparisons["group"].idata["posterior"]["edge_weight"].shape == (2, 40, 2, 6)
