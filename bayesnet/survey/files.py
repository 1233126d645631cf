"""Survey files to data frames."""

import os
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from bayesnet.errors import InputError
from bayesnet.survey.delimited import read_delimited
from bayesnet.survey.grid import grid_to_frame
from bayesnet.survey.labelled import read_labelled
from bayesnet.survey.limits import MAX_FILE_BYTES
from bayesnet.survey.text import fold, json_text, listed, suggestion

_UNREAD = {
    ".xls", ".xlsb", ".ods", ".numbers", ".rds", ".rda", ".rdata", ".sas7bdat", ".json", ".pdf",
    ".zip", ".gz", ".nc", ".html", ".docx", ".pkl", ".feather",
}  # fmt: skip


def read_survey(
    path: str | os.PathLike[str],
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel, Parquet, SPSS or Stata file.

    Title rows and the extra header rows of Qualtrics and SurveyMonkey are understood. Labelled
    answers become categoricals, and answers that the file declares missing become NaN. Wording,
    codes and reading notes travel in `attrs`, so the frame can be filtered and passed on.

    Parameters
    ----------
    sheet : the Excel sheet; by default the first that is at least half the size of the largest
    encoding : for text that is neither Unicode nor Western Windows, such as "cp1251"
    decimal : "," or ".", for a file whose numbers do not show which it uses
    """
    file = _checked_path(path)
    if decimal not in (None, ".", ","):
        raise InputError(f'decimal= takes "." or ",", not {decimal!r}.')
    suffix = file.suffix.lower()
    try:
        if suffix in (".sav", ".zsav", ".por", ".dta"):
            frame = read_labelled(file, encoding)
        elif suffix in (".xlsx", ".xlsm"):
            frame = _read_workbook(file, sheet, decimal)
        elif suffix in (".parquet", ".pq"):
            frame = _read_parquet(file)
        else:
            frame = read_delimited(file, encoding, decimal)
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror or error}.") from error
    if frame.empty:
        raise InputError(f"{file.name} has no rows of answers.")
    return frame


def as_frame(data: Any) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, str | os.PathLike):
        return read_survey(data)
    raise InputError(
        f"The data must be a pandas DataFrame or the path of a file, not {type(data).__name__}."
    )


def _checked_path(path: str | os.PathLike[str]) -> Path:
    if "://" in str(path):
        raise InputError(f"{path} is a web address. Download the file and pass its path.")
    file = Path(path).expanduser()
    if file.is_dir():
        raise InputError(f"{file} is a folder. Pass the survey file itself.")
    if not file.exists():
        raise InputError(f"There is no file {file}.")
    if file.suffix.lower() in _UNREAD:
        raise InputError(
            f"{file.name}: {file.suffix} files are not read. Save the data as .csv, .xlsx, "
            ".parquet, .sav or .dta."
        )
    if (size := file.stat().st_size) > MAX_FILE_BYTES:
        raise InputError(
            f"{file.name} holds {size / 1e6:,.0f} MB, past the limit of {MAX_FILE_BYTES / 1e6:g} "
            "MB. Save the columns that you need to a file of their own, or pass a DataFrame."
        )
    return file


def _read_parquet(file: Path) -> pd.DataFrame:
    from pyarrow import ArrowException

    try:
        return pd.read_parquet(file)
    except ArrowException as error:
        raise InputError(f"{file.name} is damaged or is not a Parquet file: {error}") from error


def _read_workbook(file: Path, sheet: str | None, decimal: str | None) -> pd.DataFrame:
    try:
        sheets = pd.read_excel(
            file, None, header=None, dtype=object, keep_default_na=False, engine="openpyxl"
        )
    except (BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise InputError(
            f"{file.name} is damaged, has a password, or is not an Excel workbook: {error}"
        ) from error
    grids = {name: cells.fillna("").map(str).to_numpy(object) for name, cells in sheets.items()}
    sizes = {name: np.count_nonzero(grid != "") for name, grid in grids.items()}
    notes = []
    if sheet is None:
        chosen = next(name for name, size in sizes.items() if 2 * size >= max(sizes.values()))
        if others := [json_text(name) for name, size in sizes.items() if size and name != chosen]:
            notes.append(f"Read the sheet {json_text(chosen)} and not {listed(others)}.")
    elif not (chosen := {fold(name): name for name in grids}.get(fold(sheet), "")):
        raise InputError(f"{file.name} has no sheet {json_text(sheet)}. {suggestion(sheet, grids)}")
    return grid_to_frame(grids[chosen], file.name, notes, decimal)
