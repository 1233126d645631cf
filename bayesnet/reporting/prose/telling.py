"""One telling of a comparison: in full for the report, or cut to one screen."""

import re
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from bayesnet.reporting import numbers, terms
from bayesnet.reporting.group_tables import most_varied
from bayesnet.reporting.labels import columns, without_stems
from bayesnet.results import Check, Comparison

_LONG_NAME = 30
_GRID_ROW = re.compile(r"[:?] \S| - | \[")  # a question, then what it is asked of


@dataclass(frozen=True, eq=False)
class Telling:
    comparison: Comparison
    full: bool

    @cached_property
    def labels(self) -> dict[str, str]:
        """Each item's name in a table. On one screen, long ones lose their shared opening."""
        whole = {name: terms.one_line(name) for name in self.comparison.sample.names}
        long = [text for text in whole.values() if columns(text) > _LONG_NAME]
        stemless = without_stems([text for text in long if _GRID_ROW.search(text)])
        brief = {name: stemless.get(text, text) for name, text in whole.items()}
        return whole if self.full or len(set(brief.values())) < len(brief) else brief

    @cached_property
    def items(self) -> dict[str, str]:
        """Each item's name in a sentence."""
        return {name: terms.quoted(label) for name, label in self.labels.items()}

    @cached_property
    def findings(self) -> pd.DataFrame:
        """The edges that differ, clearest first."""
        return terms.discoveries(self.comparison.edges)

    @cached_property
    def varied(self) -> pd.DataFrame:
        """The edges that vary between three groups or more, those that vary most first."""
        if self.comparison.heterogeneity is None:
            return self.findings.head(0)
        rows = most_varied(self.comparison)
        return rows[rows["verdict"].isin(terms.DISCOVERIES)]

    @property
    def by_variation(self) -> bool:
        """Whether the answer leads with how edges vary, as groups are too many to go through."""
        comparison = self.comparison
        return comparison.sample.contrast == "rest" and comparison.heterogeneity is not None

    @property
    def is_crowded(self) -> bool:
        """Whether that leaves no room for single contrasts and centralities."""
        return self.by_variation and not self.full

    def most(self, printed: int, reported: int) -> int:
        return reported if self.full else printed

    def edges(self, rows: pd.DataFrame) -> list[str]:
        """The names of the rows' edges, each once."""
        ends = dict.fromkeys(zip(rows["item_a"], rows["item_b"], strict=True))
        dash = "\N{EN DASH}" if self.full else "--"  # which any terminal can show
        return [f"{self.items[a]} {dash} {self.items[b]}" for a, b in ends]

    def p(self, value: float, name: str = "p") -> str:
        return numbers.equation(name, terms.shown_p(self.comparison, value))

    def check(self, kind: str) -> Check | None:
        return next((check for check in self.comparison.checks if check.kind == kind), None)
