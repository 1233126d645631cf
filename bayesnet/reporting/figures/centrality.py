"""Each item's centrality in each group, with its interval."""

import pandas as pd
from matplotlib.axes import Axes

from bayesnet.reporting import terms
from bayesnet.reporting.figures import canvas
from bayesnet.reporting.figures.options import Options, chosen_groups, side_names
from bayesnet.results import Comparison


def plot_centrality(comparison: Comparison, ax: canvas.Target, options: Options) -> Axes:
    table = options.labelled(comparison, comparison.centralities)
    table = table[table["group"].isin(chosen_groups(comparison, options))]
    table = table.assign(group=table["group"].map(side_names(comparison)))
    return plot_centralities(ax, table, options.measure, comparison.settings.ci_prob, options.top)


def plot_centralities(
    ax: canvas.Target,
    table: pd.DataFrame,
    measure: str | None,
    ci_prob: float,
    top: int | None = None,
) -> Axes:
    measure = canvas.choose("measure", measure, table["measure"])
    table = table[table["measure"] == measure]
    values, axis = ["estimate"] * 3, "Lasso estimate"
    if table["post_mean"].notna().any():
        values = ["post_mean", "post_low", "post_high"]
        axis = canvas.estimates(ci_prob, table["group"].nunique())
    title = terms.spoken(measure).capitalize()
    return canvas.plot_ranked(ax, table, values, title, axis, top)
