"""Case-dropping curves, bootstrap intervals and bootstrap difference tests."""

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from bayesnet.reporting import numbers, palette, terms
from bayesnet.reporting.figures import canvas
from bayesnet.reporting.fonts import verbatim
from bayesnet.reporting.labels import clipped, short_labels
from bayesnet.results import Check

_INTERVAL = ["estimate", "low", "high"]


def plot_case_dropping(check: Check, rows: pd.DataFrame, ax: canvas.Target) -> Axes:
    ax = canvas.axes_for(ax, 4.4, 3.6)
    group = rows["group"].iloc[0]
    cs = check.tables["coefficients"].set_index(["group", "measure"])["cs"]
    entries: list[tuple[Artist, str]] = []
    for index, (measure, curve) in enumerate(rows.groupby("measure", sort=False, observed=True)):
        colour, marker = palette.series_style(index)
        # Strength and expected influence coincide when no edge is negative.
        dashes = ("-", "--", ":")[index % 3]
        dropped = 100 * curve["dropped"]
        ax.fill_between(dropped, curve["low"], curve["high"], color=colour, alpha=0.1, lw=0)
        (line,) = ax.plot(dropped, curve["mean"], marker + dashes, color=colour, ms=3, lw=1.1)
        entries.append((line, f"{terms.spoken(measure)} (CS {cs[group, measure]:.2f})"))
    ax.axhline(0.7, color=palette.MUTED, linewidth=0.7, linestyle="--")
    ax.set_ylim(min(0, rows["low"].min() - 0.03), 1.03)
    title = f"Case dropping: {_group(rows)}"
    canvas.describe(ax, title, "Respondents dropped (%)", "Correlation with the full sample")
    canvas.legend(ax, entries)
    return ax


def plot_edge_intervals(check: Check, rows: pd.DataFrame, ax: canvas.Target) -> Axes:
    series = {"estimate": "estimate", "mean": "bootstrap mean"}
    return canvas.plot_strongest(ax, rows, series, _INTERVAL[1:], f"\n{_group(rows)}", _axis(check))


def plot_node_intervals(check: Check, rows: pd.DataFrame, ax: canvas.Target) -> Axes:
    title = terms.spoken(rows["measure"].iloc[0]).capitalize()
    return canvas.plot_ranked(ax, rows, _INTERVAL, title, _axis(check))


def _group(rows: pd.DataFrame) -> str:
    return clipped(terms.group_name(rows["group"].iloc[0]), 24)


def _axis(check: Check) -> str:
    return f"Lasso estimate and {numbers.percent(check.details['ci_prob'])} bootstrap interval"


def plot_difference_tests(check: Check, rows: pd.DataFrame, ax: canvas.Target) -> Axes:
    """A grid of edges against edges, or items against items, dark where the two differ."""
    # Each one's summed lead over the others puts them in the order of their estimates.
    sides = [rows.set_index("first")["difference"], -rows.set_index("second")["difference"]]
    ranked = pd.concat(sides).groupby(level=0, sort=False, observed=True).sum()
    names = ranked.sort_values(ascending=False, kind="stable").index[:40]
    first, second = names.get_indexer(rows["first"]), names.get_indexer(rows["second"])
    shown = (first >= 0) & (second >= 0)
    grid = np.full((len(names), len(names)), np.nan)
    grid[first[shown], second[shown]] = grid[second[shown], first[shown]] = rows["differs"][shown]

    side = 4 + 0.11 * len(names)
    ax = canvas.axes_for(ax, side, side)
    cells = np.arange(len(names) + 1) - 0.5
    shades = ListedColormap([palette.FAINT, palette.INK])
    ax.pcolormesh(cells, cells, grid, cmap=shades, vmin=0, vmax=1, edgecolors="white", lw=0.3)
    short = short_labels(ranked.index, 28)
    labels = [short[name] for name in names]
    ax.set_xticks(range(len(labels)), labels, rotation=90, **verbatim(*labels))
    ax.set_yticks(range(len(labels)), labels, **verbatim(*labels))
    ax.set_ylim(len(names) - 0.5, -0.5)
    what = terms.spoken(rows["measure"].iloc[0]) if "measure" in rows else "edge weight"
    title = f"Differences in {what}: {_group(rows)}"
    axis = "Dark: the interval of the difference excludes zero\n(not corrected for many tests)"
    canvas.describe(ax, title + canvas.selection(len(names), len(ranked), "highest"), axis)
    ax.tick_params(length=0, labelsize=canvas.FONT_SIZE - 1)
    ax.spines[:].set_visible(False)
    return ax
