"""Networks as networkx graphs and GraphML files."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from bayesnet.records import ComparisonRecord, NetworkRecord
from bayesnet.storage.atomic import PathLike, replacing
from bayesnet.storage.characters import without_controls

if TYPE_CHECKING:
    import networkx as nx

_XML_HEADER = '<?xml version="1.0" encoding="utf-8"?>\n'


def to_networkx(network: NetworkRecord) -> nx.Graph:
    """The focus items and their non-zero edges.

    An edge has its signed ``weight`` and, for shortest paths, ``distance`` = 1 / abs(weight).
    A node has its centralities, and its ``wording`` and ``community`` where known.
    """
    graph = _nodes(network)
    graph.graph.update(name=network.label, n=int(network.n))
    for name, measures in network.centralities.iterrows():
        graph.nodes[name].update(_known(measures.to_dict()))
    for first, second, weight in _edges(network):
        graph.add_edge(first, second, weight=weight, distance=1 / abs(weight))
    return graph


def write_graphml(result: ComparisonRecord | NetworkRecord, path: PathLike) -> None:
    """Write a network, or all of a comparison's networks as one graph."""
    import networkx as nx

    graph = to_networkx(result) if isinstance(result, NetworkRecord) else _joint_graph(result)
    text = "\n".join(nx.generate_graphml(graph))
    with replacing(path) as scratch:
        # generate_graphml escapes everything outside ASCII but lets control characters through.
        scratch.write_text(_XML_HEADER + without_controls(text), encoding="utf-8")


def _joint_graph(comparison: ComparisonRecord) -> nx.Graph:
    """Every pair that some group joins or that differs, with each group's weight and the tests."""
    networks = comparison.networks
    graph = _nodes(next(iter(networks.values())))
    for label, network in networks.items():
        graph.add_edges_from(edge[:2] for edge in _edges(network))
        for name, measures in network.centralities.iterrows():
            graph.nodes[name].update(_known(measures.to_dict(), f": {label}"))
    found = comparison.edges[~comparison.edges["verdict"].isin(["equivalent", "undecided"])]
    graph.add_edges_from(zip(found["item_a"], found["item_b"], strict=True))
    for label, network in networks.items():
        for first, second, attributes in graph.edges(data=True):
            attributes[f"weight: {label}"] = float(network.matrix.at[first, second])
    for row in comparison.edges.drop(columns=["estimate_a", "estimate_b"]).to_dict("records"):
        ends = row.pop("item_a"), row.pop("item_b")
        contrast = f": {row.pop('group_a')} - {row.pop('group_b')}"
        if graph.has_edge(*ends):
            graph.edges[ends].update(_known(row, contrast))
    return graph


def _nodes(network: NetworkRecord) -> nx.Graph:
    import networkx as nx

    graph = nx.Graph(model=network.model)
    items = {item.name: item for item in network.items}
    for name in network.matrix.index:
        described = {"wording": items[name].wording, "community": items[name].community}
        graph.add_node(name, **_known(described))
    return graph


def _edges(network: NetworkRecord) -> list[tuple[str, str, float]]:
    names, weights = list(network.matrix.index), network.matrix.to_numpy()
    return [(names[i], names[j], float(weights[i, j])) for i, j in np.argwhere(np.triu(weights, 1))]


def _known(values: Mapping[Any, Any], suffix: str = "") -> dict[str, Any]:
    """GraphML has no missing value, so what is missing is left out."""
    return {f"{key}{suffix}": value for key, value in values.items() if not pd.isna(value)}
