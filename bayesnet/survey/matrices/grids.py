"""Text, a workbook, a frame or nested lists as a grid in which columns line up."""

import csv
import re
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bayesnet.errors import InputError
from bayesnet.survey.limits import MAX_ITEMS
from bayesnet.survey.matrices.cells import (
    Grid,
    are_numbering,
    cleaned,
    decimals,
    is_diagonal,
    is_text,
    key_of,
    name_in,
    names_summary,
)
from bayesnet.survey.reading.delimited import decoded
from bayesnet.survey.reading.workbook import read_sheet
from bayesnet.survey.text import as_list

_RULE = re.compile(r"[-=_+|: ]*[-=_]{3}[-=_+|: ]*")
_CORNER = re.compile(r"(variable|item|measure|scale|construct)s?")
_MOST_LINES = 4 * MAX_ITEMS  # SPSS prints three for an item.


def file_grid(file: Path, sheet: str | None, encoding: str | None, notes: list[str]) -> Grid:
    if file.suffix.lower() in (".xlsx", ".xlsm"):
        cells = read_sheet(file, sheet, None, notes)
        _check_size(*cells.shape)
        return cleaned(cells.tolist())
    text = decoded(file, encoding, notes)
    lines = [x.removeprefix("|") for x in text.splitlines() if not _RULE.fullmatch(x)]
    _check_size(len(lines), max(map(len, lines), default=0) // 25)
    splits = [cleaned(list(csv.reader(lines, delimiter=x, skipinitialspace=True))) for x in "\t;|,"]
    words = cleaned([[x.strip('"') for x in re.findall(r'"[^"]*"|[^\s|]+', y)] for y in lines])
    # The separator is whichever leaves the most decimals whole.
    best = max([*splits, words], key=lambda grid: sum(map(decimals, grid)))
    return _from_words(words) if best is words else best


def value_grid(data: Any) -> Grid:
    """Of a frame, an array or lists of rows, which may be those of a triangle."""
    if isinstance(data, pd.DataFrame):
        _check_size(*data.shape)
        rows = [list(data.columns), *data.astype(object).fillna("").to_numpy().tolist()]
        if not isinstance(data.index, pd.RangeIndex):
            rows = [[label, *row] for label, row in zip(["", *data.index], rows, strict=True)]
        return cleaned(rows[isinstance(data.columns, pd.RangeIndex) :])
    if not isinstance(data, list | tuple | np.ndarray):
        raise InputError(
            "A correlation matrix must be a frame, an array, a list of rows or the path of a "
            f"file, not {type(data).__name__}."
        )
    _check_size(len(data), 0)
    return _with_gaps(cleaned([as_list(row) for row in data]))


def _check_size(rows: int, columns: int) -> None:
    if max(rows, columns) > _MOST_LINES:
        raise InputError(
            f"This table is too large for a correlation matrix, which has at most {MAX_ITEMS} "
            "items. If it holds answers, leave out the sample size."
        )


def _from_words(lines: Grid) -> Grid:
    """Where only spaces separate cells, a row's name is all its words before the numbers."""
    ends = [max((k + 1 for k, x in enumerate(row) if is_text(x)), default=0) for row in lines]
    if are_numbering([x[end] for x, end in zip(lines, ends, strict=True) if 0 < end < len(x)]):
        ends = [end + (end > 0) for end in ends]  # as in "Item 2"
    rows = [(" ".join(row[:end]), row[end:]) for row, end in zip(lines, ends, strict=True)]
    top = next((at for at, (_, cells) in enumerate(rows) if decimals(cells)), 0)
    header: list[str] = []
    for at in range(top - 1, -1, -1):
        if header := _header(lines[at], rows[at + 1 :]):
            rows = rows[at + 1 :]
            break

    # Means and the like stand before or after the correlations, or in rows of their own.
    items = {key_of(name_in(label)) for label, _ in rows}

    def is_aside(name: str) -> bool:
        return names_summary(name) and key_of(name) not in items and any(items)

    before, after = (len(list(takewhile(is_aside, x))) for x in (header, header[::-1]))
    count, named = len(header) - before - after, set(map(key_of, header[before : -after or None]))
    below = [
        x for x in rows[count:] if header and names_summary(x[0]) and key_of(x[0]) not in named
    ]
    rows = [row for row in rows if row not in below]
    cores = _with_gaps([cells[before : len(cells) - after] for _, cells in rows])
    grid = [
        [label, *cells[:before], *core, *[""] * (count - len(core)), *cells[len(cells) - after :]]
        for (label, cells), core in zip(rows, cores, strict=True)
    ]
    grid = [["", *header]] * bool(header) + grid + [[label, *cells] for label, cells in below]
    return grid if any(row[0] for row in grid if decimals(row)) else [row[1:] for row in grid]


def _header(words: list[str], rows: list[tuple[str, list[str]]]) -> list[str]:
    """The columns' names, or none if these words are a title or a row."""
    names = sorted((name_in(label) for label, _ in rows if label), key=len, reverse=True)
    header = re.findall(
        "".join(rf"{re.escape(name)}(?!\S)|" for name in names) + r"\S+", " ".join(words)
    )
    header = header[bool(_CORNER.fullmatch(key_of(header[0]))) and header[0] not in names :]
    if are_numbering([x for x in header if not names_summary(x)]):
        return header
    widest = max((len(cells) for _, cells in rows), default=0)
    fits = len(header) > 1 and all(map(is_text, header)) and len(header) - widest in (0, 1)
    is_prose = any(word.islower() for word in header) and header[0][0].isupper()
    return header if fits and (set(header) & set(names) or not is_prose) else []


def _with_gaps(rows: Grid) -> Grid:
    """Put back the empty cells that come before others: in an upper triangle, or a diagonal."""
    filled = [row for row in rows if row]
    lengths, count = [len(row) for row in filled], len(filled)
    for at, row in enumerate(filled if count > 1 else []):
        if lengths == list(range(count, 0, -1)):
            row[:0] = [""] * (at + (not is_diagonal(filled[-1][-1])))
        elif lengths == [count - 1] * count:
            row.insert(at, "")
    return rows
