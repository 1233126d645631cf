"""Tick boxes: a column for each box, or all the ticks in one cell."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from bayesnet.survey.coding.columns import Column
from bayesnet.survey.text import fold, stem


def is_single(column: Column) -> bool:
    """Whether every cell holds one and the same value, or nothing."""
    return len(column.used) == 1 and bool((column.index < 0).any())


def as_tick(column: Column) -> Column:
    return Column(column.name, (column.index >= 0) * 1, np.arange(2.0), {0: "No", 1: "Yes"})


def tick_boxes(columns: Sequence[Column]) -> set[str]:
    """Single values against blanks, unless the battery shows that other answers were on offer."""

    def battery(column: Column) -> set[str]:
        return {f"{stem(column.name)}*", *(fold(column.texts.get(v, "")) for v in column.used[:25])}

    singles = [column for column in columns if is_single(column)]
    if not singles:
        return set()
    alike = Counter(key for column in singles for key in battery(column))
    varied = Counter(key for x in columns if len(x.used) > 1 for key in battery(x))
    found = set()
    for column in singles:
        (value,) = column.used
        own = fold(column.texts[value]) if value in column.texts else f"{stem(column.name)}*"
        if not varied[own] or alike[own] > max(varied[own], 1):
            found.add(column.name)
    return found


def lists_ticks(column: Column) -> bool:
    """Whether cells such as "1,3" or "Radio; Press" join answers that others gave alone."""
    labels = set(map(fold, column.labels(column.used[:500])))
    lists = [re.split(r" ?[,;|] ?", label) for label in labels]
    parts = Counter(part for each in lists if len(each) > 1 for part in each)
    joins = [x for x in lists if len(x) > 1 and all(p in labels or parts[p] > 2 for p in x)]
    return len(joins) > 1
