"""Measures of a whole network's shape. Each takes (..., edge) weights among `n_items` items."""

import numpy as np

from bayesnet.measures.centrality import NO_PATH, shortest_paths
from bayesnet.numerics.arrays import Floats, to_edges, to_matrices
from bayesnet.numerics.compiled import kernel
from bayesnet.numerics.lanes import workspace


def path_length(edges: Floats, n_items: int) -> Floats:
    """The mean shortest path between connected items. An edge's length is ``1 / |weight|``."""
    flat = np.ascontiguousarray(edges.reshape(-1, edges.shape[-1]), float)
    means = np.empty(len(flat))
    _fill_path_lengths(flat, n_items, means)
    return means.reshape(edges.shape[:-1])


@kernel
def _fill_path_lengths(edges: Floats, p: int, means: Floats) -> None:
    distance = workspace(1, p, p)[0]
    for network in range(len(edges)):
        shortest_paths(edges[network], distance)
        total, connected = 0.0, 0
        for i in range(p):
            for j in range(i):
                if distance[i, j] < NO_PATH:
                    total += distance[i, j]
                    connected += 1
        means[network] = total / connected


def clustering(edges: Floats, n_items: int) -> Floats:
    """Zhang and Horvath's: the mean size of the edge that closes a path of two, by its weight."""
    sizes = to_matrices(np.abs(edges, dtype=np.float32), n_items)
    paths = to_edges(sizes @ sizes)
    return np.vecdot(paths, np.abs(edges)) / np.maximum(paths.sum(axis=-1), 1e-30)
