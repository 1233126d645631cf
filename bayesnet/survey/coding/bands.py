"""A quantity such as age, cut into groups of about equal size."""

import math
import re

import numpy as np

from bayesnet.numerics.arrays import Ints
from bayesnet.survey.coding.columns import Column
from bayesnet.survey.coding.roles import names_categories
from bayesnet.survey.limits import MAX_GROUPS
from bayesnet.survey.text import name_words, names_id, tidy

_MOST_UNCUT = 20  # values
_FEWEST_BANDS, _MOST_BANDS = 3, 8  # Eight keep about 96% of what a normal quantity says of a slope.
_ROWS_A_BAND, _ROWS_A_VALUE = 300, 30
_QUANTITY = r"(.* )?((pp)?agea?|income|born|birth|yob|yrbrn|years|hours|score)( .*)?"
_CODES = r"(.* )?(group|code|year|wave|round|cntry|site|school|district)( .*)?"


def needs_bands(column: Column, trend: bool) -> bool:
    """Whether the column has too many values to be groups, or they measure something."""
    numbers, words = column.numbers[column.used], name_words(column.name)
    is_labelled = 2 * len(column.texts.keys() & set(column.used)) > len(numbers)
    if len(numbers) <= _MOST_UNCUT or not np.isfinite(numbers).all() or is_labelled:
        return False
    too_many = len(numbers) > MAX_GROUPS
    if trend and (too_many or column.counts[column.used].min() < _ROWS_A_VALUE):
        return True
    if names_categories(column.name) or names_id(column.name) or re.fullmatch(_CODES, words):
        return False
    if re.fullmatch(_QUANTITY, words) or (numbers % 1).any():
        return True
    # Codes count from 0 or 1, or are few and far apart.
    return bool(numbers.min() > 1 and (too_many or len(numbers) > 0.8 * np.ptp(numbers)))


def assign_bands(column: Column) -> tuple[Ints, tuple[str, ...]]:
    """Each row's band, or -1 for none, and the labels. Cuts are rounded, so they quote nobody."""
    values = column.spread(column.numbers, np.nan)
    seen = values[column.index >= 0]
    count = int(np.clip(len(seen) // _ROWS_A_BAND, _FEWEST_BANDS, _MOST_BANDS))
    cuts = np.quantile(seen, np.arange(1, count) / count)
    # Where many share the lowest value, they are a band of their own.
    cuts = np.unique(np.maximum(cuts, seen[seen > seen.min()].min()))
    digits = 1 - math.floor(math.log10(np.diff(cuts, prepend=seen.min()).min()))
    is_whole = not (seen % 1).any()
    cuts = np.unique(cuts.round(min(digits, 0) if is_whole else digits))
    cuts = cuts[np.bincount(np.digitize(seen, cuts), minlength=len(cuts) + 1)[1:] > 0]

    def between(low: float, high: float) -> str:
        if not is_whole:
            return f"{tidy(low)} to <{tidy(high)}"
        return tidy(low) if high == low + 1 else f"{tidy(low)} to {tidy(high - 1)}"

    labels = f"<{tidy(cuts[0])}", *map(between, cuts, cuts[1:]), f"{tidy(cuts[-1])}+"
    return np.where(column.index >= 0, np.digitize(values, cuts), -1), labels
