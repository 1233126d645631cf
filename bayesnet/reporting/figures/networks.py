"""Networks as nodes and edges, on one layout and one scale."""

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
from bayesnet.reporting.figures.strokes import View
from bayesnet.reporting.node_map import map_nodes
from bayesnet.results import Comparison


def plot_networks(comparison: Comparison, ax: Target, options: Options) -> Axes:
    networks, names = list(comparison.networks.values()), side_names(comparison)
    shown = {group: names[group] for group in chosen_groups(comparison, options)}
    return _draw(comparison, ax, options, views.lasso_view(networks, shown, options.minimum))


def plot_posterior_networks(comparison: Comparison, ax: Target, options: Options) -> Axes:
    require(comparison.sampling, "posterior")
    view = views.posterior_view(comparison, *chosen_sides(comparison, options), options.minimum)
    return _draw(comparison, ax, options, view)


def plot_difference(comparison: Comparison, ax: Target, options: Options) -> Axes:
    view = views.difference_view(comparison, chosen_pairs(comparison, options), options.minimum)
    return _draw(comparison, ax, options, view)


def _draw(comparison: Comparison, ax: Target, options: Options, view: View) -> Axes:
    (average,) = views.average_view(comparison, options.minimum).panels
    return draw_diagram(ax, map_nodes(comparison, options), view, average)
