"""Where each item is drawn and what it is called, the same in every picture of a result."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.reporting.labels import columns, short_labels
from bayesnet.reporting.palette import community_fill
from bayesnet.results import Network

# Lengths are in ems of the label font, so a map fits its labels at any size.
COLUMN_WIDTH = 0.62
LINE_HEIGHT = 1.1
_CLEARANCE = 1.4  # least distance between centres, in node diameters
_PACKING = 0.5  # share of the square that nodes take up at that distance
_SPREAD = 0.75  # and at the distance that they are given if they can be
_STEPS = 120
_SMALLEST_SIDE = 30.0
_LARGEST_SIDE_WITH_NAMES = 52.0
_SHORT_NAME = 10
_NO_COMMUNITY = "#ffffff"


@dataclass(frozen=True, eq=False)
class NodeMap:
    """Equal ellipses that do not overlap, in a square of `side`.

    Where names would not fit, nodes are numbered and `key` explains the numbers.
    """

    names: list[str]
    labels: list[list[str]]
    key: list[str]
    centres: Floats
    radii: Floats
    side: float
    fills: list[str]
    communities: dict[str, str]


def map_nodes(networks: Sequence[Network]) -> NodeMap:
    """One map for all `networks`, in which items that any of them joins lie close together."""
    names = list(networks[0].matrix.index)
    labels, key = _labels(names)
    radii = _radii(labels)
    side = _side(len(names), radii)
    pull = np.mean([np.abs(network.matrix.to_numpy()) for network in networks], axis=0)
    community = {item.name: item.community for item in networks[0].sample.items}
    named = dict.fromkeys(filter(None, (community[name] for name in names)))
    fills = {label: community_fill(index) for index, label in enumerate(named)}
    return NodeMap(
        names=names,
        labels=labels,
        key=key,
        centres=_spread(_springs(pull), pull, radii, side),
        radii=radii,
        side=side,
        fills=[fills.get(community[name] or "", _NO_COMMUNITY) for name in names],
        communities=fills,
    )


def _labels(names: list[str]) -> tuple[list[list[str]], list[str]]:
    short = list(short_labels(names, 24).values())
    if max(map(columns, short)) <= _SHORT_NAME:
        return [[label] for label in short], []
    wrapped = [textwrap.wrap(label, 12) or [""] for label in short]
    whole = not any("..." in label for label in short)
    if whole and _side(len(names), _radii(wrapped)) <= _LARGEST_SIDE_WITH_NAMES:
        return wrapped, []
    numbered = list(enumerate(short_labels(names, 44).values(), 1))
    return [[str(i)] for i, _ in numbered], [f"{i}: {label}" for i, label in numbered]


def _radii(labels: list[list[str]]) -> Floats:
    half_width = max(columns(line) for label in labels for line in label) * COLUMN_WIDTH / 2
    lines = max(map(len, labels))
    if lines == 1:
        return np.array([max(half_width + 0.45, 1.3), 1.3])
    return np.array([half_width * 1.1 + 0.5, lines * LINE_HEIGHT * 0.72 + 0.3])


def _side(n: int, radii: Floats) -> float:
    cell = np.prod(2 * _CLEARANCE * radii)
    return max(float(np.sqrt(n * cell / _PACKING)), _SMALLEST_SIDE, 7 * float(radii[0]))


def _springs(pull: Floats) -> Floats:
    """Force-directed positions, filling the unit square."""
    import networkx as nx

    n = len(pull)
    if not pull.any() or n < 4:
        angles = 2 * np.pi * np.arange(n) / n
        return 0.5 + 0.42 * np.column_stack([-np.cos(angles), np.sin(angles)])
    # A slight pull between all pairs keeps an isolated item from flying off and crowding the rest.
    graph = nx.from_numpy_array(((pull / pull.max()) ** 1.5 + 0.2 / n) * (1 - np.eye(n)))
    positions = np.array(list(nx.spring_layout(graph, iterations=200, seed=0).values()))
    return (positions - positions.min(axis=0)) / np.ptp(positions, axis=0)


def _spread(unit: Floats, pull: Floats, radii: Floats, side: float) -> Floats:
    """Give each node clear space, and move it off strong edges that it is no part of."""
    n = len(unit)
    # In units of the radii, every node is a unit circle.
    low, high = 1.1, side / radii - 1.1
    centres = low + unit * (high - low)
    roomy = min(float(np.sqrt(_SPREAD * np.prod(side / radii) / n)), 5.0)
    weights = np.triu(pull, 1)
    strong = np.argwhere(weights > max(0.15 * weights.max(), np.sort(weights, axis=None)[-2 * n]))
    for step in range(_STEPS):
        cooling = min(1, 2 * (1 - step / _STEPS))
        push = _apart(centres, roomy) + _off_edges(centres, strong, weights)
        centres = np.clip(centres + cooling * push, low, high)
    for _ in range(_STEPS):
        centres = np.clip(centres + _apart(centres, 2 * _CLEARANCE), low, high)
    return centres * radii


def _apart(centres: Floats, room: float) -> Floats:
    distances = np.hypot(*(axis[:, None] - axis for axis in centres.T))
    shortfall = np.clip(room - distances, 0, None) / np.maximum(distances, 1e-9)
    np.fill_diagonal(shortfall, 0)
    return 0.3 * (shortfall.sum(axis=1)[:, None] * centres - shortfall @ centres)


def _off_edges(centres: Floats, edges: Ints, weights: Floats) -> Floats:
    """An edge that passes under a node reads as two edges that end there."""
    first, second = edges.T
    start, span = centres[first], centres[second] - centres[first]
    length = np.maximum(np.hypot(*span.T), 1e-9)
    normal = span[:, ::-1] * [-1, 1] / length[:, None]
    along = (centres @ span.T - (start * span).sum(axis=1)) / length**2
    across = centres @ normal.T - (start * normal).sum(axis=1)
    depth = np.clip(1.6 - np.abs(across), 0, None) * (np.abs(along - 0.5) < 0.49)
    force = 0.5 * np.copysign(depth, across) * weights[first, second] / (weights.max() or 1)
    push = force @ normal
    for ends, share in ((first, 1 - along), (second, along)):
        np.subtract.at(push, ends, (force * share).sum(axis=0)[:, None] * normal)
    return push
