"""Predictive checks: the worst-fitting pairs of items, and answer shares."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from bayesnet.reporting import palette
from bayesnet.reporting.figures import canvas
from bayesnet.reporting.labels import group_labels
from bayesnet.reporting.terms import notable_first
from bayesnet.results import Check

_FITS, _MISFITS = (palette.MUTED, "o"), (palette.NEGATIVE, "s")


def plot_pair_fit(check: Check, rows: pd.DataFrame, ax: canvas.Target) -> Axes:
    worst = notable_first(rows).head(20).sort_values("discrepancy", ascending=False)
    groups = group_labels(rows["group"].unique(), 22)
    pairs = zip(canvas.edge_labels(worst, rows), worst["group"], strict=True)
    labels = [f"{edge} ({groups[group]})" for edge, group in pairs]
    ax = canvas.axes_for(ax, canvas.rows_width(labels), canvas.rows_height(len(worst)))
    y, misfit = np.arange(len(worst)), worst["misfit"].to_numpy(bool)
    for chosen, style in ((~misfit, _FITS), (misfit, _MISFITS)):
        stems = worst[chosen].assign(zero=0.0)[["discrepancy", "zero", "discrepancy"]]
        canvas.draw_intervals(ax, y[chosen], stems, style)
    canvas.label_rows(ax, labels)
    title = "Fit of pairwise tables" + canvas.selection(len(worst), len(rows), "worst")
    canvas.describe(ax, title, "Discrepancy between observed and predicted answers")
    entries = [(canvas.mark(*_MISFITS), "misfit"), (canvas.mark(*_FITS), "within chance")]
    canvas.legend(ax, entries)
    return ax


def plot_share_fit(check: Check, rows: pd.DataFrame, ax: canvas.Target) -> Axes:
    ax = canvas.axes_for(ax, 5.5, 4.2)
    observed, misfit = rows["observed"], rows["misfit"].to_numpy(bool)
    ax.vlines(observed, rows["prior_low"], rows["prior_high"], color=palette.FAINT, linewidth=0.6)
    colours = np.where(misfit, palette.NEGATIVE, palette.POSITIVE).tolist()
    ax.vlines(observed, rows["post_low"], rows["post_high"], colors=colours, linewidth=1.1)
    ax.plot(observed[misfit], observed[misfit], "s", color=palette.NEGATIVE, markersize=3.5)
    ax.axline((0, 0), slope=1, color=palette.INK, linewidth=0.6)
    canvas.describe(ax, "Share giving each answer", "Observed", "Predicted interval")
    lines = {"prior": palette.FAINT, "posterior": palette.POSITIVE}
    entries = [(Line2D([], [], color=colour), name) for name, colour in lines.items()]
    canvas.legend(ax, [*entries, (canvas.mark(*_MISFITS), f"misfit ({misfit.sum():,})")])
    return ax
