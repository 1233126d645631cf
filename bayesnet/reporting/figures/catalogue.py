"""Which plot each name stands for, and the options that it takes."""

from collections.abc import Callable
from numbers import Integral
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from bayesnet.declaring import impossible
from bayesnet.errors import InputError
from bayesnet.options import FigureOptions, Labels
from bayesnet.reporting import look
from bayesnet.reporting.figures import fit, networks, single, stability
from bayesnet.reporting.figures.across import plot_across
from bayesnet.reporting.figures.canvas import Target, choose, refuse_unused
from bayesnet.reporting.figures.centrality import plot_centrality
from bayesnet.reporting.figures.communities import plot_communities
from bayesnet.reporting.figures.crosscheck import plot_crosscheck
from bayesnet.reporting.figures.forest import plot_forest
from bayesnet.reporting.figures.heterogeneity import plot_heterogeneity
from bayesnet.reporting.figures.matrix import plot_matrix
from bayesnet.reporting.figures.null import plot_null
from bayesnet.reporting.figures.options import Options
from bayesnet.reporting.figures.power import plot_power
from bayesnet.reporting.figures.predictability import plot_predictability
from bayesnet.reporting.figures.priors import plot_priors
from bayesnet.reporting.figures.similarity import plot_similarity
from bayesnet.reporting.figures.thresholds import plot_thresholds
from bayesnet.reporting.figures.trend import plot_trend
from bayesnet.results import Check, Comparison, Network, Posterior, Result

ResultPlot = Callable[[Any, Target, Options], Axes]
CheckPlot = Callable[[Check, pd.DataFrame, Target], Axes]

_ONE_NETWORK: dict[str, tuple[ResultPlot, tuple[str, ...]]] = {
    "network": (single.plot_one_network, ("layout", "minimum")),
    "matrix": (single.plot_one_matrix, ("minimum",)),
    "communities": (plot_communities, ("top",)),
}
# By result and kind, the default first: the plot, and the options that it takes besides `labels`.
PLOTS: dict[type[Result], dict[str, tuple[ResultPlot, tuple[str, ...]]]] = {
    Comparison: {
        "networks": (networks.plot_networks, ("groups", "layout", "minimum")),
        "posterior": (networks.plot_posterior_networks, ("groups", "layout", "minimum")),
        "pooled": (networks.plot_pooled, ("groups", "layout", "minimum")),
        "difference": (networks.plot_difference, ("groups", "layout", "minimum")),
        "matrix": (plot_matrix, ("groups", "minimum")),
        "forest": (plot_forest, ("groups", "top")),
        "crosscheck": (plot_crosscheck, ("groups", "top")),
        "null": (plot_null, ("groups", "test", "edge")),
        "centrality": (plot_centrality, ("groups", "measure", "top")),
        "thresholds": (plot_thresholds, ("groups", "top")),
        "communities": (plot_communities, ("top",)),
        "across": (plot_across, ("groups", "edge", "measure", "item")),
        "trend": (plot_trend, ("edge", "measure", "item")),
        "similarity": (plot_similarity, ("groups",)),
        "heterogeneity": (plot_heterogeneity, ("top",)),
    },
    Network: _ONE_NETWORK,
    Posterior: _ONE_NETWORK
    | {
        "edges": (single.plot_posterior_edges, ()),
        "centrality": (single.plot_posterior_centrality, ("measure",)),
    },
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


def plot_result(result: Result, kind: str | None = None, ax: Target = None, **given: Any) -> Axes:
    """The result's own `plot` describes the options."""
    plots = PLOTS[type(result)]
    kind = choose("kind", kind, plots)
    plot, takes = plots[kind]
    refuse_unused(kind, **{name: given[name] for name in given if name not in ("labels", *takes)})
    if (top := given.get("top")) is not None and not (isinstance(top, Integral) and int(top) >= 1):
        raise impossible("top", top, "Give a whole number of rows, from 1.")
    return plot(result, ax, look.read(Options(**given)))


def taken(result: Result, kind: str | None, given: FigureOptions) -> dict[str, Any]:
    """Those of the options for all figures that apply to this one."""
    takes = PLOTS[type(result)][choose("kind", kind, PLOTS[type(result)])][1]
    return {x: y for x, y in given.those_of(FigureOptions).items() if x in ("labels", *takes)}


def plot_check(
    check: Check,
    ax: Target = None,
    *,
    kind: str | None = None,
    group: str | None = None,
    measure: str | None = None,
    labels: Labels | None = None,
) -> Axes:
    """`Check.plot` describes the options."""
    kind = choose("kind", kind, CHECK_PLOTS[check.kind])
    plot, one_at_a_time = CHECK_PLOTS[check.kind][kind]
    rows = check.tables[kind]
    if rows.empty:
        raise InputError(f"The {kind} table of this check is empty, so there is nothing to plot.")
    for column, value in (("group", group), ("measure", measure)):
        if column not in rows:
            refuse_unused(kind, **{column: value})
        if value is not None or column in one_at_a_time:
            rows = rows[rows[column] == choose(column, value, rows[column])]
    if items := look.items_in(rows):
        rows = look.relabelled(rows, look.item_texts(FigureOptions(labels=labels), items))
    return plot(check, rows, ax)
