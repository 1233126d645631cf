"""How many edges differ by each grouping column, with its verdict and overall test beside."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from bayesnet.measures.statistics import OVERALL, global_tests
from bayesnet.reporting import numbers, palette, tables, terms
from bayesnet.reporting.figures import canvas
from bayesnet.reporting.figures.standings import plain_verdicts
from bayesnet.reporting.labels import short_labels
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
    beside = [tables.text_column("edges", shares), *_tests(overview.table)[:2]]
    height = canvas.rows_height(len(results)) + 0.08 * len(results) + 0.1
    ax = canvas.axes_for(ax, canvas.rows_width(labels, beside) + 0.6, height)
    rows, total = np.arange(len(results)), np.zeros(len(results), int)
    entries: list[tuple[Artist, str]] = []
    named = [plain_verdicts(result, result.edges["verdict"]) for result in results]
    for name, (verdicts, style) in _BARS.items():
        counts = np.array([each.isin(verdicts).sum() for each in named])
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


def _tests(table: pd.DataFrame) -> list[tables.Column]:
    """Each comparison's headline, then its p-values with the overall one first."""
    labels = global_tests()
    shown = [tables.text_column("verdict", table["verdict"])] if "verdict" in table else []
    for test in sorted(labels, key=OVERALL.__ne__):
        if f"{test}_p" in table and (values := table[f"{test}_p"]).notna().any():
            cells = map(numbers.p_value, values, table["resamples"])
            shown.append(tables.Column(f"{labels[test].lower()} p", list(cells), list(values)))
    return shown
