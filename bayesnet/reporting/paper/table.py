"""A table with its title and note, in no format yet."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from unicodedata import east_asian_width

import numpy as np

from bayesnet.numerics.arrays import Floats
from bayesnet.reporting.tables import Column, Table

BETWEEN = "\N{NO-BREAK SPACE}\N{EN DASH} "  # an edge's two items
_PADDING, _LONGEST_UNBROKEN = 1.25, 11.0  # ems
_NARROW, _WIDE = "fijl.,;:'()[] \N{NO-BREAK SPACE}", "mw%&@<=>+\N{MINUS SIGN}\u2264"


@dataclass(frozen=True)
class PaperTable:
    """`name` is for cross-references. All text is plain, and each format escapes it."""

    name: str
    title: str
    table: Table
    remarks: str

    @property
    def note(self) -> str:
        return f"{self.remarks} {self.table.key}".strip()

    def widths(self, room: float) -> Floats:
        """Each column's, in ems. Prose wraps first, then short cells; words never do."""
        least, snug, natural = (self.needs(level) for level in range(3))
        for narrow, wide in ((snug, natural), (least, snug)):
            if narrow.sum() <= room:
                spare = (room - narrow.sum()) / max((wide - narrow).sum(), 1e-9)
                widths = narrow + min(spare, 1) * (wide - narrow)
                return widths * room / widths.sum()
        return least * room / least.sum()

    def needs(self, level: int) -> Floats:
        """For the longest word (0), for short cells whole (1), or for every cell whole (2)."""

        def need(column: Column) -> float:
            texts = {column.heading, *column.cells}
            words = max(_ems(word) for text in texts for word in text.split(" "))
            whole = max(map(_ems, set(column.cells)), default=0)
            return max(words, (0, min(whole, _LONGEST_UNBROKEN), whole)[level]) + _PADDING

        return np.array(list(map(need, self.table.columns)))


def _ems(text: str) -> float:
    """A text's width in a serif font, erring on the wide side."""

    def width(sign: str) -> float:
        if east_asian_width(sign) in "WF":
            return 1.0
        return 0.33 if sign in _NARROW else 0.76 if sign.isupper() or sign in _WIDE else 0.53

    return sum(map(width, text))


def paper_table(
    name: str, title: str, columns: Iterable[Column], note: Iterable[str]
) -> PaperTable:
    """With true minus signs."""
    table = Table([_typeset(column) for column in columns])
    return PaperTable(name, title, table, " ".join(filter(None, note)))


def _typeset(column: Column) -> Column:
    column = replace(column, heading=re.sub(r" (?=p$)", "\N{NO-BREAK SPACE}", column.heading))
    if column.order is None:
        return column
    signs = (x.replace("-", "\N{MINUS SIGN}").replace("<=", "\u2264") for x in column.cells)
    return replace(column, cells=[x.replace(", ", ",\N{NO-BREAK SPACE}") for x in signs])


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
