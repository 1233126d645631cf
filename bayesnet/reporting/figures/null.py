"""A test's null distribution, with the observed value."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from bayesnet.errors import InputError
from bayesnet.measures.likeness import SIMILARITY
from bayesnet.measures.statistics import OVERALL, STATISTICS
from bayesnet.messages import Option
from bayesnet.numerics.arrays import Floats
from bayesnet.reporting import numbers, palette, terms
from bayesnet.reporting.figures import canvas
from bayesnet.reporting.figures.options import (
    Options,
    chosen_edge,
    chosen_pair,
    contrast_name,
    require,
)
from bayesnet.reporting.shared import of_pairs
from bayesnet.results import Comparison, Null


def plot_null(comparison: Comparison, ax: canvas.Target, options: Options) -> Axes:
    require(comparison.null, "null")
    assert comparison.null is not None
    if options.edge is not None and options.test is not None:
        raise InputError("Give ", Option("test"), " or ", Option("edge"), ", not both.")
    pick = _global_test if options.edge is None else _edge_test
    values, observed, p_value, title, axis = pick(comparison, comparison.null, options)
    if np.isnan(p_value):
        raise InputError(
            f"{title} could not be tested here. Choose another with ", Option("groups"), "."
        )

    ax = canvas.axes_for(ax, 4.2, 3.0)
    ax.hist(values, bins=30, range=_span(values, observed), color="#b5b5b5", rwidth=0.92)
    line = ax.axvline(observed, color=palette.NEGATIVE, linewidth=1.6)
    shown = numbers.equation("p", terms.shown_p(comparison, p_value))
    canvas.describe(ax, title, axis, "Resamples")
    found = canvas.typeset(
        f"observed {observed:z.{max(numbers.decimals_for(observed), 2)}f}, {shown}"
    )
    canvas.legend(ax, [(Patch(color="#b5b5b5"), "if no difference"), (line, found)])
    return ax


def _span(values: Floats, observed: float) -> tuple[float, float]:
    """Wide enough for bars to show even when every permutation gave zero."""
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    return low, max(high, low + abs(observed) / 2, low + 0.01)


def _global_test(
    comparison: Comparison, null: Null, options: Options
) -> tuple[Floats, float, float, str, str]:
    test = canvas.choose("test", options.test, comparison.tests.index)
    pair = chosen_pair(comparison, options)
    row = of_pairs(comparison.contrasts, pair).set_index("test").loc[test]
    values = null.statistics[test][:, terms.group_pairs(comparison).index(pair)]
    label, meaning, kind = comparison.tests.loc[test, ["label", "meaning", "kind"]]
    if test == OVERALL:
        what = "Largest and summed differences, combined"
    elif kind == "likeness":
        what = "Root mean square of the edge differences"
        what += ",\nbeyond a change of scale" * (test == SIMILARITY)
    elif test in STATISTICS and STATISTICS[test].is_distance:
        what = meaning.capitalize()
    else:
        what = f"Absolute difference in {label[0].lower()}{label[1:]}"
    axis = f"{what}\n{contrast_name(comparison, pair)}"
    return values, row["statistic"], row["p_value"], label, axis


def _edge_test(
    comparison: Comparison, null: Null, options: Options
) -> tuple[Floats, float, float, str, str]:
    pair = chosen_pair(comparison, options)
    tested = of_pairs(comparison.edges.reset_index(drop=True), pair)
    edges = chosen_edge(tested, options.edge or ())
    row = edges.iloc[0]
    axis = f"Lasso difference\n{contrast_name(comparison, pair)}"
    title = canvas.edge_labels(*(options.labelled(comparison, x) for x in (edges, tested)))[0]
    return null.edges[:, edges.index[0]], row["difference"], row["p_value"], title, axis
