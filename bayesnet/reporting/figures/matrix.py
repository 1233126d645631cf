"""A network as a grid of items by items, which stays legible however dense it is."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, to_hex
from scipy.cluster.hierarchy import leaves_list, linkage

from bayesnet.numerics.arrays import Floats, to_edges
from bayesnet.reporting import palette
from bayesnet.reporting.figures import views
from bayesnet.reporting.figures.canvas import Target, typeset
from bayesnet.reporting.figures.options import Options, chosen_pair, contrast_name
from bayesnet.reporting.figures.sheet import Mark, Paragraph, open_sheet
from bayesnet.reporting.figures.strokes import minimum_guide, round_sizes
from bayesnet.reporting.fonts import ems
from bayesnet.reporting.labels import short_labels
from bayesnet.reporting.look import item_texts
from bayesnet.reporting.node_map import by_community
from bayesnet.reporting.shared import findings, of_pairs, shared_network
from bayesnet.results import Comparison, Result

_SHADES = LinearSegmentedColormap.from_list("signed", [palette.NEGATIVE, "white", palette.POSITIVE])
_LONGEST_LIST = 40  # of items that keep the questionnaire's order, if they have no communities
_FRAGILE = palette.VERDICT_STYLES["fragile"][0]


def plot_matrix(comparison: Comparison, ax: Target, options: Options) -> Axes:
    """The shared network below the diagonal, and one contrast's findings above it."""
    pair = chosen_pair(comparison, options)
    found, weights = of_pairs(findings(comparison), pair), shared_network(comparison, pair)
    largest = float(found["effect"].abs().max()) or 1
    marks = {}
    for row in found.itertuples():
        colour, marker = palette.CHANGE_STYLES[row.change]
        colour = _FRAGILE if row.fragile else colour
        size = max(abs(row.effect) / largest, 0.15) ** 0.5
        marks[row.i, row.j] = Mark("none" if row.tentative else colour, marker, size, colour)
    changes = views.change_names(comparison, [pair])
    guide: list[tuple[Mark | None, str]] = [(None, views.none_found(comparison))]
    if marks:
        guide = [(None, "Above, by area:")]
        for change in filter(set(found["change"]).__contains__, changes):
            guide.append((Mark(*palette.CHANGE_STYLES[change]), changes[change]))
        hollow = Mark("none", "^", outline=palette.INK)
        guide += [(hollow, "tentative")] * int(found["tentative"].any())
        guide += [(Mark(_FRAGILE, "s"), "fragile")] * int(found["fragile"].any())
    title = contrast_name(comparison, pair, "against")
    heading = f"Below, mean {comparison.settings.family.unit_name}"
    return draw_matrix(ax, comparison, options, weights, title, heading, marks, guide)


def draw_matrix(
    target: Target,
    result: Result,
    options: Options,
    weights: Floats,
    title: str,
    heading: str,
    marks: dict[tuple[int, int], Mark] | None = None,
    guide: Paragraph = (),
) -> Axes:
    """With `marks`, whose sizes are shares of a cell, those take the upper triangle."""
    items = result.sample.focus_items
    communities = [item.community for item in items]
    order, n = by_community(communities), len(items)
    if n > _LONGEST_LIST and not any(communities):
        order = leaves_list(linkage(np.abs(weights).max() - np.abs(to_edges(weights)), "average"))
    short = list(short_labels(item_texts(options, items).values(), 44).values())
    rows = columns = [short[i] for i in order]
    if options.labels == "numbers" or max(map(ems, rows)) > 9:
        columns = [str(i + 1) for i in order]
        rows = [f"{row}  {number}" for row, number in zip(rows, columns, strict=True)]
    cell = float(np.clip(40 / n, 1.15, 3.2))
    grid = np.array([max(map(ems, rows)) + 1.2, max(map(ems, columns)) + 3.4])
    width = max(grid[0] + n * cell + 1, 40)
    grid[0] += (width - grid[0] - n * cell - 1) / 2

    largest = float(np.abs(weights).max()) or 1
    large, small = round_sizes(largest)
    scale: list[tuple[Mark | None, str]] = [(None, f"{heading}:")]
    for value in (large, small, -small):
        scale.append((Mark(to_hex(tuple(_shade(value / largest))), "s"), typeset(f"{value:+g}")))
    legend = [[*scale, *minimum_guide(options.minimum)], guide]
    pen = open_sheet(target, width, grid[1] + n * cell + 0.8, legend)  # type: ignore[arg-type]
    pen.text(grid[0] + n * cell / 2, 1.3, title, "center", 1.2)
    shown = weights[order][:, order]
    shown = np.where(np.abs(shown) >= (options.minimum or 0), shown, 0)
    colours = _shade((shown if marks is None else np.tril(shown)) / largest)
    colours[range(n), range(n)] = 0.85, 0.85, 0.85, 1
    (left, top), (right, bottom) = grid, grid + n * cell
    limits = {"xlim": pen.ax.get_xlim(), "ylim": pen.ax.get_ylim()}
    pen.ax.imshow(colours, extent=(left, right, bottom, top), interpolation="none")
    pen.ax.set(**limits)
    _rule(pen.ax, grid, cell, [communities[i] for i in order], pen.em)
    level = max(map(ems, columns)) < cell - 0.3
    for place, (row, column) in enumerate(zip(rows, columns, strict=True)):
        pen.text(left - 0.5, top + (place + 0.5) * cell, row, "right")
        if level:
            pen.text(left + (place + 0.5) * cell, top - 0.9, column, "center")
        else:
            pen.upright_text(left + (place + 0.5) * cell, top - 0.5, column)
    if marks:
        cells = np.sort(np.argsort(order)[np.array(list(marks))], axis=1)[:, ::-1]
        sized = [Mark(x.colour, x.marker, 0.85 * cell * x.size, x.outline) for x in marks.values()]
        pen.marks(grid + (cells + 0.5) * cell, sized)
    return pen.ax


def _shade(shares: Floats | float) -> Floats:
    """Faster than in proportion at first, or weak edges would not show."""
    return np.asarray(_SHADES(0.5 + np.sign(shares) * np.abs(shares) ** 0.75 / 2))


def _rule(ax: Axes, corner: Floats, cell: float, blocks: Sequence[str | None], em: float) -> None:
    """Faint lines between items, and dark ones round communities."""
    n = len(blocks)
    for dark, colour in ((False, "#e4e4e4"), (True, palette.MUTED)):
        at = [k for k in range(n + 1) if dark == (k % n == 0 or blocks[k] != blocks[k - 1])]
        lines = np.array([[[k, 0], [k, n]] for k in at]).reshape(-1, 2, 2)
        segments = corner + cell * np.concatenate([lines, lines[..., ::-1]])
        drawn = LineCollection(list(segments), colors=colour, linewidths=0.06 * em)
        ax.add_collection(drawn, autolim=False)
