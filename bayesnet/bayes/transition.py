"""One move of the whole state, as a function from a point to a point."""

import numpy as np

from bayesnet.bayes.edge_prior import EdgePrior, Point
from bayesnet.families.posterior import Transition
from bayesnet.families.posterior.edge_prior import redraw_unused, weights_of
from bayesnet.numerics.arrays import Floats

Draw = tuple[Floats, Floats]  # (group, edge) weights and (group, threshold) thresholds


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
    redraw_unused(parts, prior.table, prior.shared_df, rng)
    return point | own | edge_prior.to_point(parts, prior.table), (weights_of(parts), thresholds)


def sweeps_per_draw(likelihood: Transition) -> int:
    """Enough sweeps that the work of a draw outweighs the cost of recording it."""
    return int(np.clip(round(300 / likelihood.cost), 1, 8))
