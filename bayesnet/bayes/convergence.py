"""Whether chains have converged, and running them on until they have."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from bayesnet.bayes.chains import Chain, Draws, run_chains
from bayesnet.bayes.diagnostics import rank_diagnostics
from bayesnet.bayes.transition import sweeps_per_draw
from bayesnet.families.posterior import Transition
from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.parallel import Running, in_threads

MAX_RHAT, MIN_ESS = 1.01, 400
DEFAULT_DRAWS, WARM_UP = 1000, 150
_LONGEST = 64  # times the first run
_BLOCK = 128  # quantities diagnosed at a time
_WORK_CAP = 600e6  # microseconds of estimated work, past which a fit grows at most fourfold

Quantities = Iterable[tuple[Sequence[str], Floats]]  # names, and (chain, draw, quantity) values


@dataclass(frozen=True)
class Convergence:
    """The worst R-hat and bulk ESS, each with the name of its quantity."""

    rhat: tuple[float, str] = (1.0, "")
    ess: tuple[float, str] = (np.inf, "")

    @property
    def converged(self) -> bool:
        return self.rhat[0] <= MAX_RHAT and self.ess[0] >= MIN_ESS

    @property
    def growth(self) -> float:
        """How much longer a run should be. R-hat's excess falls as ESS rises; both are noisy."""
        shortfall = max(MIN_ESS / self.ess[0], (self.rhat[0] - 1) / (MAX_RHAT - 1))
        return float(np.clip(1.1 * shortfall, 1.25, 4))

    def __and__(self, other: "Convergence") -> "Convergence":
        return Convergence(max(self.rhat, other.rhat), min(self.ess, other.ess))


def rhat_and_ess(values: Floats) -> Floats:
    """(chain, draw, quantity) to (quantity, 2): rank-normalised R-hat and bulk ESS."""
    chains, draws, count = values.shape
    if draws % 2:
        values = np.delete(values, draws // 2, axis=1)
    total = chains * values.shape[1]
    quantiles = ndtri((np.arange(2 * total - 1) / 2 + 5 / 8) / (total + 1 / 4))
    bulk, tails = np.empty((2, count, 2))
    rows = np.ascontiguousarray(values.reshape(total, -1).T, np.float32)
    order = np.argsort(rows, axis=1)
    middle = np.take_along_axis(rows, order[:, total // 2 - 1 : total // 2 + 1], axis=1)
    rank_diagnostics(rows, order, quantiles, 2 * chains, True, bulk)
    rows = np.abs(rows - middle.mean(axis=1, keepdims=True))
    rank_diagnostics(rows, rows.argsort(axis=1), quantiles, 2 * chains, False, tails)
    return np.column_stack([np.maximum(bulk[:, 0], tails[:, 0]), bulk[:, 1]])


def diagnose(
    quantities: Quantities, running: Running, stop_at_failure: bool = False
) -> Convergence:
    worst = Convergence()
    for names, values in quantities:
        if len(names):
            if not np.isfinite(values).all():
                raise FloatingPointError(f"The sampler gave a non-finite draw near {names[0]}.")
            blocks = np.split(values, range(_BLOCK, len(names), _BLOCK), axis=-1)
            rhat, ess = np.concatenate(in_threads(rhat_and_ess, blocks, running)).T
            worst &= Convergence(
                (float(rhat.max()), names[rhat.argmax()]), (float(ess.min()), names[ess.argmin()])
            )
        if stop_at_failure and not worst.converged:
            break
    return worst


def sample_until_converged(
    chains: Sequence[Chain],
    likelihood: Transition,
    monitor: Callable[[Draws], Quantities],
    draws: int | None,
    running: Running,
    label: str,
    warm_up: int = WARM_UP,
) -> tuple[Draws, Convergence]:
    """Run `draws` per chain or, with None, extend the run until what `monitor` lists converges.

    An extension thins what is there to make room for its own draws, so memory stays the same.
    """
    count, sweeps = draws or DEFAULT_DRAWS, float(sweeps_per_draw(likelihood))
    affordable = _WORK_CAP / (count * len(chains) * likelihood.cost)
    most = sweeps if draws else float(np.clip(affordable, 4 * sweeps, _LONGEST * sweeps))
    kept = run_chains(chains, warm_up, count, sweeps, running, label)
    while True:
        convergence = diagnose(monitor(kept), running, stop_at_failure=sweeps < most)
        if sweeps == most or convergence.converged:
            return kept, convergence
        longer = min(sweeps * convergence.growth, most)
        ages = np.arange(int(count * sweeps / longer)) * longer / sweeps
        old = count - 1 - ages[::-1].astype(int)
        more = run_chains(chains, 0, count - len(old), longer, running, f"{label}, extended")
        for name, values in kept.items():
            for chain, addition in zip(values, more.pop(name), strict=True):
                chain[:] = np.concatenate([chain[old], addition])
        sweeps = longer
