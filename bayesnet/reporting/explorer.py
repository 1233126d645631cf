"""The data behind the report's interactive network and edge table."""

import math
from collections import defaultdict
from typing import Any

from bayesnet.reporting import numbers, tables, terms
from bayesnet.reporting.figures.views import difference_view, lasso_view
from bayesnet.results import Comparison


def explorer_data(comparison: Comparison) -> dict[str, Any]:
    """Everything is formatted here, so that the script only places text and never rounds."""
    edges = terms.by_evidence(comparison.edges)
    panels = [
        *lasso_view(list(comparison.networks.values()), list(comparison.networks), None).panels,
        *(difference_view(comparison, [x], None).panels[0] for x in terms.group_pairs(comparison)),
    ]
    items = comparison.sample.focus_items
    rows = defaultdict(list)
    for row, ends in enumerate(zip(edges["item_a"], edges["item_b"], strict=True)):
        rows[frozenset(ends)].append(row)
    matrices = [network.matrix.to_numpy() for network in comparison.networks.values()]
    drawn = {(i, j) for panel in panels for i, j, _ in panel.edges}
    return {
        "groups": [terms.group_name(label) for label in comparison.networks],
        "items": [{"name": terms.one_line(item.name), "wording": item.wording} for item in items],
        "views": [
            {
                "title": panel.title,
                "edges": [
                    [int(i), int(j), s.colour, round(s.width, 3), round(s.opacity, 2), s.dashed]
                    for i, j, s in panel.faintest_first
                ],
            }
            for panel in panels
        ],
        "links": {
            f"{i},{j}": {
                "weights": [numbers.signed(matrix[i, j]) for matrix in matrices],
                "rows": rows[frozenset((items[i].name, items[j].name))],
            }
            for i, j in sorted(drawn)
        },
        "columns": [_column(column) for column in tables.edge_table(comparison, edges).columns],
    }


def _column(column: tables.Column) -> dict[str, Any]:
    order = None if column.order is None else [_sort_key(value) for value in column.order]
    return {"heading": column.heading, "cells": column.cells, "order": order}


def _sort_key(value: float) -> float | None:
    """Short, and within what JSON can hold."""
    return None if math.isnan(value) else float(f"{max(-1e300, min(value, 1e300)):.4g}")
