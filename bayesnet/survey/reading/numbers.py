"""Columns of text cells to columns of numbers, however the numbers were written."""

import re

import numpy as np
import pandas as pd

from bayesnet.errors import InputError
from bayesnet.messages import Message, Option
from bayesnet.survey.text import as_number, fold, listed

_EMPTY = {"", "na", "nan", "null", "<na>", ".", "#n/a", "#null!"}
_TWO_WAYS = Message(
    "can be read two ways. To settle it, read the file with ",
    *(Option("decimal", ","), " or ", Option("decimal", "."), "."),
)
_WRITTEN = {
    ".": re.compile(r"[-+]?([1-9]\d{0,2}([, ']\d{3})+|\d*)(\.\d*)?(e[-+]?\d+)?"),
    ",": re.compile(r"[-+]?([1-9]\d{0,2}([. ']\d{3})+|\d*)(,\d*)?(e[-+]?\d+)?"),
}
_NUMERIC = re.compile(r"[-+]?[\d.,' ]*\d(e[-+]?\d+)?")


def with_point(text: str, mark: str | None) -> str:
    """A number that was written with this decimal mark, as Python writes it. Other text stays."""
    if not mark or not _NUMERIC.fullmatch(key := fold(text)) or not _WRITTEN[mark].fullmatch(key):
        return text
    return re.sub(r"[. ']" if mark == "," else r"[, ']", "", key).replace(",", ".")


def decimal_marks(
    columns: list[np.ndarray], names: list[str], given: str | None, separator: str, notes: list[str]
) -> list[str | None]:
    """For each column's distinct texts, the mark that it or else the rest of the file shows."""
    numbers = [list(filter(_NUMERIC.fullmatch, map(fold, texts))) for texts in columns]
    possible = [
        {mark for mark, form in _WRITTEN.items() if all(map(form.fullmatch, each))}
        - ({","} if given != "," and _are_ticks(each, separator) else set())
        for each in numbers
    ]
    shown = {mark for marks in possible if len(marks) == 1 for mark in marks}
    usual = given or (shown.pop() if len(shown) == 1 else None)
    chosen, unclear = [], []
    for name, marks, text in zip(names, possible, map(" ".join, numbers), strict=True):
        chosen.append(usual if len(marks) == 2 else next(iter(marks), None))
        if len(marks) == 2 and not usual:
            if "." in text and ("," in text or re.search(r"(?<![.\d])\d{3}(?![.\d])", text)):
                raise InputError(f"{name} holds numbers such as 1.234, which ", _TWO_WAYS)
            unclear += [name] * ("," in text)
    if unclear:
        notes.append(Message(f"{listed(unclear)} stayed text, because 1,234 ", _TWO_WAYS))
    return chosen


def _are_ticks(numbers: list[str], separator: str) -> bool:
    """Whether "1,3" lists the boxes that were ticked. Half points such as "2,5" do not."""
    pairs = [number.split(",") for number in numbers if "," in number]
    if not pairs or not all(re.fullmatch(r"[1-9]\d?(,[1-9]\d?)?", x) for x in numbers):
        return False
    rising = all(int(first) < int(second) for first, second in pairs)
    halves = {second for _, second in pairs} == {"5"}
    return rising and (not halves or (separator == "," and len(pairs) < 3))


def typed_column(texts: np.ndarray, index: np.ndarray, mark: str | None) -> pd.Series:
    """Numbers if all of the distinct `texts` are, and none would merge as 1.1 and 1.10 do."""
    plain = np.array([with_point(text, mark) for text in texts], object)
    given = np.array([fold(text) not in _EMPTY for text in texts], bool)
    numbers = [as_number(text) for text in plain[given]]
    padded = {re.sub(r"^\+|\.0*$", "", text) for text in plain[given]}
    if None in numbers or len(set(numbers)) < len(padded):
        plain[texts == ""] = None  # among text, "NA" may be an answer
        return pd.Series(plain[index])
    values = np.full(len(texts), np.nan)
    values[given] = numbers
    whole = np.all(values == np.round(values)) and np.all(np.abs(values) < 2**53)
    return pd.Series((values.astype(np.int64) if whole else values)[index])
