"""Networks as nodes and edges, on one layout and one scale."""

from dataclasses import replace

from matplotlib.axes import Axes

from bayesnet.reporting.figures import views
from bayesnet.reporting.figures.canvas import Target
from bayesnet.reporting.figures.diagram import draw_diagram
from bayesnet.reporting.figures.options import (
    Options,
    chosen_groups,
    chosen_pairs,
    chosen_sides,
    require,
    side_names,
)
from bayesnet.reporting.node_map import map_nodes
from bayesnet.results import Comparison, Network


def plot_networks(comparison: Comparison, ax: Target, options: Options) -> Axes:
    return _side_by_side(comparison, ax, options, list(comparison.networks.values()))


def plot_pooled(comparison: Comparison, ax: Target, options: Options) -> Axes:
    """Each group's own posterior mean, whether or not it was shown to differ."""
    require(comparison.sampling, "pooled")
    means = comparison.pooled_networks
    networks = [replace(x, matrix=means[label]) for label, x in comparison.networks.items()]
    options = replace(options, minimum=views.least_drawn(comparison, options.minimum))
    return _side_by_side(comparison, ax, options, networks)


def _side_by_side(
    comparison: Comparison, ax: Target, options: Options, networks: list[Network]
) -> Axes:
    names = side_names(comparison)
    shown = {group: names[group] for group in chosen_groups(comparison, options)}
    view = views.lasso_view(networks, shown, options.minimum)
    return draw_diagram(ax, map_nodes(comparison, options), view)


def plot_posterior_networks(comparison: Comparison, ax: Target, options: Options) -> Axes:
    require(comparison.sampling, "posterior")
    view = views.posterior_view(comparison, *chosen_sides(comparison, options), options.minimum)
    return draw_diagram(ax, map_nodes(comparison, options), view)


def plot_difference(comparison: Comparison, ax: Target, options: Options) -> Axes:
    view = views.difference_view(comparison, chosen_pairs(comparison, options), options.minimum)
    return draw_diagram(ax, map_nodes(comparison, options), view)
