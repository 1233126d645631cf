"""Panels of nodes and edges, with their legend, all inside one Axes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PatchCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import Ellipse

from bayesnet.reporting import palette
from bayesnet.reporting.figures.canvas import Target, axes_for
from bayesnet.reporting.figures.fonts import verbatim
from bayesnet.reporting.labels import clipped, columns
from bayesnet.reporting.node_map import COLUMN_WIDTH, LINE_HEIGHT, NodeMap

UNPROVEN = "#a0a0a0"
# In ems of the node labels.
_TITLE, _GUTTER, _LEGEND_LINE, _KEY_LINE, _SWATCH = 2.6, 3.5, 1.7, 1.35, 2.6


@dataclass(frozen=True)
class Stroke:
    """How an edge is drawn. `strength` is from 0 to 1."""

    colour: str
    strength: float
    dashed: bool = False

    @property
    def width(self) -> float:
        return 0.035 + 0.52 * self.strength

    @property
    def opacity(self) -> float:
        return min(1, 0.16 + 1.5 * self.strength)


@dataclass(frozen=True)
class Panel:
    title: str
    edges: list[tuple[int, int, Stroke]]

    @property
    def faintest_first(self) -> list[tuple[int, int, Stroke]]:
        return sorted(self.edges, key=lambda edge: (edge[2].colour != UNPROVEN, edge[2].strength))


def signed_stroke(weight: float, largest: float, dashed: bool = False) -> Stroke:
    colour = palette.POSITIVE if weight > 0 else palette.NEGATIVE
    return Stroke(colour, abs(weight) / largest, dashed)


def draw_diagram(
    target: Target, nodes: NodeMap, panels: Sequence[Panel], guide: list[tuple[Stroke | None, str]]
) -> Axes:
    across = 2 if len(panels) == 4 else min(len(panels), 3)
    pitch = np.array([nodes.side + _GUTTER, nodes.side + _TITLE + 1])
    width, bottom = pitch * [across, math.ceil(len(panels) / across)]
    fills = [(fill, clipped(name, 30)) for name, fill in nodes.communities.items()]
    entries, bottom = _flow([guide, fills], width, bottom)
    key, bottom = _key_positions(nodes.key, width, bottom)
    height = bottom + 0.5

    inches_per_em = (7.5 if len(nodes.names) <= 60 else 6.5) / 72
    ax = axes_for(target, width * inches_per_em, height * inches_per_em, bare=True)
    ax.set(xlim=(0, width), ylim=(height, 0), aspect="equal")
    ax.set_axis_off()
    pen = _Pen(ax, em=min(ax.bbox.width / width, ax.bbox.height / height) * 72 / ax.figure.dpi)
    for index, panel in enumerate(panels):
        corner = pitch * divmod(index, across)[::-1] + [_GUTTER / 2, _TITLE]
        title = clipped(panel.title, int(pitch[0] / (1.2 * COLUMN_WIDTH)))
        pen.text(corner[0] + nodes.side / 2, corner[1] - _TITLE / 2, title, "center", size=1.2)
        centres = nodes.centres + corner
        ordered = panel.faintest_first
        pen.lines([centres[[i, j]] for i, j, _ in ordered], [stroke for *_, stroke in ordered])
        pen.ellipses(centres, nodes.radii, nodes.fills)
        for (x, y), lines in zip(centres, nodes.labels, strict=True):
            for row, line in enumerate(lines):
                pen.text(x, y + (row - (len(lines) - 1) / 2) * LINE_HEIGHT, line, "center")
    for x, y, sample, label in entries:
        if isinstance(sample, Stroke):
            pen.lines([np.array([[x, y], [x + _SWATCH - 0.5, y]])], [sample])
        elif sample:
            pen.ellipses(np.array([[x + _SWATCH / 2, y]]), np.array([0.6, 0.6]), [sample])
        pen.text(x + _SWATCH * bool(sample), y, label)
    for x, y, line in key:
        pen.text(x, y, line)
    return ax


def _flow(
    paragraphs: Sequence[Sequence[tuple[Stroke | str | None, str]]], width: float, top: float
) -> tuple[list[tuple[float, float, Stroke | str | None, str]], float]:
    """Set legend entries in centred lines. Returns their places and the bottom of the last."""
    placed = []
    for entries in filter(None, paragraphs):
        lines: list[list[tuple[float, Stroke | str | None, str]]] = [[]]
        used = [0.0]
        for sample, label in entries:
            length = _SWATCH * bool(sample) + columns(label) * COLUMN_WIDTH * 0.92 + 1
            if lines[-1] and used[-1] + length > width:
                lines.append([])
                used.append(0.0)
            lines[-1].append((used[-1], sample, label))
            used[-1] += length
        for line, length in zip(lines, used, strict=True):
            left = (width - length + 1) / 2
            placed += [(left + x, top + _LEGEND_LINE / 2, sample, text) for x, sample, text in line]
            top += _LEGEND_LINE
    return placed, top


def _key_positions(
    key: list[str], width: float, top: float
) -> tuple[list[tuple[float, float, str]], float]:
    if not key:
        return [], top
    pitch = max(map(columns, key)) * COLUMN_WIDTH * 0.92 + 1
    across = max(1, int(width // pitch))
    down = math.ceil(len(key) / across)
    left = max(0.5, (width - math.ceil(len(key) / down) * pitch) / 2)
    placed = [
        (left + i // down * pitch, top + (i % down + 1) * _KEY_LINE, line)
        for i, line in enumerate(key)
    ]
    return placed, top + (down + 0.5) * _KEY_LINE


@dataclass(frozen=True)
class _Pen:
    """Draws in ems, of which one is `em` points."""

    ax: Axes
    em: float

    def text(self, x: float, y: float, text: str, align: str = "left", size: float = 1) -> None:
        baseline = y + 0.35 * size
        font: dict[str, Any] = verbatim(text) | {"fontsize": self.em * size, "color": palette.INK}
        self.ax.text(x, baseline, text, ha=align, va="baseline", zorder=4, **font)

    def lines(self, segments: list[np.ndarray], strokes: list[Stroke]) -> None:
        if not segments:
            return
        self.ax.add_collection(
            LineCollection(
                segments,
                colors=[to_rgba(s.colour, s.opacity) for s in strokes],
                linewidths=[self.em * s.width for s in strokes],
                linestyles=[(0, (2.2, 1.1)) if s.dashed else "solid" for s in strokes],
            ),
            autolim=False,
        )

    def ellipses(self, centres: np.ndarray, radii: np.ndarray, fills: list[str]) -> None:
        shapes = [Ellipse(tuple(centre), *(2 * radii)) for centre in centres]
        outline: dict[str, Any] = {"edgecolors": "#555555", "linewidths": 0.07 * self.em}
        nodes = PatchCollection(shapes, facecolors=fills, zorder=3, **outline)
        self.ax.add_collection(nodes, autolim=False)
