"""What every plot shares: its axes, text, legend and rows of intervals."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Annotation
from matplotlib.transforms import offset_copy

from bayesnet.errors import InputError
from bayesnet.messages import Option
from bayesnet.reporting import palette
from bayesnet.reporting.fonts import ems, verbatim
from bayesnet.reporting.labels import clipped, group_labels, short_labels
from bayesnet.reporting.numbers import percent
from bayesnet.reporting.tables import Column

# None opens a pyplot figure; "detached" makes one that pyplot never hears of.
Target = Axes | Literal["detached"] | None

FONT_SIZE = 8
PAGE_WIDTH = 7.0
MOST_SERIES = 7  # that colours and markers can tell apart
_BESIDE = ("axes fraction", "data")
DASH = "\N{EN DASH}"
MINUS = "\N{MINUS SIGN}"


def axes_for(target: Target, width: float, height: float, *, bare: bool = False) -> Axes:
    """The caller's axes, or new ones in a figure of this size in inches. `bare` has no margins."""
    if isinstance(target, Axes):
        return target
    options: dict[str, Any] = {
        "figsize": (width, height),
        "layout": "none" if bare else "constrained",
    }
    if target is None:
        from matplotlib import pyplot

        figure = pyplot.figure(**options)
    else:
        figure = Figure(**options)
    return figure.add_axes((0, 0, 1, 1)) if bare else figure.add_subplot()


def describe(ax: Axes, title: str, x: str, y: str = "") -> None:
    ax.set_title(title, loc="left", fontsize=FONT_SIZE + 1, **verbatim(title))
    ax.set_xlabel(x, fontsize=FONT_SIZE, **verbatim(x))
    ax.set_ylabel(y, fontsize=FONT_SIZE, **verbatim(y))
    ax.tick_params(labelsize=FONT_SIZE)
    ax.spines[["top", "right"]].set_visible(False)


def legend(ax: Axes, entries: Sequence[tuple[Artist, str]]) -> None:
    """Below the axes, where it hides no data."""
    labels = [clipped(label, 48) for _, label in entries]
    drop = 28 + 10 * ax.get_xlabel().count("\n")
    below = offset_copy(ax.transAxes, ax.figure, y=-drop, units="points")  # type: ignore[arg-type]
    # Matplotlib drops a label that starts with an underscore, so the labels go in afterwards.
    box = ax.legend(
        [handle for handle, _ in entries],
        ["label"] * len(entries),
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=below,
        ncols=_legend_columns(ax, labels),
        frameon=False,
        fontsize=FONT_SIZE,
        columnspacing=1.2,
        handletextpad=0.4,
    )
    for text, label in zip(box.get_texts(), labels, strict=True):
        text.set(text=label, **verbatim(label))


def _legend_columns(ax: Axes, labels: list[str]) -> int:
    """As many as fit under the axes once the text on both sides has taken its room.

    A wider legend would make the constrained layout squeeze the axes.
    """
    left = max((ems(tick.get_text()) for tick in ax.get_yticklabels()), default=0)
    beside = (x.xyann[0] for x in ax.texts if isinstance(x, Annotation) and x.xycoords == _BESIDE)
    place = ax.get_subplotspec()
    share = len(place.colspan) / place.get_geometry()[1] if place else ax.get_position().width
    points = share * ax.figure.bbox.width * 72 / ax.figure.dpi - max(beside, default=0)
    lengths = sorted((ems(label) + 3.6 for label in labels), reverse=True)
    return max(1, int((np.cumsum(lengths) <= points / FONT_SIZE - max(left, 4) - 1).sum()))


def mark(colour: str, marker: str) -> Line2D:
    """A legend's sample of a marker."""
    return Line2D([], [], color=colour, marker=marker, linestyle="", markersize=4.5)


