"""Which plot each name stands for, and the options that it takes."""

from collections.abc import Callable, Sequence

import pandas as pd
from matplotlib.axes import Axes

from bayesnet.errors import InputError
from bayesnet.records import CheckRecord, ComparisonRecord
from bayesnet.reporting.figures import fit, stability
from bayesnet.reporting.figures.canvas import Target, choose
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

ComparisonPlot = Callable[[ComparisonRecord, Target, Options], Axes]
CheckPlot = Callable[[CheckRecord, pd.DataFrame, Target], Axes]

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
    comparison: ComparisonRecord,
    kind: str = "networks",
    ax: Target = None,
    *,
    groups: Sequence[str] | None = None,
    top: int | None = None,
    measure: str | None = None,
    test: str | None = None,
    edge: Sequence[str] | None = None,
) -> Axes:
    """Draw one figure of a comparison.

    Parameters
    ----------
    kind : str
        "networks", "difference", "forest", "crosscheck", "null", "centrality" or "thresholds".
    groups : list of str
        The groups to show. A plot of differences takes two, by default the first two.
    top : int
        The most rows (forest, centrality, thresholds) or named points (crosscheck).
    measure : str
        The centrality; by default strength.
    test, edge
        For the null plot: "structure" (the default) or "global_strength", or else two items.
    """
    plot, takes = COMPARISON_PLOTS[choose("kind", kind, COMPARISON_PLOTS)]
    options = Options(groups, top, measure, test, edge)
    for name, value in vars(options).items():
        if value is not None and name not in ("groups", *takes):
            raise InputError(f"{name}= does not apply to the {kind} plot. Leave it out.")
    if top is not None and (top < 1 or top != int(top)):
        raise InputError(f"top={top!r} is not a number of rows. Give a whole number from 1.")
    return plot(comparison, ax, options)


def plot_check(
    check: CheckRecord,
    ax: Target = None,
    *,
    kind: str | None = None,
    group: str | None = None,
    measure: str | None = None,
) -> Axes:
    """Draw one of a check's tables.

    Parameters
    ----------
    kind : str
        For stability: "case_dropping" (the default), "edges", "nodes", "edge_differences" or
        "node_differences". For model fit: "pairs" (the default) or "shares".
    group, measure : str
        Show only this group or centrality. A plot that has room for one takes the first.
    """
    kind = choose("kind", kind, CHECK_PLOTS[check.kind])
    plot, single = CHECK_PLOTS[check.kind][kind]
    rows = check.tables[kind]
    if rows.empty:
        raise InputError(f"The {kind} table of this check is empty, so there is nothing to plot.")
    for column, value in (("group", group), ("measure", measure)):
        if value is not None and column not in rows:
            raise InputError(f"{column}= does not apply to the {kind} plot. Leave it out.")
        if value is not None or column in single:
            rows = rows[rows[column] == choose(column, value, rows[column])]
    return plot(check, rows, ax)
