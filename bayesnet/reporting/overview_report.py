"""What an overview's report holds: the splits side by side, then each one's answer."""

from typing import Any

from bayesnet.options import FigureOptions
from bayesnet.phrases import counted, joined
from bayesnet.reporting import context, gallery, tables, terms
from bayesnet.reporting.answer import answer
from bayesnet.reporting.closing import closing
from bayesnet.reporting.difference_tables import edge_table
from bayesnet.reporting.paper.splits import split_table
from bayesnet.reporting.prose.splits import headline, unconverged
from bayesnet.reporting.sheets import excerpt, sheet
from bayesnet.results import Comparison, Overview

_LEFT_TO_ITS_REPORT = ("items", "terms")


def content(overview: Overview, look: FigureOptions) -> dict[str, Any]:
    splits = {terms.one_line(by): result for by, result in overview.comparisons.items()}
    told = [_split(by, result, look) for by, result in splits.items()]
    first = next(iter(splits.values()))
    return {
        "title": f"Network comparisons by {joined(splits, 5)}",
        "warning": unconverged(overview),
        "badges": context.badges(first),
        "headline": headline(overview),
        "summary": split_table(overview, look),
        "pictures": gallery.leading_pictures(overview, look),
        "splits": told,
        "terms": next(part for part in told[0]["answer"].parts if part.key == "terms"),
        "ending": closing(overview, look),
    }


def _split(by: str, comparison: Comparison, look: FigureOptions) -> dict[str, Any]:
    told, found = answer(comparison), excerpt(terms.discoveries(comparison.edges))
    shown = [x for part in told.parts if part.key == "where" for x in part.blocks]
    is_cut = any(isinstance(x, tables.Table) and len(x.rows) < len(found) for x in shown)
    return {
        "by": by,
        "answer": told,
        "parts": [part for part in told.parts if part.key not in _LEFT_TO_ITS_REPORT],
        "pictures": gallery.leading_pictures(comparison, look),
        "count": counted(len(found), "finding"),
        "findings": is_cut and sheet(edge_table(comparison, found), f"{by} findings", found),
    }
