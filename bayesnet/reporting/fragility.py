"""Sentences on careless answers, response styles, and the findings that rest on them."""

import pandas as pd

from bayesnet.measures.statistics import OVERALL
from bayesnet.phrases import counted, joined
from bayesnet.reporting import terms
from bayesnet.results import Comparison

_MOST_NAMED = 3


def of_headline(comparison: Comparison) -> list[str]:
    """The doubt on a headline that stands. A fragile one gives its own reason."""
    why = comparison.differs and comparison.tests["reason"].get(OVERALL)
    return [f"The difference {why}."] if why else []


def of_overview(comparison: Comparison) -> list[str]:
    """In short, where no headline is printed."""
    why, edges = comparison.tests["reason"].get(OVERALL), comparison.edges["verdict"] == "fragile"
    parts = [f"the overall difference {why}"] * bool(why)
    parts += [counted(int(edges.sum()), "fragile edge finding")] * bool(edges.any())
    return [f"{'; '.join(parts)}."] if parts else []


def of_test(comparison: Comparison, test: str) -> str:
    """To follow the sentence on another global test."""
    reasons, fragile = comparison.tests["reason"], comparison.tests["verdict"] == "fragile"
    if not reasons[test]:
        return ""
    if reasons[test] == reasons.get(OVERALL):
        return " That is fragile too." if fragile[test] else " That too could be yea-saying."
    return f" That {'is fragile: it ' * int(fragile[test])}{reasons[test]}."


def careless_shares(comparison: Comparison) -> str | None:
    if comparison.careless is None:
        return None
    shares = comparison.careless["careless"]
    if not shares.any():
        return "Careless answers: no sign of any."
    each = [f"{share:.1%} in {terms.group_name(str(x))}" for x, share in shares.items()]
    return f"Careless answers, estimated: {joined(each)}."


def findings(comparison: Comparison) -> list[str]:
    """A sentence for each reason that edges, sets and centralities have."""
    edges, nodes = terms.by_evidence(comparison.edges), comparison.nodes
    sentences = []
    for why in pd.concat([edges, comparison.sets, nodes])["reason"].unique():
        own, sets, central = (x[x["reason"] == why] for x in (edges, comparison.sets, nodes))
        if why:
            names = joined((own["item_a"] + " -- " + own["item_b"]).unique(), _MOST_NAMED)
            parts = {
                f"{counted(len(own), 'edge finding')} ({names})": len(own),
                f"{counted(len(sets), 'set')} of edges": len(sets),
                counted(len(central), "centrality finding"): len(central),
            }
            listed = joined(text for text, count in parts.items() if count)
            each = "It" if sum(parts.values()) == 1 else "Each"
            fragile = any((x["verdict"] == "fragile").any() for x in (own, sets, central))
            sentences.append(f"{'Fragile' if fragile else 'In doubt'}: {listed}. {each} {why}.")
    return sentences


def method(comparison: Comparison) -> str | None:
    """For the methods paragraph."""
    if comparison.careless is None:
        return None
    return (
        "Estimates use all answers as given. To check that findings were about attitudes, we "
        "fitted in each group a mixture of attentive respondents, respondents who gave one answer "
        f"throughout, and random ones. {careless_shares(comparison)} "
        "We then weighted rows by their "
        "probability of being attentive, removed differences between the groups in "
        f"{comparison.settings.family.styles.habits}, and referred the differences that were left, "
        "shrunk for the information lost, to resamples of the answers as given. A finding that "
        "did not survive is reported as fragile. Yea-saying was not held against a finding if the "
        "items all pointed one way."
    )
