"""A comparison's tables: the whole networks, and the edges and centralities that differ."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from bayesnet.measures.statistics import OVERALL
from bayesnet.options import FigureOptions
from bayesnet.phrases import counted
from bayesnet.reporting import context, difference_tables, group_tables, numbers, tables, terms
from bayesnet.reporting.explanations import explanation
from bayesnet.reporting.keying import keying
from bayesnet.reporting.look import item_texts, relabelled
from bayesnet.reporting.paper.table import BETWEEN, PaperTable, capitalised, paper_table
from bayesnet.reporting.prose import items, where
from bayesnet.reporting.prose.telling import Telling
from bayesnet.reporting.tables import Column, Table
from bayesnet.results import Comparison

TENTATIVE = "A tentative finding lacks the support of one method or of the overall test."
FRAGILE = "A fragile finding rests on careless answers or response styles."
_NEAREST = 5
_JOINED = (("item_a", "item_b", "Edge", BETWEEN), ("group_a", "group_b", "Groups", " v "))
_SIDES = ("value_a", "value_b")


def finding_tables(comparison: Comparison, look: FigureOptions) -> list[PaperTable]:
    names = item_texts(look, comparison.sample.items)
    local = _edges(comparison, names), *_nodes(comparison, names)
    return [_wholes(comparison), *_across_groups(comparison, names), *local]


def _warnings(comparison: Comparison) -> Iterator[str]:
    """What qualifies every number, and so opens every note."""
    if context.warning(comparison):
        yield "NOT CONVERGED: do not report the Bayesian estimates or the verdicts."
    yield from (f"{badge}." for badge in context.badges(comparison))


def _wholes(comparison: Comparison) -> PaperTable:
    """One contrast's values, or among several the range of the groups' own."""
    tests = comparison.tests
    tests = tests[tests["p_value"].notna() | tests["post_mean"].notna() | (tests.index == OVERALL)]
    alike = tests[tests["kind"] == "likeness"]
    tests = tests[~tests["kind"].isin(["block", "likeness"]) | tests["notable"]]
    tests = tests.iloc[np.argsort(tests.index != OVERALL, kind="stable")]
    columns = [tables.text_column("Measure", tests["label"])]
    note = [*_warnings(comparison), f"Sample: {context.groups(comparison)}."]
    if len(terms.group_pairs(comparison)) == 1:
        rows = comparison.contrasts.set_index("test")
        sizes = difference_tables.size_columns(comparison, rows.loc[tests.index])
        columns += [replace(column, key=key, meaning="") for key, column in sizes.items()]
        for name, row in alike.iterrows():
            ends = rows.loc[name, ["effect", "effect_low", "effect_high"]]
            if size := numbers.interval(*ends).replace("+", ""):
                note.append(f"{row['label']} ({row['meaning']}): {size}.")
    elif len(comparison.measures):
        values = comparison.measures.groupby("test")["value"]
        for end, each in (("Lowest", values.min()), ("Highest", values.max())):
            columns.append(tables.number_column(f"{end} group", each.reindex(tests.index)))
    if comparison.null:
        columns.append(tables.p_column(comparison, "p", tests["p_adjusted"]))
    verdicts = terms.contrast_verdicts(comparison, tests)
    columns.append(tables.text_column("verdict", verdicts, "verdict"))
    named = tests[tests["kind"] != "own"]
    note += [
        _brackets(comparison) * any(column.bounds is not None for column in columns),
        "The overall test alone decides whether the networks differ.",
        "From constraint on, p-values are adjusted for testing several measures."
        * (comparison.null is not None and set(tests["kind"]) != {"test"}),
        "A small p-value is undecided where the estimate's interval includes no difference."
        * bool((tests["p_adjusted"][verdicts == "undecided"] <= comparison.settings.alpha).any()),
        TENTATIVE * ("tentative" in set(verdicts)),
        FRAGILE * ("fragile" in set(verdicts)),
        *(f"{row.label}: {row.meaning}." for row in named.itertuples()),
    ]
    title = f"The networks as wholes, compared {_among(comparison)}"
    return paper_table("networks", title, _for_print(comparison, Table(columns)), note)


def _across_groups(comparison: Comparison, names: dict[str, str]) -> Iterator[PaperTable]:
    """Where groups are too many for pairs: the edges that vary, and the groups that stand apart."""
    if comparison.sample.contrast != "rest" or comparison.heterogeneity is None:
        return
    rows = group_tables.most_varied(comparison)
    if len(rows := rows[rows["verdict"].isin(terms.DISCOVERIES)]):
        table = group_tables.heterogeneity_table(comparison, rows)
        ends = {x.key: x for x in tables.end_columns(relabelled(rows, names))}
        table = Table([ends.get(column.key, column) for column in table.columns])
        note = [
            *_warnings(comparison),
            *explanation(comparison, "heterogeneity"),
            _brackets(comparison) * bool(comparison.sampling),
            *_verdicts(comparison, rows),
        ]
        title = f"Edges that vary {_among(comparison)}"
        yield paper_table("variation", title, _for_print(comparison, table), note)
    if comparison.departures is not None:
        columns = _for_print(comparison, group_tables.group_table(comparison))
        note = [*_warnings(comparison), *explanation(comparison, "groups")]
        yield paper_table(
            "groups", "How far each group lies from the shared network", columns, note
        )


def _edges(comparison: Comparison, names: dict[str, str]) -> PaperTable:
    rows = terms.discoveries(comparison.edges)
    verb = f"change with {terms.score_name(comparison)}"
    verb = verb if comparison.sample.has_line else f"differ {_among(comparison)}"
    title = f"Edges that {verb}"
    if rows.empty:
        rows = terms.by_evidence(comparison.edges).head(_NEAREST)
        title = f"No edge was shown to {verb}: the {len(rows)} nearest to a finding"
    sets = int((comparison.sets["verdict"] != "fragile").sum())
    note = [
        *_warnings(comparison),
        f"Sample: {context.groups(comparison)}.",
        _overall(comparison),
        where.tally(comparison),
        f"In {counted(sets, 'further set')} of edges, at least one differs." * bool(sets),
        where.definition(comparison),
        _values(comparison),
        *_verdicts(comparison, rows),
        FRAGILE * ("fragile" in set(comparison.edges["verdict"])),
        keying(comparison.sample) * bool(comparison.sample.reversed_names),
    ]
    table = difference_tables.edge_table(comparison, relabelled(rows, names))
    return paper_table("edges", title, _for_print(comparison, table), note)


def _nodes(comparison: Comparison, names: dict[str, str]) -> Iterator[PaperTable]:
    if len(rows := items.clear_differences(Telling(comparison, True))):
        table = difference_tables.node_table(comparison, relabelled(rows, names))
        measures = rows["measure"].unique()
        note = [
            *_warnings(comparison),
            *(f"{capitalised(terms.spoken(x))}: {items.MEANINGS[x]}." for x in measures),
            _values(comparison),
            *_verdicts(comparison, rows),
            keying(comparison.sample) * any("influence" in measure for measure in measures),
        ]
        yield paper_table(
            "centralities", "Centralities that differ", _for_print(comparison, table), note
        )


def _overall(comparison: Comparison) -> str:
    found = {"differs": "a difference", "fragile": "a fragile difference"}
    text = f"The overall test found {found.get(comparison.verdict, 'no difference')}"
    p = comparison.tests["p_value"].get(OVERALL)
    if p is None:
        return ""
    return f"{text} ({Telling(comparison, True).p(p)})." if comparison.null else f"{text}."


def _among(comparison: Comparison) -> str:
    if len(comparison.networks) == 2:
        return f"between {' and '.join(map(terms.group_name, comparison.networks))}"
    return f"by {terms.one_line(comparison.sample.by or 'group')}"


def _values(comparison: Comparison) -> str:
    if not comparison.sampling:
        return "Values are lasso estimates, which are shrunk towards zero."
    return f"Values are posterior means. {_brackets(comparison)}"


def _brackets(comparison: Comparison) -> str:
    return f"Brackets hold {numbers.percent(comparison.settings.ci_prob)} credible intervals."


def _verdicts(comparison: Comparison, rows: pd.DataFrame) -> Iterator[str]:
    found = rows["verdict"].isin(terms.DISCOVERIES)
    if (found & ~terms.is_firm(comparison, rows)).any():
        yield TENTATIVE
    if found.any() and not terms.has_both_engines(comparison):
        yield f"Only the {'permutation test' if comparison.null else 'Bayesian model'} was run."
    if not found.any() and (rows["effect_low"] * rows["effect_high"] > 0).any():
        yield "Among many edges, some intervals leave out zero by chance alone."


def _for_print(comparison: Comparison, table: Table) -> list[Column]:
    """Two items, or two groups, share a column; the verdict comes last; empty columns go."""
    columns = [column for column in table.columns if any(column.cells)]
    keyed = {column.key: column for column in columns}
    for first, second, heading, join in _JOINED:
        if first in keyed and second in keyed:
            cells = map(join.join, zip(keyed[first].cells, keyed[second].cells, strict=True))
            both = Column(heading, list(cells))
            columns = [both if x.key == first else x for x in columns if x.key != second]
    headings = {}
    if len(comparison.networks) == 2 and not comparison.sample.has_line:
        # Users' labels stay whole, and keep their case.
        headings = dict(zip(_SIDES, map(terms.group_name, comparison.networks), strict=True))

    def headed(column: Column) -> Column:
        own = column.heading if column.heading in ("n", "p") else capitalised(column.heading)
        return replace(column, heading=headings.get(column.key, own))

    return [headed(x) for x in sorted(columns, key=lambda column: column.key == "verdict")]
