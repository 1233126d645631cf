"""On first use, the sampler's kernels compile in a second process, beside the permutations'.

Within a process Numba compiles on one core, and the sampler's sweeps are half of its work.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module

import numpy as np
from numba.core import event

from bayesnet.bayes.edge_prior import EdgePrior
from bayesnet.bayes.priors import resolve_priors
from bayesnet.bayes.transition import advance, start_point
from bayesnet.numerics.compiled import collection_paused
from bayesnet.numerics.parallel import Running
from bayesnet.settings import Settings
from bayesnet.survey.sample import Sample


@contextmanager
def compiling_ahead(
    sample: Sample, settings: Settings, running: Running
) -> Iterator[Callable[[], None]]:
    """If the block has to compile, the sparse fit's sweeps are in the cache by its end.

    Call what it yields to wait for the wide fit's alone. Should the second process fail, they are
    compiled here later, and any error shows then.
    """
    if settings.method == "permutation" or running.threads == 1 or sample.is_pooled:
        yield lambda: None
        return
    starter = _Starter(sample, settings)
    try:
        with event.install_listener("numba:compile", starter):
            yield starter.wait_for_wide_fit
        if starter.process:
            starter.process.communicate()
    finally:
        if starter.process:
            with starter.process:
                starter.process.kill()


class _Starter(event.Listener):
    """Numba raises its event only when its cache misses."""

    def __init__(self, sample: Sample, settings: Settings) -> None:
        self._job = replace(sample, source=None, index=None), settings
        self.process: subprocess.Popen[bytes] | None = None

    def on_start(self, compiling: event.Event) -> None:
        if self.process is None:
            with tempfile.TemporaryFile() as job:
                pickle.dump(self._job, job)
                job.seek(0)
                self.process = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__],
                    stdin=job, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                )  # fmt: skip

    def on_end(self, compiling: event.Event) -> None:
        pass

    def wait_for_wide_fit(self) -> None:
        if self.process and self.process.stdout:
            with collection_paused():
                import_module("bayesnet.bayes.idata")  # which loads ArviZ and PyMC in the meantime
                import_module("pymc")
            self.process.stdout.readline()


def _sweep_once(sample: Sample, settings: Settings) -> None:
    rng, model = np.random.default_rng(0), settings.family.posterior(sample)
    priors = resolve_priors(None, sample, settings.model)
    prior = EdgePrior(priors, len(sample.group_labels), len(sample.tested))
    wide, _ = model.wide_transition(np.empty((len(sample.answers), 0)), rng)
    for transition in filter(None, [wide, model.likelihood(sample.effective_weights)]):
        advance(prior, transition, start_point(prior, transition, rng), {}, 1, rng)
        print(flush=True)


if __name__ == "__main__":
    _sweep_once(*pickle.load(sys.stdin.buffer))
    os._exit(0)  # Freeing the compiler's objects would keep the first process waiting.
