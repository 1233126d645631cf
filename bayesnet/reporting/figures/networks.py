"""Lasso networks side by side, on one layout and one scale."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from bayesnet.reporting.figures.canvas import Target, typeset
from bayesnet.reporting.figures.diagram import Panel, Stroke, draw_diagram, signed_stroke
from bayesnet.reporting.figures.options import Options, chosen_groups
from bayesnet.reporting.labels import group_labels
from bayesnet.reporting.node_map import map_nodes
from bayesnet.results import Comparison, Network


def plot_networks(comparison: Comparison, ax: Target, options: Options) -> Axes:
    return _draw(list(comparison.networks.values()), chosen_groups(comparison, options), ax)


def plot_network(network: Network, ax: Target = None) -> Axes:
    """Draw one network: blue for positive, red for negative, heavier for stronger."""
    return _draw([network], [network.label], ax)


def network_panels(networks: Sequence[Network]) -> dict[str, Panel]:
    largest = _largest(networks)
    names = group_labels((network.label for network in networks), 28)
    panels = {}
    for network in networks:
        weights = np.triu(network.matrix.to_numpy(), 1)
        edges = [(i, j, signed_stroke(weights[i, j], largest)) for i, j in np.argwhere(weights)]
        empty = "" if edges else ", no edges"
        panels[network.label] = Panel(f"{names[network.label]} (n = {network.n:,}{empty})", edges)
    return panels


def _largest(networks: Sequence[Network]) -> float:
    return max(float(np.abs(network.matrix.to_numpy()).max()) for network in networks)


def _draw(networks: Sequence[Network], shown: Sequence[str], ax: Target) -> Axes:
    panels = network_panels(networks)
    guide: list[tuple[Stroke | None, str]] = []
    if largest := _largest(networks):
        guide.append((None, f"{networks[0].settings.family.unit_name.capitalize()}:"))
        for weight in (largest, largest / 4, -largest / 4):
            guide.append((signed_stroke(weight, largest), typeset(f"{weight:+.2f}")))
    return draw_diagram(ax, map_nodes(networks), [panels[label] for label in shown], guide)
