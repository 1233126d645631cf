"""Where each group cuts each item's scale."""

import pandas as pd
from matplotlib.axes import Axes

from bayesnet.errors import InputError
from bayesnet.reporting.figures import canvas
from bayesnet.reporting.figures.options import Options, chosen_sides, require, side_names
from bayesnet.results import Comparison

_VALUES = ["mean", "low", "high"]


def plot_thresholds(comparison: Comparison, ax: canvas.Target, options: Options) -> Axes:
    require(comparison.sampling, "thresholds")
    contrasts = options.labelled(comparison, comparison.thresholds)
    groups = chosen_sides(comparison, options)[0]
    if contrasts.empty:
        raise InputError("Continuous items have no thresholds to plot. Choose another kind.")
    sides = [
        contrasts.rename(columns={f"{name}_{side}": name for name in ("group", *_VALUES)})
        for side in "ab"
    ]
    # A group's first contrast is empty where its other side lacks the item.
    by_cut = pd.concat(sides).groupby(["group", "item", "cut"], sort=False, observed=True)
    table = by_cut[_VALUES].first().reset_index()
    table = table[table["group"].isin(groups)]
    table = table.assign(group=table["group"].map(side_names(comparison)))
    gaps = contrasts["post_mean"].abs().groupby(contrasts["item"], sort=False, observed=True).max()
    kept = gaps.nlargest(options.top or 40).index
    items = [name for name in gaps.index if name in kept]

    width = canvas.rows_width(canvas.item_labels(items, table))
    ax = canvas.axes_for(ax, width, canvas.rows_height(len(items), len(groups)) + 0.15)
    entries = canvas.draw_groups(ax, table, items, _VALUES)
    family = comparison.settings.family
    title, scale = family.threshold_title, family.threshold_axis
    title += canvas.selection(len(items), len(gaps), "most different")
    interval = canvas.estimates(comparison.settings.ci_prob, len(groups))
    if len(groups) > canvas.MOST_SERIES:
        interval += ", averaged over the item's thresholds"
    canvas.describe(ax, title, f"{interval}\n{scale}")
    canvas.legend(ax, entries)
    return ax
