"""Which plot each name stands for, and the options that it takes."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from bayesnet.declaring import impossible
from bayesnet.errors import InputError
from bayesnet.reporting.figures import fit, stability
from bayesnet.reporting.figures.canvas import Target, choose, refuse_unused
from bayesnet.reporting.figures.centrality import plot_centrality
from bayesnet.reporting.figures.crosscheck import plot_crosscheck
from bayesnet.reporting.figures.difference import plot_difference
from bayesnet.reporting.figures.forest import plot_forest
from bayesnet.reporting.figures.networks import plot_networks
from bayesnet.reporting.figures.null import plot_null
from bayesnet.reporting.figures.options import Options
from bayesnet.reporting.figures.power import plot_power
from bayesnet.reporting.figures.predictability import plot_predictability
from bayesnet.reporting.figures.priors import plot_priors
from bayesnet.reporting.figures.thresholds import plot_thresholds
from bayesnet.results import Check, Comparison

ComparisonPlot = Callable[[Comparison, Target, Options], Axes]
CheckPlot = Callable[[Check, pd.DataFrame, Target], Axes]

# Each plot, with the options that it takes besides `groups`.
COMPARISON_PLOTS: dict[str, tuple[ComparisonPlot, tuple[str, ...]]] = {
    "networks": (plot_networks, ()),
    "difference": (plot_difference, ()),
    "forest": (plot_forest, ("top",)),
    "crosscheck": (plot_crosscheck, ("top",)),
    "null": (plot_null, ("test", "edge")),
    "centrality": (plot_centrality, ("measure", "top")),
    "thresholds": (plot_thresholds, ("top",)),
}

# By check and table: the plot, and the columns of which it can show only one value at a time.
CHECK_PLOTS: dict[str, dict[str, tuple[CheckPlot, tuple[str, ...]]]] = {
    "stability": {
        "case_dropping": (stability.plot_case_dropping, ("group",)),
        "edges": (stability.plot_edge_intervals, ("group",)),
        "nodes": (stability.plot_node_intervals, ("measure",)),
        "edge_differences": (stability.plot_difference_tests, ("group",)),
        "node_differences": (stability.plot_difference_tests, ("group", "measure")),
    },
    "fit": {"pairs": (fit.plot_pair_fit, ()), "shares": (fit.plot_share_fit, ())},
    "priors": {"edges": (plot_priors, ())},
    "predictability": {"nodes": (plot_predictability, ())},
    "power": {"power": (plot_power, ())},
}


def plot_comparison(
    comparison: Comparison, kind: str = "networks", ax: Target = None, **given: Any
) -> Axes:
    """`Comparison.plot` describes the options."""
    plot, takes = COMPARISON_PLOTS[choose("kind", kind, COMPARISON_PLOTS)]
    refuse_unused(kind, **{name: given[name] for name in given if name not in ("groups", *takes)})
    if (top := given.get("top")) is not None and (top < 1 or top != int(top)):
        raise impossible("top", top, "Give a whole number of rows, from 1.")
    return plot(comparison, ax, Options(**given))


def plot_check(
    check: Check,
    ax: Target = None,
    *,
    kind: str | None = None,
    group: str | None = None,
    measure: str | None = None,
) -> Axes:
    """`Check.plot` describes the options."""
    kind = choose("kind", kind, CHECK_PLOTS[check.kind])
    plot, single = CHECK_PLOTS[check.kind][kind]
    rows = check.tables[kind]
    if rows.empty:
        raise InputError(f"The {kind} table of this check is empty, so there is nothing to plot.")
    for column, value in (("group", group), ("measure", measure)):
        if column not in rows:
            refuse_unused(kind, **{column: value})
        if value is not None or column in single:
            rows = rows[rows[column] == choose(column, value, rows[column])]
    return plot(check, rows, ax)
