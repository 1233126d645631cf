"""What ends every report: the notes, the methods and the items."""

from collections.abc import Iterator, Sequence
from typing import Any

from bayesnet.options import FigureOptions
from bayesnet.reporting import context, methods, numbers, tables
from bayesnet.reporting.tables import Table
from bayesnet.results import Network, Overview, Result
from bayesnet.survey.sample import Note


def closing(result: Result | Overview, look: FigureOptions) -> dict[str, Any]:
    paragraphs = methods.methods(result, look)
    results = list(result.comparisons.values()) if isinstance(result, Overview) else [result]
    return {
        "notes": context.gravest_first(_notes(results)),
        "methods": paragraphs,
        "references": methods.references(paragraphs),
        "questions": _common([_items(each) for each in results]),
    }


def _notes(results: Sequence[Result]) -> Iterator[Note]:
    """One that not all of an overview's comparisons have says whose it is."""
    for result in results:
        for note in result.notes:
            is_shared = all(note in other.notes for other in results)
            yield note if is_shared else Note(note.kind, f"By {result.sample.by}: {note.message}")


def _common(each: list[Table]) -> Table:
    return Table([x for x in each[0].columns if x.key or all(x in y.columns for y in each)])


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
    if result.communities and result.communities.resamples:
        shares = result.communities.items.set_index("item")["stability"].reindex(sample.names)
        columns.append(tables.number_column("stability of community", shares, numbers.plain))
    if sample.from_matrix:
        return Table(columns)
    answers = ["; ".join(item.levels) or item.kind for item in sample.items]
    columns.append(tables.text_column("answers, low to high", answers))
    own = [sample.group_labels.index(result.label)] if isinstance(result, Network) else slice(None)
    missing = result.census.missing[own].sum(axis=0)
    return Table([*columns, tables.number_column("missing", missing, "{:,.0f}".format)])
