"""An overview's answer: by which columns do the networks differ, and where?"""

from dataclasses import replace

from bayesnet.measures.catalogue import CONSTRAINT
from bayesnet.measures.statistics import OVERALL, STATISTICS
from bayesnet.phrases import counted, joined
from bayesnet.reporting import context, tables, terms
from bayesnet.reporting.prose import where
from bayesnet.reporting.prose.telling import Telling
from bayesnet.results import Comparison, Overview

_MOST_NAMED, _MOST_GROUPS = 3, 4
# The heading and the meaning of each test's column.
TESTS = {
    OVERALL: ("Overall p", "all differences together; it alone decides the verdict."),
    "structure": ("Structure p", "the largest edge difference."),
    "global_strength": ("Global strength p", "the sum of absolute edges."),
    CONSTRAINT: ("Constraint p", "the mean absolute correlation, adjusted for the other measures."),
}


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


def unconverged(overview: Overview) -> str:
    stuck = [terms.one_line(by) for by, x in overview.comparisons.items() if context.warning(x)]
    return f"NOT CONVERGED by {joined(stuck)}: do not report those edges." * bool(stuck)


def described_groups(comparison: Comparison) -> str:
    sample, sizes = comparison.sample, [network.n for network in comparison.networks.values()]
    how = {"pairs": "", "rest": ", each against the rest"}.get(sample.contrast, ", as a trend")
    if len(sizes) > _MOST_GROUPS:
        what = counted(len(sizes), "band" if sample.banded else "group")
        return f"{what} ({min(sizes):,} to {max(sizes):,}){how}"
    each = (f"{terms.one_line(x.label)} ({x.n:,})" for x in comparison.networks.values())
    return (" v " if len(sizes) == 2 else ", ").join(each) + how


def p_values(results: list[Comparison], test: str) -> tables.Column | None:
    """None where no comparison has one."""
    values, cells = [], []
    for result in results:
        values.append(float(result.tests["p_adjusted"].get(test, "nan")))
        fragile = test != OVERALL and result.tests["verdict"].get(test) == "fragile"
        cells.append(terms.shown_p(result, values[-1]) + " (fragile)" * fragile)
    heading, meaning = TESTS[test]
    return tables.Column(heading, cells, values, meaning) if any(cells) else None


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
