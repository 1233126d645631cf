"""How reliably each item falls in its community."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from bayesnet.errors import InputError
from bayesnet.messages import Option
from bayesnet.reporting import palette
from bayesnet.reporting.figures import canvas
from bayesnet.reporting.figures.options import Options
from bayesnet.reporting.tables import Column
from bayesnet.results import Comparison, Network, Posterior


def plot_communities(
    result: Comparison | Network | Posterior, ax: canvas.Target, options: Options
) -> Axes:
    if (found := result.communities) is None:
        raise InputError(
            "No communities were sought. Run again with ", Option("communities", "auto"), "."
        )
    if found.items["stability"].isna().all():
        raise InputError("Stability needs the answers, not a correlation matrix. Plot the network.")
    table = options.labelled(result, found.items).reset_index(drop=True)
    names = list(table["community"].unique())  # in the order that colours the nodes
    groups = found.groups.merge(found.items, on="item", suffixes=("_own", ""))
    agreeing = (groups["community_own"] == groups["community"]).groupby(groups["item"]).sum()
    table["agreeing"] = found.items["item"].map(agreeing).to_numpy()
    rows = table.nsmallest(options.top or 50, "stability")
    rows = rows.iloc[np.lexsort((-rows["stability"], rows["community"].map(names.index)))]
    beside = []
    if (total := groups["group"].nunique()) > 1:
        beside = [Column("groups\nthat agree", [f"{n:.0f} of {total}" for n in rows["agreeing"]])]
    labels = canvas.item_labels(list(rows["item"]), table)
    height = canvas.rows_height(len(rows)) + 0.05 * len(names)
    ax = canvas.axes_for(ax, canvas.rows_width(labels, beside) + 0.4, height)
    entries: list[tuple[Artist, str]] = []
    for index, name in enumerate(names):
        if len(mine := np.flatnonzero(rows["community"] == name)):
            fill, shares = palette.community_fill(index), rows["stability"].iloc[mine]
            bars = ax.barh(mine, shares, 0.7, color=fill, edgecolor="#555555", linewidth=0.4)
            entries.append((bars[0], name))
    ax.set_xlim(0, 1)
    canvas.columns_beside(ax, beside)
    canvas.label_rows(ax, labels, shaded=False)
    title = "Item stability" + canvas.selection(len(rows), len(table), "lowest")
    canvas.describe(ax, title, f"Share of {found.resamples:,} resamples in the same community")
    canvas.legend(ax, entries)
    return ax
