"""Names beside the points of a scatter plot."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from bayesnet.numerics.arrays import Floats
from bayesnet.reporting import palette
from bayesnet.reporting.figures.canvas import FONT_SIZE
from bayesnet.reporting.fonts import ems, verbatim

_SIZE = FONT_SIZE - 1
_ADJACENT = 6  # points from a dot, within which a name needs no line


def name_points(ax: Axes, names: Sequence[str], points: Floats, dots: Floats, reach: int) -> int:
    """Put each name in the nearest free place within `reach` points, if any, clear of all `dots`.

    Call it last, as it fixes where the axes stand. Returns how many names found a place.
    """
    figure = ax.figure.figure
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    ax.apply_aspect()
    scale = 72 / figure.dpi
    frame = Bbox(ax.bbox.get_points() * scale)
    dots = ax.transData.transform(dots) * scale
    steps = np.arange(-reach, reach + 1, 5)
    places = np.array(sorted(product(steps, steps), key=lambda at: np.hypot(at[0], 1.2 * at[1])))
    centres, halves = dots, np.full(dots.shape, 6.0)  # of the boxes that are taken
    for name, point in zip(names, points, strict=True):
        half = np.array([ems(name), 1.15]) * _SIZE / 2
        origin = ax.transData.transform(point) * scale
        offsets = places + np.sign(places) * half * [1, 0.5]
        at = origin + offsets
        free = ((at - half >= frame.min) & (at + half <= frame.max)).all(axis=1)
        # It may come nearer to its own dot than to any other.
        own = np.isclose(centres, origin).all(axis=1, keepdims=True)
        clear = np.abs(at[:, None] - centres) >= half + np.where(own, 2.5, halves)
        free &= clear.any(axis=2).all(axis=1)
        if not free.any():
            continue
        best = free.argmax()
        centres = np.vstack([centres, at[best]])
        halves = np.vstack([halves, np.add(half, [1.5, 0])])
        line = {"arrowstyle": "-", "color": palette.MUTED, "lw": 0.4, "shrinkA": 0}
        ax.annotate(
            name,
            tuple(point),
            xytext=tuple(offsets[best]),
            textcoords="offset points",
            ha="center",
            va="center",
            fontsize=_SIZE,
            bbox={"facecolor": "none", "linewidth": 0, "pad": 0.5},
            arrowprops=line if np.abs(places[best]).max() > _ADJACENT else None,
            in_layout=False,
            **verbatim(name),
        )
    return len(centres) - len(dots)
