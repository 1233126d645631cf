"""An overview's table: a row for each split of the sample."""

from bayesnet.measures.statistics import OVERALL
from bayesnet.options import FigureOptions
from bayesnet.phrases import counted, joined
from bayesnet.reporting import context, tables, terms
from bayesnet.reporting.look import item_texts
from bayesnet.reporting.paper.findings import FRAGILE, TENTATIVE
from bayesnet.reporting.paper.table import BETWEEN, PaperTable, paper_table
from bayesnet.reporting.prose import where
from bayesnet.reporting.tables import Column
from bayesnet.results import Comparison, Overview

_MOST_GROUPS, _MOST_EDGES = 4, 4
_TESTS = {
    OVERALL: (
        "Overall p",
        "all differences together; it alone decides the verdict.",
    ),
    "structure": ("Structure p", "the largest edge difference."),
    "global_strength": ("Global strength p", "the sum of absolute edges."),
    "constraint": (
        "Constraint p",
        "the mean absolute correlation, adjusted for the other measures.",
    ),
}


def split_table(overview: Overview, look: FigureOptions) -> PaperTable:
    results = list(overview.comparisons.values())
    columns = [
        tables.text_column("Split", overview.comparisons),
        Column("Groups (n)", list(map(described_groups, results))),
        Column("Verdict", [result.verdict for result in results], key="verdict"),
        *filter(None, (p_values(results, test) for test in _TESTS)),
        Column("Edges that differ", [_edges(result, look) for result in results]),
    ]
    note = [
        unconverged(overview),
        *(f"{badge}." for badge in context.badges(results[0])),
        "Each row is a separate analysis, and nothing is corrected across rows. Undecided "
        "networks may or may not differ.",
        where.definition(results[0]),
        TENTATIVE * any("tentative" in cell for cell in columns[-1].cells),
        FRAGILE
        * any("fragile" in cell for column in (columns[2], columns[-1]) for cell in column.cells),
        "Analyses are weighted; n is not." * any(x.census.weighted for x in results),
    ]
    items = counted(len(results[0].sample.focus_items), "item")
    return paper_table(
        "overview", f"Networks of {items}, compared across splits of the sample", columns, note
    )


def unconverged(overview: Overview) -> str:
    stuck = [terms.one_line(by) for by, x in overview.comparisons.items() if context.warning(x)]
    return f"NOT CONVERGED by {joined(stuck)}: do not report those edges." * bool(stuck)


def described_groups(comparison: Comparison) -> str:
    sample, sizes = comparison.sample, [network.n for network in comparison.networks.values()]
    how = {"pairs": "", "rest": ", each against the rest"}.get(sample.contrast, ", as a trend")
    if len(sizes) > _MOST_GROUPS:
        what = counted(len(sizes), "band" if sample.banded else "group")
        return f"{what} ({min(sizes):,} to {max(sizes):,}){how}"
    each = (f"{terms.one_line(x.label)} ({x.n:,})" for x in comparison.networks.values())
    return (" v " if len(sizes) == 2 else ", ").join(each) + how


def p_values(results: list[Comparison], test: str) -> Column | None:
    def p_value(result: Comparison) -> float:
        return float(result.tests["p_adjusted"].get(test, "nan"))

    heading, meaning = _TESTS[test]
    values = list(map(p_value, results))
    cells = [terms.shown_p(result, value) for result, value in zip(results, values, strict=True)]
    fragile = [result.tests["verdict"].get(test) == "fragile" for result in results]
    cells = [
        cell + " (fragile)" * (x and test != OVERALL)
        for cell, x in zip(cells, fragile, strict=True)
    ]
    return Column(heading, cells, values, meaning) if any(cells) else None


def _edges(comparison: Comparison, look: FigureOptions) -> str:
    """The clearest by name and direction, and how many others there are of each kind."""
    names, found = item_texts(look, comparison.sample.items), terms.discoveries(comparison.edges)
    firm, parts = found[terms.is_firm(comparison, found)], []
    shown = (firm if len(firm) else found).head(_MOST_EDGES)
    for edge in shown.itertuples():
        words = [terms.change_phrase(comparison, edge), *["tentative"] * firm.empty]
        if len(terms.group_pairs(comparison)) > 1:
            first, second = terms.sides(comparison, (edge.group_a, edge.group_b))
            words[0] += (
                f", {first} v {second}" if edge.change == "reversed" else f" than in {second}"
            )
        ends = BETWEEN.join(terms.one_line(names[x]) for x in (edge.item_a, edge.item_b))
        parts.append(f"{ends} ({', '.join(words)})")
    others = {
        "more": max(len(firm) - len(shown), 0),
        "tentative" if len(firm) else "more tentative": len(found) - max(len(firm), len(shown)),
        "fragile": int((comparison.edges["verdict"] == "fragile").sum()),
    }
    return (
        "; ".join([*parts, *(f"{n:,} {kind}" for kind, n in others.items() if n)]) or "none found"
    )
