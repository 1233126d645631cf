"""The edges that vary most between groups."""

from matplotlib.axes import Axes

from bayesnet.reporting import numbers
from bayesnet.reporting.figures import canvas
from bayesnet.reporting.figures.forest import draw_verdicts, evidence_columns
from bayesnet.reporting.figures.options import Options, require_many
from bayesnet.reporting.tables import Column
from bayesnet.results import Comparison


def plot_heterogeneity(comparison: Comparison, ax: canvas.Target, options: Options) -> Axes:
    require_many(comparison, "heterogeneity")
    assert comparison.heterogeneity is not None
    table = options.labelled(comparison, comparison.heterogeneity)
    rows = table.dropna(subset="sd").nlargest(options.top or 20, "sd")
    average = Column("average\nedge", list(map(numbers.signed, rows["shared"])))
    labels = canvas.edge_labels(rows, table)
    beside = [average, *evidence_columns(comparison, rows, "varies")]
    ax = canvas.axes_for(ax, canvas.rows_width(labels, beside), canvas.rows_height(len(rows)) + 0.3)
    entries = draw_verdicts(ax, comparison, rows, ["sd", "sd_low", "sd_high"], "varies")
    ax.set_xlim(0, max(ax.get_xlim()[1], comparison.settings.rope))
    canvas.columns_beside(ax, beside)
    canvas.label_rows(ax, labels)
    settings = comparison.settings
    axis = f"Standard deviation between groups, less noise,\nin {settings.family.unit_name}"
    if rows["sd_high"].notna().any():
        axis += f", with {numbers.percent(settings.ci_prob)} interval"
    canvas.describe(
        ax, "Variation of edges" + canvas.selection(len(rows), len(table), "largest"), axis
    )
    canvas.legend(ax, entries)
    return ax
