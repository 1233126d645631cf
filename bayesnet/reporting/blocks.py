"""A short answer as paragraphs and tables, and its rendering as text or as HTML."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal

import numpy as np

from bayesnet.messages import Message, Option
from bayesnet.reporting.labels import clipped, columns
from bayesnet.reporting.tables import Column, Table
from bayesnet.storage.characters import without_controls

if TYPE_CHECKING:
    import jinja2

WIDTH = 100
_GAP = "  "
# The spaces in "p = 0.02" and "+0.1 [-0.1, +0.3]", where a line should not end.
_INSIDE_NUMBER = re.compile(r" (?:<=|[=<>]) (?=\d)| \[[+-][\d.]+, ")


@dataclass(frozen=True)
class Paragraph:
    """`in_shell` replaces a text that points to a result's attributes."""

    text: str
    role: Literal["body", "title", "warning", "note"] = "body"
    in_shell: str | None = None


Block = Paragraph | Table
Sections = list[list[Block]]
Spell = Callable[[Option], str]


def paragraphs(*texts: str | None) -> list[Block]:
    """A paragraph for each sentence that applies."""
    return [Paragraph(text) for text in texts if text]


def as_text(sections: Sections, spell: Spell | None = None) -> str:
    """For Python or, given its way to `spell` options, for the command line."""
    texts = ("\n".join(filter(None, (_block_text(x, spell) for x in each))) for each in sections)
    return "\n\n".join(filter(None, texts))


def as_html(sections: Sections) -> str:
    return templates().get_template("fragment.html").render(sections=sections)


@cache
def templates() -> jinja2.Environment:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("bayesnet.reporting"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["table"] = lambda block: isinstance(block, Table)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment


def _block_text(block: Block, spell: Spell | None) -> str:
    if isinstance(block, Table):
        return _table_text(block)
    first, rest = ("- ", "  ") if block.role == "note" else ("", "")
    text = Message(block.in_shell if spell and block.in_shell is not None else block.text)
    # An option is to be pasted, so it keeps its own spaces and stays on one line.
    glued = ""
    for part in text.parts:
        if isinstance(part, Option):
            glued += without_controls((spell or str)(part)).replace(" ", "\0")
        else:
            glued += re.sub(r"\s+", " ", without_controls(part))
    glued = _INSIDE_NUMBER.sub(lambda gap: gap[0].replace(" ", "\0"), glued.strip())
    lines = textwrap.wrap(
        glued, WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False,
        break_long_words=not any(isinstance(part, Option) for part in text.parts),
    )  # fmt: skip
    return "\n".join(lines).replace("\0", " ")


def _table_text(table: Table) -> str:
    widths = _fitted_widths(table)
    wrapped = [_wrapped(*pair) for pair in zip(table.columns, widths, strict=True)]
    widths = [max(columns(line) for cell in cells for line in cell) for cells in wrapped]
    lines = []
    for row, cells in enumerate(zip(*wrapped, strict=True)):
        depth = max(map(len, cells))
        # Headings sit on the bottom line, and the other cells on the top one.
        blanks = [[""] * (depth - len(cell)) for cell in cells]
        filled = [c + b if row else b + c for c, b in zip(cells, blanks, strict=True)]
        for parts in zip(*filled, strict=True):
            lines.append(_GAP.join(map(_padded, parts, widths, table.columns)).rstrip())
    return "\n".join(lines)


def _fitted_widths(table: Table) -> list[int]:
    """Wrap headings first, then labels, and break words last. Numbers are never cut."""
    cells = [max(map(columns, column.cells), default=1) for column in table.columns]
    words = [max(map(columns, column.heading.split()), default=1) for column in table.columns]
    numeric = [column.order is not None for column in table.columns]
    widths = np.maximum(cells, [max(columns(column.heading), 1) for column in table.columns])
    for longest_label, longest_word in ((24, 16), (11, 12), (10, 10), (6, 6)):
        floors = np.maximum(
            np.where(numeric, cells, np.minimum(cells, longest_label)),
            np.minimum(words, longest_word),
        )
        while widths.sum() + len(_GAP) * (len(widths) - 1) > WIDTH and (widths > floors).any():
            widths[np.argmax(widths - floors)] -= 1
    return widths.tolist()


def _wrapped(column: Column, width: int) -> list[list[str]]:
    """The lines of the heading and of each cell."""
    texts = [clipped(text, 3 * width) for text in (column.heading, *column.cells)]
    # textwrap counts characters, and an East Asian one is two columns wide.
    fits = [width if columns(text) <= max(width, len(text)) else width // 2 for text in texts]
    return [textwrap.wrap(text, max(fit, 1)) or [""] for text, fit in zip(texts, fits, strict=True)]


def _padded(text: str, width: int, column: Column) -> str:
    gap = " " * (width - columns(text))
    return text + gap if column.order is None else gap + text
