import runpy
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bayesnet as bn

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.mark.filterwarnings("ignore:The lasso network of .* is empty")
def test_the_nonvoters_example_on_a_simulated_file_served_locally(tmp_path, monkeypatch):
    data, _ = bn.simulate([200, 250], items=19, categories=4, missing_rate=0.01, rng=1)
    poll = data.filter(like="q").fillna(-1).astype(int)
    poll.columns = [f"Q2_{n}" for n in range(1, 11)] + [f"Q8_{n}" for n in range(1, 10)]
    republican = data.group == "g1"
    strength = pd.Series(np.resize([1, 1, 1, 1, 2], 450))
    poll = poll.assign(
        RespId=np.arange(450) + 470001,
        weight=np.random.default_rng(1).uniform(0.5, 1.5, 450),
        Q30=2 - republican,
        Q31=strength.where(republican),
        Q32=strength.mask(republican),
    )
    poll.to_csv(tmp_path / "nonvoters_data.csv", index=False)
    quick = partial(bn.compare, method="permutation", permutations=40, n_jobs=1)
    monkeypatch.setattr(bn, "compare", quick)
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/nonvoters_data.csv"
        runpy.run_path(str(EXAMPLES / "nonvoters.py"))["main"](url, tmp_path)

    groups = pd.read_csv(tmp_path / "nonvoters" / "groups.csv")
    assert groups.iloc[:, :2].to_numpy().tolist() == [
        ["Strong Democrat", 200],
        ["Strong Republican", 160],
    ]
    assert "Trust in Congress" in (tmp_path / "nonvoters.html").read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::bayesnet.errors.BayesnetWarning")
def test_the_ess_example_on_a_simulated_file(tmp_path, monkeypatch):
    example, rng = runpy.run_path(str(EXAMPLES / "ess9.py")), np.random.default_rng(1)
    data, _ = bn.simulate([100] * 7, items=15, rng=1)
    survey = data.filter(like="q").set_axis(example["ITEMS"], axis=1)
    survey = survey.assign(
        Country=data["group"], Age=rng.integers(15, 91, 700), polintr=rng.integers(1, 5, 700)
    )
    survey.to_csv(tmp_path / "ess9.csv", index=False)
    monkeypatch.setattr(bn, "compare", partial(bn.compare, method="permutation", permutations=20))
    example["main"](tmp_path / "ess9.csv", tmp_path)
    for by in ("Country", "Age", "polintr"):
        assert by in (tmp_path / f"ess9-{by}.html").read_text(encoding="utf-8")
