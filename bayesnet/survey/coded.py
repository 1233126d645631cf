"""What was understood of one column."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from bayesnet.numerics.arrays import Floats
from bayesnet.survey.columns import Column
from bayesnet.survey.sample import ItemKind
from bayesnet.survey.text import listed, quoted, tidy

Fault = Literal["empty", "constant", "nominal", "unordered", "stray", "mismatch"]
Basis = Literal["numbers", "words", "levels", "given", "codes", "assumed", "reordered", "alphabet"]


@dataclass
class Coded:
    """What was understood of one column. With a `fault` it cannot be an item, and `why` says so.

    `order` lists the column's values from low to high, and `basis` is how that order is known.
    """

    column: Column
    blanked: Counter[str] = field(default_factory=Counter)
    kind: ItemKind = "ordinal"
    order: list[int] = field(default_factory=list)
    basis: Basis = "numbers"
    known_scale: bool = False
    fault: Fault | None = None
    why: str = ""
    strays: list[float] = field(default_factory=list)
    doubts: list[float] = field(default_factory=list)
    holes: list[float] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def levels(self) -> tuple[str, ...]:
        return () if self.kind == "continuous" else tuple(self.column.labels(self.order))

    @property
    def has_text(self) -> bool:
        return bool(self.column.texts) and not self.column.texts.keys().isdisjoint(self.order)

    def answers(self) -> Floats:
        numbers = self.column.numbers
        if (
            self.kind != "continuous"
            or np.isnan(numbers[self.order]).any()
            or self.basis != "numbers"
        ):
            numbers = np.full(len(numbers), np.nan)
            numbers[self.order] = np.arange(len(self.order))
        return self.column.spread(numbers, np.nan)

    def refuse(self, fault: Fault, why: str) -> None:
        self.fault, self.why = fault, why

    def refuse_codes(self, strays: list[float]) -> None:
        column = self.column
        numbers = column.numbers[self.order]
        scale = np.sort(numbers[~np.isin(numbers, strays)]).tolist()
        span = " to ".join(dict.fromkeys(map(tidy, scale[:1] + scale[-1:]))) or "none"
        shown = [
            tidy(float(column.numbers[v])) + (f" ({column.texts[v]})" if v in column.texts else "")
            for v in self.order
            if column.numbers[v] in strays
        ]
        self.strays = strays
        self.refuse(
            "stray",
            f"{self.name} has {listed(shown)} beside its other answers ({span}), which looks "
            f"like a code for no answer. If so, pass missing={quoted(strays)}. If every value is a "
            f"real answer, pass missing={quoted({self.name: []})}.",
        )
