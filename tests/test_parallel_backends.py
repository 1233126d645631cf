"""The same numbers from threads, spawned processes, a notebook and a Dask cluster."""

import os
import subprocess
import sys
import threading
import time

import joblib
import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import bayesnet as bn
from bayesnet.numerics.parallel import Running, in_threads
from bayesnet.simulation import simulate

pytestmark = pytest.mark.filterwarnings(
    "ignore:The lasso network of .* is empty", "ignore:In .* resamples an item did not vary"
)


def permutations(model, **design):
    data, _ = simulate([200, 250], items=5, model=model, selection=1.0, rng=0)
    options = dict(items="q*", method="permutation", permutations=120, rng=1, n_jobs=2)
    return bn.compare(data, "group", **options, **design).null.edges


def bootstraps(resamples=100):
    data, _ = simulate([300], items=5, rng=0)
    check = bn.estimate(data, items="q*").stability(resamples, rng=1, n_jobs=2)
    return check.arrays["bootstrap"]


def power():
    check = bn.power(0.2 - np.zeros((3, 3)), sizes=500, difference=[], simulations=20, rng=1)
    return check.tables["power"].to_numpy()


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    options = dict(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        yield client


def tasks_run(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.mark.parametrize(
    "job",
    [
        lambda: permutations("ordinal"),
        lambda: permutations("ordinal", weights="weight"),
        lambda: permutations("ising"),
        lambda: permutations("ising", weights="weight"),
        bootstraps,
        power,
    ],
)
@pytest.mark.slow
def test_a_cluster_gives_the_same_numbers(client, job):
    expected, before = job(), tasks_run(client)
    with joblib.parallel_config(backend="dask"):
        np.testing.assert_array_equal(job(), expected)
    assert tasks_run(client) > before


def test_local_threads_are_counted_on_this_machine(client, monkeypatch):
    monkeypatch.setattr(client, "ncores", lambda: {"a large machine": 64})

    def thread(_):
        time.sleep(0.01)
        return threading.get_ident()

    with joblib.parallel_config(backend="dask"):
        assert joblib.effective_n_jobs(2) == 64
        assert len(set(in_threads(thread, range(20), Running(2)))) == 2
        assert Running(-1).threads == joblib.cpu_count()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_backend_that_cannot_stream_gives_the_same_numbers():
    expected = permutations("ordinal")
    with joblib.parallel_config(backend="multiprocessing"):
        np.testing.assert_array_equal(permutations("ordinal"), expected)


def test_a_worker_that_dies_changes_nothing(client, tmp_path):
    from distributed import WorkerPlugin

    marker = tmp_path / "died"

    class DiesMidTask(WorkerPlugin):
        started = 0

        def transition(self, key, start, finish, **_):
            self.started += finish == "executing"
            if self.started == 3 and not marker.exists():
                marker.touch()
                os._exit(1)

    expected = bootstraps(1000)
    client.register_plugin(DiesMidTask())
    with joblib.parallel_config(backend="dask"):
        np.testing.assert_array_equal(bootstraps(1000), expected)
    assert marker.exists()


@pytest.mark.slow
def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "study.py"
    script.write_text(
        "import multiprocessing, joblib, bayesnet as bn\n"
        "multiprocessing.set_start_method('spawn', force=True)\n"
        "data, _ = bn.simulate([200, 200], items=4, rng=0)\n"
        "options = dict(items='q*', permutations=120, draws=50, chains=2, rng=1, n_jobs=2)\n"
        "threads = bn.compare(data, 'group', **options)\n"
        "with joblib.parallel_config(backend='loky'):\n"
        "    processes = bn.compare(data, 'group', **options)\n"
        "print(threads.edges.equals(processes.edges))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=300)
    assert done.stdout.split() == ["True"], done.stderr


@pytest.mark.slow
def test_a_live_notebook_runs_both_engines_and_shows_html():
    cells = [
        "import joblib, bayesnet as bn\n"
        "data, _ = bn.simulate([500, 500], items=4, differences=1, difference=0.4, rng=0)\n"
        "options = dict(items='q*', permutations=120, draws=50, chains=2, rng=1, n_jobs=2)\n"
        "(threads := bn.compare(data, 'group', **options))",
        "with joblib.parallel_config(backend='loky'):\n"
        "    assert bn.compare(data, 'group', **options).edges.equals(threads.edges)",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(notebook, timeout=300).execute()
    outputs = notebook.cells[0].outputs
    assert any("Permutations" in str(output) for output in outputs)  # the progress bar
    (answer,) = (output.data for output in outputs if output.output_type == "execute_result")
    assert "<table" in answer["text/html"] and "Global strength" in answer["text/plain"]


@pytest.mark.slow
def test_the_step_samples_alike_in_spawned_processes():
    import pymc as pm
    from arviz_base import convert_to_datatree

    data, _ = simulate([60, 60], items=3, rng=0)
    options = dict(tune=5, chains=2, random_seed=1, var_names=["edge_weight"], quiet=True)
    options |= dict(mp_ctx="spawn", compute_convergence_checks=False)
    with bn.bayes.build_model(data, "group", items="q*"):
        here, spawned = (
            convert_to_datatree(pm.sample(20, step=bn.bayes.NetworkStep(), cores=n, **options))
            for n in (1, 2)
        )
    np.testing.assert_array_equal(*(run["posterior"]["edge_weight"] for run in (here, spawned)))
