"""One offline HTML file that a researcher can hand in."""

from typing import Any

import numpy as np
import pandas as pd

from bayesnet.phrases import counted, joined
from bayesnet.records import CheckRecord, ComparisonRecord
from bayesnet.reporting import context, gallery, methods, numbers, prose, tables, terms
from bayesnet.reporting.blocks import templates
from bayesnet.reporting.checks import CHECK_TITLES, notable_first
from bayesnet.reporting.explorer import explorer_data
from bayesnet.reporting.node_map import LINE_HEIGHT, map_nodes
from bayesnet.reporting.tables import Table
from bayesnet.storage.atomic import PathLike, check_writable, replacing
from bayesnet.storage.characters import without_controls

_FINDINGS = 5
_ROWS = 25
_CHECK_ROWS = 12


def write_report(comparison: ComparisonRecord, path: PathLike) -> None:
    """Write the report. It holds estimates and counts, but no respondent's answers."""
    check_writable(path)
    page = templates().get_template("report.html").render(_content(comparison))
    with replacing(path) as scratch:
        scratch.write_text(without_controls(page), encoding="utf-8")


def _content(comparison: ComparisonRecord) -> dict[str, Any]:
    found = terms.discoveries(comparison.edges)
    paragraphs = methods.methods(comparison)
    return {
        "comparison": comparison,
        "groups": [terms.group_name(label) for label in comparison.networks],
        "context": context,
        "prose": prose,
        "terms": terms,
        "numbers": numbers,
        "unit": comparison.settings.family.unit_name,
        "counted": counted,
        "joined": joined,
        "found": len(found),
        "findings": [
            (prose.finding(comparison, edge), prose.wording(comparison, edge))
            for edge in found.head(_FINDINGS).itertuples()
        ],
        "pictures": gallery.comparison_pictures(comparison),
        "pairs_left_out": len(terms.group_pairs(comparison)) > gallery.MOST_PAIRS,
        "nodes": map_nodes(list(comparison.networks.values())),
        "line_height": LINE_HEIGHT,
        "explorer": explorer_data(comparison),
        "page_size": _ROWS,
        "leading_edges": tables.edge_table(
            comparison, terms.by_evidence(comparison.edges).head(_ROWS)
        ),
        "contrasts": tables.contrast_table(comparison),
        "disagreements": _disagreements(comparison, found),
        "node_differences": _node_differences(comparison),
        "notes": context.gravest_first(comparison.notes),
        "checks": [_check(check) for check in comparison.checks],
        "methods": paragraphs,
        "references": methods.references(paragraphs),
        "items": _items(comparison),
    }


def _disagreements(comparison: ComparisonRecord, found: pd.DataFrame) -> tuple[Table, int]:
    disputed = found[found["verdict"].isin(terms.DISAGREEMENTS)]
    rows = disputed.head(_ROWS)
    readings = [prose.disagreement(comparison, edge) for edge in rows.itertuples()]
    shown = tables.difference_columns(comparison, rows)
    wanted = ("group_a", "group_b", "difference", "p_adjusted", "posterior", "prob_differs")
    columns = [
        *tables.end_columns(rows),
        *(shown[name] for name in (*wanted, "verdict") if name in shown),
        tables.text_column("the other engine", readings),
    ]
    return Table(columns), len(disputed)


def _node_differences(comparison: ComparisonRecord) -> tuple[Table, int]:
    found = terms.discoveries(comparison.nodes)
    return tables.node_table(comparison, found.head(_ROWS)), len(found)


def _check(check: CheckRecord) -> dict[str, Any]:
    return {
        "title": CHECK_TITLES[check.kind],
        "summary": check.summary,
        "pictures": gallery.check_pictures(check),
        "tables": [
            (terms.spoken(name), tables.frame_table(notable_first(t).head(_CHECK_ROWS)), len(t))
            for name, t in check.tables.items()
        ],
    }


def _items(comparison: ComparisonRecord) -> Table:
    sample = comparison.sample
    described = {
        "item": sample.names,
        "question": [item.wording or "" for item in sample.items],
        "community": [item.community or "" for item in sample.items],
        "answers, low to high": ["; ".join(item.levels) or item.kind for item in sample.items],
        "role": ["" if shown else "conditioned on" for shown in sample.focus],
    }
    columns = [tables.text_column(name, cells) for name, cells in described.items() if any(cells)]
    missing = np.isnan(sample.answers).sum(axis=0)
    return Table([*columns, tables.number_column("missing", missing, "{:,.0f}".format)])
