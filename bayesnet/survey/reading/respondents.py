"""Rows that are no respondents: closing totals and remarks, previews and spam."""

import re

import numpy as np
import pandas as pd

from bayesnet.numerics.arrays import Floats
from bayesnet.phrases import counted
from bayesnet.survey.reading.codebook import Codebook
from bayesnet.survey.text import as_number, fold

CLOSING_ROWS = "Skipped {} of totals or remarks below the answers."
_MOST_CLOSING = 10
_SUMMARY = re.compile(
    r"((grand |sub)?totals?|sums?|means?|averages?|median|mode|count|n|min(imum)?|max(imum)?|sd|"
    r"std?\.? ?dev\.?):?"
)
_REMARK = r"(source|notes?|base|n)\b ?[:=]|\*"
_NOT_REAL = 1 | 2 | 8  # The bits of a Qualtrics status for a preview, a test and spam.


def only_respondents(frame: pd.DataFrame) -> pd.DataFrame:
    """`frame` itself, or a copy without such rows that has a note of them."""
    codebook = Codebook.of(frame)
    real = ~_qualtrics_trials(frame, codebook)
    if trials := int((~real).sum()):
        rows = counted(trials, "row")
        codebook.notes.append(f"Left out {rows} that Qualtrics marks as a preview, a test or spam.")
    if closing := closing_rows(frame):
        codebook.notes.append(CLOSING_ROWS.format(counted(closing, "row")))
        real[-closing:] = False
    if real.all():
        return frame
    return codebook.attach(frame[real].reset_index(drop=isinstance(frame.index, pd.RangeIndex)))


def _qualtrics_trials(frame: pd.DataFrame, codebook: Codebook) -> np.ndarray:
    """Legacy exports name their columns V1 to V10, and say what they are in the wording."""
    place = {
        text.lower().replace(" ", ""): at
        for at, name in enumerate(map(str, frame.columns))
        for text in (codebook.wording.get(name, ""), name)
    }
    at = place.get("status", place.get("responsetype"))
    if at is None or "responseid" not in place:
        return np.zeros(len(frame), bool)
    if not frame.iloc[:, place["responseid"]].astype(str).str.startswith("R_").any() and not (
        {"startdate", "ipaddress", "recordeddate", "finished"} & place.keys()
    ):
        return np.zeros(len(frame), bool)
    index, statuses = pd.factorize(frame.iloc[:, at])
    codes = codebook.codes.get(str(frame.columns[at]), {})
    trial = [
        int(codes.get(x) or as_number(x) or 0) & _NOT_REAL
        or re.search("preview|test|spam", fold(x))
        for x in statuses
    ]
    return np.array([*map(bool, trial), False])[index]


def closing_rows(frame: pd.DataFrame) -> int:
    """How many of the last rows hold what no respondent could have answered."""
    most = min(_MOST_CLOSING, len(frame) // 2)
    numeric = [at for at, kind in enumerate(frame.dtypes) if kind.kind in "iuf"]
    tail = frame.iloc[-most - 20 :].to_numpy(object)

    def numbers(rows: slice) -> Floats:
        values = frame.iloc[rows, numeric].to_numpy(float, na_value=np.nan)
        return np.where(np.isinf(values), np.nan, values)

    if most < 1 or not _closes(
        tail, numbers(slice(-1, None))[0], numbers(slice(-2000, -most)), False
    ):
        return 0
    values = numbers(slice(None))
    for count in range(most, 0, -1):
        rows = range(len(tail) - count + 1, len(tail) + 1)
        if all(
            _closes(tail[:end], values[end - len(tail) - 1], values[:-count], True) for end in rows
        ):
            return count
    return 0


def _closes(tail: np.ndarray, row: Floats, some: Floats, in_full: bool) -> bool:
    """Whether `tail` ends in a remark or a summary of `some` rows. Unless `in_full`, if it may."""
    words = {at: fold(x) for at, x in enumerate(tail[-1]) if isinstance(x, str)}
    labels = [at for at, text in words.items() if _SUMMARY.fullmatch(text)]

    def among_numbers(at: int) -> bool:
        return 2 * sum(pd.notna(x) and as_number(x) is not None for x in tail[:, at]) > len(tail)

    given = ~np.isnan(row) & ~np.isnan(some).all(axis=0)
    if not given.any():  # A name, or a first answer, is a respondent's.
        alone = list(words) == [0] and pd.isna(tail[-1, 1:]).all() and as_number(words[0]) is None
        return bool(alone and (among_numbers(0) or re.match(_REMARK, words[0])))
    some, row = some[:, given], row[given]
    fraction, spread = row % 1 > 0, np.nanstd(some, axis=0)
    novel = (row < np.nanmin(some, axis=0)) | (row > np.nanmax(some, axis=0))
    novel |= fraction & ~(some % 1 > 0).any(axis=0)
    if not in_full:
        central = np.abs(row - np.nanmean(some, axis=0)) < spread / 4
        return bool(labels) or np.mean(novel | (central & fraction)) >= 0.7
    summaries = pd.DataFrame(some).agg(["sum", "count", "mean", "std", "median", "min", "max"])
    misses = np.abs(summaries.to_numpy() - row)
    exact = (misses[:4] <= 1e-6 * np.abs(row)) & (novel | fraction)
    if len(row) >= 3 and exact.mean(axis=1).max() >= 0.7:
        return True
    # "Average" may be an answer, but not where ids or other numbers stand.
    fits = misses <= np.where(fraction, np.minimum(0.051, spread / 10), 1e-9)
    unlike = any(map(among_numbers, labels)) or novel.sum() > 1 or fraction.sum() > 2
    computed = unlike and fits.mean(axis=1).max() >= 0.7
    return bool(labels and (computed or novel.sum() >= max(0.7 * len(row), 2)))
