"""Node centralities of weighted, signed networks."""

from collections.abc import Iterable

import numpy as np

from bayesnet.errors import InputError
from bayesnet.messages import Option
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.compiled import helper, kernel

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
    length = np.empty((p, p))
    for network in range(len(edges)):
        out = values[network]
        edge = 0
        for i in range(p):
            length[i, i] = 0.0
            for j in range(i + 1, p):
                weight = edges[network, edge]
                edge += 1
                bridging = weight * (community[i] != community[j])
                for node in (i, j):
                    out[0, node] += abs(weight)
                    out[1, node] += weight
                    out[4, node] += abs(bridging)
                    out[5, node] += bridging
                length[i, j] = length[j, i] = min(1.0 / abs(weight), NO_PATH)
        if with_paths:
            distance = shortest_paths(length)
            for i in range(p):
                total, reached = 0.0, -1
                for j in range(p):
                    if distance[i, j] < NO_PATH:
                        total += distance[i, j]
                        reached += 1
                if reached > 0:
                    out[2, i] = (reached / (p - 1)) ** 2 / total
            _add_betweenness(length, distance, out[3])


@helper
def shortest_paths(length: Floats) -> Floats:
    """Floyd-Warshall, on rows padded to whole vectors."""
    p = len(length)
    width = (p + 7) // 8 * 8
    distance, via = np.empty((p, width)), np.empty(width)
    for i in range(p):
        for j in range(width):
            distance[i, j] = length[i, j] if j < p else NO_PATH
    for k in range(p):
        for j in range(width):
            via[j] = distance[k, j]
        for i in range(p):
            to_via = via[i]
            if to_via < NO_PATH:
                for j in range(width):
                    detour, direct = to_via + via[j], distance[i, j]
                    distance[i, j] = detour if detour < direct else direct
    return distance


@helper
def _add_betweenness(length: Floats, distance: Floats, betweenness: Floats) -> None:
    """Brandes's accumulation. Known distances give each source's shortest-path graph directly."""
    p = len(length)
    # Only an edge that is itself a shortest path can be part of one.
    first, neighbour = np.empty(p + 1, np.uint32), np.empty(p * p, np.uint32)
    step = np.empty(p * p)
    arcs = 0
    for i in range(p):
        first[i] = arcs
        for j in range(p):
            neighbour[arcs], step[arcs] = j, length[i, j]
            arcs += (i != j) & (length[i, j] < NO_PATH) & (length[i, j] <= distance[i, j] * _TIE)
    first[p] = arcs

    first_child, child = np.empty(p + 1, np.uint32), np.empty(p * p, np.uint32)
    waiting, order = np.empty(p, np.uint32), np.empty(p + 1, np.uint32)
    paths, credit = np.empty(p), np.empty(p)
    for source in range(p):
        arcs = 0
        for i in range(p):
            first_child[i], waiting[i], paths[i] = arcs, 0, 0.0
            here = distance[source, i]
            for arc in range(first[i], first[i + 1]):
                child[arcs] = neighbour[arc]
                there = distance[source, neighbour[arc]]
                arcs += (here < there) & (here + step[arc] <= there * _TIE)
        first_child[p] = arcs
        for arc in range(arcs):
            waiting[child[arc]] += 1
        order[0], paths[source] = source, 1.0
        visited, queued = 0, 1
        while visited < queued:
            parent = order[visited]
            visited += 1
            for arc in range(first_child[parent], first_child[parent + 1]):
                node = child[arc]
                paths[node] += paths[parent]
                waiting[node] -= 1
                order[queued] = node
                queued += waiting[node] == 0
        for i in range(p):
            credit[i] = 0.0
        for position in range(queued - 1, 0, -1):
            parent = order[position]
            onward = 0.0
            for arc in range(first_child[parent], first_child[parent + 1]):
                onward += credit[child[arc]]
            betweenness[parent] += 0.5 * paths[parent] * onward
            credit[parent] = onward + 1.0 / paths[parent]
