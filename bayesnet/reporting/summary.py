"""The one-screen answer for each kind of result, which `blocks` renders as text or as HTML."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from bayesnet.families import family_of
from bayesnet.measures.statistics import STATISTICS
from bayesnet.phrases import counted, joined
from bayesnet.records import CheckRecord, ComparisonRecord, NetworkRecord, PosteriorRecord
from bayesnet.reporting import context, numbers, prose, tables, terms
from bayesnet.reporting.blocks import Block, Paragraph, Sections, paragraphs
from bayesnet.reporting.checks import CHECK_TITLES, main_rows
from bayesnet.reporting.labels import short_labels
from bayesnet.reporting.tables import Column, Table
from bayesnet.survey.sample import Note

_TOP_EDGES = 6
_TOP_NOTES = 3
_TOP_ROWS = 10


def of_comparison(comparison: ComparisonRecord) -> Sections:
    warning = context.warning(comparison)
    return [
        [Paragraph(warning, "warning")] if warning else [],
        [
            Paragraph(context.groups(comparison), "title"),
            *paragraphs(context.scope(comparison), context.design(comparison.sample)),
        ],
        [
            Paragraph(prose.headline(comparison), "title"),
            *paragraphs(
                *prose.global_tests(comparison),
                prose.conflict(comparison),
            ),
        ],
        _top_edges(comparison),
        paragraphs(
            prose.verdict_counts(comparison),
            prose.hubs(comparison),
            prose.node_findings(comparison),
        ),
        _notes(comparison.notes),
    ]


def _top_edges(comparison: ComparisonRecord) -> list[Block]:
    found = terms.discoveries(comparison.edges)
    if found.empty:
        rows = terms.by_evidence(comparison.edges).head(3)
        title = "None established; the closest"
    else:
        rows = found.head(_TOP_EDGES)
        title = "Edges that differ" + (
            f", {len(rows)} of {len(found):,}" * (len(found) > len(rows))
        )
    shown = tables.difference_columns(comparison, rows)
    items = short_labels(comparison.sample.names, 22)
    ends = [
        tables.text_column(terms.spoken(end), rows[end].map(items)) for end in ("item_a", "item_b")
    ]
    lasso = ["estimate_a", "estimate_b"]
    if len(comparison.networks) > 2:
        lasso = ["group_a", "group_b", "difference"]
        shown["difference"] = replace(shown["difference"], heading="lasso")
    wanted = [*lasso, "p_adjusted", "posterior", "prob_differs", "verdict"]
    unit = comparison.settings.family.unit_name
    return [
        Paragraph(f"{title} ({unit}; differences are first group minus second):"),
        Table([*ends, *(shown[name] for name in wanted if name in shown)]),
        *paragraphs(prose.floor(comparison)),
    ]


def _notes(notes: Iterable[Note]) -> list[Block]:
    """Every caution, then as many changes to the data as fit."""
    ordered = context.gravest_first(notes)
    changes = [note for note in ordered if note.kind not in ("design", "read")]
    shown = changes[: max(_TOP_NOTES, sum(note.kind == "caution" for note in ordered))]
    blocks: list[Block] = [Paragraph(note.message, "note") for note in shown]
    if rest := len(ordered) - len(shown):
        more = counted(rest, "more note" if shown else "note")
        blocks.append(Paragraph(f"{more} on the data and design in .notes.", "note"))
    return blocks


def of_network(network: NetworkRecord) -> Sections:
    size = context.group_size(network, round(network.effective_n) != network.n)
    model = (
        f"Model: {family_of(network.model).description}; lasso with EBIC (gamma {network.gamma:g})."
    )
    opening = [
        Paragraph(f"Network: {size}", "title"),
        *paragraphs(model, context.network_size(network)),
    ]
    weights = np.triu(network.matrix.to_numpy(), 1)
    if not weights.any():
        return [opening, _notes(network.notes)]
    first, second = np.nonzero(weights)
    top = np.argsort(-np.abs(weights[first, second]), kind="stable")[:_TOP_EDGES]
    edges = [
        tables.text_column("item a", network.matrix.index[first[top]]),
        tables.text_column("item b", network.matrix.index[second[top]]),
        tables.number_column(family_of(network.model).unit_name, weights[first[top], second[top]]),
    ]
    central = network.centralities.nlargest(5, "strength").rename_axis("item")
    return [
        opening,
        [Paragraph("Strongest edges:"), Table(edges)],
        [Paragraph("Most central items, by strength:"), tables.frame_table(central)],
        _notes(network.notes),
    ]


def of_check(check: CheckRecord) -> Sections:
    rows = main_rows(check)
    blocks: list[Block] = [tables.frame_table(rows.head(_TOP_ROWS))] if len(rows) else []
    if len(rows) > _TOP_ROWS:
        blocks.append(Paragraph(f"{_TOP_ROWS} of {counted(len(rows), 'row')}; all are in .table."))
    return [[Paragraph(CHECK_TITLES[check.kind], "title"), Paragraph(check.summary)], blocks]


def of_posterior(posterior: PosteriorRecord) -> Sections:
    sample, settings, sampling = posterior.sample, posterior.settings, posterior.sampling
    edges = posterior.edges
    top = edges.loc[edges["post_mean"].abs().nlargest(_TOP_EDGES).index]
    columns = [
        *tables.end_columns(top),
        tables.number_column("lasso", top["estimate"]),
        tables.interval_column(f"posterior [{numbers.percent(settings.ci_prob)}]", top),
        tables.number_column("P(present)", top["prob_present"], numbers.probability),
    ]
    hub = posterior.hubs.iloc[int(posterior.hubs["prob_hub"].argmax())]
    chance = numbers.equation("P", numbers.probability(hub["prob_hub"]))
    likely = int((edges["prob_present"] > 0.5).sum())
    convergence = context.convergence(sampling)
    return [
        [] if sampling.converged else [Paragraph(convergence, "warning")],
        [
            Paragraph(f"Posterior network (n = {len(sample.group):,})", "title"),
            *paragraphs(f"Likelihood: {sampling.likelihood}.", context.design(sample)),
        ],
        [Paragraph(f"Strongest edges ({settings.family.unit_name}):"), Table(columns)],
        paragraphs(
            f"Of {counted(len(edges), 'edge')}, more likely present than not: {likely:,}.",
            f"Most likely hub (strongest item): {hub['item']} ({chance}).",
            convergence if sampling.converged else None,
        ),
        _notes(posterior.notes),
    ]


def of_overview(table: pd.DataFrame) -> Sections:
    """The tests in a table, and under it the edges, whose lists are too long for a column."""
    shown = [tables.text_column(name, table[name]) for name in ("by", "groups", "sizes")]
    for test, statistic in STATISTICS.items():
        if f"{test}_p" in table and (values := table[f"{test}_p"]).notna().any():
            cells = map(numbers.p_value, values, table["resamples"])
            shown.append(Column(f"{statistic.label.lower()} p", list(cells), list(values)))
    lists: list[Block] = [Paragraph("Edges that differ:")]
    for row in table.to_dict("records"):
        for engine, name in (("permutation", "permutation"), ("bayes", "Bayes")):
            if not pd.isna(edges := row[f"{engine}_edges"]):
                found = joined(edges.split("; "), _TOP_EDGES) or "none found"
                lists.append(Paragraph(f"{row['by']}, by {name}: {found}.", "note"))
    stuck = table.loc[table["converged"].eq(False), "by"]
    warning = f"NOT CONVERGED for {joined(stuck)}. Do not report those Bayesian edges."
    return [
        [Paragraph(warning, "warning")] if len(stuck) else [],
        [Table(shown)],
        lists,
        paragraphs("Each row is a separate analysis; nothing is corrected across rows."),
    ]
