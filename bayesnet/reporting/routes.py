"""Paths for edges that keep clear of other nodes: under one, an edge would read as two.

Lengths are in node radii, so every node is a unit circle. An edge is a height above the straight
line between its ends. Each node in the way bounds that height from one side, and the path is the
arc that cuts least into them, bent as little as keeps it within the bounds.
"""

from functools import cache

import numpy as np
from scipy.spatial.distance import pdist

from bayesnet.numerics.arrays import Floats, Ints

SPACING = 3.0  # between centres that are this far apart, there is always a way
_CLEARANCE = 1.4, 1.8  # from a centre to a path: the least, and what is given if there is room
_STEP = 0.3  # between the points of a path; under the clearance less a radius
_STEEPEST = 0.6
_ROUNDS = 60
_TOLERANCE = 0.006  # how far a path may move when points are left out


def routes(centres: Floats, ends: Ints, corner: Floats, ring: bool = False) -> list[Floats]:
    """The points of a path for each (edge, 2) of `ends`, in a frame from the origin to `corner`.

    Across a `ring`, edges bow towards its middle, or they would all run together along its rim.
    """
    closest = pdist(centres).min()
    clearance = float(np.clip(0.4 * closest, *_CLEARANCE))
    paths, spans = list(centres[ends]), centres[ends[:, 1]] - centres[ends[:, 0]]
    lengths = np.hypot(*spans.T)
    slopes = np.tile(np.linspace(-_STEEPEST, _STEEPEST, 13)[:, None], len(ends))
    if ring:
        inward = corner / 2 - centres[ends].mean(axis=1)
        depth = (spans[:, 0] * inward[:, 1] - spans[:, 1] * inward[:, 0]) / lengths
        # Close neighbours would hide a straight edge between them, so the shortest edges loop.
        bow = lengths / 4 + (1.2 if closest < SPACING else -closest / 4)
        slopes = 4 * bow / lengths * depth[None] / np.hypot(depth, lengths / 2)
    points = 16 * np.ceil((lengths / _STEP + 1) / 16).astype(int)
    for count in np.unique(points):
        rows = np.flatnonzero(points == count)
        for block in np.array_split(rows, len(rows) // 200 + 1):
            bent = _bent(centres, ends[block], corner, count, clearance, slopes[:, block])
            for row, path in bent.items():
                paths[block[row]] = path
    return paths


def _bent(
    centres: Floats, ends: Ints, corner: Floats, count: int, clearance: float, slopes: Floats
) -> dict[int, Floats]:
    """By row of `ends`, the paths of `count` points or fewer that are not straight.

    `slopes` is (arc, edge): the arcs that each edge may start from. The middle one is preferred.
    """
    start, span = centres[ends[:, 0]], centres[ends[:, 1]] - centres[ends[:, 0]]
    length = np.hypot(*span.T)[:, None]
    normal = span[:, ::-1] * [-1, 1] / length
    offsets = centres - start[:, None]
    along = np.einsum("enx,ex->en", offsets, span / length)
    across = np.einsum("enx,ex->en", offsets, normal)
    near = (along > -clearance) & (along < length + clearance)
    np.put_along_axis(near, ends, False, axis=1)
    beyond = along - np.clip(along, 0, length)
    blocked = (near & (np.hypot(beyond, across) < clearance)).any(axis=1)
    rows = np.flatnonzero(blocked | (np.abs(slopes[len(slopes) // 2]) > 1e-9))
    start, span, length, normal = start[rows], span[rows], length[rows], normal[rows]
    along, across, near = along[rows], across[rows], near[rows]

    # Of a few arcs, the one that cuts least into nodes decides on which side each is passed.
    slopes = slopes[:, rows, None]
    gaps = across - slopes * _arch(along, length)
    cuts = (np.clip(clearance - np.abs(gaps), 0, None) ** 2 * near).sum(axis=-1)
    shares = np.linspace(0.2, 0.8, 5)[:, None, None, None]
    on_arcs = start + shares * span + slopes * _arch(shares * length, length) * normal
    outside = ((on_arcs < 0.8) | (on_arcs > corner - 0.8)).any(axis=(0, -1))
    best = (cuts + 0.4 * slopes[..., 0] ** 2 + 100 * outside).argmin(axis=0)
    gaps, slopes = (each[best, np.arange(len(rows))] for each in (gaps, slopes))

    x = length * np.linspace(0, 1, count)
    low, high = np.full(x.shape, -np.inf), np.full(x.shape, np.inf)
    for sign, bound, tighter in ((-1, low, np.maximum), (1, high, np.minimum)):
        edge, node = np.nonzero(near & ((gaps > 0) == (sign > 0)) & (np.abs(gaps) < 8))
        squared = clearance**2 - (x[edge] - along[edge, node, None]) ** 2
        reach = np.where(squared > 0, np.sqrt(np.abs(squared)), -np.inf)
        tighter.at(bound, edge, across[edge, node, None] - sign * reach)
    low[:, [0, -1]], high[:, [0, -1]] = low[:, [0, -1]].clip(0), high[:, [0, -1]].clip(max=0)
    arcs = slopes * _arch(x, length)
    heights = arcs + _least_bent(low - arcs, high - arcs)
    # A steep arc may pass under one node and over a lower one, which leaves no way or only a kink.
    # Those edges start again from the straight line, which never does.
    kinked = np.abs(np.diff(heights, 2)).max(axis=1) > _STEP / 2
    stuck = rows[((low > high).any(axis=1) | kinked) & (slopes[:, 0] != 0)]

    paths = (start[:, None] + (x / length)[..., None] * span[:, None]) + (
        heights[..., None] * normal[:, None]
    )
    bends = np.sqrt(np.abs(np.diff(heights, 2)) / (8 * _TOLERANCE)).cumsum(axis=1).astype(int)
    kept = np.pad(np.diff(bends, prepend=0) > 0, [(0, 0), (1, 1)], constant_values=True)
    found = {row: path[keep] for row, path, keep in zip(rows.tolist(), paths, kept, strict=True)}
    for row in stuck.tolist():
        flatter = _bent(centres, ends[[row]], corner, count, clearance, np.zeros((1, 1)))
        found[row] = flatter.get(0, centres[ends[row]])
    return found


def _arch(x: Floats, length: Floats) -> Floats:
    """The parabola that leaves both ends at a slope of one."""
    return np.clip(x * (1 - x / length), 0, None)


def _least_bent(low: Floats, high: Floats) -> Floats:
    """By the alternating direction method of multipliers. The bounds hold after every round."""
    smoother, heights, owed = _smoother(low.shape[1]), np.zeros_like(low), np.zeros_like(low)
    for _ in range(_ROUNDS):
        owed += (heights - owed) @ smoother
        heights = np.clip(owed, low, high)
        owed -= heights
    return heights


@cache
def _smoother(count: int) -> Floats:
    bending = np.diff(np.eye(count), 2, axis=0)
    return np.linalg.inv(np.eye(count) + 150 * bending.T @ bending)
