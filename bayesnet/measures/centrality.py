"""Node centralities of weighted, signed networks."""

from collections.abc import Iterable

import numpy as np

from bayesnet.errors import InputError
from bayesnet.messages import Option
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.compiled import allocating_helper, helper, kernel
from bayesnet.numerics.lanes import WIDTH, if_above, load, store, total, workspace, zeros

NODE_MEASURES = ("strength", "expected_influence", "closeness", "betweenness")
BRIDGE_MEASURES = ("bridge_strength", "bridge_expected_influence")
MEASURES = NODE_MEASURES + BRIDGE_MEASURES

_TIE = 1 + 1e-12  # Path lengths within this ratio are equal.
NO_PATH = 1e300  # Finite, so that the distance loop compiles to vector minima.
_CHUNK = 256  # Networks converted to float64 at a time.


def centralities(
    edges: Floats,
    n_items: int,
    communities: Ints | None = None,
    measures: Iterable[str] | None = None,
) -> dict[str, Floats]:
    """Centralities of any number of networks: (..., edge) to {measure: (..., item)}.

    Strength sums a node's absolute weights and expected influence its signed ones; their bridge
    versions count only edges that leave its community. An edge's length is ``1 / |weight|``.
    Betweenness counts the unordered pairs whose shortest path crosses the node, with tied paths
    sharing the credit. Closeness is one over the summed distance to the nodes within reach, times
    the squared share of nodes within reach: the usual value in a connected network, smaller in a
    small component, and 0 for an isolated node.
    """
    available = NODE_MEASURES if communities is None else MEASURES
    wanted = available if measures is None else tuple(measures)
    for measure in wanted:
        if measure not in available:
            problem = f"The centrality {measure!r} is not available. "
            if measure in MEASURES:
                raise InputError(problem, "Name ", Option("communities"), ".")
            raise InputError(problem, f"Choose from {available}.")
    if edges.shape[-1] != n_items * (n_items - 1) // 2:
        raise ValueError(f"{edges.shape[-1]} edges do not join {n_items} items.")
    labels = np.zeros(n_items, np.int64) if communities is None else np.array(communities, np.int64)
    with_paths = "closeness" in wanted or "betweenness" in wanted
    count = int(np.prod(edges.shape[:-1]))
    flat = edges.reshape(count, edges.shape[-1])
    values = np.zeros((count, len(MEASURES), n_items))
    for start in range(0, count, _CHUNK):
        chunk = slice(start, start + _CHUNK)
        _measure(np.array(flat[chunk], np.float64, order="C"), labels, with_paths, values[chunk])
    shape = (*edges.shape[:-1], n_items)
    return {name: values[:, MEASURES.index(name)].reshape(shape) for name in wanted}


@kernel
def _measure(edges: Floats, community: Ints, with_paths: bool, values: Floats) -> None:
    p = len(community)
    distance = workspace(1, p, p)[0]
    for network in range(len(edges)):
        out, start = values[network], 0
        for i in range(p):
            row, others = edges[network, start : start + p - i - 1], community[i + 1 :]
            sizes, sums = out[0, i + 1 :], out[1, i + 1 :]
            bridge_sizes, bridge_sums = out[4, i + 1 :], out[5, i + 1 :]
            size = signed = bridge_size = bridge_signed = 0.0
            for j in range(len(row)):
                weight = row[j]
                bridging = weight * (community[i] != others[j])
                size, signed = size + abs(weight), signed + weight
                bridge_size, bridge_signed = bridge_size + abs(bridging), bridge_signed + bridging
                sizes[j] += abs(weight)
                sums[j] += weight
                bridge_sizes[j] += abs(bridging)
                bridge_sums[j] += bridging
            out[0, i] += size
            out[1, i] += signed
            out[4, i] += bridge_size
            out[5, i] += bridge_signed
            start += len(row)
        if with_paths:
            shortest_paths(edges[network], distance)
            for i in range(p):
                farness, reached = 0.0, -1
                for j in range(p):
                    farness += distance[i, j] if distance[i, j] < NO_PATH else 0.0
                    reached += distance[i, j] < NO_PATH
                if reached > 0:
                    out[2, i] = (reached / (p - 1)) ** 2 / farness
            _add_betweenness(edges[network], distance, out[3])


