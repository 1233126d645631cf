"""One edge or measure in every group, with intervals."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from bayesnet.reporting import numbers, palette
from bayesnet.reporting.figures import canvas
from bayesnet.reporting.figures.options import Options, chosen_groups, side_names
from bayesnet.reporting.figures.quantities import POOLED, VALUES, chosen_quantity, widened
from bayesnet.reporting.figures.standings import standings
from bayesnet.results import Comparison

_ROOMY_ROWS = 40
_POOLED = "#56b4e9", "D"


def plot_across(comparison: Comparison, ax: canvas.Target, options: Options) -> Axes:
    quantity, sample = chosen_quantity(comparison, options), comparison.sample
    rows = quantity.groups.loc[chosen_groups(comparison, options)]
    if options.groups is None and sample.contrast == "rest":
        rows = rows.sort_values("value", ascending=False, kind="stable")
    names, y = side_names(comparison, 30), np.arange(len(rows))
    labels, crowded = [names[group] for group in rows.index], len(rows) > _ROOMY_ROWS
    height = 1.6 + 0.095 * len(rows) if crowded else canvas.rows_height(len(rows)) + 0.3
    ax = canvas.axes_for(ax, canvas.rows_width(labels), height)

    entries: list[tuple[Artist, str]] = []
    lane = 0.17 * (POOLED[0] in rows)
    for mine, style, name in standings(comparison, rows.index, quantity.contrasts):
        canvas.draw_intervals(
            ax, y[mine] - lane, rows.loc[mine, VALUES], style, 2.6 if crowded else 3.8
        )
        entries.append((canvas.mark(*style), name or ("own answers alone" if lane else "a group")))
    if lane:
        canvas.draw_intervals(ax, y + lane, rows[POOLED], _POOLED, 2 if crowded else 2.6)
        entries.append((canvas.mark(*_POOLED), "pooled with the other groups"))
    for row in y[rows[[x for x in ("value", POOLED[0]) if x in rows]].isna().all(axis=1)]:
        where = ax.get_yaxis_transform()
        ax.text(
            0.02, row, "not estimable", transform=where, va="center", color=palette.MUTED, size=7
        )
    if len(rows) > 2:
        known = np.ma.masked_invalid(quantity.groups["value"].to_numpy(float))
        mean = np.ma.average(known, weights=sample.shares or None)
        ax.axvline(mean, color=palette.MUTED, linewidth=0.7, linestyle="--", zorder=1)
        entries.append((Line2D([], [], color=palette.MUTED, lw=0.7, ls="--"), "average"))
    ax.set_xlim(widened(ax.get_xlim(), quantity.least_span))
    canvas.label_rows(ax, labels)
    interval = f" and {numbers.percent(comparison.settings.ci_prob)} interval"
    what = "Estimate" + interval * bool(comparison.sampling)
    canvas.describe(ax, quantity.title, f"{canvas.wrapped(quantity.unit)}\n{what}")
    ax.tick_params(axis="y", labelsize=6 if crowded else canvas.FONT_SIZE)
    canvas.legend(ax, entries)
    return ax
