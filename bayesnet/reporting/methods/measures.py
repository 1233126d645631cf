"""The measures of whole networks beyond the published tests."""

from collections.abc import Iterator

from bayesnet.phrases import counted, joined
from bayesnet.reporting.terms import one_line
from bayesnet.results import Comparison

_SOURCES = {"clustering": "; Zhang & Horvath, 2005", "predictability": "; Haslbeck & Waldorp, 2018"}


def heterogeneity(comparison: Comparison) -> Iterator[str]:
    if (table := comparison.heterogeneity) is None:
        return
    yield "For each edge we estimated its standard deviation between groups, net of sampling noise."
    if comparison.null:
        yield "It was tested by Cochran's Q of the debiased edges, referred to the resamples."
    if table["sd_high"].notna().any():
        yield "Its interval inverts the non-central distribution of Cochran's Q."


def measures(comparison: Comparison) -> Iterator[str]:
    kinds = {kind: rows for kind, rows in comparison.tests.groupby("kind")}
    if "measure" not in kinds:
        return

    def defined(kind: str) -> str:
        return joined(
            f"{row.label.lower()} ({row.meaning}{_SOURCES.get(row.Index, '')})"
            for row in kinds[kind].itertuples()
        )

    yield f"We also compared {defined('measure')}."
    if "block" in kinds:
        blocks = counted(len(kinds["block"]), "block")
        yield f"Signed edges were summed in {blocks}, each within one community or between two."
    if "own" in kinds:
        yield f"[Define your own statistics: {joined(map(one_line, kinds['own']['label']))}.]"
    yield (
        "These measures were taken on unpenalised networks, and corrected for what sampling noise "
        "adds to them at each group's size, as found by giving every group the pooled network with "
        "its own noise."
    )
    if "likeness" in kinds:
        yield f"How alike networks are was measured by {defined('likeness')}."
    if comparison.null:
        yield (
            "The measures' p-values were adjusted together, for a family-wise error rate, by the "
            "step-down maximum statistic (Westfall & Young, 1993)."
        )
