"""The one-screen answer for each kind of result, which `blocks` renders as text or as HTML."""

from collections.abc import Iterable
from functools import singledispatch
from typing import Any

from bayesnet.phrases import counted
from bayesnet.reporting import communities, context, network_tables, tables, terms
from bayesnet.reporting.answer import answer
from bayesnet.reporting.blocks import Block, Paragraph, Sections, caveats, paragraphs
from bayesnet.reporting.keying import keying
from bayesnet.reporting.prose import items, splits, where
from bayesnet.results import Check, Comparison, Network, Overview, Posterior, Result
from bayesnet.survey.sample import Note

_TOP_EDGES = 6
_TOP_NOTES = 2
_TOP_ROWS = 10


@singledispatch
def sections(result: Any) -> Sections:
    """Where a result has notes, they are the last section."""
    raise TypeError(f"A {type(result).__name__} has no printed answer.")


def with_all_notes(result: Any) -> Sections:
    """But for a comparison's cautions and design, which are among its doubts."""
    shown = sections(result)
    if isinstance(result, Overview):
        notes = [note for each in result.comparisons.values() for note in each.notes]
    else:
        shown.pop()
        told = ("caution", "design") if isinstance(result, Comparison) else ()
        notes = [note for note in result.notes if note.kind not in told]
    return [*shown, [Paragraph(note.message, "note") for note in context.gravest_first(notes)]]


@sections.register
def of_comparison(comparison: Comparison) -> Sections:
    """The headline stands in for the first question, and the method's words need none."""
    told = answer(comparison, full=False)
    titles = {"whether": [Paragraph(told.headline, "title")], "terms": []}
    return [
        [Paragraph(told.warning, "warning")] if told.warning else [],
        [*_badges(comparison), Paragraph(told.title)],
        *([*titles.get(x.key, [Paragraph(x.question, "title")]), *x.blocks] for x in told.parts),
        _notes(note for note in comparison.notes if note.kind != "caution"),
    ]


def _badges(result: Result) -> list[Block]:
    return [Paragraph(badge.upper(), "warning") for badge in context.badges(result)]


def _notes(notes: Iterable[Note]) -> list[Block]:
    """Every caution, then as many changes to the data as fit."""
    ordered = context.gravest_first(notes)
    changes = [note for note in ordered if note.kind not in ("design", "read")]
    shown = changes[: max(_TOP_NOTES, sum(note.kind == "caution" for note in ordered))]
    blocks: list[Block] = [Paragraph(note.message, "note") for note in shown]
    if rest := len(ordered) - len(shown):
        more = counted(rest, "more note" if shown else "note")
        blocks.append(Paragraph(f"{more} on the data and design in .notes.", "note", in_shell=""))
    return blocks


@sections.register
def of_network(network: Network) -> Sections:
    settings = network.settings
    size = context.group_size(network, round(network.effective_n) != network.n)
    model = f"Model: {settings.family.description}; lasso with EBIC (gamma {settings.gamma:g})."
    opening = [
        *_badges(network),
        Paragraph(f"Network: {size}", "title"),
        *paragraphs(model, context.network_size(network)),
    ]
    if not network.matrix.to_numpy().any():
        return [opening, _notes(network.notes)]
    return [
        opening,
        [Paragraph("Strongest edges:"), network_tables.lasso_edges(network, _TOP_EDGES)],
        [Paragraph("Most central items, by strength:"), network_tables.central(network, 5)],
        paragraphs(keying(network.sample), *communities.sentences(network.communities)),
        _notes(network.notes),
    ]


@sections.register
def of_check(check: Check) -> Sections:
    rows = terms.notable_first(check.table)
    blocks: list[Block] = [tables.frame_table(rows.head(_TOP_ROWS))] if len(rows) else []
    if len(rows) > _TOP_ROWS:
        where = f"{_TOP_ROWS} of {counted(len(rows), 'row')}; all are in"
        blocks.append(Paragraph(f"{where} .table.", in_shell=f"{where} --csv and --excel."))
    return [[Paragraph(check.title, "title"), Paragraph(check.summary)], blocks]


@sections.register
def of_posterior(posterior: Posterior) -> Sections:
    settings, sampling, edges = posterior.settings, posterior.sampling, posterior.edges
    strongest = network_tables.posterior_edges(posterior, _TOP_EDGES)
    names = {name: terms.quoted(name) for name in posterior.sample.names}
    likely = int((edges["prob_present"] > 0.5).sum())
    convergence = context.convergence(sampling)
    return [
        [] if sampling.converged else [Paragraph(convergence, "warning")],
        [
            *_badges(posterior),
            Paragraph(f"Posterior network (n = {posterior.lasso.n:,})", "title"),
            *paragraphs(f"Likelihood: {sampling.likelihood}.", context.design(posterior)),
        ],
        [Paragraph(f"Strongest edges ({settings.family.unit_name}):"), strongest],
        paragraphs(
            f"Of {counted(len(edges), 'edge')}, more likely present than not: {likely:,}.",
            f"The {items.HUB} is {items.hub_phrase(posterior.hubs, names)}.",
            *communities.sentences(posterior.communities),
            convergence if sampling.converged else None,
        ),
        _notes(posterior.notes),
    ]


@sections.register
def of_overview(overview: Overview) -> Sections:
    results, warning = overview.comparisons, splits.unconverged(overview)
    first = next(iter(results.values()))
    doubts = (
        "Each row is a separate analysis, and nothing is corrected across rows. A "
        "tentative edge is found by only one of two methods, or without an "
        "overall difference. Each comparison's own answer has its sizes and its checks."
    )
    return [
        [Paragraph(warning, "warning")] if warning else [],
        [*_badges(first), Paragraph(splits.headline(overview), "title"), splits.table(overview)],
        [
            Paragraph("Where?", "title"),
            Paragraph(where.definition(first)),
            *(Paragraph(splits.findings(by, each), "note") for by, each in results.items()),
        ],
        caveats(doubts),
    ]
