"""Networks as networkx graphs and GraphML files."""

from collections.abc import Mapping
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from bayesnet.results import Comparison, Network
from bayesnet.storage.atomic import PathLike, replacing
from bayesnet.storage.characters import without_controls

_XML_HEADER = '<?xml version="1.0" encoding="utf-8"?>\n'


def to_networkx(network: Network) -> nx.Graph:
    graph = _nodes(network)
    graph.graph.update(name=network.label, n=int(network.n))
    for name, measures in network.centralities.iterrows():
        graph.nodes[name].update(_known(measures.to_dict()))
    for first, second, weight in _edges(network):
        graph.add_edge(first, second, weight=weight, distance=1 / abs(weight))
    return graph


def write_graphml(result: Comparison | Network, path: PathLike) -> None:
    """Write a network, or all of a comparison's networks as one graph."""
    graph = to_networkx(result) if isinstance(result, Network) else _joint_graph(result)
    text = "\n".join(nx.generate_graphml(graph))
    with replacing(path, result.source) as scratch:
        # generate_graphml escapes everything outside ASCII but lets control characters through.
        scratch.write_text(_XML_HEADER + without_controls(text), encoding="utf-8")


def _joint_graph(comparison: Comparison) -> nx.Graph:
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


def _nodes(network: Network) -> nx.Graph:
    graph = nx.Graph(model=network.settings.model)
    items = {item.name: item for item in network.sample.items}
    for name in network.matrix.index:
        described = {"wording": items[name].wording, "community": items[name].community}
        graph.add_node(name, **_known(described))
    return graph


def _edges(network: Network) -> list[tuple[str, str, float]]:
    names, weights = list(network.matrix.index), network.matrix.to_numpy()
    return [(names[i], names[j], float(weights[i, j])) for i, j in np.argwhere(np.triu(weights, 1))]


def _known(values: Mapping[Any, Any], suffix: str = "") -> dict[str, Any]:
    """GraphML has no missing value, so what is missing is left out."""
    return {f"{key}{suffix}": value for key, value in values.items() if not pd.isna(value)}
