"""How alike are the networks, and how large a difference do the data rule out?"""

import numpy as np
import pandas as pd

from bayesnet.measures.likeness import DISTANCE, SIMILARITY
from bayesnet.reporting import numbers, terms
from bayesnet.reporting.prose.telling import Telling

_AVERAGE = "root mean square"


def sentence(told: Telling) -> str:
    rows = told.comparison.contrasts.dropna(subset="effect")
    similarity, distance = (rows[rows["test"] == name] for name in (SIMILARITY, DISTANCE))
    texts = [_similarity(told, similarity), _distance(told, distance)]
    if not told.comparison.differs:
        texts.append(_single_edges(told))
    return " ".join(filter(None, texts))


def _similarity(told: Telling, rows: pd.DataFrame) -> str | None:
    comparison = told.comparison
    if rows.empty:
        tried = SIMILARITY in comparison.tests.index
        return "The networks show too little pattern, beside their noise, to be correlated." * tried
    opening, scale = "Corrected for noise, the", "where 1 is the same pattern at any strength"
    if len(terms.group_pairs(comparison)) == 1:
        (row,) = rows.itertuples()
        least = "" if np.isnan(row.effect_low) else f" (at least {numbers.plain(row.effect_low)})"
        whose = "two networks"
        if comparison.sample.has_line:
            whose = f"networks {' and '.join(terms.places(comparison, row))}"
        return f"{opening} {whose} correlate {numbers.plain(row.effect)}{least}, {scale}."
    lowest, highest = next(rows.nsmallest(1, "effect").itertuples()), rows["effect"].max()
    least, most = numbers.plain(lowest.effect), numbers.plain(highest)
    if comparison.sample.contrast == "rest":
        span = f"from {least} to {most}"
        return f"{opening} groups' networks each correlate with the rest {span}, {scale}."
    pair = terms.contrast_name(comparison, lowest)
    return f"{opening} networks correlate from {least} ({pair}) to {most}, {scale}."


def _distance(told: Telling, rows: pd.DataFrame) -> str | None:
    comparison = told.comparison
    if rows.empty or (len(rows) > 1 and comparison.differs):
        return None
    typical, bound = numbers.plain(rows["effect"].median()), rows["effect_high"].max()
    verb = terms.differ(comparison, 2)
    if np.isnan(bound):
        return f"Links between items are estimated to {verb} by {typical} on average ({_AVERAGE})."
    sure = f"with {numbers.percent(comparison.settings.ci_prob)} confidence"
    ruled_out = f"above {bound:.2f} is ruled out {sure}{' in each comparison' * (len(rows) > 1)}"
    if comparison.differs:
        return f"Edges {verb} by {typical} on average ({_AVERAGE}); an average {ruled_out}."
    return f"Over all tested links between items, an average difference ({_AVERAGE}) {ruled_out}."


def _single_edges(told: Telling) -> str | None:
    """A small overall difference could still hide in one edge."""
    edges = told.comparison.edges.dropna(subset="effect_low")
    if edges.empty:
        return None
    reach = np.maximum(edges["post_high"], -edges["post_low"]).max()
    strongest = edges[["value_a", "value_b"]].mean(axis=1).abs().max()
    return (
        f"A single link could {terms.differ(told.comparison, 2)} by up to {reach:.2f}. For scale, "
        f"the strongest link is {strongest:.2f}."
    )
