"""Node centralities of weighted, signed networks."""

from collections.abc import Iterable

import numpy as np

from bayesnet.errors import InputError
from bayesnet.messages import Option
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.compiled import allocating_helper, kernel
from bayesnet.numerics.lanes import WIDTH, bits_above, if_above, load, lowest_bit, store, workspace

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
            size = total = bridge_size = bridge_total = 0.0
            for j in range(len(row)):
                weight = row[j]
                bridging = weight * (community[i] != others[j])
                size, total = size + abs(weight), total + weight
                bridge_size, bridge_total = bridge_size + abs(bridging), bridge_total + bridging
                sizes[j] += abs(weight)
                sums[j] += weight
                bridge_sizes[j] += abs(bridging)
                bridge_sums[j] += bridging
            out[0, i] += size
            out[1, i] += total
            out[4, i] += bridge_size
            out[5, i] += bridge_total
            start += len(row)
        if with_paths:
            shortest_paths(edges[network], distance)
            for i in range(p):
                total, reached = 0.0, -1
                for j in range(p):
                    total += distance[i, j] if distance[i, j] < NO_PATH else 0.0
                    reached += distance[i, j] < NO_PATH
                if reached > 0:
                    out[2, i] = (reached / (p - 1)) ** 2 / total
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
def _add_betweenness(edges: Floats, distance: Floats, betweenness: Floats) -> None:
    """Brandes's accumulation. Known distances give each source's shortest-path graph directly."""
    p = len(distance)
    # Only an edge that is itself a shortest path can be part of one.
    ends, step = np.empty((len(edges), 2), np.int64), np.empty(len(edges))
    edge = count = 0
    for i in range(p):
        for j in range(i + 1, p):
            size = abs(edges[edge])
            ends[count, 0], ends[count, 1], step[count] = i, j, distance[i, j]
            count += (distance[i, j] < NO_PATH) & (size * distance[i, j] * _TIE >= 1)
            edge += 1

    # A source's arcs are linked lists, one for each parent. Arc 0 ends a list.
    arcs = np.empty((WIDTH * count + 1, 2), np.uint32)  # the child, and the next arc
    first, waiting = np.empty((WIDTH, p), np.uint32), np.empty((WIDTH, p), np.uint32)
    order, paths, credit = np.empty(p + 1, np.uint32), np.empty(p), np.empty(p)
    for start in range(0, p, WIDTH):
        used = 0
        for lane in range(WIDTH):
            for i in range(p):
                first[lane, i] = waiting[lane, i] = 0
        for edge in range(count):
            i, j = ends[edge, 0], ends[edge, 1]
            here, there = load(distance, (i, start)), load(distance, (j, start))
            forward = bits_above(there, here) & bits_above(there * _TIE, here + step[edge])
            back = bits_above(here, there) & bits_above(here * _TIE, there + step[edge])
            bits = forward | back
            while bits:
                lane = lowest_bit(bits)
                bits &= bits - 1
                parent, child = (i, j) if forward >> lane & 1 else (j, i)
                used += 1
                arcs[used, 0], arcs[used, 1], first[lane, parent] = child, first[lane, parent], used
                waiting[lane, child] += 1
        for lane in range(min(WIDTH, p - start)):
            for i in range(p):
                paths[i] = credit[i] = 0.0
            order[0], paths[start + lane] = start + lane, 1.0
            visited, queued = 0, 1
            while visited < queued:
                parent = order[visited]
                visited += 1
                arc = first[lane, parent]
                while arc:
                    child, arc = arcs[arc, 0], arcs[arc, 1]
                    paths[child] += paths[parent]
                    waiting[lane, child] -= 1
                    order[queued] = child
                    queued += waiting[lane, child] == 0
            for position in range(queued - 1, 0, -1):
                parent, onward = order[position], 0.0
                arc = first[lane, parent]
                while arc:
                    onward, arc = onward + credit[arcs[arc, 0]], arcs[arc, 1]
                betweenness[parent] += 0.5 * paths[parent] * onward
                credit[parent] = onward + 1.0 / paths[parent]
