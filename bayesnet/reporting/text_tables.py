"""A table as lines of text that fit a terminal. No word or number is ever broken."""

from bayesnet.reporting.labels import columns
from bayesnet.reporting.tables import Column, Table

_GAP, _INDENT = "  ", "    "
_NARROWEST_LABEL, _SHORT_HEADING = 18, 7
_JOINS = {"item_b": " -- ", "group_b": " v "}


def wrapped(text: str, width: int, first: str = "", rest: str = "") -> list[str]:
    """At spaces only. Unlike textwrap, it knows that an East Asian character is two columns."""
    lines: list[str] = []
    for word in text.split(" "):
        if lines and columns(lines[-1]) + 1 + columns(word) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append((rest if lines else first) + word)
    return lines


def table_lines(table: Table, width: int) -> tuple[list[str], list[Column]]:
    """The lines, and the columns that they show.

    To fit, headings wrap, then optional columns go, then labels wrap. Failing that, each row's
    labels get a line of their own above its numbers.
    """
    needed = [column for column in table.columns if not column.optional]
    for shown, narrowest in ((table.columns, width), (needed, width), (needed, _NARROWEST_LABEL)):
        if _span(widths := _widths(shown, width, narrowest)) <= width:
            return [line for row in _rows(shown, widths) for line in row], shown
    count = next((n for n, column in enumerate(needed) if not _is_label(column)), 0)
    labels, shown = needed[:count], needed[count:]
    indent = _INDENT * bool(labels)
    heading, *rows = _rows(shown, _widths(shown, width - len(indent), _NARROWEST_LABEL))
    lines = [indent + line for line in heading]
    for number, row in enumerate(rows):
        name = "".join(
            (_JOINS.get(column.key, ", ") if n else "") + column.cells[number]
            for n, column in enumerate(labels)
        )
        lines += wrapped(name, width, rest=_GAP) * bool(labels) + [indent + line for line in row]
    return lines, needed


def _is_label(column: Column) -> bool:
    return column.order is None and column.key not in ("verdict", "change")


def _span(widths: list[int]) -> int:
    return sum(widths) + len(_GAP) * (len(widths) - 1)


def _widths(shown: list[Column], width: int, narrowest: int) -> list[int]:
    """As near to `width` as wrapping headings, and labels down to `narrowest`, can bring them."""
    widths, floors = [], []
    for column in shown:
        cell = max(map(columns, column.cells), default=1)
        words = " ".join([column.heading, *column.cells]).split()
        least = min(cell, narrowest) if column.order is None else cell
        words += [column.heading] * (len(column.heading) <= _SHORT_HEADING)
        widths.append(max(cell, columns(column.heading)))
        floors.append(max(least, *map(columns, words), 1))
    while _span(widths) > width:
        slack = [now - floor for now, floor in zip(widths, floors, strict=True)]
        if max(slack) <= 0:
            break
        widths[slack.index(max(slack))] -= 1
    return widths


def _rows(shown: list[Column], widths: list[int]) -> list[list[str]]:
    """The lines of the heading, and then of each row."""
    cells = [
        [wrapped(text, width) for text in (column.heading, *column.cells)]
        for column, width in zip(shown, widths, strict=True)
    ]
    used = [max(columns(line) for cell in own for line in cell) for own in cells]
    rows = []
    for number, row in enumerate(zip(*cells, strict=True)):
        depth = max(map(len, row))
        # Headings sit on the bottom line, and the other cells on the top one.
        blanks = [[""] * (depth - len(cell)) for cell in row]
        filled = [c + b if number else b + c for c, b in zip(row, blanks, strict=True)]
        lines = zip(*filled, strict=True)
        rows.append([_GAP.join(map(_padded, parts, used, shown)).rstrip() for parts in lines])
    return rows


def _padded(text: str, width: int, column: Column) -> str:
    gap = " " * (width - columns(text))
    return text + gap if column.order is None else gap + text