def rows_width(labels: Sequence[str], beside: Sequence[Column] = ()) -> float:
    """Room for the row labels, the plot with its axis label, and any columns `beside` it."""
    points = FONT_SIZE * max(map(ems, labels), default=0) + sum(_column_points(beside))
    return max(4.4, (3.0 if beside else 3.5) + points / 72)


def rows_height(rows: int, series: int = 1) -> float:
    return 1.3 + rows * max(0.19, 0.09 * series * (series <= MOST_SERIES))


def label_rows(ax: Axes, labels: Sequence[str], shaded: bool = True) -> None:
    """Name the rows from the top down, and shade every other one."""
    ax.set_yticks(range(len(labels)), labels, **verbatim(*labels))
    ax.set_ylim(max(len(labels), 1) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
    ax.locator_params(axis="x", nbins=6)
    ax.spines["left"].set_visible(False)
    for row in range(0, len(labels) * shaded, 2):
        ax.axhspan(row - 0.5, row + 0.5, color="#808080", alpha=0.07, linewidth=0, zorder=0)


def item_labels(items: Sequence[str], table: pd.DataFrame) -> list[str]:
    """For `items`, which are some of those in `table`."""
    short = short_labels(table["item"].unique(), 32)
    return [short[name] for name in items]


def edge_labels(edges: pd.DataFrame, table: pd.DataFrame) -> list[str]:
    """For `edges`, which are some rows of `table`."""
    short = short_labels(pd.unique(table[["item_a", "item_b"]].to_numpy().ravel()), 22)
    ends = zip(edges["item_a"], edges["item_b"], strict=True)
    return [f"{short[first]} {DASH} {short[second]}" for first, second in ends]


def draw_intervals(
    ax: Axes, y: Any, values: pd.DataFrame, style: tuple[str, str], size: float = 3.8
) -> None:
    """`values` has three columns: the estimate and the two ends of its interval."""
    centre, low, high = values.to_numpy(float).T
    colour, marker = style
    ax.hlines(y, low, high, color=colour, linewidth=0.29 * size)
    ax.plot(centre, y, marker, color=colour, markersize=size)


def draw_groups(
    ax: Axes,
    table: pd.DataFrame,
    items: Sequence[str],
    values: Sequence[str],
    crosses: str | None = None,
) -> list[tuple[Artist, str]]:
    """A row per item with each group's intervals in a lane of it. Returns the legend's entries.

    Groups too many to tell apart get one dot each, at the mean of their values for the item.
    """
    row_of = {name: row for row, name in enumerate(items)}
    groups = list(table["group"].unique())
    names = group_labels(groups, 40)
    label_rows(ax, item_labels(items, table))
    if len(groups) > MOST_SERIES:
        rows = table[table["item"].isin(items)]
        dots = rows.groupby(["item", "group"], observed=True)[values[0]].mean()
        y = np.array([row_of[name] for name, _ in dots.index])
        ax.plot(dots, y, "o", color=palette.POSITIVE, markersize=3, alpha=0.45, mew=0)
        return [(mark(palette.POSITIVE, "o"), f"one of {len(groups)} groups")]
    entries: list[tuple[Artist, str]] = []
    for index, group in enumerate(groups):
        rows = table[(table["group"] == group) & table["item"].isin(items)]
        lane = (index - (len(groups) - 1) / 2) * 0.72 / len(groups)
        y = np.array([row_of[name] for name in rows["item"]]) + lane
        style = palette.series_style(index)
        draw_intervals(ax, y, rows[list(values)], style)
        if crosses:
            ax.plot(rows[crosses], y, "x", color=style[0], markersize=3.5, mew=0.7)
        entries.append((mark(*style), names[group]))
    return entries


def estimates(ci_prob: float, groups: int = 1) -> str:
    """An axis label for what `draw_groups` draws of a posterior."""
    return "Posterior mean" + f" and {percent(ci_prob)} interval" * (groups <= MOST_SERIES)


def wrapped(text: str, width: int = 48) -> str:
    return textwrap.fill(text, width, break_long_words=False)


def selection(shown: int, total: int, rule: str) -> str:
    """A title's admission that rows were left out."""
    return f" ({shown:,} of {total:,}, {rule})" if shown < total else ""


def choose(option: str, value: Any, allowed: Iterable[Any]) -> Any:
    """`value`, or the first of `allowed` when it is None."""
    choices = list(dict.fromkeys(allowed))
    if value is not None and value not in choices:
        raise InputError(Option(option, value), f" is not available. Choose from {choices}.")
    return choices[0] if value is None else value


def refuse_unused(kind: str, **options: Any) -> None:
    for name, value in options.items():
        if value is not None:
            raise InputError(Option(name), f" does not apply to the {kind} plot. Leave it out.")


def columns_beside(ax: Axes, beside: Sequence[Column]) -> None:
    """A table to the right of the rows. Headings may have several lines."""
    for column, right in zip(beside, np.cumsum(_column_points(beside)), strict=True):
        for row, cell in [(-0.5, column.heading), *enumerate(map(typeset, column.cells))]:
            ax.annotate(
                cell,
                (1, row),
                xycoords=_BESIDE,
                xytext=(right, 0),
                textcoords="offset points",
                ha="right",
                va="bottom" if row < 0 else "center",
                fontsize=FONT_SIZE,
                annotation_clip=False,
                **verbatim(cell),
            )


def _column_points(beside: Sequence[Column]) -> list[float]:
    texts = ([*column.heading.split("\n"), *map(typeset, column.cells)] for column in beside)
    return [FONT_SIZE * (max(map(ems, lines)) + 1.1) for lines in texts]


def typeset(number: str) -> str:
    """A displayed number with the signs that print has and a terminal may lack."""
    return number.replace("-", MINUS).replace("<=", "\N{LESS-THAN OR EQUAL TO}")


def plot_ranked(
    target: Target,
    table: pd.DataFrame,
    values: Sequence[str],
    title: str,
    axis: str,
    top: int | None = None,
) -> Axes:
    """Items from the highest down, with each group's interval and any lasso ``estimate`` beside."""
    means = table.groupby("item", sort=False, observed=True)[values[0]].mean()
    items = list(means.sort_values(ascending=False, kind="stable").index[: top or 40])
    groups = table["group"].nunique()
    ax = axes_for(target, rows_width(item_labels(items, table)), rows_height(len(items), groups))
    beside = "estimate" in table and "estimate" not in values and groups <= MOST_SERIES
    crosses = "estimate" if beside else None
    entries = draw_groups(ax, table, items, values, crosses)
    describe(ax, title + selection(len(items), len(means), "highest first"), axis)
    legend(ax, entries + [(mark(palette.MUTED, "x"), "lasso")] * bool(crosses))
    return ax


def plot_strongest(
    target: Target,
    edges: pd.DataFrame,
    series: dict[str, str],
    ends: list[str],
    whose: str,
    axis: str,
) -> Axes:
    """`series` maps the column of the intervals' centres, then that of crosses, to a label."""
    centre, crosses = series
    rows = edges.loc[edges[centre].abs().nlargest(30).index].sort_values(centre, ascending=False)
    labels, y = edge_labels(rows, edges), np.arange(len(rows))
    ax = axes_for(target, rows_width(labels), rows_height(len(labels)))
    styles = (palette.INK, "o"), (palette.NEGATIVE, "x")
    draw_intervals(ax, y, rows[[centre, *ends]], styles[0])
    ax.plot(rows[crosses], y, "x", color=palette.NEGATIVE, markersize=4, mew=0.8)
    ax.axvline(0, color=palette.MUTED, linewidth=0.7)
    label_rows(ax, labels)
    describe(ax, f"Edges{selection(len(y), len(edges), 'strongest')}{whose}", axis)
    legend(ax, [(mark(*style), name) for style, name in zip(styles, series.values(), strict=True)])
    return ax
