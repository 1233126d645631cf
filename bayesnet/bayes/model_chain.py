"""One chain of ``pm.sample``."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pymc as pm
import pytensor
from arviz_base import convert_to_datatree
from pymc.sampling.mcmc import assign_step_methods, instantiate_steppers

from bayesnet.bayes.chains import Recorder
from bayesnet.bayes.model import NetworkModel
from bayesnet.bayes.step import NetworkStep
from bayesnet.bayes.transition import start_point
from bayesnet.families.posterior import STATE

# PyTensor builds and compiles graphs in one thread at a time. Stepping needs no such care.
_GRAPH_WORK = threading.Lock()
_USERS_WARM_UP = 500


class ModelChain:
    """Records edge weights, thresholds, learnt rates and scales, and the user's variables."""

    def __init__(self, model: NetworkModel, rng: np.random.Generator) -> None:
        self._model, self._rng = model, rng
        self._point = start_point(model.edge_prior, model.likelihood, rng)
        self._step = NetworkStep(model=model)
        if STATE in self._point:
            self._point |= model.likelihood.to_values(self._point)
            self._step.carried = {STATE: self._point.pop(STATE)}
        self._steps: Any = self._step
        self._has_users_variables = len(model.free_RVs) > len(model.own_variables)
        if self._has_users_variables:
            with model.prior_only():
                steps, chosen = assign_step_methods(model, self._step)
                self._steps = instantiate_steppers(model, steps, chosen)
        unrecorded = {rv.name for rv in model.own_variables if rv.ndim} | {"edge_weight"}
        self._traced = [
            rv.name for rv in model.unobserved_RVs if rv.name not in unrecorded | {"thresholds"}
        ]
        self.dims = {name: tuple(model.named_vars_to_dims.get(name, ())) for name in self._traced}

    @contextmanager
    def surroundings(self) -> Iterator[None]:
        # What pm.sample compiles for itself here is tiny; compiling it well would take seconds.
        logger = logging.getLogger("pymc")
        level = logger.level
        logger.setLevel(logging.ERROR)
        try:
            with pytensor.config.change_flags(mode="FAST_COMPILE"):
                yield
        finally:
            logger.setLevel(level)

    def run(self, sweeps: int, recorder: Recorder) -> None:
        self._step.sweeps = sweeps
        # PyMC's samplers forget their tuning between calls.
        extra = _USERS_WARM_UP if self._has_users_variables else 0
        last, holding = extra + recorder.tune + recorder.count - 1, True

        def after_step(trace: Any, draw: Any) -> None:
            nonlocal holding
            if draw.draw_idx == 0:
                _GRAPH_WORK.release()
                holding = False
            if draw.draw_idx >= extra:
                recorder.add(self._step.latest)
            if draw.draw_idx == last:
                self._point = draw.point
                holding = _GRAPH_WORK.acquire()

        _GRAPH_WORK.acquire()
        try:
            result = pm.sample(
                recorder.count,
                tune=extra + recorder.tune,
                chains=1,
                cores=1,
                blas_cores=None,
                step=self._steps,
                initvals=self._point,
                random_seed=int(self._rng.integers(2**63)),
                var_names=self._traced or [self._model.own_variables[0].name],
                callback=after_step,
                compute_convergence_checks=False,
                quiet=True,
                model=self._model,
            )
        finally:
            if holding:
                _GRAPH_WORK.release()
        tree: Any = convert_to_datatree(result)
        recorder.draws |= {name: tree["posterior"][name].values[0] for name in self._traced}
        if "sample_stats" in tree.children and "diverging" in tree["sample_stats"]:
            recorder.draws["diverging"] = tree["sample_stats"]["diverging"].values[0]
