"""Survey files to data frames."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from bayesnet.errors import InputError
from bayesnet.messages import Option
from bayesnet.survey.limits import MAX_FILE_BYTES
from bayesnet.survey.reading.codebook import Codebook
from bayesnet.survey.reading.delimited import read_cells
from bayesnet.survey.reading.grid import grid_to_frame
from bayesnet.survey.reading.labelled import read_labelled
from bayesnet.survey.reading.respondents import only_respondents
from bayesnet.survey.reading.workbook import read_sheet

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
    path : str or path
    sheet : str, optional
        The Excel sheet. Default: the first visible one that is at least half the largest's size.
    encoding : str, optional
        Any codec that Python knows, for text that is neither Unicode nor Windows-1252.
    decimal : "," or ".", optional
        For a file whose numbers do not show which it uses.

    Returns
    -------
    DataFrame
        A row for each respondent.

    Examples
    --------
    >>> import pathlib, tempfile, bayesnet as bn
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     file = pathlib.Path(folder, "poll.csv")
    ...     _ = file.write_text("Spring poll\\nq1;q2;weight\\n1;4;0,5\\n2;3;1,25\\n")
    ...     bn.read_survey(file)["weight"].tolist()
    [0.5, 1.25]
    """
    file = checked_path(path)
    if decimal not in (None, ".", ","):
        raise InputError(Option("decimal"), f' takes "." or ",", not {decimal!r}.')
    suffix = file.suffix.lower()
    notes: list[str] = []
    try:
        if suffix in (".sav", ".zsav", ".por", ".dta"):
            frame = read_labelled(file, encoding)
        elif suffix in (".parquet", ".pq"):
            frame = _read_parquet(file)
        elif suffix in (".xlsx", ".xlsm"):
            cells = read_sheet(file, sheet, decimal, notes)
            frame = grid_to_frame(cells, file.name, notes, decimal, None)
        else:
            cells, separator = read_cells(file, encoding, notes)
            frame = grid_to_frame(cells, file.name, notes, decimal, separator)
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror or error}.") from error
    if frame.empty:
        raise InputError(f"{file.name} has no rows of answers.")
    return only_respondents(replace(Codebook.of(frame), source=str(file.resolve())).attach(frame))


def as_frame(data: Any) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return only_respondents(data)
    if isinstance(data, str | os.PathLike):
        return read_survey(data)
    raise InputError(
        f"The data must be a pandas DataFrame or the path of a file, not {type(data).__name__}."
    )


def checked_path(path: str | os.PathLike[str]) -> Path:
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
    if not (size := file.stat().st_size):
        raise InputError(f"{file.name} is empty.")
    if size > MAX_FILE_BYTES:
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
