"""A map on which groups with similar networks lie close together."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from bayesnet.measures.statistics import OVERALL
from bayesnet.reporting import palette
from bayesnet.reporting.figures import canvas
from bayesnet.reporting.figures.naming import name_points
from bayesnet.reporting.figures.options import (
    Options,
    chosen_groups,
    require,
    require_many,
    side_names,
)
from bayesnet.reporting.figures.standings import standings
from bayesnet.results import Comparison

_TITLE = "How alike the groups' networks are"
_MOST_NAMED = 40


def plot_similarity(comparison: Comparison, ax: canvas.Target, options: Options) -> Axes:
    require_many(comparison, "similarity")
    require(comparison.departures is not None, "similarity")
    assert comparison.departures is not None
    sample, table = comparison.sample, comparison.departures.set_index("group")
    points = table[["x", "y"]].to_numpy(float)
    # Never closer than the rope, or groups that hardly differ would seem far apart.
    spans = np.maximum(1.25 * np.ptp(points, axis=0), max(comparison.settings.rope, 1e-3))
    spans = np.maximum(spans, [spans[1], 0.55 * spans[0]])
    width = 6.8 if len(table) > 12 else 4.8
    ax = canvas.axes_for(ax, width, 1.1 + (width - 0.8) * spans[1] / spans[0])
    entries: list[tuple[Artist, str]] = []
    overall = comparison.contrasts[comparison.contrasts["test"] == OVERALL].dropna(subset="p_value")
    for mine, (colour, marker), name in standings(comparison, table.index, overall):
        ax.plot(*points[mine].T, marker, color=colour, markersize=4.5, zorder=3)
        entries.append((canvas.mark(colour, marker), name or "a group"))
    if sample.contrast == "trend":
        ordered = points[np.argsort(sample.scores)]
        (path,) = ax.plot(*ordered.T, color=palette.CONTEXT, linewidth=0.8)
        entries.append((path, "in the trend's order"))
    (centre,) = ax.plot(0, 0, "+", color=palette.MUTED, markersize=9, mew=0.8)
    entries.append((centre, "the average network"))
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    x_limits, y_limits = np.column_stack([middle - spans / 2, middle + spans / 2])
    ax.set(xlim=x_limits, ylim=y_limits, aspect="equal")
    ax.locator_params(nbins=5)
    unit = comparison.settings.family.unit_name
    axis = f"First dimension\nDistance is about the typical difference in an edge, in {unit}"
    canvas.describe(ax, _TITLE, axis, "Second dimension")
    canvas.legend(ax, entries)
    names, named = side_names(comparison, 22), table.loc[chosen_groups(comparison, options)]
    named = named.sort_values("departure", ascending=False)
    labels, dots = [names[group] for group in named.index], np.vstack([points, [0, 0]])
    reach = 30 if len(named) > _MOST_NAMED else 60
    if (count := name_points(ax, labels, named[["x", "y"]].to_numpy(), dots, reach)) < len(table):
        canvas.describe(ax, f"{_TITLE} ({count} of {len(table)} named)", axis, "Second dimension")
    return ax
