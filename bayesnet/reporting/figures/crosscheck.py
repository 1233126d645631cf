"""Each edge's permutation evidence against its posterior evidence."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from bayesnet.bayes.summaries import discoveries
from bayesnet.numerics.arrays import Floats
from bayesnet.reporting import palette, terms
from bayesnet.reporting.figures import canvas
from bayesnet.reporting.figures.options import Options, chosen_pair, contrast_name, of_pair, require
from bayesnet.reporting.fonts import verbatim
from bayesnet.reporting.labels import columns
from bayesnet.results import Comparison


def plot_crosscheck(comparison: Comparison, ax: canvas.Target, options: Options) -> Axes:
    require(terms.has_both_engines(comparison), "crosscheck")
    pair = chosen_pair(comparison, options)
    edges = options.labelled(comparison, of_pair(comparison.edges, pair)).dropna(
        subset="p_adjusted"
    )
    ax = canvas.axes_for(ax, 6.2, 4.8)
    entries: list[tuple[Artist, str]] = []
    for verdict, name in reversed(terms.verdict_names(comparison).items()):
        rows = edges[edges["verdict"] == verdict]
        colour, marker = palette.VERDICT_STYLES[verdict]
        size, opacity = (5, 0.9) if verdict in (*terms.DISCOVERIES, "fragile") else (3, 0.55)
        ax.plot(*_points(rows).T, marker, color=colour, markersize=size, alpha=opacity, mew=0)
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
    chances = comparison.edges["prob_differs"]
    bayesian = comparison.edges["verdict"].isin(["both", "bayes_only"])
    bayesian |= (comparison.edges["verdict"] == "fragile") & discoveries(chances.to_numpy(), alpha)
    if bayesian.any():
        lowest = chances[bayesian].min()
        runner_up = chances[~bayesian].to_numpy().max(initial=lowest - 0.05)
        ax.axhline((lowest + runner_up) / 2, **rule)
    smallest = min(1 / (terms.resamples(comparison) + 1), alpha, edges["p_adjusted"].min())
    ticks = [p for p in (1, 0.5, 0.2, 0.05, 0.01, 1e-3, 1e-4, 1e-5) if p >= 0.9 * smallest]
    ax.set_xticks(-np.log10(ticks), [f"{p:g}" for p in ticks])
    ax.set(xlim=(-0.08, 0.1 - np.log10(smallest)), ylim=(-0.03, 1.13), yticks=np.linspace(0, 1, 6))
    _name_points(ax, terms.discoveries(edges).head(options.top or 8), edges)
    canvas.describe(
        ax,
        f"Cross-check: {contrast_name(comparison, pair)}",
        "Adjusted permutation p-value (stronger evidence to the right)",
        f"Posterior probability of a difference beyond {comparison.settings.rope:g}",
    )
    canvas.legend(ax, entries)
    return ax


def _points(edges: pd.DataFrame) -> Floats:
    return np.column_stack([-np.log10(edges["p_adjusted"]), edges["prob_differs"]])


def _name_points(ax: Axes, named: pd.DataFrame, edges: pd.DataFrame) -> None:
    """Put each name in the nearest free place, with a line to its point. Lengths are in points."""
    scale, size = 72 / ax.figure.dpi, canvas.FONT_SIZE - 1
    frame = Bbox(ax.bbox.get_points() * scale)
    dots = ax.transData.transform(_points(edges)) * scale
    grid = product(range(-96, 97, 16), range(30, -151, -5))
    places = sorted((at for at in grid if np.hypot(*at) > 14), key=lambda at: np.hypot(*at))
    taken: list[Bbox] = []
    for label, point in zip(canvas.edge_labels(named, edges), _points(named), strict=True):
        width = 0.62 * size * columns(label)
        x, y = ax.transData.transform(point) * scale
        for dx, dy in places:
            left = x + dx + (np.sign(dx) - 1) * width / 2
            box = Bbox.from_bounds(left, y + dy - size / 2, width, size).padded(3)
            inside = frame.count_contains(box.get_points()) == 2
            if inside and not box.count_overlaps(taken) and not box.count_contains(dots):
                taken.append(box)
                ax.annotate(
                    label,
                    tuple(point),
                    xytext=(left + width / 2 - x, dy),
                    textcoords="offset points",
                    ha="center",
                    va="center",
                    fontsize=size,
                    bbox={"facecolor": "white", "linewidth": 0, "pad": 0.5},
                    arrowprops={"arrowstyle": "-", "color": palette.MUTED, "lw": 0.4, "shrinkA": 0},
                    **verbatim(label),
                )
                break
