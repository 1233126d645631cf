"""CSV and its relatives, as a grid of text cells."""

import csv
import io
import re
from collections import Counter
from pathlib import Path

import numpy as np

from bayesnet.errors import InputError
from bayesnet.messages import Message, Option
from bayesnet.phrases import counted
from bayesnet.survey.text import as_number, names_id

_OTHER_ENCODING = Message(
    'save it as "CSV UTF-8", or name its encoding when reading it, as in ',
    Option("encoding", "cp1251"),
)


def read_cells(file: Path, encoding: str | None, notes: list[str]) -> tuple[np.ndarray, str]:
    """The cells, and the character that separates them."""
    from clevercsv import Detector

    text = decoded(file, encoding, notes)
    if declared := re.match(r'"?sep=(.)"?[ \t]*(?=[\r\n])', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() :]
    else:
        opening = "\n".join(line[:2000] for line in text[:1_000_000].splitlines()[:60])
        dialect = Detector().detect(opening, delimiters=list(",;\t|"))
        separator = (dialect and dialect.delimiter) or ","
    return _rectangle(*_rows(text, separator, file.name), file.name, notes), separator


def decoded(file: Path, encoding: str | None, notes: list[str]) -> str:
    from bs4.dammit import UnicodeDammit

    try:
        if encoding:
            text = file.read_bytes().decode(encoding)
        else:
            found = UnicodeDammit(file.read_bytes(), user_encodings=["utf-8", "windows-1252"])
            text, used = found.unicode_markup or "", found.original_encoding or "utf"
            if not used.startswith("utf"):
                notes.append(
                    Message(f"The text was read as {used}. If it looks odd, ", _OTHER_ENCODING, ".")
                )
    except (LookupError, UnicodeError) as error:
        raise InputError(
            f"{file.name} cannot be read with ", Option("encoding", encoding), f": {error}."
        ) from error
    if "\0" in text:
        raise InputError(
            f"{file.name} holds bytes that are not text. If it is a table, ", _OTHER_ENCODING, "."
        )
    return text.removeprefix("\ufeff")


def _rows(text: str, separator: str, name: str) -> tuple[list[list[str]], list[int]]:
    """The rows, and the line on which each starts."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows, lines = [], [1]
    shared: dict[str, str] = {}  # one string for all the cells that hold the same answer
    try:
        for row in reader:
            rows.append(list(map(shared.setdefault, row, row)))
            lines.append(reader.line_num + 1)
    except csv.Error as error:  # a cell past the module's size limit
        raise _open_quote(name, lines[-1]) from error
    # A stray quotation mark is valid CSV, and loses the respondents up to the next one.
    for at in (np.flatnonzero(np.diff(lines)[1:] > 1) + 1).tolist():
        inner = [line for cell in rows[at] for line in cell.splitlines()[1:]]
        least = len(rows[at - 1]) - 1
        if any(x.count(separator) >= least > x.count(separator + " ") for x in inner) or (
            at == len(rows) - 1 and text.count('"') % 2
        ):
            raise _open_quote(name, lines[at])
    return rows, lines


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
        raise InputError(
            f"Line {lines[min(bad)]} of {name} has {len(rows[min(bad)])} cells where the header "
            f"has {width}, so its answers cannot be matched to columns. Look there for a missing "
            "cell, a cut-off file, or a separator inside text that has no quotation marks."
        )
    if short:
        notes.append(f"The last cells of {counted(len(short), 'short row')} were taken as empty.")
    for at in [*range(start), *odd]:
        cells = [" ".join(rows[at])] if at < start and len(rows[at]) > width else rows[at]
        rows[at] = (cells + [""] * width)[:width]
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
