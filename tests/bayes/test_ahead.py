import subprocess

import numba
import numpy as np
import pytest

from bayesnet.bayes.ahead import compiling_ahead
from bayesnet.numerics.parallel import Running
from bayesnet.settings import make_settings
from bayesnet.simulation.scenario import Scenario
from bayesnet.simulation.study import draw_study


@pytest.fixture
def started(monkeypatch):
    processes, start = [], subprocess.Popen

    def record(*args, **kwargs):
        processes.append(start(*args, **kwargs))
        return processes[-1]

    monkeypatch.setattr("bayesnet.bayes.ahead.subprocess.Popen", record)
    return processes


def ahead(n_jobs=2, **scenario):
    sample = draw_study(Scenario((40, 40), **scenario), np.random.default_rng(0)).sample()
    return compiling_ahead(sample, make_settings(sample), Running(n_jobs))


def compile_something():
    numba.njit(lambda: 0)()


@pytest.mark.slow
@pytest.mark.parametrize(("model", "items"), [("ordinal", 4), ("ising", 4), ("ising", 12)])
def test_the_second_process_runs_the_sweeps(started, model, items):
    with ahead(model=model, items=items) as wait_for_wide_fit:
        compile_something()
        wait_for_wide_fit()
    assert started[0].returncode == 0


def test_no_process_starts_with_a_warm_cache_or_one_core_and_none_outlives_an_error(started):
    with ahead(items=4):
        pass
    with ahead(n_jobs=1, items=4):
        compile_something()
    assert started == []
    with pytest.raises(KeyboardInterrupt), ahead(items=4):
        compile_something()
        raise KeyboardInterrupt
    assert started[0].returncode not in (None, 0)
