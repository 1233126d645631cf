"""Each edge's permutation evidence against its posterior evidence."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from bayesnet.bayes.summaries import discoveries
from bayesnet.numerics.arrays import Floats
from bayesnet.reporting import palette, terms
from bayesnet.reporting.figures import canvas
from bayesnet.reporting.figures.naming import name_points
from bayesnet.reporting.figures.options import Options, chosen_pair, contrast_name, require
from bayesnet.reporting.shared import of_pairs
from bayesnet.results import Comparison


def plot_crosscheck(comparison: Comparison, ax: canvas.Target, options: Options) -> Axes:
    require(terms.has_both_engines(comparison), "crosscheck")
    pair = chosen_pair(comparison, options)
    edges = options.labelled(comparison, of_pairs(comparison.edges, pair)).dropna(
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

    # The lines are the two decision rules. A row whose interval includes zero is no finding.
    alpha = comparison.settings.alpha
    rule: dict[str, Any] = {
        "color": palette.MUTED,
        "linewidth": 0.7,
        "linestyle": "--",
        "zorder": 0,
    }
    ax.axvline(-np.log10(alpha), **rule)
    chances = comparison.edges["prob_differs"].fillna(0).to_numpy()
    bayesian = discoveries(chances, alpha)
    if bayesian.any():
        lowest = chances[bayesian].min()
        runner_up = chances[~bayesian].max(initial=lowest - 0.05)
        ax.axhline((lowest + runner_up) / 2, **rule)
    smallest = min(1 / (terms.resamples(comparison) + 1), alpha, edges["p_adjusted"].min())
    ticks = [p for p in (1, 0.5, 0.2, 0.05, 0.01, 1e-3, 1e-4, 1e-5) if p >= 0.9 * smallest]
    ax.set_xticks(-np.log10(ticks), [f"{p:g}" for p in ticks])
    ax.set(xlim=(-0.08, 0.1 - np.log10(smallest)), ylim=(-0.03, 1.13), yticks=np.linspace(0, 1, 6))
    canvas.describe(
        ax,
        f"Cross-check: {contrast_name(comparison, pair)}",
        "Adjusted permutation p-value (stronger evidence to the right)",
        f"Posterior probability of a difference beyond {comparison.settings.rope:g}",
    )
    canvas.legend(ax, entries)
    named = terms.discoveries(edges).head(options.top or 8)
    name_points(ax, canvas.edge_labels(named, edges), _points(named), _points(edges), 70)
    return ax


def _points(edges: pd.DataFrame) -> Floats:
    return np.column_stack([-np.log10(edges["p_adjusted"]), edges["prob_differs"]])
