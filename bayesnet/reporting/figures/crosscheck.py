"""Each edge's permutation evidence against its posterior evidence."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from bayesnet.records import ComparisonRecord
from bayesnet.reporting import palette, terms
from bayesnet.reporting.figures import canvas
from bayesnet.reporting.figures.fonts import verbatim
from bayesnet.reporting.figures.options import Options, chosen_pair, contrast_name, of_pair, require


def plot_crosscheck(comparison: ComparisonRecord, ax: canvas.Target, options: Options) -> Axes:
    require(terms.has_both_engines(comparison), "crosscheck", "both")
    pair = chosen_pair(comparison, options)
    edges = of_pair(comparison.edges, pair)
    ax = canvas.axes_for(ax, canvas.PAGE_WIDTH, 4.4)
    entries: list[tuple[Artist, str]] = []
    for verdict, name in reversed(terms.verdict_names(comparison).items()):
        rows = edges[edges["verdict"] == verdict]
        colour, marker = palette.VERDICT_STYLES[verdict]
        size, opacity = (5, 0.9) if verdict in terms.DISCOVERIES else (3, 0.55)
        x, y = -np.log10(rows["p_adjusted"]), rows["prob_differs"]
        ax.plot(x, y, marker, color=colour, markersize=size, alpha=opacity, mew=0)
        entries.insert(0, (canvas.mark(colour, marker), f"{name} ({len(rows):,})"))

    # The lines are the two decision rules, so that each quadrant is a verdict.
    alpha = comparison.settings.alpha
    rule: dict[str, Any] = {
        "color": palette.MUTED,
        "linewidth": 0.7,
        "linestyle": "--",
        "zorder": 0,
    }
    ax.axvline(-np.log10(alpha), **rule)
    bayesian = comparison.edges["verdict"].isin(["both", "bayes_only"])
    if bayesian.any():
        ax.axhline(comparison.edges.loc[bayesian, "prob_differs"].min(), **rule)
    smallest = min(1 / (terms.resamples(comparison) + 1), alpha, edges["p_adjusted"].min())
    ticks = [p for p in (1, 0.5, 0.2, 0.05, 0.01, 1e-3, 1e-4, 1e-5) if p >= 0.9 * smallest]
    ax.set_xticks(-np.log10(ticks), [f"{p:g}" for p in ticks])
    ax.set(xlim=(-0.08, 0.1 - np.log10(smallest)), ylim=(-0.03, 1.03))
    _name_points(ax, terms.discoveries(edges).head(options.top or 10))
    canvas.describe(
        ax,
        f"Cross-check: {contrast_name(comparison, pair)}",
        "Adjusted permutation p-value (stronger evidence to the right)",
        f"Posterior probability of a difference beyond {comparison.settings.rope:g}",
    )
    canvas.legend(ax, entries)
    return ax


def _name_points(ax: Axes, edges: pd.DataFrame) -> None:
    """Discoveries crowd into one corner, so their names stand in the margin with leader lines."""
    edges = edges.sort_values(["prob_differs", "p_adjusted"], ascending=False)
    step = min(0.06, 1 / max(len(edges), 1))
    points = zip(-np.log10(edges["p_adjusted"]), edges["prob_differs"], strict=True)
    for row, (label, point) in enumerate(zip(canvas.edge_labels(edges), points, strict=True)):
        ax.annotate(
            label,
            point,
            xytext=(1.06, 0.98 - row * step),
            textcoords="axes fraction",
            va="center",
            fontsize=canvas.FONT_SIZE,
            arrowprops={"arrowstyle": "-", "color": "#bbbbbb", "lw": 0.5, "relpos": (0, 0.5)},
            zorder=1,
            **verbatim(label),
        )
