"""Posterior edge differences with their intervals, and the p-values beside them."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from bayesnet.reporting import numbers, palette, tables, terms
from bayesnet.reporting.figures import canvas
from bayesnet.reporting.figures.options import Options, chosen_pair, contrast_name, of_pair
from bayesnet.results import Comparison


def plot_forest(comparison: Comparison, ax: canvas.Target, options: Options) -> Axes:
    pair = chosen_pair(comparison, options)
    tested = of_pair(comparison.edges, pair)
    edges = terms.by_evidence(tested).head(options.top or 20)
    edges = edges.sort_values("post_mean" if comparison.sampling else "difference", ascending=False)
    ax = canvas.axes_for(ax, canvas.PAGE_WIDTH, canvas.rows_height(len(edges)) + 0.15)
    rows, settings = np.arange(len(edges)), comparison.settings

    entries: list[tuple[Artist, str]] = []
    for verdict, name in terms.verdict_names(comparison).items():
        if (mine := (edges["verdict"] == verdict).to_numpy()).any():
            style = palette.VERDICT_STYLES[verdict]
            posterior = ["post_mean", "post_low", "post_high"]
            values = edges.loc[mine, posterior if comparison.sampling else ["difference"] * 3]
            canvas.draw_intervals(ax, rows[mine], values, style)
            entries.append((canvas.mark(*style), name))
    what = "Lasso estimate"
    if comparison.sampling:
        what = f"Posterior mean and {numbers.percent(settings.ci_prob)} interval"
        ax.plot(edges["difference"], rows, "x", color=palette.MUTED, markersize=4, mew=0.8)
        ax.axvspan(-settings.rope, settings.rope, color=palette.FAINT, alpha=0.6, lw=0, zorder=0)
        entries.append((canvas.mark(palette.MUTED, "x"), "lasso"))
        entries.append((Patch(color=palette.FAINT), f"within {settings.rope:g}"))
    ax.axvline(0, color=palette.MUTED, linewidth=0.7, zorder=1)

    shown = tables.difference_columns(comparison, edges)
    beside = [shown[name] for name in ("p_value", "p_adjusted", "prob_differs") if name in shown]
    canvas.columns_beside(ax, beside, 43)
    canvas.label_rows(ax, canvas.edge_labels(edges, tested))
    title = "Edge differences" + canvas.selection(len(edges), len(tested), "by evidence")
    unit = settings.family.unit_name
    canvas.describe(ax, title, f"{contrast_name(comparison, pair)}\n{what}, in {unit}")
    canvas.legend(ax, entries)
    return ax
