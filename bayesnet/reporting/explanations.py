"""The paragraphs that open each section of the report."""

from collections.abc import Callable

from bayesnet.phrases import counted
from bayesnet.reporting import context, terms
from bayesnet.reporting.keying import keying
from bayesnet.reporting.prose import glossary, items, where
from bayesnet.results import Comparison


def explanation(comparison: Comparison, key: str) -> list[str]:
    """Empty for a section that needs none."""
    return [text for text in _SECTIONS[key](comparison) if text] if key in _SECTIONS else []


def _networks(comparison: Comparison) -> list[str]:
    lasso = (
        "The lasso networks, which the field usually prints, estimate each group alone. Most of "
        "what differs between those pictures is noise, so do not compare them by eye."
    )
    if not comparison.sampling:
        return [lasso]
    posterior = (
        "The posterior networks draw on all groups, so an edge looks different only where the "
        "data speak for a difference."
    )
    return [f"{posterior} {lasso}"]


def _edges(comparison: Comparison) -> list[str]:
    sizes = "Values are lasso estimates, which are shrunk towards zero."
    if comparison.sampling:
        sizes = (
            "Values come from the wide fit, which does not assume that the groups share edges; "
            "some of its intervals leave out zero by chance."
        )
    if (comparison.edges["basis"] == "averaged").any():
        sizes += (
            " An edge is found partly by luck, so a finding's size is averaged with that of the "
            "sparse fit, which assumes that most edges are shared. It is the size given that the "
            "edge does differ."
        )
    return [
        f"{where.tally(comparison)} {glossary.verdicts(comparison)}",
        f"Each difference is {terms.subtraction(comparison)}, before rounding. {sizes}",
    ]


def _engines(comparison: Comparison) -> list[str]:
    count = int(comparison.edges["verdict"].isin(terms.DISAGREEMENTS).sum())
    if not count:
        return ["No edge is found by one method alone."]
    return [
        f"One method alone finds a difference in {counted(count, 'case')}. The permutation test "
        "asks whether the edges differ at all, and the Bayesian model whether they differ by more "
        f"than {comparison.settings.rope:g}, assuming that most do not. Each aims at its own error "
        "rate, so a list of what either finds can exceed it. Report these as tentative."
    ]


def _tests(comparison: Comparison) -> list[str]:
    tests = comparison.tests
    defined = tests[tests["kind"].isin(["measure", "likeness"])].itertuples()
    return [
        " ".join(f"{row.label}: {row.meaning}." for row in defined),
        "The overall test alone decides the headline. Structure (the largest edge difference) and "
        "global strength (the sum of absolute edges) are the network comparison test's, for "
        "comparison with published work. Their test statistics come from the lasso, which shrinks "
        "a smaller group harder, so those are not effect sizes.",
    ]


def _measures(comparison: Comparison) -> list[str]:
    return [
        "Each group's own value is corrected for what sampling noise adds at its size. Groups' "
        "intervals can overlap although they differ, so judge by the differences above."
    ]


def _heterogeneity(comparison: Comparison) -> list[str]:
    if (table := comparison.heterogeneity) is None:
        return []
    return [
        f"Of {counted(len(table), 'edge')}, {where.counts(comparison, table, ('varies', 'vary'))}. "
        "The lowest and highest values are those groups' own estimates, so noise sets them further "
        "apart than the truth. Which group is the most extreme is not itself tested."
    ]


def _groups(comparison: Comparison) -> list[str]:
    return [
        "Each group's network is drawn towards the shared one, the more so for a small group, so "
        "that noise alone does not make it stand out. A large group can differ beyond chance by "
        "very little: read the size beside the verdict."
    ]


def _sets(comparison: Comparison) -> list[str]:
    return [
        "In each row at least one edge differs, but the data do not say which. Treat these as "
        "weaker evidence than a named edge."
    ]


def _centrality(comparison: Comparison) -> list[str]:
    measures = comparison.nodes["measure"].unique()
    meanings = "; ".join(f"{terms.spoken(x)} ({items.MEANINGS[x]})" for x in measures)
    return [
        f"A centrality describes an item's place in the network: {meanings}.",
        f"Expected influence depends on which way the items point. {keying(comparison.sample)}",
    ]


def _careless(comparison: Comparison) -> list[str]:
    return [
        "Every estimate uses all answers as given. A finding is fragile if it does not survive "
        "allowing for careless answers, and for differences between the groups in "
        f"{comparison.settings.family.styles.habits}.",
        "The table has estimated shares of respondents. One answer throughout counts as careless "
        "only as far as the group's network expects fewer such people.",
    ]


def _convergence(comparison: Comparison) -> list[str]:
    sampling = comparison.sampling
    posterior = "The Bayesian model was not run."
    if sampling:
        posterior = (
            f"{context.convergence(sampling)} R-hat is near 1 when separate runs agree, and the "
            "effective sample size counts the independent draws behind a number."
        )
    return [
        posterior,
        context.resampling_trouble(comparison) or "The permutation tests were not run.",
    ]


_SECTIONS: dict[str, Callable[[Comparison], list[str]]] = {
    "networks": _networks,
    "edges": _edges,
    "engines": _engines,
    "tests": _tests,
    "measures": _measures,
    "heterogeneity": _heterogeneity,
    "groups": _groups,
    "sets": _sets,
    "centrality": _centrality,
    "careless": _careless,
    "convergence": _convergence,
}
