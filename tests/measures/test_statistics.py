import numpy as np
import pytest
from matplotlib.figure import Figure

import bayesnet as bn
from bayesnet.measures.contrasts import Contrast
from bayesnet.measures.statistics import STATISTICS, Statistic
from bayesnet.numerics.arrays import to_edges
from bayesnet.reporting.methods import methods


def test_a_contrast_weighs_groups_along_any_axis():
    values = np.random.default_rng(0).normal(size=(2, 3, 4))
    rest = Contrast(("a", "the rest"), np.array([[1, 0, 0], [0, 0.25, 0.75]]))
    expected = np.einsum("igj,g->ij", values, [1, -0.25, -0.75])
    np.testing.assert_allclose(rest.of(values, 1), expected)


@pytest.mark.filterwarnings("ignore::bayesnet.errors.BayesnetWarning")
def test_one_entry_gives_a_test_a_posterior_a_sentence_and_a_plot(monkeypatch, tmp_path):
    signed = Statistic("balance", "Balance", "sum of signed {edges}", lambda x, _: x.sum(axis=-1))
    monkeypatch.setitem(STATISTICS, "balance", signed)
    data, truth = bn.simulate([600, 600], items=4, differences=1, difference=0.45, rng=1)
    bn.compare(data, "group", permutations=99, draws=100, chains=2, rng=1).save(tmp_path / "x.nc")
    result = bn.load(tmp_path / "x.nc")

    row = result.tests.loc["balance"]
    first, second = (to_edges(x.matrix.to_numpy()).sum() for x in result.networks.values())
    assert row["statistic"] == pytest.approx(abs(first - second)) and row["p_value"] <= 0.05
    assert row["post_low"] < truth.differences["true_difference"].sum() < row["post_high"]
    assert "Balance (sum of signed edges) differs" in str(result)
    assert "resamples tested balance." in " ".join(methods(result))
    assert (
        result.plot("null", Figure().add_subplot(), test="balance").get_title("left") == "Balance"
    )
