"""What the report of a comparison holds."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from bayesnet.options import FigureOptions
from bayesnet.phrases import joined
from bayesnet.reporting import gallery, tables, terms
from bayesnet.reporting.answer import answer
from bayesnet.reporting.closing import closing
from bayesnet.reporting.explanations import explanation
from bayesnet.reporting.explorer import explorer_data
from bayesnet.reporting.node_map import map_nodes
from bayesnet.reporting.prose import glossary
from bayesnet.reporting.sheets import Sheet, excerpt, packed, sheet
from bayesnet.results import Check, Comparison

_PRINTED_ROWS = 10


def content(comparison: Comparison, look: FigureOptions) -> dict[str, Any]:
    told, nodes = answer(comparison), map_nodes(comparison, look)
    pairs = terms.group_pairs(comparison)
    return {
        "title": f"Network comparison: {_subject(comparison)}",
        "warning": told.warning,
        "comparison": comparison,
        "answer": told,
        "parts": {part.key: part for part in told.parts},
        "explain": partial(explanation, comparison),
        "selectable": len(pairs) > 1,
        "verdicts": glossary.verdicts(comparison),
        "shown_for": partial(_shown_for, pairs),
        "pictures": gallery.comparison_pictures(comparison, look),
        "nodes": nodes,
        "study": packed(explorer_data(comparison, nodes, look)),
        "sheets": _sheets(comparison),
        "checks": [_check(check, look) for check in comparison.checks],
        "ending": closing(comparison, look),
    }


def _subject(comparison: Comparison) -> str:
    if comparison.sample.has_line:
        return f"trend with {terms.score_name(comparison)}"
    return joined(map(terms.group_name, comparison.networks), 5)


def _shown_for(pairs: list[tuple[str, str]], pictures: Sequence[gallery.Picture]) -> dict[str, str]:
    """The attribute that lists the selections under which `pictures` are shown."""
    places = [str(pairs.index(picture.pair)) for picture in pictures if picture.pair]
    return {"data-for": " ".join(["all", *places])} if len(places) == len(pictures) else {}


def _sheets(comparison: Comparison) -> dict[str, Sheet]:
    edges, nodes = (excerpt(terms.by_evidence(x)) for x in (comparison.edges, comparison.nodes))
    disputed = edges[edges["verdict"].isin(terms.DISAGREEMENTS)]
    whole = tables.edge_table(comparison, edges, full=True)
    leading = len(tables.edge_table(comparison, edges.head(1)).columns)
    tests = tables.contrast_table(comparison)
    ranked = partial(sheet, printed=_PRINTED_ROWS)
    sheets = [
        ranked(
            replace(whole, columns=whole.columns[:leading]), "edges", edges,
            extra=whole.columns[leading:], total=len(comparison.edges),
        ),
        ranked(
            tables.node_table(comparison, nodes), "centralities", nodes, total=len(comparison.nodes)
        ),
        sheet(tests, "tests", comparison.contrasts.loc[tests.keys]),
    ]  # fmt: skip
    if terms.has_both_engines(comparison):
        sheets.append(
            sheet(tables.disagreement_table(comparison, disputed), "disagreements", disputed)
        )
    if (shares := comparison.careless) is not None:
        groups = shares.reset_index(names="group")
        sheets.append(sheet(tables.careless_table(shares), "careless", groups))
    return {each.name: each for each in sheets}


def _check(check: Check, look: FigureOptions) -> dict[str, Any]:
    sheets = {}
    for name, table in check.tables.items():
        rows = excerpt(terms.notable_first(table))
        sheets[terms.spoken(name)] = sheet(
            tables.frame_table(rows), f"{check.kind}_{name}", rows,
            printed=_PRINTED_ROWS, total=len(table),
        )  # fmt: skip
    pictures = gallery.check_pictures(check, look)
    return {"title": check.title, "summary": check.summary, "pictures": pictures, "sheets": sheets}
