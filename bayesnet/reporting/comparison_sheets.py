"""The tables of a comparison's report."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from bayesnet.reporting import difference_tables, group_tables, measure_tables, tables, terms
from bayesnet.reporting.communities import moved_items
from bayesnet.reporting.sheets import Sheet, excerpt, sheet
from bayesnet.reporting.tables import Table
from bayesnet.results import Check, Communities, Comparison

_PRINTED_ROWS = 10


def comparison_sheets(comparison: Comparison) -> dict[str, Sheet]:
    """By name. One that would have no rows is absent."""
    sheets = (*_of_edges(comparison), *_of_networks(comparison), *_of_groups(comparison))
    return {each.name: each for each in sheets if each.length}


def check_sheets(check: Check) -> dict[str, Sheet]:
    sheets = {}
    for name, table in check.tables.items():
        rows = excerpt(terms.notable_first(table))
        shown, stem = tables.frame_table(rows), f"{check.kind}_{name}"
        sheets[terms.spoken(name)] = sheet(
            shown, stem, rows, printed=_PRINTED_ROWS, total=len(table)
        )
    return sheets


def _of_edges(comparison: Comparison) -> Iterator[Sheet]:
    rows = excerpt(terms.by_evidence(comparison.edges))
    whole = difference_tables.edge_table(comparison, rows, full=True)
    leading = len(difference_tables.edge_table(comparison, rows.head(1)).columns)
    yield sheet(
        replace(whole, columns=whole.columns[:leading]), "edges", rows,
        extra=whole.columns[leading:], printed=_PRINTED_ROWS, total=len(comparison.edges),
    )  # fmt: skip
    yield sheet(difference_tables.set_table(comparison), "sets", comparison.sets)
    if terms.has_both_engines(comparison):
        disputed = rows[rows["verdict"].isin(terms.DISAGREEMENTS)]
        table = difference_tables.disagreement_table(comparison, disputed)
        yield sheet(table, "disagreements", disputed, printed=_PRINTED_ROWS, repeats=True)


def _of_networks(comparison: Comparison) -> Iterator[Sheet]:
    if len(terms.group_pairs(comparison)) > 1:
        table = measure_tables.omnibus_table(comparison)
        yield sheet(table, "omnibus", comparison.tests.loc[table.keys], printed=3 * _PRINTED_ROWS)
    contrasts, kinds = comparison.contrasts, comparison.tests["kind"]
    is_block = contrasts["test"].map(kinds) == "block"
    for name, rows in {"tests": contrasts[~is_block], "blocks": contrasts[is_block]}.items():
        table = measure_tables.contrast_table(comparison, rows)
        yield sheet(table, name, rows.loc[table.keys], printed=3 * _PRINTED_ROWS)
    nodes = excerpt(terms.by_evidence(comparison.nodes))
    table, total = difference_tables.node_table(comparison, nodes), len(comparison.nodes)
    yield sheet(table, "centralities", nodes, printed=_PRINTED_ROWS, total=total)


def _of_groups(comparison: Comparison) -> Iterator[Sheet]:
    if comparison.heterogeneity is not None:
        rows = excerpt(group_tables.most_varied(comparison))
        table = group_tables.heterogeneity_table(comparison, rows)
        yield sheet(table, "heterogeneity", rows, printed=_PRINTED_ROWS)
    if comparison.departures is not None:
        table = group_tables.group_table(comparison)
        yield sheet(table, "groups", comparison.departures.loc[table.keys])
    table = measure_tables.measure_table(comparison)
    yield sheet(table, "measures", comparison.measures, printed=3 * _PRINTED_ROWS)
    if comparison.communities:
        yield _communities(comparison.communities)
    if (shares := comparison.careless) is not None:
        yield _careless(shares)


def _careless(shares: pd.DataFrame) -> Sheet:
    headings = {"careless": "careless", "straight": "one answer throughout", "random": "at random"}
    columns = [
        tables.number_column(text, shares[x], "{:.1%}".format) for x, text in headings.items()
    ]
    table = Table([tables.text_column("group", shares.index), *columns])
    return sheet(table, "careless", shares.reset_index(names="group"))


def _communities(found: Communities) -> Sheet:
    rows = moved_items(found)
    headings = {
        "item": "item", "group": "group", "community": "in this group",
        "community_pooled": "in all groups together",
    }  # fmt: skip
    columns = [tables.text_column(heading, rows[key], key) for key, heading in headings.items()]
    return sheet(Table(columns), "communities", rows, printed=_PRINTED_ROWS)
