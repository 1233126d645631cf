"""CSV and its relatives, as a grid of text cells."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from charset_normalizer import from_path

from bayesnet.errors import InputError
from bayesnet.phrases import counted
from bayesnet.survey.grid import grid_to_frame
from bayesnet.survey.roles import names_id
from bayesnet.survey.text import as_number

# Offered every code page, the detector takes short Western files for Baltic or Korean ones.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_delimited(file: Path, encoding: str | None, decimal: str | None) -> pd.DataFrame:
    matches = from_path(file, cp_isolation=[encoding] if encoding else _ENCODINGS, threshold=np.inf)
    match = min(matches, key=lambda each: each.encoding == "cp1252", default=None)
    remedy = 'save it as "CSV UTF-8", or read it with its own, such as encoding="cp1251"'
    if match is None or "\0" in (text := str(match)):
        raise InputError(
            f"{file.name} holds bytes that are not text in {encoding or 'Unicode or Windows-1252'}"
            f". If it has another encoding, {remedy}."
        )
    notes = []
    if match.encoding == "cp1252" and not encoding and not text.isascii():
        notes.append(
            f"The file's encoding was taken as Windows-1252. If labels look odd, {remedy}."
        )
    declared = re.match(r'"?sep=(.)"?\s*?[\r\n]', text, re.IGNORECASE)
    separator = declared[1] if declared else _separator(text)
    rows, lines = _split(text, separator, file.name)
    if declared:
        rows[0] = []
    grid = _rectangle(rows, lines, file.name, notes)
    return grid_to_frame(grid, file.name, notes, decimal, commas_separate=separator == ",")


def _reader(text: str, separator: str) -> Any:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _separator(text: str) -> str:
    """The one that splits the most opening lines into the same number of cells."""

    def evenness(separator: str) -> tuple[int, int]:
        widths = Counter(map(len, islice(_reader(text[:100_000], separator), 100)))
        return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))

    scores = {separator: evenness(separator) for separator in "\t;,|"}
    most = max(count for count, _ in scores.values())
    return max(scores, key=lambda s: (2 * scores[s][0] >= most, scores[s][1], scores[s][0]))


def _split(text: str, separator: str, name: str) -> tuple[list[list[str]], list[int]]:
    """The rows, and the line on which each starts."""
    reader = _reader(text, separator)
    rows, lines = [], [1]
    shared: dict[str, str] = {}  # one string for all the cells that hold the same answer
    try:
        for row in reader:
            rows.append(list(map(shared.setdefault, row, row)))
            lines.append(reader.line_num + 1)
    except csv.Error as error:  # a cell past the module's size limit
        raise _open_quote(name, lines[-1]) from error
    for at in (np.flatnonzero(np.diff(lines)[1:] > 1) + 1).tolist():
        never_closed = at == len(rows) - 1 and text.count('"') % 2
        if never_closed or any(_holds_row(cell, separator, len(rows[at - 1])) for cell in rows[at]):
            raise _open_quote(name, lines[at])
    return rows, lines


def _holds_row(cell: str, separator: str, width: int) -> bool:
    """Whether a cell with line breaks has a whole row of the table in it, and is not prose."""
    return any(
        line.count(separator) >= width - 1 > line.count(separator + " ")
        for line in cell.splitlines()[1:]
    )


def _open_quote(name: str, line: int) -> InputError:
    return InputError(
        f"Line {line} of {name} opens a quotation mark that swallows the lines after it. "
        "Close or remove it."
    )


def _rectangle(rows: list[list[str]], lines: list[int], name: str, notes: list[str]) -> np.ndarray:
    """Pad the rows to one width, unless a row's cells may have slipped out of their columns."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        raise InputError(
            f"{name} has only one column. Separate its cells by commas, semicolons or tabs."
            if any(rows)
            else f"{name} is empty."
        )
    usual = widths.most_common(1)[0][0]
    start = _first_table_row(rows, usual)
    header, later = rows[start], [row for row in rows[start + 1 :] if row]
    if len(header) == usual - 1 and _has_row_names(header, later):
        header.insert(0, "")
        notes.append("The header is one cell short, so the first column was read as row names.")
    named = max(at for at, cell in enumerate(["x", *header]) if cell.strip())
    width = named if len(header) < usual else max(usual, named)

    odd = [at for at in range(start, len(rows)) if len(rows[at]) != width]
    short = [at for at in odd if len(rows[at]) < named and any(map(str.strip, rows[at][1:]))]
    trimmed = len(short) > 1 and all(row[-1] for row in rows[start:] if len(row) > 1)
    bad = [at for at in odd if any(map(str.strip, rows[at][width:]))] + ([] if trimmed else short)
    if bad:
        raise _ragged(name, lines[min(bad)], len(rows[min(bad)]), width)
    if short:
        notes.append(f"The last cells of {counted(len(short), 'short row')} were taken as empty.")
    for at in range(start):
        if len(rows[at]) > width:  # a title with separators in it
            rows[at] = [" ".join(rows[at])]
    for at in [*range(start), *odd]:
        rows[at] = (rows[at] + [""] * width)[:width]
    return np.array(rows, object)


def _has_row_names(header: list[str], later: list[list[str]]) -> bool:
    """R writes them with no heading. An id column in a file with a stray separator looks alike."""
    full = [row for row in later if len(row) > len(header)]
    unique = [len({row[at] for row in full}) == len(full) for at in (0, 1)]
    return any(row[-1] for row in full) and unique[0] and (unique[1] or not names_id(header[0]))


def _first_table_row(rows: list[list[str]], usual: int) -> int:
    """Titles come first, in any width. A header may be wider or narrower than its rows too."""
    at = next(at for at, row in enumerate(rows) if len(row) == usual)
    before = [earlier for earlier in range(at) if any(rows[earlier])]
    if not before or len(rows[before[-1]]) < max(usual - 1, 2):
        return at
    below = [row for row in rows[at + 1 : at + 50] if len(row) == usual]
    is_answer = (
        as_number(cell) is not None or any(row[column] == cell for row in below)
        for column, cell in enumerate(rows[at])
        if cell
    )
    return before[-1] if any(is_answer) or not any(rows[at]) else at


def _ragged(name: str, line: int, found: int, expected: int) -> InputError:
    return InputError(
        f"Line {line} of {name} has {found} cells where the header has {expected}, so its answers "
        "cannot be matched to columns. Look there for a missing cell, a cut-off file, or a "
        "separator inside text that has no quotation marks."
    )
