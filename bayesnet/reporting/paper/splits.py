"""An overview's table: a row for each split of the sample."""

from bayesnet.options import FigureOptions
from bayesnet.phrases import counted
from bayesnet.reporting import context, tables, terms
from bayesnet.reporting.look import item_texts
from bayesnet.reporting.paper.findings import FRAGILE, TENTATIVE
from bayesnet.reporting.paper.table import BETWEEN, PaperTable, paper_table
from bayesnet.reporting.prose import splits, where
from bayesnet.reporting.tables import Column
from bayesnet.results import Comparison, Overview

_MOST_EDGES = 4


def split_table(overview: Overview, look: FigureOptions) -> PaperTable:
    results = list(overview.comparisons.values())
    columns = [
        tables.text_column("Split", overview.comparisons),
        Column("Groups (n)", list(map(splits.described_groups, results))),
        Column("Verdict", [result.verdict for result in results], key="verdict"),
        *filter(None, (splits.p_values(results, test) for test in splits.TESTS)),
        Column("Edges that differ", [_edges(result, look) for result in results]),
    ]
    note = [
        splits.unconverged(overview),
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
