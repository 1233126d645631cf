"""The edges that differ between two groups, on the layout of their networks."""

import pandas as pd
from matplotlib.axes import Axes

from bayesnet.reporting import palette, terms
from bayesnet.reporting.figures.canvas import Target
from bayesnet.reporting.figures.diagram import UNPROVEN, Panel, Stroke, draw_diagram, signed_stroke
from bayesnet.reporting.figures.options import (
    Options,
    chosen_pair,
    contrast_name,
    group_names,
    of_pair,
)
from bayesnet.reporting.node_map import map_nodes
from bayesnet.results import Comparison

_FRAGILE = palette.VERDICT_STYLES["fragile"][0]


def plot_difference(comparison: Comparison, ax: Target, options: Options) -> Axes:
    pair = chosen_pair(comparison, options)
    panel = difference_panel(comparison, pair)
    strokes = [stroke for *_, stroke in panel.edges]
    first, second = (group_names(comparison)[label] for label in pair)
    guide: list[tuple[Stroke | None, str]] = [(None, "No edge was shown to differ.")]
    if any(stroke.colour not in (UNPROVEN, _FRAGILE) for stroke in strokes):
        guide = [
            (Stroke(palette.POSITIVE, 0.6), f"higher in {first}"),
            (Stroke(palette.NEGATIVE, 0.6), f"higher in {second}"),
            (Stroke(palette.INK, 1), f"by {_sizes(comparison.edges).abs().max():.2f}"),
        ]
    if any(stroke.dashed and stroke.colour != _FRAGILE for stroke in strokes):
        guide.append((Stroke(palette.INK, 0.4, dashed=True), "one engine only"))
    if any(stroke.colour == _FRAGILE for stroke in strokes):
        guide.append((Stroke(_FRAGILE, 0.3, dashed=True), "fragile"))
    if any(stroke.colour == UNPROVEN for stroke in strokes):
        guide.append((Stroke(UNPROVEN, 0.2), "not established"))
    return draw_diagram(ax, map_nodes(list(comparison.networks.values())), [panel], guide)


def difference_panel(comparison: Comparison, pair: tuple[str, str]) -> Panel:
    index = {item.name: i for i, item in enumerate(comparison.sample.focus_items)}
    table = comparison.edges.assign(drawn=_sizes(comparison.edges))
    largest = float(table["drawn"].abs().max())
    edges = []
    for edge in of_pair(
        table[(table["drawn"] != 0) | (table["verdict"] == "fragile")], pair
    ).itertuples():
        if edge.verdict in terms.DISCOVERIES:
            disputed = terms.has_both_engines(comparison) and edge.verdict != "both"
            stroke = signed_stroke(edge.drawn, largest, dashed=disputed)
        elif edge.verdict == "fragile":
            stroke = Stroke(_FRAGILE, 0.3, dashed=True)
        else:
            stroke = Stroke(UNPROVEN, 0.35 * abs(edge.drawn) / largest)
        edges.append((index[edge.item_a], index[edge.item_b], stroke))
    return Panel(contrast_name(comparison, pair), edges)


def _sizes(edges: pd.DataFrame) -> pd.Series:
    """Discoveries at their posterior mean, unless the test alone found one of the other sign."""
    contrary = (edges["verdict"] != "bayes_only") & (edges["difference"] * edges["post_mean"] < 0)
    measured = edges["verdict"].isin(terms.DISCOVERIES) & edges["post_mean"].notna() & ~contrary
    return edges["difference"].mask(measured, edges["post_mean"])
