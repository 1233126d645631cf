"""Chains that can be run further, side by side in threads."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

import numpy as np
from tqdm.auto import tqdm

from bayesnet.bayes.edge_prior import Draw, EdgePrior
from bayesnet.bayes.transition import advance, start_point
from bayesnet.families.posterior import Transition
from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.blas import one_blas_thread
from bayesnet.numerics.parallel import Running

Draws = dict[str, Floats]  # by variable; (chain, draw, ...) once chains are joined


class Recorder:
    """Keeps one chain's draws after warm-up, ticks the bar and ends the chain when told to."""

    def __init__(
        self, tune: int, draws: int, spacing: float, bar: tqdm, stop: threading.Event
    ) -> None:
        self.tune, self.count, self._spacing = tune, draws, spacing
        self.draws: Draws = {}
        self._next, self._bar, self._stop = -tune, bar, stop

    @property
    def sweeps(self) -> int:
        """Before the next draw. They average `spacing`, which need not be whole."""
        return int(self._spacing * (self._next + 1) // 1 - self._spacing * self._next // 1)

    def add(self, draw: Draw) -> None:
        if self._stop.is_set():
            raise InterruptedError
        if self._next >= 0:
            for name, value in draw.items():
                if not self._next:
                    self.draws[name] = np.empty((self.count, *value.shape), np.float32)
                self.draws[name][self._next] = value
        self._next += 1
        self._bar.update()


class Chain(Protocol):
    dims: dict[str, tuple[str, ...]]  # of any further variables that it records

    def run(self, recorder: Recorder) -> None:
        """Go on from where the last run ended."""


class DirectChain:
    """The same transition that `NetworkStep` makes, for fits that need no PyMC model."""

    def __init__(
        self, edge_prior: EdgePrior, likelihood: Transition, rng: np.random.Generator
    ) -> None:
        self._edge_prior, self._likelihood, self._rng = edge_prior, likelihood, rng
        self._point = start_point(edge_prior, likelihood, rng)
        self.dims: dict[str, tuple[str, ...]] = {}

    def run(self, recorder: Recorder) -> None:
        for _ in range(recorder.tune + recorder.count):
            self._point, draw = advance(
                self._edge_prior, self._likelihood, self._point, {}, recorder.sweeps, self._rng
            )
            recorder.add(draw)


def run_chains(
    chains: Sequence[Chain], tune: int, draws: int, sweeps: float, running: Running, label: str
) -> Draws:
    """Threads suffice, as kernels release the GIL, and they need no main guard on any platform."""
    stop, total = threading.Event(), len(chains) * (tune + draws)
    with (
        one_blas_thread(),
        tqdm(total=total, desc=label, disable=not running.progress, leave=False) as bar,
        ThreadPoolExecutor(min(running.threads, len(chains))) as pool,
    ):
        recorders = [Recorder(tune, draws, sweeps, bar, stop) for _ in chains]
        try:
            list(pool.map(lambda chain, recorder: chain.run(recorder), chains, recorders))
        finally:
            stop.set()
    joined = {
        name: np.empty((len(chains), *values.shape), values.dtype)
        for name, values in recorders[0].draws.items()
    }
    for c, recorder in enumerate(recorders):
        for name, values in joined.items():
            values[c] = recorder.draws.pop(name)  # one at a time, so that none is held twice
    return joined
