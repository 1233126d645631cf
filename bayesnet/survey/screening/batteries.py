"""Sets of questions that belong together, to suggest as `items`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesnet.messages import Message, Option
from bayesnet.survey.coding.coded import Coded
from bayesnet.survey.coding.table import Table
from bayesnet.survey.screening.overlap import Moments, compatible_items
from bayesnet.survey.text import fold, stem


@dataclass(frozen=True)
class Battery:
    """`items` picks out `names`: one pattern where one does so, or else the names themselves."""

    names: list[str]
    items: list[str]


def find_batteries(table: Table, coded: Sequence[Coded]) -> list[Battery]:
    """Three or more related questions that were put to the same people, the largest set first."""
    related: dict[tuple[str, tuple[str, ...]], list[Coded]] = defaultdict(list)
    for each in coded:
        name = each.name
        if (each.fault and not each.fault.kind) or each.kind == "continuous":
            continue
        if question := table.codebook.grid_question(name):
            related[question[:40].strip(), ()].append(each)
        elif (start := stem(name)) and start != fold(name):
            related[name[: len(start)], ()].append(each)
        elif name in table.codebook.codes:
            related[name[:3], tuple(table.codebook.codes[name])].append(each)
    found = []
    for (start, _), members in related.items():
        if len(members) < 3:
            continue
        answers = np.array([each.answers() for each in members]).T
        moments = Moments.of(answers, np.zeros(len(answers), int))
        together = compatible_items(moments, moments.sparse() | moments.filtered())
        names = [each.name for each, kept in zip(members, together, strict=True) if kept]
        totals = answers.sum(axis=1)
        is_ranking = len(np.unique(totals[~np.isnan(totals)])) == 1
        patterns = [p for p in (start + "*", start + "?") if table.like(p) == names]
        if len(names) >= 3 and (patterns or len(start) > 2) and not is_ranking:
            found.append(Battery(names, patterns[:1] or names))
    return sorted(found, key=lambda battery: -len(battery.names))


def advice_on_items(table: Table, coded: Sequence[Coded]) -> Message:
    """Where no items were named, or a pattern such as "con*" took in unrelated questions."""
    found = [battery for battery in find_batteries(table, coded) if len(battery.names) < len(coded)]
    examples = Message.joined(" or ", (Option("items", battery.items) for battery in found[:2]))
    return (
        Message("\nOr name questions that belong together, as in ", examples, ".")
        if found
        else Message()
    )
