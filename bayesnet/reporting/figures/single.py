"""One group's results: its lasso network, or its posterior network, edges and centralities."""

from dataclasses import replace

from matplotlib.axes import Axes

from bayesnet.reporting.figures import canvas
from bayesnet.reporting.figures.centrality import plot_centralities
from bayesnet.reporting.figures.diagram import draw_diagram
from bayesnet.reporting.figures.matrix import draw_matrix
from bayesnet.reporting.figures.options import Options
from bayesnet.reporting.figures.views import lasso_view
from bayesnet.reporting.labels import group_labels
from bayesnet.reporting.node_map import map_nodes
from bayesnet.results import Network, Posterior


def plot_one_network(result: Network | Posterior, ax: canvas.Target, options: Options) -> Axes:
    network = _network(result)
    view = lasso_view([network], group_labels([network.label], 30), options.minimum)
    return draw_diagram(ax, map_nodes(result, options), view)


def plot_one_matrix(result: Network | Posterior, ax: canvas.Target, options: Options) -> Axes:
    network = _network(result)
    title = lasso_view([network], group_labels([network.label], 30), None).panels[0].title
    unit = result.settings.family.unit_name.capitalize()
    return draw_matrix(ax, result, options, network.matrix.to_numpy(), title, unit)


def _network(result: Network | Posterior) -> Network:
    if isinstance(result, Network):
        return result
    return replace(result.lasso, matrix=result.matrix, label="Posterior mean")


def plot_posterior_centrality(result: Posterior, ax: canvas.Target, options: Options) -> Axes:
    table = options.labelled(result, result.centralities).assign(group="posterior")
    return plot_centralities(ax, table, options.measure, result.settings.ci_prob)


def plot_posterior_edges(result: Posterior, ax: canvas.Target, options: Options) -> Axes:
    settings = result.settings
    axis = canvas.estimates(settings.ci_prob)
    return canvas.plot_strongest(
        ax,
        options.labelled(result, result.edges),
        {"post_mean": "posterior", "estimate": "lasso"},
        ["post_low", "post_high"],
        "",
        f"{axis}\nin {settings.family.unit_name}",
    )
