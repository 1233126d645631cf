"""Pipe tables, which GitHub, Pandoc and Quarto read."""

import re

from bayesnet.reporting.paper.table import PaperTable

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$#@^]")


def as_markdown(tables: list[PaperTable]) -> bytes:
    return "\n\n".join(_table(at, each) for at, each in enumerate(tables, 1)).encode() + b"\n"


def _table(number: int, paper: PaperTable) -> str:
    from tabulate import tabulate

    columns = paper.table.columns
    cells = [x.cells if x.order is not None else list(map(_escaped, x.cells)) for x in columns]
    body = tabulate(
        list(zip(*cells, strict=True)),
        [_escaped(column.heading) for column in columns],
        "pipe",
        colalign=["left" if column.order is None else "right" for column in columns],
        disable_numparse=True,
    )
    return (
        f"**Table {number}.** {_escaped(paper.title)}\n\n{body}\n\n*Note.* {_escaped(paper.note)}"
    )


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
