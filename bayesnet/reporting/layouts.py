"""Where nodes go: by springs, on a circle, or where the user put them."""

import warnings

import numpy as np
from scipy.spatial.distance import pdist

from bayesnet.errors import BayesnetWarning
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.reporting.routes import SPACING

_MARGIN = 1.5  # from the frame to a centre, in radii: room for an edge to pass outside
_PACKING = 0.52  # share of the square that nodes take up at the least spacing
_SPREAD = 0.75  # and at the spacing that they are given if they can be
_RING_SPACING = 2.35  # no edge passes between neighbours on a circle
_STEPS = 120
_ROOMY_SIDE = 31.5  # two such panels fill a page's width
_MOST_GROWTH = 1.6  # of the square, to fit given positions without moving any


def side_for(n: int, radii: Floats) -> float:
    """The side of a square with room for `n` nodes."""
    packed = np.sqrt(n * np.prod(SPACING * radii) / _PACKING)
    return max(float(packed), min(14.0 + n, _ROOMY_SIDE), 6 * float(radii[0]))


def spring(pull: Floats, notable: Floats, radii: Floats) -> tuple[Floats, float]:
    """Centres at which items with a strong `pull` lie close together, and their square's side.

    Edges are `notable` from 0 to 1. Those that are tend to be straight, and long enough to see.
    """
    import networkx as nx

    n, pull = len(pull), np.maximum(pull, 0.45 * pull.max() * notable)
    if not pull.any() or n < 4:
        return circle(np.arange(n), radii)
    # A slight pull between all pairs keeps an isolated item from flying off and crowding the rest.
    graph = nx.from_numpy_array(((pull / pull.max()) ** 1.5 + 0.2 / n) * (1 - np.eye(n)))
    places = np.array(list(nx.spring_layout(graph, iterations=200, seed=0).values()))
    low, high = _MARGIN, side_for(n, radii) / radii - _MARGIN
    centres = low + (places - places.min(axis=0)) / np.ptp(places, axis=0) * (high - low)
    roomy = min(float(np.sqrt(_SPREAD * np.prod(high + low) / n)), 6.0)
    room = roomy + 3 * notable * min(1, n / (notable.sum() or 1))
    weights = np.triu(pull, 1)
    strong = np.argwhere(weights > max(0.15 * weights.max(), np.sort(weights, axis=None)[-2 * n]))
    for step in range(_STEPS):
        cooling = min(1, 2 * (1 - step / _STEPS))
        push = _apart(centres, room) + _off_edges(centres, strong, weights)
        centres = np.clip(centres + cooling * push, low, high)
    for _ in range(_STEPS):
        centres = np.clip(centres + _apart(centres, 1.03 * SPACING), low, high)
    return _fitted(centres * radii, n, radii, SPACING)


def circle(order: Ints, radii: Floats) -> tuple[Floats, float]:
    """Clockwise from the top, in `order`, with equal gaps between neighbours."""
    angles = np.linspace(0, 2 * np.pi, 721)
    travelled = np.hypot(np.cos(angles) / radii[0], np.sin(angles) / radii[1]).cumsum()
    even = np.interp(np.argsort(order) / len(order) * travelled[-1], travelled, angles)
    places = np.column_stack([np.sin(even), -np.cos(even)])
    # Edges do pass between nodes that face each other across a narrow ring.
    gaps, n = pdist(places[order] / radii), len(order)
    facing = gaps[pdist(np.arange(n)[:, None]) % (n - 1) > 1].min(initial=np.inf)
    return _fitted(places, n, radii, max(_RING_SPACING, SPACING * gaps.min() / facing))


def given(places: Floats, n: int, radii: Floats) -> tuple[Floats, float]:
    """The first `n` of `places`, in a frame that would hold them all."""
    ring = (SPACING * n / np.pi + 2 * _MARGIN) * radii.max()
    largest = max(_MOST_GROWTH * side_for(n, radii), ring)
    if pdist(places[:n]).min() > 0 and (found := _fitted(places, n, radii, SPACING))[1] <= largest:
        return found
    warnings.warn(
        "Some of the given positions are so close that their nodes would touch, so they were "
        "moved apart. Space them further to draw them exactly.",
        BayesnetWarning,
        stacklevel=2,
    )
    scale = (largest - 2 * _MARGIN * radii.max()) / (np.ptp(places, axis=0).max() or 1)
    centres = places[:n] * scale / radii + np.random.default_rng(0).normal(0, 0.01, (n, 2))
    for _ in range(4 * _STEPS):
        centres += _apart(centres, 1.03 * SPACING)
    return _fitted(centres * radii, n, radii, SPACING)


def _fitted(places: Floats, n: int, radii: Floats, spacing: float) -> tuple[Floats, float]:
    """Scale both axes alike to fill the square, which grows if nodes would be too close."""
    extent, margins = np.ptp(places, axis=0), 2 * _MARGIN * radii
    filling = 1 / (extent / (side_for(n, radii) - margins)).max()
    scale = max(filling, spacing / pdist(places[:n] / radii).min())
    side = float((scale * extent + margins).max())
    return side / 2 + scale * (places[:n] - places.min(axis=0) - extent / 2), side


def _apart(centres: Floats, room: float | Floats) -> Floats:
    distances = np.hypot(*(axis[:, None] - axis for axis in centres.T))
    shortfall = np.clip(room - distances, 0, None) / np.maximum(distances, 1e-9)
    np.fill_diagonal(shortfall, 0)
    return 0.3 * (shortfall.sum(axis=1)[:, None] * centres - shortfall @ centres)


def _off_edges(centres: Floats, edges: Ints, weights: Floats) -> Floats:
    """Move nodes off strong edges that they are no part of, so that those can be straight."""
    first, second = edges.T
    start, span = centres[first], centres[second] - centres[first]
    length = np.maximum(np.hypot(*span.T), 1e-9)
    normal = span[:, ::-1] * [-1, 1] / length[:, None]
    along = (centres @ span.T - (start * span).sum(axis=1)) / length**2
    across = centres @ normal.T - (start * normal).sum(axis=1)
    depth = np.clip(1.9 - np.abs(across), 0, None) * (np.abs(along - 0.5) < 0.49)
    force = 0.5 * np.copysign(depth, across) * weights[first, second] / (weights.max() or 1)
    push = force @ normal
    for ends, share in ((first, 1 - along), (second, along)):
        np.subtract.at(push, ends, (force * share).sum(axis=0)[:, None] * normal)
    return push
