"""Each item's centrality in each group, with its interval."""

from matplotlib.axes import Axes

from bayesnet.records import ComparisonRecord
from bayesnet.reporting import numbers, terms
from bayesnet.reporting.figures import canvas
from bayesnet.reporting.figures.options import Options, chosen_groups


def plot_centrality(comparison: ComparisonRecord, ax: canvas.Target, options: Options) -> Axes:
    table, groups = comparison.centralities, chosen_groups(comparison, options)
    measure = canvas.choose("measure", options.measure, table["measure"])
    table = table[(table["measure"] == measure) & table["group"].isin(groups)]
    values, axis = ["estimate"] * 3, "Lasso estimate"
    if table["post_mean"].notna().any():
        values = ["post_mean", "post_low", "post_high"]
        axis = f"Posterior mean and {numbers.percent(comparison.settings.ci_prob)} interval"
    title = terms.spoken(measure).capitalize()
    return canvas.plot_ranked(ax, table, values, title, axis, options.top)