@allocating_helper
def shortest_paths(edges: Floats, distance: Floats) -> None:
    """Fill the padded rows of `distance`, by Floyd-Warshall on its lower triangle."""
    p, padded = distance.shape
    via, edge = workspace(1, 1, p)[0], 0
    for i in range(p):
        for j in range(i, padded):
            distance[i, j] = NO_PATH * (j > i)
        for j in range(i + 1, p):
            distance[j, i] = min(1.0 / abs(edges[edge]), NO_PATH)
            edge += 1
    for k in range(p):
        for j in range(padded):
            via[0, j] = distance[j, k] if k < j < p else distance[k, j] if j <= k else NO_PATH
        for i in range(p):
            to_via = via[0, i]
            for c in range(0, i, WIDTH):
                detour, direct = to_via + load(via, (0, c)), load(distance, (i, c))
                store(distance, (i, c), if_above(direct, detour, detour, direct))
    for i in range(p):
        for j in range(i):
            distance[j, i] = distance[i, j]


@allocating_helper
def _count_paths(edges: Floats, distance: Floats) -> Floats:
    """(item, item): how many paths are shortest, and 0 from an item to itself.

    A count is the sum of those one step nearer. Without ties the first guess of 1 is already right.
    """
    p, padded = distance.shape
    space = workspace(2, p, p)
    counts, sums = space[0], space[1]
    for i in range(p):
        for j in range(padded):
            sums[i, j] = distance[i, j] < NO_PATH
    changed = True
    while changed:
        for i in range(p):
            for j in range(padded):
                counts[i, j], sums[i, j] = sums[i, j], i == j
        edge = -1
        for i in range(p):
            for j in range(i + 1, p):
                edge, step = edge + 1, distance[i, j]
                # Only an edge that is itself a shortest path can be part of one.
                if abs(edges[edge]) * step * _TIE >= 1 and step < NO_PATH:
                    _add_arrivals(i, j, distance, counts, sums)
                    _add_arrivals(j, i, distance, counts, sums)
        changed = False
        for i in range(p):
            for j in range(padded):
                changed |= sums[i, j] != counts[i, j]
    for i in range(p):
        counts[i, i] = 0.0
    return counts


@helper
def _add_arrivals(i: int, j: int, distance: Floats, counts: Floats, sums: Floats) -> None:
    """From each source, the shortest paths to item j whose last step is from item i."""
    step = distance[i, j]
    for c in range(0, distance.shape[1], WIDTH):
        here, there = load(distance, (i, c)), load(distance, (j, c))
        arriving = if_above(there * _TIE, here + step, load(counts, (i, c)), 0.0)
        store(sums, (j, c), load(sums, (j, c)) + if_above(there, here, arriving, 0.0))


@allocating_helper
def _add_betweenness(edges: Floats, distance: Floats, betweenness: Floats) -> None:
    """An item is on a shortest path when its distances from the two ends add up to its length."""
    p, padded = distance.shape
    counts, shares = _count_paths(edges, distance), workspace(1, 1, p)[0]
    for source in range(p):
        for end in range(padded):
            shares[0, end] = (end < source and counts[source, end] > 0) / max(
                counts[source, end], 1
            )
        for item in range(p):
            crossing, to_item = zeros(), distance[source, item]
            for c in range(0, source, WIDTH):
                longest, through = load(distance, (source, c)) * _TIE, load(distance, (item, c))
                share = load(counts, (item, c)) * load(shares, (0, c))
                crossing += if_above(longest, to_item + through, share, 0.0)
            betweenness[item] += counts[source, item] * total(crossing)
