"""How the answer was reached: the method's words, which come after it."""

from bayesnet.phrases import counted
from bayesnet.reporting import context, numbers, terms
from bayesnet.reporting.blocks import Block, paragraphs
from bayesnet.reporting.prose.telling import Telling
from bayesnet.results import Comparison


def blocks(told: Telling) -> list[Block]:
    comparison = told.comparison
    settings = comparison.settings
    model = f"Model: {settings.family.description}."
    if context.has_named_edges(comparison.sample) or not comparison.sample.focus.all():
        model += f" {context.coverage(comparison)}"
    if not told.full:
        return paragraphs(" ".join(filter(None, [model, _rate(comparison), _structure(told)])))
    test = (
        "The permutation test estimates each network with the lasso, which shrinks weak edges to "
        "zero, and asks how often groups that shared one network would look this different. That "
        f"share is the p-value. {_floor(told)} {_structure(told)}"
    )
    posterior = (
        "The Bayesian model gives the plausible values of every edge, called its posterior. "
        f"Brackets hold the middle {numbers.percent(settings.ci_prob)} of them. It is fitted "
        "twice. The sparse fit assumes that the groups share most edges, and says which differ. "
        "The wide fit assumes nothing of the kind, and says how large a difference could be."
    )
    if comparison.sample.is_pooled:
        posterior += " Here the sparse fit also lets every group depart a little from the rest."
    return paragraphs(
        "A network has a node for each item and an edge for each pair of items. A positive edge "
        "means that higher answers to one go with higher answers to the other, among people who "
        "answer the rest alike; a negative edge, that they go with lower ones. An edge is stronger "
        f"where it is further from zero, and reversed where its sign differs. {model}",
        test if comparison.null else None,
        posterior if comparison.sampling else None,
        _rate(comparison),
        verdicts(comparison),
    )


def verdicts(comparison: Comparison) -> str:
    rope, names = comparison.settings.rope, terms.verdict_names(comparison)
    texts = []
    if terms.has_both_engines(comparison):
        texts.append(
            f"An edge {terms.differ(comparison)} when both methods "
            "and the overall test find it so, and is tentative when only some of them do."
        )
    if "fragile" in names:
        texts.append("A fragile finding rests on the way people answered, not on their attitudes.")
    if any(
        x["reason"].str.contains("yea-saying").any() for x in (comparison.tests, comparison.edges)
    ):
        texts.append("Yea-saying is a habit of agreeing, or disagreeing, whatever is asked.")
    if "equivalent" in names:
        texts.append(f"An equivalent edge is very probably the same to within {rope:g}.")
    return " ".join([*texts, "An undecided edge may or may not differ."])


def _rate(comparison: Comparison) -> str:
    level = numbers.percent(comparison.settings.alpha)
    aim = f"aims to keep false findings to {level} of the edges that it finds"
    if not (comparison.null and comparison.settings.adjust == "holm"):
        return f"{'Each' if terms.has_both_engines(comparison) else 'The'} method {aim}."
    bayes = f" The Bayesian model {aim}." if comparison.sampling else ""
    return f"The test aims at a {level} chance of any false finding among the edges.{bayes}"


def _structure(told: Telling) -> str:
    """Its statistic is the lasso's, and would not match the effect sizes above."""
    if told.comparison.null is None:
        return ""
    row = told.comparison.tests.loc["structure"]
    fragile = ", fragile" * (row["verdict"] == "fragile")
    return f"Structure test (of the largest edge difference): {told.p(row['p_value'])}{fragile}."


def _floor(told: Telling) -> str:
    count = terms.resamples(told.comparison)
    return f"With {counted(count, 'resample')}, it can go no lower than 1 in {count + 1:,}."
