"""One chain of ``pm.sample``."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
import pymc as pm
from pymc.backends import NDArray

from bayesnet.bayes.chains import Recorder
from bayesnet.bayes.hyperpriors import with_hyperprior_steps
from bayesnet.bayes.idata import as_tree
from bayesnet.bayes.model import GRAPH_WORK, NetworkModel
from bayesnet.bayes.step import NetworkStep
from bayesnet.bayes.transition import start_point
from bayesnet.families.posterior import STATE, Point

_USERS_WARM_UP = 500
_THREAD = "bayesnet-chain"


class Traced:
    """The learnt rates and scales and the user's variables, as a function that chains can share."""

    def __init__(self, model: NetworkModel) -> None:
        unrecorded = {rv.name for rv in model.own_variables if rv.ndim}
        unrecorded |= {"edge_weight", "thresholds", *model.edge_prior.dims}
        traced = [rv for rv in model.unobserved_RVs if rv.name not in unrecorded]
        self.dims = {rv.name: tuple(model.named_vars_to_dims.get(rv.name, ())) for rv in traced}
        with GRAPH_WORK:
            self.values = model.replace_rvs_by_values(traced or model.own_variables[:1])
            # This is tiny, and compiling it well, as pm.sample would, takes seconds.
            self._evaluate = model.compile_fn(
                self.values, inputs=model.value_vars, point_fn=False, on_unused_input="ignore",
                mode="FAST_COMPILE", trust_input=True,
            )  # fmt: skip
        self._in_use = threading.Lock()

    def __call__(self, *values: Any, **named: Any) -> list[Any]:
        with self._in_use:
            return [np.array(value) for value in self._evaluate(*values, **named)]


class ModelChain:
    """Records edge weights, thresholds, learnt rates and scales, and the user's variables."""

    _point: Point
    _step: NetworkStep

    def __init__(
        self, model: NetworkModel, traced: Traced, rng: np.random.Generator,
        after: "ModelChain | None" = None,
    ) -> None:  # fmt: skip
        """It takes over the state of `after`, a chain on the same variables and likelihood."""
        self._model, self._rng, self.dims = model, rng, traced.dims
        if after:
            self._point = after._point | (after._step.carried or {})
        else:
            self._point = start_point(model.edge_prior, model.likelihood, rng)
            if STATE in self._point:
                self._point |= model.likelihood.to_values(self._point)
        state = self._point.pop(STATE, None)
        with GRAPH_WORK:
            self._step = NetworkStep(model=model)
            self._steps = with_hyperprior_steps(self._step, model)
            example = {} if self._steps is self._step else model.prior.initial_point()
        self._trace = partial(NDArray, None, model, traced.values, example | self._point, fn=traced)
        self._step.carried = state and {STATE: state}

    def run(self, recorder: Recorder) -> None:
        self._step.sweeps = recorder.sweeps
        # PyMC's samplers forget their tuning between calls.
        extra = 0 if self._steps is self._step else _USERS_WARM_UP
        stepping = threading.Event()

        def record(trace: Any, draw: Any) -> None:
            stepping.set()
            self._point = draw.point
            if draw.draw_idx >= extra:
                recorder.add(self._step.latest)
                self._step.sweeps = recorder.sweeps

        # pm.sample compiles before it steps. Chains start in turn, and then run side by side.
        with ThreadPoolExecutor(1, _THREAD) as thread, GRAPH_WORK:
            sampling = thread.submit(self._sample, recorder.count, extra + recorder.tune, record)
            sampling.add_done_callback(lambda _: stepping.set())
            stepping.wait()
        tree: Any = as_tree(sampling.result())
        recorder.draws |= {name: tree["posterior"][name].values[0] for name in self.dims}
        if "sample_stats" in tree.children and "diverging" in tree["sample_stats"]:
            recorder.draws["diverging"] = tree["sample_stats"]["diverging"].values[0]

    def _sample(self, draws: int, tune: int, callback: Callable[..., None]) -> Any:
        def from_another_thread(_: logging.LogRecord) -> bool:
            return not threading.current_thread().name.startswith(_THREAD)

        with ExitStack() as filters:
            # quiet=True would set the loggers' levels for every thread.
            for name in ("pymc.sampling.mcmc", "pymc.stats.convergence"):
                logging.getLogger(name).addFilter(from_another_thread)
                filters.callback(logging.getLogger(name).removeFilter, from_another_thread)
            return pm.sample(
                draws,
                tune=tune,
                chains=1,
                cores=1,
                blas_cores=None,
                step=self._steps,
                initvals=self._point,
                random_seed=int(self._rng.integers(2**63)),
                trace=self._trace(),
                callback=callback,
                compute_convergence_checks=False,
                progressbar=False,
                model=self._model,
            )
