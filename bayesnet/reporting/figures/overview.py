"""How many edges differ by each grouping column, with its verdict and overall test beside."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from bayesnet.measures.statistics import OVERALL
from bayesnet.reporting import palette, tables, terms
from bayesnet.reporting.figures import canvas
from bayesnet.reporting.figures.standings import plain_verdicts
from bayesnet.reporting.labels import short_labels
from bayesnet.reporting.prose.splits import p_values
from bayesnet.results import Overview

_FRAGILE = palette.VERDICT_STYLES["fragile"][0]
_BARS: dict[str, tuple[list[str], dict[str, Any]]] = {
    "differs": (["differs", "changes"], {"color": palette.INK}),
    "tentative": (["tentative"], {"color": palette.CONTEXT}),
    "fragile": (["fragile"], {"fill": False, "edgecolor": _FRAGILE, "hatch": "////"}),
}


def plot_overview(overview: Overview, ax: canvas.Target = None) -> Axes:
    results = list(overview.comparisons.values())
    labels = list(short_labels(list(overview.comparisons), 32).values())
    shares = [f"{len(terms.discoveries(x.edges)):,} of {len(x.edges):,}" for x in results]
    verdicts = [result.verdict for result in results]
    beside = [tables.text_column("edges", shares), tables.text_column("verdict", verdicts)]
    # Files saved before there was an overall test have the structure test's.
    if tested := p_values(results, OVERALL) or p_values(results, "structure"):
        beside.append(replace(tested, heading=tested.heading.lower()))
    height = canvas.rows_height(len(results)) + 0.08 * len(results) + 0.1
    ax = canvas.axes_for(ax, canvas.rows_width(labels, beside) + 0.6, height)
    rows, total = np.arange(len(results)), np.zeros(len(results), int)
    entries: list[tuple[Artist, str]] = []
    named = [plain_verdicts(result, result.edges["verdict"]) for result in results]
    for name, (words, style) in _BARS.items():
        counts = np.array([each.isin(words).sum() for each in named])
        if counts.any() or name == "differs":
            entries.append((ax.barh(rows, counts, 0.6, total, **style)[0], name))
            total += counts
    canvas.columns_beside(ax, beside)
    canvas.label_rows(ax, labels, shaded=False)  # A stripe would look like a bar.
    ax.set_xlim(0, max(total.max(), 1))
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    canvas.describe(ax, "Edges that differ", "Edges, counted once for each comparison of groups")
    canvas.legend(ax, entries)
    return ax
