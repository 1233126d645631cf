"""A drawing measured in ems of its lettering, with its legend, all inside one Axes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PatchCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import Ellipse

from bayesnet.numerics.arrays import Floats
from bayesnet.reporting import palette
from bayesnet.reporting.figures.canvas import PAGE_WIDTH, Target, axes_for
from bayesnet.reporting.figures.strokes import Stroke
from bayesnet.reporting.fonts import ems, verbatim

_LEGEND_LINE, _KEY_LINE, _SWATCH = 1.7, 1.35, 2.6
_POINTS = 6.0, 7.5  # lettering shrinks to fit a page, but only this far


@dataclass(frozen=True)
class Mark:
    """A marker, `size` ems across."""

    colour: str
    marker: str = "o"
    size: float = 1.1
    outline: str = "none"


Sample = Stroke | Mark | None
Paragraph = Sequence[tuple[Sample, str]]


@dataclass(frozen=True)
class Pen:
    """Draws in ems, of which one is `em` points."""

    ax: Axes
    em: float

    def text(self, x: float, y: float, text: str, align: str = "left", size: float = 1) -> None:
        self.ax.text(x, y + 0.35 * size, text, ha=align, **self._font(text, size))

    def upright_text(self, x: float, y: float, text: str) -> None:
        font = self._font(text, 1)
        self.ax.text(x + 0.35, y, text, rotation=90, rotation_mode="anchor", **font)

    def _font(self, text: str, size: float) -> dict[str, Any]:
        style = {"fontsize": self.em * size, "color": palette.INK, "va": "baseline", "zorder": 4}
        return verbatim(text) | style

    def lines(self, paths: Sequence[Floats], strokes: Sequence[Stroke], scale: float = 1) -> None:
        """Each halo goes just under its own line."""
        layers: list[tuple[Floats, Any, float, Any]] = []
        for path, stroke in zip(paths, strokes, strict=True):
            if stroke.halo:
                # It does not shrink with the line, or their colours would run together.
                width = stroke.width + (stroke.halo_width - stroke.width) / scale
                layers.append((path, to_rgba(stroke.halo, 0.8), width, "solid"))
            dashes = (0, (0.6 / stroke.width, 0.3 / stroke.width)) if stroke.dashed else "solid"
            layers.append((path, to_rgba(stroke.colour, stroke.opacity), stroke.width, dashes))
        if layers:
            segments, colours, widths, styles = zip(*layers, strict=True)
            points = self.em * scale * np.array(widths)
            drawn = LineCollection(
                segments, colors=colours, linewidths=points, linestyles=[*styles]
            )
            drawn.set_clip_on(False)  # It would be written out for every line of an SVG.
            self.ax.add_collection(drawn, autolim=False)

    def ellipses(self, centres: Floats, radii: Floats, fills: Sequence[str], line: float) -> None:
        shapes = [Ellipse(tuple(centre), *(2 * radii)) for centre in centres]
        outline: dict[str, Any] = {"edgecolors": "#555555", "linewidths": line * self.em}
        nodes = PatchCollection(shapes, facecolors=fills, zorder=3, **outline)
        self.ax.add_collection(nodes, autolim=False)

    def marks(self, places: Floats, marks: Sequence[Mark]) -> None:
        for marker in dict.fromkeys(mark.marker for mark in marks):
            rows = [row for row, mark in enumerate(marks) if mark.marker == marker]
            self.ax.scatter(
                places[rows, 0],
                places[rows, 1],
                s=[(self.em * marks[row].size) ** 2 for row in rows],
                marker=marker,
                facecolors=[marks[row].colour for row in rows],
                edgecolors=[marks[row].outline for row in rows],
                linewidths=0.09 * self.em,
                zorder=3,
                clip_on=False,
            )


def open_sheet(
    target: Target,
    width: float,
    height: float,
    legend: Sequence[Paragraph],
    key: Sequence[str] = (),
) -> Pen:
    """Room for a drawing of this size, with the legend and the key already set below it."""
    entries, bottom = _flow(legend, width, height)
    lines, bottom = _key_positions(key, width, bottom)
    height = bottom + 0.5
    inches_per_em = float(np.clip(72 * PAGE_WIDTH / width, *_POINTS)) / 72
    ax = axes_for(target, width * inches_per_em, height * inches_per_em, bare=True)
    ax.set(xlim=(0, width), ylim=(height, 0), aspect="equal")
    ax.set_axis_off()
    pen = Pen(ax, em=min(ax.bbox.width / width, ax.bbox.height / height) * 72 / ax.figure.dpi)
    for x, y, sample, label in entries:
        if isinstance(sample, Stroke):
            pen.lines([np.array([[x, y], [x + _SWATCH - 0.5, y]])], [sample])
        elif sample:
            pen.marks(np.array([[x + _indent(sample) / 2 - 0.2, y]]), [sample])
        pen.text(x + _indent(sample), y, label)
    for x, y, line in lines:
        pen.text(x, y, line)
    return pen


def _indent(sample: Sample) -> float:
    return _SWATCH if isinstance(sample, Stroke) else 1.8 * bool(sample)


def _flow(
    paragraphs: Sequence[Paragraph], width: float, top: float
) -> tuple[list[tuple[float, float, Sample, str]], float]:
    """Set legend entries in centred lines. Returns their places and the bottom of the last."""
    placed = []
    for entries in filter(None, paragraphs):
        lines: list[list[tuple[float, Sample, str]]] = [[]]
        used = [0.0]
        for sample, label in entries:
            length = _indent(sample) + ems(label) + 1.2
            if lines[-1] and used[-1] + length > width:
                lines.append([])
                used.append(0.0)
            lines[-1].append((used[-1], sample, label))
            used[-1] += length
        for line, length in zip(lines, used, strict=True):
            left = (width - length + 1.2) / 2
            placed += [(left + x, top + _LEGEND_LINE / 2, sample, text) for x, sample, text in line]
            top += _LEGEND_LINE
    return placed, top


def _key_positions(
    key: Sequence[str], width: float, top: float
) -> tuple[list[tuple[float, float, str]], float]:
    if not key:
        return [], top
    pitch = max(map(ems, key)) + 1.2
    across = max(1, int(width // pitch))
    down = math.ceil(len(key) / across)
    left = max(0.5, (width - math.ceil(len(key) / down) * pitch + 1.2) / 2)
    placed = [
        (left + i // down * pitch, top + (i % down + 1) * _KEY_LINE, line)
        for i, line in enumerate(key)
    ]
    return placed, top + (down + 0.5) * _KEY_LINE
