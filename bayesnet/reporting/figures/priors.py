"""How each edge's probability of differing moves under a tighter and a wider prior."""

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from bayesnet.reporting import palette
from bayesnet.reporting.figures import canvas
from bayesnet.results import Check


def plot_priors(check: Check, rows: pd.DataFrame, ax: canvas.Target) -> Axes:
    ax = canvas.axes_for(ax, 5.5, 4.2)
    ax.axline((0, 0), slope=1, color=palette.MUTED, linewidth=0.6)
    entries: list[tuple[Artist, str]] = []
    for prior, colour, marker in (("tighter", "#e69f00", "v"), ("wider", "#0072b2", "^")):
        x, y = rows["prob_differs"], rows[f"prob_differs_{prior}"]
        changed = rows["verdict"].astype(str) != rows[f"verdict_{prior}"].astype(str)
        ax.plot(x, y, marker, color=colour, markersize=4, alpha=0.7, mew=0)
        (rings,) = ax.plot(
            x[changed], y[changed], "o", color=palette.INK, ms=8, mfc="none", mew=0.7
        )
        entries.append((canvas.mark(colour, marker), f"{prior} prior"))
    ax.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
    title = "Probability that each edge differs"
    canvas.describe(ax, title, "Under the prior used", "Under the other prior")
    canvas.legend(ax, [*entries, (rings, "verdict changes")])
    return ax
