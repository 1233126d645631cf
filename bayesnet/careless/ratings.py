"""Answers as choices from a few boxes, and how likely careless respondents are to tick them."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from bayesnet.numerics.arrays import Flags, Floats, Ints
from bayesnet.survey.sample import Sample

_MOST_BOXES, _BINS = 11, 7


@dataclass(frozen=True, eq=False)
class Ratings:
    """Every item as categories. Continuous items are cut into bins of equal width.

    Attributes
    ----------
    codes : (row, item)
    categories : (item,)
    batteries : (item,)
        Items with the same answer scale have the same number.
    is_straight : (row,)
        Whether the row has one answer throughout each battery, and repeats an answer at all.
    """

    codes: Floats
    categories: Ints
    batteries: Ints
    is_straight: Flags

    @classmethod
    def of(cls, sample: Sample) -> "Ratings":
        codes, categories = sample.answers.copy(), sample.categories
        members: dict[Hashable, list[int]] = defaultdict(list)
        for j, item in enumerate(sample.items):
            scale: Hashable = item.levels
            if not item.levels:
                seen = ~np.isnan(codes[:, j])
                codes[seen, j], categories[j] = _boxes(codes[seen, j])
                scale = np.nanmin(sample.answers[:, j]), np.nanmax(sample.answers[:, j])
            members[scale].append(j)
        batteries = np.empty(len(categories), int)
        same, repeats = np.ones(len(codes), bool), np.zeros(len(codes), bool)
        for number, items in enumerate(members.values()):
            batteries[items], own = number, sample.answers[:, items]
            same &= ~(np.fmax.reduce(own, axis=1) > np.fmin.reduce(own, axis=1))
            repeats |= np.isfinite(own).sum(axis=1) > 1
        return cls(codes, categories, batteries, same & repeats)

    def careless_log_likelihood(self, codes: Floats, rows: slice) -> Floats:
        """(row, 2): for one answer throughout, and for random ones. Every box is as likely."""
        surprise = np.where(np.isnan(codes), 0.0, np.log(self.categories))
        once = sum(surprise[:, self.batteries == b].max(axis=1) for b in np.unique(self.batteries))
        return -np.column_stack([np.where(self.is_straight[rows], once, np.inf), surprise.sum(1)])


def _boxes(values: Floats) -> tuple[Ints, int]:
    used, codes = np.unique(values, return_inverse=True)
    if len(used) > _MOST_BOXES:
        low, high = np.quantile(used, [0.01, 0.99])  # so that one wild value does not set the width
        bins = np.digitize(values, np.linspace(low, high, _BINS + 1)[1:-1])
        used, codes = np.unique(bins, return_inverse=True)
    return codes, len(used)
