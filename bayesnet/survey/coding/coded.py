"""What was understood of one column."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from bayesnet.numerics.arrays import Floats
from bayesnet.survey.coding.columns import Column
from bayesnet.survey.findings import Finding
from bayesnet.survey.sample import ItemKind

Basis = Literal["numbers", "words", "levels", "given", "codes", "alphabet", "tick"]


@dataclass(eq=False)
class Coded:
    """
    Attributes
    ----------
    order : the column's values from low to high
    basis : how that order is known
    known_scale : whether the words of the labels bear it out
    blanked : how often each answer was taken as missing; "" stands for those too rare to quote
    holes : codes given as missing that lie amid real values
    fault : why it cannot be an item as it is
    unusable : what it is, if it does not look like an item at all
    """

    column: Column
    order: list[int]
    blanked: Counter[str] = field(default_factory=Counter)
    holes: list[float] = field(default_factory=list)
    kind: ItemKind = "ordinal"
    basis: Basis = "numbers"
    known_scale: bool = False
    fault: Finding | None = None
    unusable: str | None = None

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def levels(self) -> tuple[str, ...]:
        return () if self.kind == "continuous" else tuple(self.column.labels(self.order))

    @property
    def has_text(self) -> bool:
        return bool(self.column.texts) and not self.column.texts.keys().isdisjoint(self.order)

    @property
    def points(self) -> Floats:
        """Each answer's value: its number if the numbers follow the order, or else its rank."""
        numbers = self.column.numbers[self.order]
        steps = np.diff(numbers)
        if np.all(steps > 0):
            return numbers
        return numbers.max() - numbers if np.all(steps < 0) else np.arange(len(numbers)) * 1.0

    def answers(self) -> Floats:
        values = np.full(len(self.column.numbers), np.nan)
        values[self.order] = self.points if self.kind == "continuous" else range(len(self.order))
        return self.column.spread(values, np.nan)
