"""One move of the whole state, as a function from a point to a point."""

import numpy as np

from bayesnet.bayes.edge_prior import Draw, EdgePrior, Point
from bayesnet.families.posterior import Transition
from bayesnet.numerics.arrays import Floats


def start_point(edge_prior: EdgePrior, likelihood: Transition, rng: np.random.Generator) -> Point:
    weights, point = likelihood.start(rng)
    return point | edge_prior.start(weights, rng)


def advance(
    edge_prior: EdgePrior,
    likelihood: Transition,
    point: Point,
    custom: dict[str, Floats],
    sweeps: int,
    rng: np.random.Generator,
) -> tuple[Point, Draw]:
    """`custom` holds the current values of the prior parameters that other samplers move."""
    parts, prior = edge_prior.from_point(point, custom)
    own, thresholds = likelihood.advance(point, parts, prior, sweeps, rng)
    moved, draw = edge_prior.finish(parts, prior, rng)
    likelihood.widen(draw, rng)
    return point | own | moved, draw | {"thresholds": thresholds}


def sweeps_per_draw(likelihood: Transition) -> int:
    """Enough sweeps that the work of a draw outweighs the cost of recording it."""
    return int(np.clip(round(200 / likelihood.cost), 1, 8))
