"""Each edge's difference with its interval, beside the values that it is the difference of."""

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from bayesnet.reporting import numbers, palette, terms
from bayesnet.reporting.figures import canvas
from bayesnet.reporting.figures.options import (
    Options,
    chosen_pair,
    contrast_name,
    side_names,
)
from bayesnet.reporting.shared import of_pairs
from bayesnet.reporting.tables import Column
from bayesnet.results import Comparison


def plot_forest(comparison: Comparison, ax: canvas.Target, options: Options) -> Axes:
    pair, settings = chosen_pair(comparison, options), comparison.settings
    tested = options.labelled(comparison, of_pairs(comparison.edges, pair))
    edges = terms.by_evidence(tested.dropna(subset="effect")).head(options.top or 20)
    edges = edges.sort_values("effect", ascending=False)
    names = side_names(comparison, 26)
    beside = [
        Column(
            canvas.wrapped(names[side], 11),
            list(map(numbers.signed, edges[values])),
        )
        for side, values in zip(pair, ("value_a", "value_b"), strict=True)
    ] + evidence_columns(comparison, edges)
    labels = canvas.edge_labels(edges, tested)
    height = canvas.rows_height(len(edges)) + 0.4
    ax = canvas.axes_for(ax, canvas.rows_width(labels, beside), height)
    interval = ["effect", "effect_low", "effect_high"]
    entries = draw_verdicts(ax, comparison, edges, interval)
    what = "Lasso estimate"
    if comparison.sampling:
        what = canvas.estimates(settings.ci_prob)
        ax.axvspan(-settings.rope, settings.rope, color=palette.FAINT, alpha=0.6, lw=0, zorder=0)
        entries.append((Patch(color=palette.FAINT), f"within {settings.rope:g}"))
    ax.axvline(0, color=palette.MUTED, linewidth=0.7, zorder=1)

    canvas.columns_beside(ax, beside)
    canvas.label_rows(ax, labels)
    title = "Edge differences" + canvas.selection(len(edges), len(tested), "by evidence")
    unit = settings.family.unit_name
    canvas.describe(ax, title, f"{contrast_name(comparison, pair)}\n{what}\nin {unit}")
    canvas.legend(ax, entries)
    return ax


def draw_verdicts(
    ax: Axes, comparison: Comparison, rows: pd.DataFrame, interval: list[str], firm: str = ""
) -> list[tuple[Artist, str]]:
    """Each row's interval in the style of its verdict. Returns the legend's entries."""
    entries: list[tuple[Artist, str]] = []
    for verdict, name in ({"fragile": "fragile"} | terms.verdict_names(comparison, firm)).items():
        if (mine := (rows["verdict"] == verdict).to_numpy()).any():
            style = palette.VERDICT_STYLES[verdict]
            canvas.draw_intervals(ax, np.flatnonzero(mine), rows.loc[mine, interval], style)
            entries.append((canvas.mark(*style), name))
    return entries


def evidence_columns(
    comparison: Comparison, rows: pd.DataFrame, claim: str = "differs"
) -> list[Column]:
    shown = []
    if comparison.null:
        shown.append(Column("adj. p", [terms.shown_p(comparison, p) for p in rows["p_adjusted"]]))
    if comparison.sampling:
        shown.append(Column(f"P({claim})", list(map(numbers.probability, rows["prob_differs"]))))
    return shown
