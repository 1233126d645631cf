"""Sets of questions that belong together, to suggest as `items`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesnet.survey.coded import Coded
from bayesnet.survey.coding import stem
from bayesnet.survey.columns import Table
from bayesnet.survey.overlap import Moments, compatible_items, dependent_items
from bayesnet.survey.text import fold, quoted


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
        if each.fault not in (None, "stray") or each.kind == "continuous":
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
        together = compatible_items(Moments.of(answers, np.zeros(len(answers), int)))
        names = [each.name for each, kept in zip(members, together, strict=True) if kept]
        patterns = [p for p in (start + "*", start + "?") if table.like(p) == names]
        if len(names) >= 3 and (patterns or len(start) > 2) and not dependent_items(answers):
            found.append(Battery(names, patterns[:1] or names))
    return sorted(found, key=lambda battery: -len(battery.names))


def advice_on_items(table: Table, coded: Sequence[Coded]) -> str:
    found = [battery for battery in find_batteries(table, coded) if len(battery.names) < len(coded)]
    examples = " or ".join(f"items={quoted(battery.items)}" for battery in found[:2])
    advice = (
        f"Name the questions to analyse, as in {examples}." if found else "Name them in items=."
    )
    return f"No items were named. {advice} `bayesnet inspect FILE` describes every column."


def advice_on_scales(table: Table, coded: Sequence[Coded]) -> str:
    """In a labelled file, a pattern such as "con*" often takes in unrelated questions."""
    scales = {tuple(table.codebook.codes.get(each.name, ())) for each in coded}
    found = find_batteries(table, coded) if len(scales) > 2 else []
    if not found or len(found[0].names) == len(coded):
        return ""
    return f" Of these items, one set shares a scale: items={quoted(found[0].items)}."
