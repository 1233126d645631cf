"""The report's figures, as captioned images."""

import base64
import io
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayesnet.reporting import terms
from bayesnet.reporting.figures import (
    plot_check,
    plot_comparison,
    plot_network,
    plot_overview,
    plot_posterior,
)
from bayesnet.reporting.figures.fonts import NO_FONT
from bayesnet.results import Check, Comparison, Network, Overview, Posterior
from bayesnet.results.base import Written

MOST_PAIRS = 3
# Text stays text, so the browser finds a font for any script and the file stays small.
_STYLE = ["default", {"svg.fonttype": "none", "svg.hashsalt": "bayesnet"}]
_PIXELS_PER_INCH = 118
_CAPTIONS = {
    "networks": "The lasso networks, on one layout and one scale. Blue edges are positive, red "
    "negative, and heavier edges stronger. A difference that shows here may be noise.",
    "difference": "Edges shown to differ, in colour, over the other lasso differences in grey. "
    "A coloured edge's width is its posterior mean, or else its lasso difference. A fragile "
    "finding is dashed in purple.",
    "forest": "The edges with the most evidence of a difference. They were picked for standing "
    "out, so their sizes tend to be overstated.",
    "crosscheck": "Each point is an edge. The dashed lines are the engines' decision rules: the "
    "permutation test finds the edges to the right, and the Bayesian model those above, if any.",
    "null": "What each statistic would be if two networks were the same, against what was "
    "observed. These p-values are unadjusted.",
    "centrality": "Strength is the sum of an item's absolute edge weights. Lasso values "
    "are shrunk, and more so in a smaller group.",
    "thresholds": "How the groups differ in the level of their answers, which is a separate matter "
    "from how the answers hang together.",
    "network": "Blue edges are positive, red negative, and heavier edges stronger.",
    "overview": "Each row is a separate analysis. The p-values are those of the global tests.",
    "posterior network": "The edges that are more likely present than not, at their means under "
    "the sparse prior. Blue edges are positive, red negative, and heavier edges stronger.",
    "posterior edges": "The strongest edges, with intervals from the fit with wide priors.",
    "posterior centrality": "Strength is the sum of an item's absolute edge weights.",
    "stability case_dropping": "How well results from part of the sample agree with the whole. CS "
    "is the largest share that can be dropped with a correlation above 0.7 in 95% of resamples.",
    "stability edges": "The precision of the strongest edges. Lasso estimates are shrunk, so these "
    "intervals do not test whether an edge is zero.",
    "fit pairs": "The pairs of items whose joint answers the model predicts worst.",
    "fit shares": "An interval that misses the diagonal is an answer that the model mispredicts.",
    "priors edges": "A point far from the diagonal is an edge on which the prior matters.",
    "predictability nodes": "How well the other items predict each item.",
    "power power": "The dashed line is the target power.",
}


@dataclass(frozen=True)
class Picture:
    source: str
    width: int
    caption: str


def featured_pairs(comparison: Comparison) -> list[tuple[str, str]]:
    """The pairs of groups that get figures of their own: those with the most differences."""
    found = terms.discoveries(comparison.edges)
    counts = list(zip(found["group_a"], found["group_b"], strict=True))
    return sorted(terms.group_pairs(comparison), key=counts.count, reverse=True)[:MOST_PAIRS]


def comparison_pictures(comparison: Comparison) -> dict[str, list[Picture]]:
    """By kind of plot. The list is empty for one that needs an engine that was not run."""
    per_pair: list[dict[str, Any]] = [{"groups": pair} for pair in featured_pairs(comparison)]
    nulls = [pair | {"test": test} for pair in per_pair for test in comparison.tests.index]
    wanted: dict[str, list[dict[str, Any]]] = {
        "networks": [{}],
        "difference": per_pair,
        "forest": per_pair,
        "crosscheck": per_pair if terms.has_both_engines(comparison) else [],
        "null": nulls if comparison.null else [],
        "centrality": [{}],
        "thresholds": [{}] if len(comparison.thresholds) and not comparison.sample.has_line else [],
    }
    return {
        kind: [_picture(partial(plot_comparison, comparison, kind, **o), kind) for o in options]
        for kind, options in wanted.items()
    }


def leading_pictures(result: Written) -> list[list[Picture]]:
    """The few that go with a printed answer."""
    plots: dict[str, Sequence[Callable[..., Axes]]] = {}
    match result:
        case Network():
            plots = {"network": [partial(plot_network, result)]}
        case Posterior():
            kinds = ("network", "edges", "centrality")
            plots = {f"posterior {kind}": [partial(plot_posterior, result, kind)] for kind in kinds}
        case Overview():
            plots = {"overview": [partial(plot_overview, result)]}
        case Comparison():
            draw, pairs = partial(plot_comparison, result), featured_pairs(result)
            differences = [partial(draw, "difference", groups=pair) for pair in pairs]
            plots = {"networks": [draw], "difference": differences}
    return [[_picture(plot, name) for plot in each] for name, each in plots.items()]


def check_pictures(check: Check) -> list[list[Picture]]:
    """A list per kind of plot; stability has a picture for each group."""
    pictures = []
    for kind, table in check.tables.items():
        if (name := f"{check.kind} {kind}") in _CAPTIONS and len(table):
            groups = table["group"].unique() if check.kind == "stability" else [None]
            plots = [partial(plot_check, check, kind=kind, group=group) for group in groups]
            pictures.append([_picture(plot, name) for plot in plots])
    return pictures


def _picture(plot: Callable[..., Axes], name: str) -> Picture:
    svg = io.BytesIO()
    with matplotlib.style.context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", f"{NO_FONT}|Glyph .* missing from font")
        figure = plot(ax="detached").figure
        assert isinstance(figure, Figure)
        figure.savefig(svg, format="svg", metadata={"Date": None})
    source = "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
    return Picture(source, round(figure.get_figwidth() * _PIXELS_PER_INCH), _CAPTIONS[name])
