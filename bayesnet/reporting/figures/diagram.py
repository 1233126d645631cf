"""Panels of nodes and edges. Many are drawn small, beside one that has the names."""

import math
from itertools import count, islice

import numpy as np
from matplotlib.axes import Axes

from bayesnet.numerics.arrays import Floats
from bayesnet.reporting.figures.canvas import Target
from bayesnet.reporting.figures.sheet import Mark, Pen, open_sheet
from bayesnet.reporting.figures.strokes import Panel, View
from bayesnet.reporting.fonts import ems
from bayesnet.reporting.labels import clipped
from bayesnet.reporting.node_map import LINE_HEIGHT, NodeMap

MOST_PANELS = 6  # of full size
# In ems of the node labels.
_TITLE, _GUTTER, _PAGE, _NARROWEST = 2.4, 2.0, 84.0, 40.0

Placed = list[tuple[Panel, Floats, float]]  # with the corner of its square, and its scale


def draw_diagram(target: Target, nodes: NodeMap, view: View) -> Axes:
    narrowest = max([_NARROWEST, *(ems(line) + 1.2 for line in nodes.key)])
    if len(view.panels) > MOST_PANELS:
        placed, width, height = _multiples(nodes.side, view.panels, view.average)
    else:
        placed, width, height = _grid(nodes.side, view.panels, narrowest)
    fills = [
        (Mark(fill, outline="#555555"), clipped(name, 30))
        for name, fill in nodes.communities.items()
    ]
    pen = open_sheet(target, width, height, [view.guide, fills], nodes.key)
    nodes.paths(list({(i, j) for panel, *_ in placed for i, j, _ in panel.edges}))  # all at once
    for each in placed:
        _draw_panel(pen, nodes, *each, width if len(placed) == 1 else nodes.side * each[2] + 1)
    return pen.ax


def _grid(side: float, panels: list[Panel], narrowest: float) -> tuple[Placed, float, float]:
    pitch = np.array([side + _GUTTER, side + _TITLE + 0.5])
    most = 2 if len(panels) == 4 or 3 * pitch[0] > _PAGE else 3
    across, down = min(len(panels), most), math.ceil(len(panels) / most)
    width = max(across * pitch[0], narrowest)
    placed = []
    for index, panel in enumerate(panels):
        row, column = divmod(index, across)
        left = (width - min(across, len(panels) - row * across) * pitch[0] + _GUTTER) / 2
        placed.append((panel, pitch * [column, row] + [left, _TITLE], 1.0))
    return placed, width, down * pitch[1]


def _multiples(side: float, panels: list[Panel], named: Panel) -> tuple[Placed, float, float]:
    """A grid of small panels, whose top left cells hold the `named` one at full size."""
    across = max(4, round(math.sqrt(1.2 * len(panels)) + 0.7))
    width = max(_PAGE, 2 * side + _GUTTER, 8 * across)
    pitch = np.array([width / across, width / across + _TITLE - 0.5])
    spanned = np.ceil((side + np.array([0, _TITLE])) / pitch)
    corner = (spanned * pitch - side + [0, _TITLE]) / 2
    cells = (np.array(divmod(index, across)[::-1]) for index in count())
    free = list(islice((cell for cell in cells if (cell >= spanned).any()), len(panels)))
    scale = min((pitch[0] - 0.5) / side, 1)
    inset = np.array([(pitch[0] - scale * side) / 2, _TITLE])
    small = [(x, at * pitch + inset, scale) for x, at in zip(panels, free, strict=True)]
    return [(named, corner, 1.0), *small], width, max(free[-1][1] + 1, spanned[1]) * pitch[1] + 1


def _draw_panel(
    pen: Pen, nodes: NodeMap, panel: Panel, corner: Floats, scale: float, room: float
) -> None:
    side, size, title = nodes.side * scale, 1.2 if scale == 1 else 1, panel.title
    if size * ems(title) > room:  # Size goes, then the count, before a name is cut.
        size = 1
    if ems(title) > room:
        title = title.rpartition(" (n = ")[0] or title
        title = clipped(title, int(len(title) * room / ems(title)))
    pen.text(corner[0] + side / 2, corner[1] - size * 0.8, title, "center", size)
    ordered, centres = panel.faintest_first, corner + scale * nodes.centres
    paths = [corner + scale * path for path in nodes.paths([(i, j) for i, j, _ in ordered])]
    pen.lines(paths, [stroke for *_, stroke in ordered], scale**0.6)
    if scale < 1:
        size = 1.3 * scale * nodes.radii.min()
        pen.marks(centres, [Mark(fill, "o", size, "#777777") for fill in nodes.fills])
        return
    pen.ellipses(centres, nodes.radii, nodes.fills, 0.07)
    for (x, y), lines in zip(centres, nodes.labels, strict=True):
        for row, line in enumerate(lines):
            pen.text(x, y + (row - (len(lines) - 1) / 2) * LINE_HEIGHT, line, "center")
