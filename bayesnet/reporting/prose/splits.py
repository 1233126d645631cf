"""An overview's answer: by which columns do the networks differ, and where?"""

from dataclasses import replace

from bayesnet.measures.catalogue import CONSTRAINT
from bayesnet.measures.statistics import OVERALL, STATISTICS
from bayesnet.phrases import counted, joined
from bayesnet.reporting import tables, terms
from bayesnet.reporting.paper.splits import described_groups, p_values
from bayesnet.reporting.prose import where
from bayesnet.reporting.prose.telling import Telling
from bayesnet.results import Comparison, Overview

_MOST_NAMED = 3


def headline(overview: Overview) -> str:
    def by(verdict: str) -> str:
        splits = overview.comparisons.items()
        return joined(terms.one_line(name) for name, each in splits if each.verdict == verdict)

    differs, fragile, undecided = map(by, ("differs", "fragile", "undecided"))
    sentences = [
        f"The networks differ by {differs}." * bool(differs),
        f"By {fragile}, the difference rests on how people answered." * bool(fragile),
        f"No difference was found by {undecided}." * bool(undecided),
    ]
    return " ".join(filter(None, sentences))


def table(overview: Overview) -> tables.Table:
    """The tests. Edges are too many for a column."""
    results = list(overview.comparisons.values())
    shown = [
        tables.text_column("by", overview.comparisons),
        tables.text_column("groups (n)", map(described_groups, results)),
        tables.text_column("verdict", [each.verdict for each in results], "verdict"),
    ]
    for test in (OVERALL, CONSTRAINT, "structure", "global_strength"):
        if column := p_values(results, test):
            shown.append(replace(column, optional=test in STATISTICS))
    return tables.Table(shown)


def findings(by: str, comparison: Comparison) -> str:
    told, named = Telling(comparison, False), []
    shown = told.findings.head(_MOST_NAMED)
    for row in shown.itertuples():
        notes = [terms.change_phrase(comparison, row)]
        if len(terms.group_pairs(comparison)) > 1:
            notes = [terms.contrast_name(comparison, row), row.change]
        notes += ["tentative"] * (row.verdict not in terms.firm_verdicts(comparison))
        name = terms.edge_name(told.items[row.item_a], told.items[row.item_b])
        named.append(f"{name} ({', '.join(notes)})")
    if rest := len(told.findings) - len(shown):
        named.append(counted(rest, "other"))
    why = comparison.tests["reason"].get(OVERALL)
    texts = [
        f"By {terms.one_line(by)}: {where.tally(comparison)}",
        f"Found: {joined(named)}." * bool(named),
        why and f"The overall difference {why}.",
    ]
    return " ".join(filter(None, texts))
