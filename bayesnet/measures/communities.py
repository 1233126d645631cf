"""A network's communities, by the Louvain algorithm on its absolute edge weights."""

import numpy as np

from bayesnet.numerics.arrays import Floats, Ints

UNCONNECTED, ALONE = -1, "unconnected"  # the number and name for items without any edge


def louvain(network: Floats, starts: int = 1) -> Ints:
    """(item,) communities of an (item, item) network, numbered in the order of their first items.

    The algorithm visits items in a random order. The starts have fixed seeds, so that the network
    alone decides the result, and the one with the highest modularity is taken.
    """
    import networkx as nx

    graph, found = nx.from_numpy_array(np.abs(network)), []
    graph.remove_nodes_from(list(nx.isolates(graph)))
    for seed in range(starts):
        members = np.full(len(network), UNCONNECTED)
        parts = nx.community.louvain_communities(graph, seed=seed) if graph else []
        for number, part in enumerate(sorted(parts, key=min)):
            members[list(part)] = number
        found.append(members)
    return max(found, key=lambda members: excess_within(network, members))


def excess_within(network: Floats, members: Ints) -> float:
    """The absolute weight within communities beyond what the items' strengths would put there."""
    sizes = np.abs(network)
    strength = sizes.sum(axis=1)
    together = (members == members[:, None]) & (members != UNCONNECTED) | np.eye(
        len(members), dtype=bool
    )
    expected = np.outer(strength, strength) / max(strength.sum(), 1e-300)
    return float((sizes - expected)[together].sum() / 2)


def modularity(network: Floats, members: Ints) -> float:
    """`excess_within` as a share of all the weight."""
    return excess_within(network, members) / max(float(np.abs(network).sum()) / 2, 1e-300)


def matched(members: Ints, reference: Ints) -> Ints:
    """`members` renumbered to agree with `reference` on most items. Extra ones get new numbers."""
    from scipy.optimize import linear_sum_assignment

    own, known = members.max() + 1, reference.max() + 1
    shared = (members == np.arange(own)[:, None]) @ (reference[:, None] == np.arange(known)).astype(
        int
    )
    numbers = np.full(own, UNCONNECTED)
    for mine, theirs in zip(*linear_sum_assignment(shared, maximize=True), strict=True):
        if shared[mine, theirs]:
            numbers[mine] = theirs
    extra = numbers == UNCONNECTED
    numbers[extra] = known + np.arange(extra.sum())
    return np.append(numbers, UNCONNECTED)[members]


def community_names(members: Ints) -> list[str]:
    return [ALONE if x == UNCONNECTED else f"community {x + 1}" for x in members.tolist()]
