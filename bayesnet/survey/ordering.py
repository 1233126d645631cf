"""The order of an item's answers, from levels, words or a file's codes."""

import numpy as np

from bayesnet.survey import scales
from bayesnet.survey.coded import Coded
from bayesnet.survey.limits import MAX_CATEGORIES
from bayesnet.survey.stray_codes import LONGEST_SCALE
from bayesnet.survey.text import fold, listed, quoted


def order_as_given(coded: Coded, levels: list[object]) -> None:
    column, used = coded.column, set(coded.order)
    found = [value for level in levels for value in np.flatnonzero(column.find(level)).tolist()]
    order = [value for value in dict.fromkeys(found) if value in used]
    if others := column.labels(sorted(used - set(order))):
        return coded.refuse(
            "mismatch",
            f"{coded.name} has the answers {listed(map(quoted, others))}, which levels= does not "
            f"list. Add them there, or pass missing={quoted(others[:6])}.",
        )
    coded.order, coded.basis = order, "levels"


def is_alphabetical(labels: list[str]) -> bool:
    return labels == sorted(labels) or labels == sorted(labels, key=fold)


def order_labels(coded: Coded, trusted: bool, shared: bool) -> None:
    column, order = coded.column, coded.order
    numbers = column.numbers[order]
    has_codes = not np.isnan(numbers).any() and len(set(numbers.tolist())) == len(order)
    worded = [value for value in order if value in column.texts]
    if has_codes and len(worded) < len(order):
        return _order_partly_labelled(coded, worded, trusted)
    labels = column.labels(order)
    ranks = scales.scale_ranks(labels) if len(order) <= MAX_CATEGORIES else None
    by_words = [order[at] for at in np.argsort(ranks)] if ranks else None

    coded.known_scale = by_words is not None
    if by_words and len(order) == 2 and scales.yes_no_ranks(labels):
        coded.order, coded.basis = by_words, "words"
    elif column.ordered and not (by_words and is_alphabetical(labels)):
        coded.basis = "given"
    elif by_words and not has_codes:
        coded.order, coded.basis = by_words, "words"
    elif by_words and by_words not in (order, order[::-1]):
        coded.order, coded.basis = by_words, "reordered"
    elif has_codes and (by_words or len(order) == 2 or trusted or scales.looks_graded(labels)):
        coded.basis = "codes"
    elif has_codes and shared and not scales.beside_scale(labels):
        coded.basis = "assumed"
    elif len(order) == 2 and len(worded) == 2:
        coded.basis = "alphabet"
    else:
        _refuse_unordered(coded, has_codes, column.labels(worded))


def _order_partly_labelled(coded: Coded, worded: list[int], trusted: bool) -> None:
    """Numbers with a few labels, such as a scale's two ends, keep the order of the numbers."""
    column = coded.column
    if len(coded.order) <= LONGEST_SCALE:
        coded.basis = "codes"
    if trusted or 3 * len(worded) < 2 * len(coded.order):
        return
    beyond = [value for value in coded.order if not worded[0] <= value <= worded[-1]]
    labels = column.labels(worded)
    if len(labels) > 2 and not (scales.looks_graded(labels) or scales.scale_ranks(labels)):
        _refuse_unordered(coded, True, column.labels(coded.order))
    elif beyond:
        coded.refuse_codes(column.numbers[beyond].tolist())


def _refuse_unordered(coded: Coded, has_codes: bool, texts: list[str]) -> None:
    name, labels = coded.name, coded.column.labels(coded.order)
    if len(texts) < len(labels) and len(texts) <= 6:
        return coded.refuse(
            "mismatch",
            f"{name} holds both numbers and the text {listed(map(quoted, texts))}. If that means "
            f"no answer, pass missing={quoted(texts)}. Otherwise correct it, or put every answer "
            f"in order, low to high: levels={quoted({name: labels[:MAX_CATEGORIES]})}.",
        )
    if len(labels) > MAX_CATEGORIES:
        return coded.refuse(
            "nominal",
            f"{name} holds free text or names: {len(labels):,} different answers such as "
            f"{listed(map(quoted, labels[:3]))}. Leave it out of items=.",
        )
    for odd in labels if len(labels) > 3 else ():
        if scales.scale_ranks([label for label in labels if label != odd]):
            return coded.refuse(
                "mismatch",
                f"{name} has the answer {quoted(odd)}, which has no known place among the others. "
                f"If it is off the scale, pass missing={quoted([odd])}. Otherwise correct it, or "
                f"put these in order, low to high: levels={quoted({name: labels})}.",
            )
    by_codes = f" If the file's codes are in order, types={quoted({name: 'ordinal'})} will do."
    coded.refuse(
        "unordered",
        f"The answers to {name} have no known order. If it is nominal, leave it out of items=: a "
        f"network needs ordered answers. Otherwise put these in order, low to high: "
        f"levels={quoted({name: labels})}." + by_codes * has_codes,
    )
