"""The chance of finding an edge difference, by its size and the groups' sizes."""

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from bayesnet.families import family_of
from bayesnet.reporting import palette
from bayesnet.reporting.figures import canvas
from bayesnet.results import Check


def plot_power(check: Check, rows: pd.DataFrame, ax: canvas.Target) -> Axes:
    ax = canvas.axes_for(ax, 5.5, 3.8)
    entries: list[tuple[Artist, str]] = []
    for index, ((first, second), curve) in enumerate(rows.groupby(["n_a", "n_b"])):
        colour, marker = palette.series_style(index)
        curve = curve.sort_values("difference")
        x = curve["difference"]
        ax.vlines(x, curve["low"], curve["high"], color=colour, linewidth=0.7)
        (line,) = ax.plot(x, curve["power"], color=colour, marker=marker, markersize=3.5, lw=1.1)
        entries.append((line, f"n = {first:,.0f} and {second:,.0f}"))
    ax.axhline(check.details["target"], color=palette.MUTED, linewidth=0.7, linestyle="--")
    ax.set_ylim(-0.02, 1.02)
    axis = f"True difference in {family_of(check.details['model']).unit_name}"
    canvas.describe(
        ax, "Power to find one edge difference", axis, "Power, with Monte Carlo interval"
    )
    canvas.legend(ax, entries)
    return ax
