"""An edge, a centrality or a measure of whole networks, as each group's value and interval."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bayesnet.bayes.summaries import intervals
from bayesnet.errors import InputError
from bayesnet.measures.catalogue import CONSTRAINT
from bayesnet.messages import Option
from bayesnet.numerics.arrays import to_matrices
from bayesnet.reporting import terms
from bayesnet.reporting.figures import canvas
from bayesnet.reporting.figures.options import Options, chosen_edge
from bayesnet.results import Comparison

VALUES = ["value", "low", "high"]
POOLED = ["pooled_mean", "pooled_low", "pooled_high"]
_RENAMED = dict(zip(("post_mean", "post_low", "post_high"), VALUES, strict=True))


@dataclass(frozen=True)
class Quantity:
    """`groups` has `VALUES`, and perhaps `POOLED`, by group. `contrasts` are its tested rows.

    An axis covers at least `least_span`, so that what hardly differs does not fill it.
    """

    title: str
    unit: str
    groups: pd.DataFrame
    contrasts: pd.DataFrame
    least_span: float = 0


def widened(limits: tuple[float, float], span: float) -> tuple[float, float]:
    lacking = max(span - (limits[1] - limits[0]), 0) / 2
    return limits[0] - lacking, limits[1] + lacking


def chosen_quantity(comparison: Comparison, options: Options) -> Quantity:
    """By default, constraint."""
    if options.edge is not None:
        if options.measure is not None or options.item is not None:
            either = Option("edge"), " or ", Option("measure"), " (with any ", Option("item")
            raise InputError("Give ", *either, "), not both.")
        return _edge(comparison, options)
    if options.item is not None:
        return _centrality(comparison, options)
    if options.measure in set(comparison.centralities["measure"]):
        raise InputError(
            Option("measure", options.measure), " is an item's. Add ", Option("item"), "."
        )
    if comparison.measures.empty:
        remedy = " Compare again, or give ", Option("edge"), " or ", Option("item"), "."
        raise InputError("This result has no measures of each group's network.", *remedy)
    names = sorted(comparison.measures["test"].unique(), key=CONSTRAINT.__ne__)
    name = canvas.choose("measure", options.measure, names)
    label, meaning = comparison.tests.loc[name, ["label", "meaning"]]
    rows, tested = (x[x["test"] == name] for x in (comparison.measures, comparison.contrasts))
    return Quantity(label, meaning[:1].upper() + meaning[1:], rows.set_index("group"), tested)


def _edge(comparison: Comparison, options: Options) -> Quantity:
    sample, tested = comparison.sample, chosen_edge(comparison.edges, options.edge or ())
    first, second = tested[["item_a", "item_b"]].iloc[0]
    places = to_matrices(np.arange(len(sample.tested)), len(sample.items))
    edge = places[sample.names.index(first), sample.names.index(second)]
    if comparison.group_edges is not None:
        groups = chosen_edge(comparison.group_edges, (first, second)).set_index("group")
        groups = groups[[*_RENAMED, *POOLED * sample.is_pooled]]
    elif comparison.idata is not None:
        draws = comparison.idata["wide_posterior"]["edge_weight"].to_numpy()[..., edge]
        groups = pd.DataFrame(intervals(draws, comparison.settings.ci_prob), sample.group_labels)
    else:
        lasso = {x: each.matrix.loc[first, second] for x, each in comparison.networks.items()}
        groups = pd.DataFrame({"value": lasso, "low": np.nan, "high": np.nan})
    groups = groups.rename(columns=_RENAMED)
    if sample.unknown is not None:
        groups.loc[sample.unknown[:, edge], VALUES] = np.nan
    named = (options.labelled(comparison, x) for x in (tested, comparison.edges))
    unit = comparison.settings.family.unit_name.capitalize()
    return Quantity(
        canvas.edge_labels(*named)[0], unit, groups, tested, 2 * comparison.settings.rope
    )


def _centrality(comparison: Comparison, options: Options) -> Quantity:
    table = comparison.centralities
    measure = canvas.choose("measure", options.measure, table["measure"])
    item = canvas.choose("item", options.item, table["item"])
    rows, tested = (
        x[(x["measure"] == measure) & (x["item"] == item)] for x in (table, comparison.nodes)
    )
    groups = rows.set_index("group").rename(columns=_RENAMED)
    groups["value"] = groups["value"].fillna(groups["estimate"])
    lacking = comparison.sample.unknown_items[:, comparison.sample.names.index(item)]
    groups.loc[lacking, VALUES] = np.nan
    shown = options.labelled(comparison, rows)["item"].iloc[0]
    (name,) = canvas.item_labels([shown], options.labelled(comparison, table))
    unit = terms.spoken(measure).capitalize()
    return Quantity(f"{unit} of {name}", unit, groups, tested)
