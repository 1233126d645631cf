import os
import runpy
import subprocess
import sys
from pathlib import Path

import arviz as az
import matplotlib.pyplot as plt
import numpy as np
import pytensor
import pytest

import bayesnet as bn

pytestmark = pytest.mark.filterwarnings("ignore:The posterior has not converged")
EXAMPLE = Path(__file__).parents[2] / "examples" / "for_modellers.py"
QUICK = dict(items="q*", draws=40, chains=2, rng=0, n_jobs=1)


@pytest.mark.parametrize("kind", ["compared", "single", "loaded"])
def test_arviz_takes_what_we_return(kind, tmp_path):
    data, _ = bn.simulate([60, 60], items=3, model="ising", rng=0)
    if kind == "single":
        plain = bn.posterior(data, **QUICK)
    else:
        plain = bn.compare(data, "group", method="bayes", **QUICK)
    result = plain.with_log_likelihood()
    assert not hasattr(plain.idata, "log_likelihood")
    if kind == "loaded":
        result.save(tmp_path / "saved.nc")
        result = bn.load(tmp_path / "saved.nc")
    idata = result.idata
    weights = idata["posterior"]["edge_weight"]
    assert idata.posterior["edge_weight"].shape == idata.wide_posterior["edge_weight"].shape
    means = az.summary(idata, var_names=["edge_weight"], round_to="none")["mean"]
    np.testing.assert_allclose(np.sort(means), np.sort(weights.mean(("chain", "draw")), None), 1e-4)
    assert az.rhat(idata)["edge_weight"].shape == weights.shape[2:]
    az.plot_trace(idata)
    assert plt.gcf().axes[0].lines
    plt.close("all")
    assert idata["log_likelihood"]["answers"].shape == (2, 40, 120)


@pytest.mark.slow
def test_a_first_run_does_not_pass_on_arvizs_warning_of_its_refactor(tmp_path):
    code = "import bayesnet as bn; data = bn.simulate([60, 60], items=3, model='ising', rng=0).data"
    code += "; bn.compare(data, 'group', method='bayes', draws=10, chains=2)"
    # ArviZ warns once a day, by a stamp in the user's cache folder.
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    run = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True)
    assert run.returncode == 0
    assert b"refactor" not in run.stderr


@pytest.mark.filterwarnings("ignore:Some draws of edge_weight")
@pytest.mark.slow
def test_the_example_for_modellers(tmp_path):
    with pytensor.config.change_flags(mode="FAST_COMPILE"):
        means, ranking = runpy.run_path(str(EXAMPLE))["main"](tmp_path, draws=100)
    assert (tmp_path / "trace.png").exists()
    # An item's SD is at most 1.5, so its mean of 800 answers has a standard error under 0.06.
    np.testing.assert_allclose(means["posterior"], means["observed"], atol=0.06)
    shared = ranking.loc["one shared network"]
    assert abs(shared["elpd_diff"]) > 3 * shared["dse"] > 0
