"""Columns of text cells to columns of numbers, however the numbers were written."""

import re

import numpy as np
import pandas as pd

from bayesnet.errors import InputError
from bayesnet.survey.codebook import Codebook
from bayesnet.survey.text import as_number, fold, listed

_EMPTY = {"na", "nan", "null", "<na>", ".", "#n/a", "#null!"}
_TWO_WAYS = 'can be read two ways. To settle it, read the file with decimal="," or decimal=".".'
_WRITTEN = {
    ".": re.compile(r"[-+]?([1-9]\d{0,2}([, ']\d{3})+|\d*)(\.\d*)?(e[-+]?\d+)?"),
    ",": re.compile(r"[-+]?([1-9]\d{0,2}([. ']\d{3})+|\d*)(,\d*)?(e[-+]?\d+)?"),
}


def typed_columns(
    body: np.ndarray,
    texts: np.ndarray,
    names: list[str],
    codebook: Codebook,
    decimal: str | None,
    commas_separate: bool,
) -> list[pd.Series]:
    """`body` indexes `texts`, whose first entry is the empty cell."""
    keys = np.array([fold(text) for text in texts], object)
    distinct = [pd.factorize(column) for column in np.asfortranarray(body).T]
    marks = [_possible_marks(keys[used], commas_separate) for _, used in distinct]
    shown = {mark for possible in marks if len(possible) == 1 for mark in possible}
    unclear, columns = [], []
    for name, (index, used), possible in zip(names, distinct, marks, strict=True):
        blank = np.array([not key or key in _EMPTY for key in keys[used]], bool)
        mark = _choose_mark(keys[used], possible, decimal, shown)
        if possible and mark is None:
            if any("." in key for key in keys[used][~blank]):  # as text, it would pass for 1.234
                raise InputError(f"{name} holds numbers such as 1.234, which {_TWO_WAYS}")
            unclear.append(name)
        values = np.array([_read(texts[at], keys[at], mark) for at in used], object)
        if all(isinstance(value, float) for value in values[~blank]):
            values = np.where(blank, np.nan, values).astype(float)
            if np.all(values == np.round(values)) and np.all(np.abs(values) < 2**53):
                values = values.astype(np.int64)
        else:
            # Among text, "NA" may be an answer. Numbers stay as typed unless a comma hides them.
            if not mark or (mark == "." and not any("," in key for key in keys[used])):
                values = texts[used]
            values[used == 0] = None
        columns.append(pd.Series(values[index]))
    if unclear:
        codebook.notes.append(f"{listed(unclear)} stayed text, because 1,234 {_TWO_WAYS}")
    return columns


def _numeric_looking(keys: np.ndarray) -> list[str]:
    return [key for key in keys if re.fullmatch(r"[-+]?[\d.,' ]*\d(e[-+]?\d+)?", key)]


def _possible_marks(keys: np.ndarray, commas_separate: bool) -> set[str]:
    """The decimal marks under which a column's numbers make sense; none for a column of text."""
    numbers = _numeric_looking(keys)
    if not numbers:
        return set()
    marks = {mark for mark, form in _WRITTEN.items() if all(map(form.fullmatch, numbers))}
    # In a comma-separated export, "1,3" is a list of ticked boxes.
    if commas_separate and all(re.fullmatch(r"[1-9](,[1-9])?", number) for number in numbers):
        return marks - {","} if len(marks) == 1 else marks
    return marks


def _choose_mark(
    keys: np.ndarray, possible: set[str], given: str | None, shown: set[str]
) -> str | None:
    if len(possible) < 2:
        return next(iter(possible), None)
    if given or len(shown) == 1:
        return given or next(iter(shown))
    numbers = " ".join(_numeric_looking(keys))
    beside_hundreds = "." in numbers and re.search(r"(?<![.\d])\d{3}(?![.\d])", numbers)
    return None if "," in numbers or beside_hundreds else "."


def _read(text: str, key: str, mark: str | None) -> float | str:
    if mark and _WRITTEN[mark].fullmatch(key):
        key = re.sub(r"[. ']" if mark == "," else r"[, ']", "", key).replace(",", ".")
    number = as_number(key)
    return text if number is None else number
