import logging
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pymc as pm
import pytensor
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import bayesnet as bn
from bayesnet.bayes import model_chain
from bayesnet.bayes.chains import Recorder, run_chains
from bayesnet.numerics.parallel import Running

pytestmark = pytest.mark.filterwarnings("ignore:The posterior has not converged")
DATA, _ = bn.simulate([80, 80], items=3, rng=0)


def fit(seed, **options):
    options = dict(items="q*", method="bayes", draws=20, chains=2, n_jobs=2) | options
    return bn.compare(DATA, "group", rng=seed, **options).idata["posterior"]


def shared_state():
    loggers = map(logging.getLogger, ("pymc", "pymc.sampling.mcmc", "pymc.stats.convergence"))
    return (
        [(logger.level, list(logger.filters)) for logger in loggers],
        [getattr(pytensor.config, flag) for flag in ("mode", "cxx", "traceback__limit")],
        [pool["num_threads"] for pool in threadpool_info()],
    )


@pytest.mark.slow
def test_concurrent_fits_step_side_by_side_and_leave_the_process_as_it_was(monkeypatch, caplog):
    alone = [fit(seed) for seed in (1, 2)]
    all_four, add, sample = threading.Barrier(4, timeout=60), Recorder.add, pm.sample
    seen, models = set(), []

    def add_in_step(recorder, draw):
        if threading.current_thread().name.startswith("bayesnet") and not recorder.draws:
            all_four.wait()
            seen.add((pytensor.config.mode, logging.getLogger("pymc").level))
        add(recorder, draw)

    def spy(*args, **options):
        models.append(options["model"])
        return sample(*args, **options)

    monkeypatch.setattr(Recorder, "add", add_in_step)
    monkeypatch.setattr(pm, "sample", spy)
    with threadpool_limits(2), ThreadPoolExecutor(2) as pool, caplog.at_level("INFO", "pymc"):
        before = shared_state()
        together = list(pool.map(fit, (1, 2)))
        assert shared_state() == before
    assert seen == {(pytensor.config.mode, logging.INFO)}
    assert [record for record in caplog.records if record.name.startswith("pymc")] == []
    assert [[rv.name for rv in model.observed_RVs] for model in models] == [["answers"]] * 4
    for first, second in zip(alone, together, strict=True):
        np.testing.assert_array_equal(first["edge_weight"], second["edge_weight"])


def test_a_chain_that_fails_before_its_first_step_holds_nothing_up(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(pm, "sample", lambda *_, **__: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            fit(1)
    assert fit(1).sizes["draw"] == 20


def test_discrete_hyperpriors_are_sampled_too(monkeypatch):
    def own_sd(model):
        return 0.1 + 0.1 * pm.Bernoulli("wide", 0.5) + 0.01 * pm.Poisson("steps", 3)

    monkeypatch.setattr(model_chain, "_USERS_WARM_UP", 0)
    with pytensor.config.change_flags(mode="FAST_COMPILE"):
        model = bn.bayes.build_model(DATA, "group", priors={"own_sd": own_sd})
        chain = model_chain.ModelChain(model, model_chain.Traced(model), np.random.default_rng(0))
        draws = run_chains([chain], 0, 100, 1, Running(1), "")
    assert set(np.unique(draws["wide"])) == {0, 1}
    assert len(np.unique(draws["steps"])) > 3
