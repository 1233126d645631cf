"""Tables as CSV and Excel files in which a label can never run as a formula."""

import io
import math
import re
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bayesnet.errors import InputError
from bayesnet.storage.atomic import PathLike, replacing
from bayesnet.storage.characters import without_controls

_FORMULA_START = re.compile(r"\s*[=+\-@]")
_PLAIN_NUMBER = re.compile(r"-\d+(\.\d+)?")
_EXCEL_ROWS = 1_048_575
_SHEET_NAME_LENGTH = 31


def write_folder(tables: dict[str, pd.DataFrame], folder: PathLike, source: Path | None) -> None:
    """Write one CSV file per table into `folder`, which is created if need be."""
    target = Path(folder).expanduser()
    try:
        target.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make the folder {folder}: {error.strerror}. Choose another name."
        ) from error
    # No old file is replaced until every new one has been written.
    with ExitStack() as pending:
        for name, table in tables.items():
            _to_csv(table, pending.enter_context(replacing(target / f"{name}.csv", source)))


def write_table(table: pd.DataFrame, path: PathLike, source: Path | None) -> None:
    """Write one table: as Excel if `path` ends in .xlsx, else as CSV."""
    if Path(path).suffix.lower() == ".xlsx":
        write_workbook({"table": table}, path, source)
    else:
        with replacing(path, source) as scratch:
            _to_csv(table, scratch)


def _rows(table: pd.DataFrame) -> list[list[Any]]:
    """The heading and each row as plain values, with None for a missing one."""
    numbered = table.index.name is None and pd.api.types.is_integer_dtype(table.index)
    table = table.reset_index(drop=numbered, allow_duplicates=True)  # Any other index is a column.
    values = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    return [[_plain(value) for value in row] for row in [table.columns, *values]]


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return "; ".join(map(str, value))
    return value.item() if isinstance(value, np.generic) else value


def _to_csv(table: pd.DataFrame, path: Path) -> None:
    heading, *rows = ([_disarmed(value) for value in row] for row in _rows(table))
    # Excel takes a file for UTF-8 only when it starts with a byte-order mark.
    pd.DataFrame(rows, columns=heading, dtype=object).to_csv(
        path, index=False, encoding="utf-8-sig", lineterminator="\r\n"
    )


def _disarmed(value: Any) -> Any:
    """CSV has no types, so text that looks like a formula is marked by a leading apostrophe."""
    risky = isinstance(value, str) and _FORMULA_START.match(value)
    return f"'{value}" if risky and not _PLAIN_NUMBER.fullmatch(value) else value


def write_workbook(tables: dict[str, pd.DataFrame], path: PathLike, source: Path | None) -> None:
    """Built in memory, so that a full disk can fail only the one last write."""
    from xlsxwriter import Workbook

    for name, table in tables.items():
        if len(table) > _EXCEL_ROWS:
            raise InputError(f"{name} has {len(table):,} rows, too many for Excel. Export to CSV.")
    with replacing(path, source) as scratch:
        content = io.BytesIO()
        with Workbook(content, {"in_memory": True}) as book:
            for name, table in tables.items():
                _fill(book.add_worksheet(name[:_SHEET_NAME_LENGTH]), _rows(table))
        scratch.write_bytes(content.getvalue())


def _fill(sheet: Any, rows: list[list[Any]]) -> None:
    sheet.freeze_panes(1, 0)
    for at, column in enumerate(zip(*rows[:200], strict=True)):
        longest = max((len(cell) for cell in column if isinstance(cell, str)), default=0)
        sheet.set_column(at, at, min(max(longest + 2, 11), 80))
    for number, row in enumerate(rows):
        for at, value in enumerate(row):
            # Excel has no infinity, and would show an empty cell.
            if isinstance(value, bool | int | float) and not math.isinf(value):
                sheet.write(number, at, value)
            elif value not in (None, ""):
                _write_text(sheet, number, at, without_controls(str(value)))


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text.startswith("<r>"):  # XlsxWriter would take it for its own markup.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)
