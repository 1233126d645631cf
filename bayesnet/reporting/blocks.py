"""A short answer as paragraphs and tables, and its rendering as text or as HTML."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from bayesnet.reporting.labels import clipped, columns, short_labels
from bayesnet.reporting.tables import Column, Table
from bayesnet.reporting.terms import one_line

if TYPE_CHECKING:
    import jinja2

WIDTH = 100
_GAP = "  "
_SHORTEST_LABEL = 12
_WHOLE: dict[str, Any] = {"break_on_hyphens": False, "break_long_words": False}
# The spaces in "p = 0.02" and "+0.1 [-0.1, +0.3]", where a line should not end.
_INSIDE_NUMBER = re.compile(r" (?:<=|[=<>]) (?=\d)| \[[+-][\d.]+, ")


@dataclass(frozen=True)
class Paragraph:
    text: str
    role: Literal["body", "title", "warning", "note"] = "body"


Block = Paragraph | Table
Sections = list[list[Block]]


def paragraphs(*texts: str | None) -> list[Block]:
    """A paragraph for each sentence that applies."""
    return [Paragraph(text) for text in texts if text]


def as_text(sections: Sections) -> str:
    return "\n\n".join("\n".join(map(_block_text, section)) for section in sections if section)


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


def _block_text(block: Block) -> str:
    if isinstance(block, Table):
        return _table_text(block)
    first, rest = ("- ", "  ") if block.role == "note" else ("", "")
    glued = _INSIDE_NUMBER.sub(lambda gap: gap[0].replace(" ", "\0"), one_line(block.text))
    lines = textwrap.wrap(glued, WIDTH, initial_indent=first, subsequent_indent=rest, **_WHOLE)
    return "\n".join(lines).replace("\0", " ")


def _table_text(table: Table) -> str:
    widths = _fitted_widths(table)
    padded = [_column_text(*pair) for pair in zip(table.columns, widths, strict=True)]
    depth = max(map(len, padded))
    padded = [[" " * columns(lines[0])] * (depth - len(lines)) + lines for lines in padded]
    return "\n".join(_GAP.join(cells).rstrip() for cells in zip(*padded, strict=True))


def _fitted_widths(table: Table) -> list[int]:
    """Wrap headings first, then shorten the longest labels. Numbers are never cut."""
    cells = [max(map(columns, column.cells), default=0) for column in table.columns]
    words = [max(map(columns, column.heading.split()), default=0) for column in table.columns]
    widths = np.maximum(cells, [columns(column.heading) for column in table.columns])
    wrapped = np.maximum(cells, np.minimum(words, 16))
    numeric = [column.order is not None for column in table.columns]
    for floors in (wrapped, np.where(numeric, wrapped, np.minimum(wrapped, _SHORTEST_LABEL))):
        while widths.sum() + len(_GAP) * (len(widths) - 1) > WIDTH and (widths > floors).any():
            widths[np.argmax(widths - floors)] -= 1
    return widths.tolist()


def _column_text(column: Column, width: int) -> list[str]:
    heading = textwrap.wrap(clipped(column.heading, 3 * width), max(width, 1), **_WHOLE) or [""]
    labels = short_labels(column.cells, width)
    lines = [*(clipped(line, width) for line in heading), *(labels[cell] for cell in column.cells)]
    width = max(map(columns, lines))
    gaps = [" " * (width - columns(line)) for line in lines]
    if column.order is None:
        return [line + gap for line, gap in zip(lines, gaps, strict=True)]
    return [gap + line for line, gap in zip(lines, gaps, strict=True)]
