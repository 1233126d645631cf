"""Each group's edges as a linear function of its answers, for pooling many groups.

A small group's own network is wild, or does not exist. One Newton step towards it, from a network
between the shared one and its own, always exists, is nearly unbiased and has nearly normal errors.
In a large group that step ends at the group's own unpenalised network.
"""

from typing import NamedTuple, Protocol

import numpy as np

from bayesnet.numerics.arrays import Floats


class Replicated(NamedTuple):
    """(group, quantity) `estimates`, and their (replicate, group, quantity) `errors`."""

    estimates: Floats
    errors: Floats


class GroupEstimates(NamedTuple):
    edges: Replicated
    thresholds: Replicated
    shapes: Floats  # (group, item, item), from `PosteriorModel.error_shape`


class Linearisation(Protocol):
    def statistics(self, factors: Floats) -> Floats:
        """(group, statistic), with each row's weight multiplied by its factor."""

    def estimates(self, replicates: Floats, rng: np.random.Generator) -> GroupEstimates:
        """Given the `statistics` of each replicate of the design."""


def own_share(departure: float, noise: float) -> float:
    """How far from the shared network towards its own a group's step should start.

    `departure` is a squared distance between the two, which is `noise` by chance. Starting too near
    its own network adds a bias from the noise, and too far one of the other sign from the true
    departure. At this share they cancel, to second order.
    """
    return 1 - (noise / max(departure, noise)) ** 0.5


def topped_up(errors: Floats, expected: Floats, rng: np.random.Generator) -> Floats:
    """Centred (replicate, ...) `errors`, with noise added where they fall far short of theory.

    Resampling the few who gave a rare answer, or nobody, shows too little of its noise.
    """
    seen = errors.var(axis=0)
    lacking = np.where(2 * seen < expected, expected - seen, 0)
    errors = errors + np.sqrt(lacking) * rng.standard_normal(errors.shape)
    return errors - errors.mean(axis=0)
