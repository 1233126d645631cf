"""Holding the share of present edges near its estimate, for very large networks.

Data hardly tell a tiny edge from an absent one, so they leave `present_rate` loose. Given thousands
of indicators it is tight, so a chain crosses its posterior once in hundreds of sweeps, and every
item's strength drifts with it.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from bayesnet.bayes.chains import Chain, run_chains
from bayesnet.bayes.convergence import WARM_UP, rhat_and_ess
from bayesnet.bayes.priors import ANY_RATE, Beta, Priors
from bayesnet.numerics.parallel import Running

_MOST_EDGES = 2000  # among which the rate is always sampled freely: 63 items
_WATCHED, _SLOWEST = 100, 20  # The last draws of warm-up, and the most that may make one effective.
_SETTLING, _AVERAGED = 150, 250  # further draws, where the rate is slow
ADJUSTING = 20  # draws of warm-up once it is held


def may_settle(priors: Priors, edges: int) -> bool:
    return edges > _MOST_EDGES and priors.present_rate is ANY_RATE


def slow_rate(chains: Sequence[Chain], sweeps: int, running: Running) -> float | None:
    """Warm the chains up. If the rate mixes slowly, run them on and return its mean."""
    run = partial(run_chains, chains, sweeps=sweeps, running=running, label="Share of edges")
    rates = run(WARM_UP - _WATCHED, _WATCHED)["present_rate"]
    if rhat_and_ess(rates[..., None])[0, 1] * _SLOWEST > rates.size:
        return None
    return float(np.mean(run(_SETTLING, _AVERAGED)["present_rate"]))


def settled(priors: Priors, edges: int, rate: float) -> tuple[Priors, str]:
    """The priors to go on under, and what was done."""
    return replace(priors, present_rate=Beta(edges * rate, edges * (1 - rate))), (
        f"Among {edges:,} edges the share that is present mixed slowly, so it was held near "
        f"{rate:.2f}, its mean in a first run (empirical Bayes)."
    )
