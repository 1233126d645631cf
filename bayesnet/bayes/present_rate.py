"""Holding the share of present edges near its estimate, for very large networks.

Data hardly tell a tiny edge from an absent one, so they leave `present_rate` loose. Given thousands
of indicators it is tight, so a chain crosses its posterior once in hundreds of sweeps, and every
item's strength drifts with it.
"""

from dataclasses import replace

from bayesnet.bayes.priors import ANY_RATE, Beta, Priors
from bayesnet.numerics.arrays import Floats

_MOST_EDGES = 2000  # among which the rate is always sampled freely: 63 items


def may_settle(priors: Priors, edges: int) -> bool:
    return edges > _MOST_EDGES and priors.present_rate is ANY_RATE


def settled(priors: Priors, edges: int, rates: Floats) -> tuple[Priors, str]:
    """The priors to go on under, given a first run's (chain, draw) rates, and what was done."""
    rate = float(rates[:, rates.shape[1] // 2 :].mean())
    return replace(priors, present_rate=Beta(edges * rate, edges * (1 - rate))), (
        f"Among {edges:,} edges the share that is present mixed slowly, so it was held near "
        f"{rate:.2f}, its mean in a first run (empirical Bayes)."
    )
