"""Sentences on careless answers, response styles, and the findings that rest on them."""

import pandas as pd

from bayesnet.phrases import counted, joined
from bayesnet.reporting import terms
from bayesnet.reporting.prose.telling import Telling
from bayesnet.results import Comparison

_MOST_NAMED = 3


def careless_shares(comparison: Comparison) -> str | None:
    if comparison.careless is None:
        return None
    shares = comparison.careless["careless"]
    if not shares.any():
        return "There is no sign of careless answers."
    each = [f"{share:.1%} in {terms.group_of(comparison, x)}" for x, share in shares.items()]
    if len(each) > _MOST_NAMED:
        each = [
            f"{shares.median():.1%} in a typical group",
            f"at most {each[int(shares.argmax())]}",
        ]
    return f"Careless respondents, estimated: {joined(each)}."


def edge_findings(told: Telling) -> list[str]:
    """A sentence for each reason that edges and sets have. On one screen, findings come first."""
    edges, sets = told.comparison.edges, told.comparison.sets
    if not told.full and len(told.findings):
        edges, sets = (table[table["verdict"] != "fragile"] for table in (edges, sets))
    edges, sentences = terms.by_evidence(edges[edges["reason"] != ""]), []
    for why in filter(None, pd.concat([edges["reason"], sets["reason"]]).unique()):
        own, rough = (table[table["reason"] == why] for table in (edges, sets))
        names = joined(told.edges(own), told.most(1, _MOST_NAMED))
        parts = {
            f"{counted(len(own), 'finding')} ({names})": len(own),
            counted(len(rough), "finding") + " about a set of edges": len(rough),
        }
        listed = joined(text for text, count in parts.items() if count)
        sentences.append(_sentence(listed, pd.concat([own["verdict"], rough["verdict"]]), why))
    return sentences


def node_findings(comparison: Comparison) -> list[str]:
    nodes = comparison.nodes
    return [
        _sentence(counted(len(own), "centrality finding"), own["verdict"], str(why))
        for why, own in nodes[nodes["reason"] != ""].groupby("reason", sort=False)
    ]


def _sentence(listed: str, verdicts: pd.Series, why: str) -> str:
    opening = "Fragile, so not counted" if (verdicts == "fragile").any() else "In doubt"
    return f"{opening}: {listed}. {'It' if len(verdicts) == 1 else 'Each'} {why}."
