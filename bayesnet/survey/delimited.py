"""CSV and its relatives, as a grid of text cells."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from charset_normalizer import from_path

from bayesnet.errors import InputError
from bayesnet.survey.grid import grid_to_frame
from bayesnet.survey.text import counted

# Offered every code page, the detector takes short Western files for Baltic or Korean ones.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_delimited(file: Path, encoding: str | None, decimal: str | None) -> pd.DataFrame:
    match = from_path(file, cp_isolation=[encoding] if encoding else _ENCODINGS, threshold=1).best()
    if match is None or "\0" in (text := str(match)):
        raise InputError(
            f"{file.name} is not text in {encoding or 'Unicode or Windows-1252'}. Save it as "
            '"CSV UTF-8", or name its encoding, as in read_survey(path, encoding="cp1251") or '
            "--encoding cp1251."
        )
    notes = []
    if match.encoding == "cp1252" and not encoding and not text.isascii():
        notes.append(f"{file.name} is not Unicode and was read as Windows-1252.")
    declared = re.match(r'"?sep=(.)"?\s*?[\r\n]', text, re.IGNORECASE)
    separator = declared[1] if declared else _separator(text)
    rows, lines = _split(text, separator, file.name)
    if declared:
        rows[0] = []
    grid = _rectangle(rows, lines, file.name, notes)
    return grid_to_frame(grid, file.name, notes, decimal, commas_separate=separator == ",")


def _reader(text: str, separator: str, strict: bool = False) -> "csv._reader":  # type: ignore[name-defined]
    source = io.StringIO(text, newline="")
    return csv.reader(source, delimiter=separator, skipinitialspace=True, strict=strict)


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
    try:
        for row in reader:
            rows.append(row)
            lines.append(reader.line_num + 1)
            swallowed = (cell for cell in row if "\n" in cell or "\r" in cell)
            if (
                lines[-1] - lines[-2] > 1
                and len(rows) > 1
                and any(
                    cell.count(separator) >= max(len(rows[-2]) - 1, 2)
                    and _holds_row(cell, separator, rows[-2])
                    for cell in swallowed
                )
            ):
                lines.pop()
                raise csv.Error
    except csv.Error as error:
        raise InputError(
            f"Line {lines[-1]} of {name} opens a quotation mark that swallows the lines after it. "
            "Close or remove it."
        ) from error
    return rows, lines


def _holds_row(cell: str, separator: str, previous: list[str]) -> bool:
    """Whether a cell with line breaks has a whole row of the table in it, and is not prose."""
    return any(
        line.count(separator) >= len(previous) - 1 > line.count(separator + " ")
        for line in cell.splitlines()[1:]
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
    start = next(at for at, row in enumerate(rows) if len(row) >= usual - 1 and len(row) > 1)
    if len(rows[start]) == usual - 1 and widths[usual - 1] == 1:
        later = rows[start + 1 :]
        if len(later[0]) == usual and any(row[-1] for row in later if len(row) == usual):
            first = [row[0] for row in later if row]
            if len(set(first)) == len(first):  # R leaves its column of row names unnamed
                rows[start].insert(0, "")
            elif all(rows[start]) and not any(c.isdigit() for c in rows[start]) and usual > 3:
                raise _ragged(name, lines[start + 1], usual, usual - 1)
        else:
            rows[start].append("")
    start = next(at for at, row in enumerate(rows) if len(row) >= usual)
    width = len(rows[start])
    named = max(at for at, cell in enumerate(["x", *rows[start]]) if cell.strip())
    width = max(usual, named) if width > usual else width

    odd = [at for at in range(start, len(rows)) if len(rows[at]) != width]
    short = [at for at in odd if len(rows[at]) < named and any(map(str.strip, rows[at][1:]))]
    trimmed = len(short) > 1 and all(row[-1] for row in rows[start:] if len(row) > 1)
    bad = [at for at in odd if any(map(str.strip, rows[at][width:]))] + ([] if trimmed else short)
    if bad:
        raise _ragged(name, lines[min(bad)], len(rows[min(bad)]), width)
    if short:
        notes.append(f"The last cells of {counted(len(short), 'short row')} were taken as empty.")
    for at in [*range(start), *odd]:
        rows[at] = (rows[at] + [""] * width)[:width]
    return np.array(rows, object)


def _ragged(name: str, line: int, found: int, expected: int) -> InputError:
    return InputError(
        f"Line {line} of {name} has {found} cells where the header has {expected}, so its answers "
        "cannot be matched to columns. Look there for a missing cell, a cut-off file, or a "
        "separator inside text that has no quotation marks."
    )
