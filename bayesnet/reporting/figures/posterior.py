"""One group's posterior: its network, its strongest edges and its centralities."""

from dataclasses import replace

from matplotlib.axes import Axes

from bayesnet.reporting import numbers
from bayesnet.reporting.figures import canvas
from bayesnet.reporting.figures.centrality import plot_centralities
from bayesnet.reporting.figures.networks import plot_network
from bayesnet.results import Posterior


def plot_posterior(
    result: Posterior, kind: str = "network", ax: canvas.Target = None, measure: str | None = None
) -> Axes:
    kind, settings = (
        canvas.choose("kind", kind, ("network", "edges", "centrality")),
        result.settings,
    )
    if kind == "centrality":
        table = result.centralities.assign(group="posterior")
        return plot_centralities(ax, table, measure, settings.ci_prob)
    canvas.refuse_unused(kind, measure=measure)
    if kind == "network":
        return plot_network(replace(result.lasso, matrix=result.matrix, label="Posterior mean"), ax)
    axis = f"Posterior mean and {numbers.percent(settings.ci_prob)} interval"
    series = {"post_mean": "posterior", "estimate": "lasso"}
    return canvas.plot_strongest(
        ax,
        result.edges,
        series,
        ["post_low", "post_high"],
        "",
        f"{axis}\nin {settings.family.unit_name}",
    )
