"""Categories in the wrong order, judged by who chooses them."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.weighted import standard_scores
from bayesnet.survey.coding.coded import Coded
from bayesnet.survey.coding.ordering import order_by_answers
from bayesnet.survey.findings import Finding, Fix
from bayesnet.survey.screening.prediction import SURE, Prediction
from bayesnet.survey.text import listed, quoted


def out_of_order(coded: Sequence[Coded], ranks: Floats, judged: list[int]) -> list[Finding]:
    batteries = defaultdict(list)
    for at in judged:
        if 3 < len(coded[at].levels) < 10:
            batteries[coded[at].levels].append(at)
    prediction = Prediction(ranks, ranks, ~np.isnan(ranks))
    findings = []
    for levels, members in batteries.items():
        if len(members) < 2 and coded[members[0]].basis == "numbers":
            continue  # One item's tie to the others may well not be a straight one.
        order = _scrambled(ranks[:, members], len(levels))
        if order := order or _inverted(prediction, ranks, members, len(levels)):
            names, first = [coded[at].name for at in members], coded[members[0]]
            answers = first.column.pasted(first.order[at] for at in order)
            cause = (
                f"In {listed(names)}, the answers are ranked {listed(map(quoted, levels), 10)}, "
                "but those who give them lie in another order on the other items."
            )
            fix = Fix("For the order that they show", levels=dict.fromkeys(names, answers))
            findings.append(Finding("order", names, cause, [fix]))
    return findings


def _inverted(prediction: Prediction, ranks: Floats, members: list[int], count: int) -> list[int]:
    """The answers' own order, if two neighbours are the wrong way round by a clear step."""
    answered = ~np.isnan(ranks[:, members])
    codes = ranks[:, members][answered].astype(int)
    slopes = (answered * prediction.slopes[members])[answered]
    places = np.bincount(codes, prediction.scores[:, members][answered] * slopes, count)
    places = places / (np.bincount(codes, slopes, count) + 1e-12)
    worst = int(np.argmin(np.diff(places)))
    gap = prediction.gap(ranks == worst, ranks == worst + 1, members, end=False)
    inverted = gap.least - gap.place > max((SURE + 1) * gap.error, np.ptp(places) / 5, 0.25)
    return np.argsort(places).tolist() * bool(inverted)


def _scrambled(ranks: Floats, count: int) -> list[int]:
    """The answers' own order, if theirs is so wrong that the items no longer predict each other."""
    if ranks.shape[1] < 3:
        return []
    codes = np.nan_to_num(ranks[:5000, :12], nan=-1).astype(int)
    order = order_by_answers(codes, count)
    places = np.argsort(order)
    # One turn only is the mark of extreme responding, which sets both ends against the middle.
    if np.count_nonzero(np.diff(np.sign(np.diff(places)))) < 2:
        return []

    def strength(points: Floats) -> float:
        scores = standard_scores(np.append(points, np.nan)[codes], np.ones(len(codes)))
        pairs = np.triu_indices(codes.shape[1], 1)
        return float(np.mean((scores.T @ scores)[pairs] ** 2) / len(codes))

    return order * (strength(places * 1.0) > 3 * strength(np.arange(count) * 1.0) + 8)
