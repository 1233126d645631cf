"""What ends every report: the notes, the methods and the items."""

from typing import Any

from bayesnet.reporting import context, methods, tables
from bayesnet.reporting.tables import Table
from bayesnet.results import Network, Result


def closing(result: Result) -> dict[str, Any]:
    paragraphs = methods.methods(result)
    return {
        "notes": context.gravest_first(result.notes),
        "methods": paragraphs,
        "references": methods.references(paragraphs),
        "questions": _items(result),
    }


def _items(result: Result) -> Table:
    sample = result.sample
    described = {
        "question": [item.wording or "" for item in sample.items],
        "community": [item.community or "" for item in sample.items],
        "role": ["" if shown else "conditioned on" for shown in sample.focus],
        "keying": ["reverse-scored" * item.reversed for item in sample.items],
    }
    columns = [tables.text_column("item", sample.names, "item")]
    columns += [tables.text_column(name, cells) for name, cells in described.items() if any(cells)]
    if sample.from_matrix:
        return Table(columns)
    answers = ["; ".join(item.levels) or item.kind for item in sample.items]
    columns.append(tables.text_column("answers, low to high", answers))
    own = [sample.group_labels.index(result.label)] if isinstance(result, Network) else slice(None)
    missing = result.census.missing[own].sum(axis=0)
    return Table([*columns, tables.number_column("missing", missing, "{:,.0f}".format)])
