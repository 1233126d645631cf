"""A frame's columns, found by name or pattern and reduced to their distinct values."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import Any

import numpy as np
import pandas as pd

from bayesnet.errors import InputError
from bayesnet.numerics.arrays import Flags, Floats, Ints
from bayesnet.survey.codebook import Codebook
from bayesnet.survey.text import as_list, as_number, fold, json_text, suggestion, tidy

_CODE_FIRST = re.compile(r"[(\[]?(-?\d+)\s*(?:[-=:.)\]]\s*|\s\()(?=[^\W\d])(.+)")
_CODE_LAST = re.compile(r"(\D+?)\s*[(\[](-?\d+)[)\]]")


@dataclass(frozen=True, eq=False)
class Column:
    """One column as its distinct values.

    Attributes
    ----------
    index : (row,)
        Each row's value, or -1 for an empty cell.
    numbers : (value,)
        The number or code; NaN for plain text.
    texts : value -> label, for the values that have one
    ordered : whether the user's own ordered categorical gave the values their order
    """

    name: str
    index: Ints
    numbers: Floats
    texts: dict[int, str] = field(default_factory=dict)
    ordered: bool = False

    def label(self, value: int) -> str:
        return self.texts.get(value) or tidy(float(self.numbers[value]))

    def labels(self, values: Iterable[int]) -> list[str]:
        return [self.label(value) for value in values]

    def counts(self) -> Ints:
        return np.bincount(self.index + 1, minlength=len(self.numbers) + 1)[1:]

    def used(self) -> Ints:
        return np.flatnonzero(self.counts())

    def find(self, wanted: object) -> Flags:
        """The values that a user means by a label or a code."""
        key = fold(wanted)
        number = float(wanted) if isinstance(wanted, bool) else as_number(wanted)
        found = np.zeros(len(self.numbers), bool)
        found[[value for value, text in self.texts.items() if key in _spellings(text)]] = True
        return found if found.any() or number is None else self.numbers == number

    def spread(self, per_value: Any, empty: float) -> Any:
        """Something known for each value, for each row."""
        return np.append(per_value, empty)[self.index]

    def without(self, values: Flags) -> "Column":
        if not values.any():
            return self
        return replace(self, index=np.where(self.spread(values, False), -1, self.index))

    def take(self, rows: Ints) -> "Column":
        return replace(self, index=self.index[rows])


def split_code(label: str) -> tuple[float | None, str]:
    """The code and the words of a label such as "5 - Strongly agree" or "Never (1)"."""
    if match := _CODE_FIRST.fullmatch(label):
        return float(match[1]), match[2]
    if match := _CODE_LAST.fullmatch(label):
        return float(match[2]), match[1]
    return None, label


def _spellings(text: str) -> tuple[str, str]:
    return fold(text), split_code(fold(text))[1]


def _read_column(name: str, series: pd.Series, codes: Mapping[str, float]) -> Column:
    if pd.api.types.is_numeric_dtype(series) and not pd.api.types.is_bool_dtype(series):
        exact = pd.api.types.is_integer_dtype(series)  # long ids do not survive as floats
        index, values = pd.factorize(series if exact else series.astype(float), sort=True)
        numbers = np.asarray(values, float)
        found = {text: np.flatnonzero(numbers == code) for text, code in codes.items()}
        return Column(name, index, numbers, {int(at[0]): t for t, at in found.items() if len(at)})
    categorical = isinstance(series.dtype, pd.CategoricalDtype)
    if categorical:
        index, values = series.cat.codes.to_numpy(np.intp), series.cat.categories
    else:
        try:
            index, values = pd.factorize(series)
        except TypeError:  # cells that hold lists
            index, values = pd.factorize(series.map(str, na_action="ignore"))
    as_filed = list(values) == [label for label in codes if label in values] if codes else False
    ordered = categorical and bool(series.cat.ordered) and not as_filed
    counts = np.bincount(index + 1, minlength=len(values) + 1)[1:]

    keys: list[float | str] = []
    spellings: dict[float | str, Counter[str]] = {}
    for value, count in zip(values.tolist(), counts.tolist(), strict=True):
        number = None if value in codes else as_number(value)
        keys.append(fold(value) if number is None else number)
        spellings.setdefault(keys[-1], Counter())[tidy(value)] += count
    spellings.pop("", None)
    label = {key: min(seen, key=lambda s: (-seen[s], s)) for key, seen in spellings.items()}

    def number_of(key: float | str) -> float:
        if not isinstance(key, str):
            return key
        code = codes.get(label[key], {"false": 0.0, "true": 1.0}.get(key, split_code(key)[0]))
        return np.nan if code is None else code

    number_for = {key: number_of(key) for key in label}
    order = list(label)
    if not ordered:
        order.sort(key=lambda k: (np.inf if np.isnan(number_for[k]) else number_for[k], str(k)))
    position = {key: at for at, key in enumerate(order)}
    index = np.array([*(position.get(key, -1) for key in keys), -1])[index]
    texts = {position[key]: label[key] for key in order if isinstance(key, str)}
    return Column(name, index, np.array([number_for[key] for key in order], float), texts, ordered)


class Table:
    """The caller's frame, which is only ever read, with its codebook."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.codebook = Codebook.of(frame)
        frame = frame.copy(deep=False)
        frame.attrs = {}
        if levels := [n for n in frame.index.names if n is not None and n not in frame.columns]:
            frame = frame.reset_index(levels)
        self.frame = frame
        self.names = [
            " ".join(map(str, name)) if isinstance(name, tuple) else str(name)
            for name in frame.columns
        ]
        self.frame.columns = pd.Index(self.names)
        self._keys = {name: fold(name) for name in self.names}

    def __len__(self) -> int:
        return len(self.frame)

    def series(self, name: str) -> pd.Series:
        series = self.frame[name]
        if isinstance(series, pd.DataFrame):
            raise InputError(
                f"{series.shape[1]} columns are named {json_text(name)}. Rename or remove all "
                "but one."
            )
        return series

    def column(self, name: str) -> Column:
        return _read_column(name, self.series(name), self.codebook.codes.get(name, {}))

    def name(self, wanted: object, option: str) -> str:
        """The one column that an option names."""
        if isinstance(wanted, Iterable) and not isinstance(wanted, str):
            raise InputError(f"{option}= takes the name of one column of the data.")
        found = self._exactly(wanted)
        if len(found) > 1:
            raise InputError(f"{option}={json_text(wanted)} fits {found}. Give the exact name.")
        if not found:
            raise self._unknown(wanted, option)
        return found[0]

    def matching(self, patterns: Any, option: str) -> list[str]:
        """The columns that names or patterns pick out; a pattern's are in file order."""
        names: list[str] = []
        for pattern in as_list(patterns):
            found = self._exactly(pattern) or self.like(pattern)
            if not found:
                raise self._unknown(pattern, option)
            names += found
        return list(dict.fromkeys(names))

    def is_pattern(self, wanted: object) -> bool:
        return not self._exactly(wanted)

    def _exactly(self, wanted: object) -> list[str]:
        if str(wanted) in self._keys:
            return [str(wanted)]
        key = fold(wanted)
        return [name for name, folded in self._keys.items() if folded == key] or [
            name for name, text in self._wordings().items() if text == key
        ]

    def like(self, wanted: object) -> list[str]:
        pattern = fold(wanted)
        # Brackets are a set of characters in "Q11[A-F]" but text in a form's "Trust [*]".
        for texts in (self._keys, self._wordings()):
            for form in (pattern, pattern.replace("[", "[[]")):
                if found := [name for name, text in texts.items() if fnmatchcase(text, form)]:
                    return found
        return []

    def _wordings(self) -> dict[str, str]:
        wording = self.codebook.wording
        return {name: fold(wording[name]) for name in self._keys if name in wording}

    def _unknown(self, wanted: object, option: str) -> InputError:
        verb = "matches" if "*" in str(wanted) else "is named"
        return InputError(
            f"No column {verb} {json_text(wanted)}, given in {option}=. "
            + suggestion(str(wanted).strip("*"), self.names)
        )
