"""A short answer as paragraphs and tables, and its rendering as text or as HTML."""

from __future__ import annotations

import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal

from bayesnet.messages import Message, Option
from bayesnet.reporting.tables import Table
from bayesnet.reporting.text_tables import table_lines, wrapped
from bayesnet.storage.characters import without_controls

if TYPE_CHECKING:
    import jinja2

_NARROWEST, _WIDEST = 60, 100
_MARKS = {"note": "- ", "caveat": "! "}
# The spaces in "p = 0.02" and "+0.1 [-0.1, +0.3]", where a line should not end.
_INSIDE_NUMBER = re.compile(r" (?:<=|[=<>]) (?=\d)| \[[+-]?[\d.]+, |adj\. p")


@dataclass(frozen=True)
class Paragraph:
    """A note is an item of a list, a caveat qualifies the block above, and an aside is small print.

    `in_shell` replaces a text that points to a result's attributes.
    """

    text: str
    role: Literal["body", "title", "warning", "note", "caveat", "aside"] = "body"
    in_shell: str | None = None


Block = Paragraph | Table
Sections = list[list[Block]]
Spell = Callable[[Option], str]


def paragraphs(*texts: str | None) -> list[Block]:
    """A paragraph for each sentence that applies."""
    return [Paragraph(text) for text in texts if text]


def caveats(*texts: str | None) -> list[Block]:
    return [Paragraph(text, "caveat") for text in texts if text]


def text_width() -> int:
    """The terminal's, within what reads well."""
    return min(max(shutil.get_terminal_size((_WIDEST, 0)).columns, _NARROWEST), _WIDEST)


def as_text(sections: Sections, spell: Spell | None = None) -> str:
    """For Python or, given its way to `spell` options, for the command line."""
    width = text_width()
    lines = ([line for x in each for line in _lines(x, spell, width)] for each in sections)
    return "\n\n".join("\n".join(each) for each in lines if each)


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


def _lines(block: Block, spell: Spell | None, width: int) -> list[str]:
    if isinstance(block, Table):
        lines, shown = table_lines(block, width)
        return lines + _lines(Paragraph(Table(shown).key), spell, width)
    text = Message(block.in_shell if spell and block.in_shell is not None else block.text)
    # An option is to be pasted, so it keeps its own spaces and stays on one line.
    glued = ""
    for part in text.parts:
        if isinstance(part, Option):
            glued += without_controls((spell or str)(part)).replace(" ", "\0")
        else:
            glued += re.sub(r"\s+", " ", without_controls(part))
    glued = _INSIDE_NUMBER.sub(lambda gap: gap[0].replace(" ", "\0"), glued.strip())
    mark = _MARKS.get(block.role, "")
    lines = wrapped(glued, width, mark, " " * len(mark)) if glued else []
    return [line.replace("\0", " ") for line in lines]
