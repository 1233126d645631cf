"""One sheet of an Excel workbook, as a grid of text cells."""

from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from bayesnet.errors import InputError
from bayesnet.survey.reading.numbers import with_point
from bayesnet.survey.text import fold, json_text, listed, suggestion

Cells = dict[int, dict[int, str]]  # column -> row -> text, so that a far cell costs no more


def read_sheet(file: Path, sheet: str | None, decimal: str | None, notes: list[str]) -> np.ndarray:
    """By default, the first visible sheet that is at least half the size of the largest."""
    from openpyxl import load_workbook

    try:
        with closing(load_workbook(file, read_only=True, data_only=True)) as book:
            titles = [page.title for page in book.worksheets]
            sheets = {
                page.title: _cells(page, decimal)
                for page in book.worksheets
                if (fold(page.title) == fold(sheet) if sheet else page.sheet_state == "visible")
            }
    except (BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise InputError(
            f"{file.name} is damaged, has a password, or is not an Excel workbook: {error}"
        ) from error
    if not sheets:
        raise InputError(
            f"{file.name} has no sheet {json_text(sheet)}. {suggestion(sheet, titles)}"
        )
    sizes = {title: sum(map(len, cells.values())) for title, cells in sheets.items()}
    chosen = next(title for title, size in sizes.items() if 2 * size >= max(sizes.values()))
    if not sheet and (others := [json_text(x) for x in titles if x != chosen and sizes.get(x, 1)]):
        notes.append(f"Read the sheet {json_text(chosen)} and not {listed(others)}.")

    columns = [cells for _, cells in sorted(sheets[chosen].items())]
    rows = np.array(sorted(set().union(*columns)))
    grid = np.full((len(rows), len(columns)), "", object)
    for at, cells in enumerate(columns):
        grid[np.searchsorted(rows, list(cells)), at] = list(cells.values())
    return grid


def _cells(page: Any, decimal: str | None) -> Cells:
    page.reset_dimensions()  # or every row is padded to the sheet's far corner
    found: Cells = defaultdict(dict)
    for row, values in enumerate(page.iter_rows(values_only=True)):
        for column, value in enumerate(values):
            if value is not None and (text := str(value).strip()):
                typed_in = decimal and isinstance(value, str)
                found[column][row] = with_point(text, decimal) if typed_in else text
    return found
