"""One offline HTML file that a researcher can hand in."""

from typing import Any

import pandas as pd

from bayesnet.options import FigureOptions
from bayesnet.phrases import counted, joined
from bayesnet.reporting import (
    context,
    gallery,
    methods,
    numbers,
    summary,
    tables,
    terms,
)
from bayesnet.reporting.answer import answer
from bayesnet.reporting.blocks import templates
from bayesnet.reporting.explanations import explanation
from bayesnet.reporting.explorer import explorer_data
from bayesnet.reporting.look import DEFAULT
from bayesnet.reporting.node_map import LINE_HEIGHT, map_nodes
from bayesnet.reporting.tables import Table
from bayesnet.results import Check, Comparison, Network, Overview, Posterior, Result
from bayesnet.results.base import Written
from bayesnet.storage.atomic import PathLike, check_writable, replacing
from bayesnet.storage.characters import without_controls

_ROWS = 25
_CHECK_ROWS = 12


def write_report(result: Written, path: PathLike, look: FigureOptions = DEFAULT) -> None:
    check_writable(path, result.source)
    template, content = _page(result, look)
    page = templates().get_template(template).render({"warning": None} | content)
    with replacing(path, result.source) as scratch:
        scratch.write_text(without_controls(page), encoding="utf-8")


def _page(result: Written, look: FigureOptions) -> tuple[str, dict[str, Any]]:
    if isinstance(result, Comparison):
        return "report.html", _content(result, look)
    if isinstance(result, Overview):
        title = f"Network comparisons by {joined(map(terms.one_line, result.comparisons), 5)}"
        parts = [
            _part(result, look),
            *(_part(x, look, f"By {by}") for by, x in result.comparisons.items()),
        ]
    else:
        title = "Lasso network" if isinstance(result, Network) else "Posterior network"
        parts = [_part(result, look)]
    return "page.html", {"title": title, "parts": parts}


def _part(result: Written, look: FigureOptions, heading: str = "") -> dict[str, Any]:
    """A printed answer with its figures, its tables in full, and what closes a report."""
    whole = {}
    match result:
        case Network():
            whole = {"edges": tables.lasso_edges(result), "centrality": tables.central(result)}
        case Posterior():
            whole = {"edges": tables.posterior_edges(result), "centrality": tables.central(result)}
        case Comparison():
            whole = {
                "edges that differ": tables.edge_table(result, terms.discoveries(result.edges))
            }
    closing = _closing(result) if isinstance(result, Result) else None
    return {
        "heading": heading,
        "sections": summary.sections(result)[: -1 if closing else None],  # which has every note
        "pictures": gallery.leading_pictures(result, look),
        "tables": whole,
        "closing": closing,
    }


def _closing(result: Result) -> dict[str, Any]:
    paragraphs = methods.methods(result)
    return {
        "notes": context.gravest_first(result.notes),
        "methods": paragraphs,
        "references": methods.references(paragraphs),
        "questions": _items(result),
    }


def _content(comparison: Comparison, look: FigureOptions) -> dict[str, Any]:
    found = terms.discoveries(comparison.edges)
    return {
        "comparison": comparison,
        "title": f"Network comparison: {joined(map(terms.group_name, comparison.networks), 5)}",
        "warning": context.warning(comparison),
        "told": answer(comparison),
        "explanation": explanation,
        "terms": terms,
        "numbers": numbers,
        "unit": comparison.settings.family.unit_name,
        "counted": counted,
        "pictures": gallery.comparison_pictures(comparison, look),
        "pairs_left_out": len(terms.group_pairs(comparison)) > gallery.MOST_PAIRS,
        "nodes": map_nodes(comparison, look),
        "line_height": LINE_HEIGHT,
        "explorer": explorer_data(comparison),
        "page_size": _ROWS,
        "leading_edges": tables.edge_table(
            comparison, terms.by_evidence(comparison.edges).head(_ROWS)
        ),
        "contrasts": tables.contrast_table(comparison),
        "careless": None
        if comparison.careless is None
        else tables.careless_table(comparison.careless),
        "disagreements": _disagreements(comparison, found),
        "node_differences": _node_differences(comparison),
        "checks": [_check(check) for check in comparison.checks],
        "ending": _closing(comparison),
    }


def _disagreements(comparison: Comparison, found: pd.DataFrame) -> tuple[Table, int]:
    disputed = found[found["verdict"].isin(terms.DISAGREEMENTS)]
    return tables.disagreement_table(comparison, disputed.head(_ROWS)), len(disputed)


def _node_differences(comparison: Comparison) -> tuple[Table, int]:
    found = terms.discoveries(comparison.nodes)
    return tables.node_table(comparison, found.head(_ROWS)), len(found)


def _check(check: Check) -> dict[str, Any]:
    return {
        "title": check.title,
        "summary": check.summary,
        "pictures": gallery.check_pictures(check),
        "tables": [
            (terms.spoken(x), tables.frame_table(terms.notable_first(t).head(_CHECK_ROWS)), len(t))
            for x, t in check.tables.items()
        ],
    }


def _items(result: Result) -> Table:
    sample = result.sample
    described = {
        "item": sample.names,
        "question": [item.wording or "" for item in sample.items],
        "community": [item.community or "" for item in sample.items],
        "answers, low to high": ["; ".join(item.levels) or item.kind for item in sample.items],
        "role": ["" if shown else "conditioned on" for shown in sample.focus],
    }
    columns = [tables.text_column(name, cells) for name, cells in described.items() if any(cells)]
    own = [sample.group_labels.index(result.label)] if isinstance(result, Network) else slice(None)
    missing = result.census.missing[own].sum(axis=0)
    return Table([*columns, tables.number_column("missing", missing, "{:,.0f}".format)])
