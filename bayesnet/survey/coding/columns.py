"""One column, reduced to its distinct values."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from bayesnet.numerics.arrays import Flags, Floats, Ints
from bayesnet.survey.coding.vocabulary import is_off_scale
from bayesnet.survey.limits import MIN_QUOTED
from bayesnet.survey.text import as_number, fold, split_code, tidy


@dataclass(frozen=True, eq=False)
class Column:
    """
    Attributes
    ----------
    index : (row,)
        Each row's value, or -1 for an empty cell.
    numbers : (value,)
        The number or code, rising unless `ordered`; NaN for plain text.
    texts : value -> label, for the values that have one
    ordered : whether the user's own ordered categorical gave the values their order
    filed : the labels that the file gives to its codes
    """

    name: str
    index: Ints
    numbers: Floats
    texts: dict[int, str] = field(default_factory=dict)
    ordered: bool = False
    filed: tuple[str, ...] = ()

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.index + 1, minlength=len(self.numbers) + 1)[1:]

    @cached_property
    def used(self) -> list[int]:
        return np.flatnonzero(self.counts).tolist()

    def label(self, value: int) -> str:
        return self.texts.get(value) or tidy(float(self.numbers[value]))

    def labels(self, values: Iterable[int]) -> list[str]:
        return [self.label(value) for value in values]

    def pasted(self, values: Iterable[int]) -> list[Any]:
        """The values as `find` takes them, with numbers in full."""
        exact = ((value, float(self.numbers[value])) for value in values)
        return [self.texts.get(v) or (int(x) if x.is_integer() else x) for v, x in exact]

    def is_quotable(self, value: int) -> bool:
        """Whether a result may show a value: it is not what one or two people typed."""
        return bool(self.counts[value] >= MIN_QUOTED or self.texts.get(value) in self.filed)

    def find(self, wanted: object) -> Flags:
        """The values that a user means by a label or a code."""
        key = fold(wanted)
        number = float(wanted) if isinstance(wanted, bool) else as_number(wanted)
        found = np.zeros(len(self.numbers), bool)
        for spelt in (fold, lambda text: split_code(fold(text))[1]):
            found[[value for value, text in self.texts.items() if key == spelt(text)]] = True
            if found.any():
                return found
        return found if number is None else np.isclose(self.numbers, number, rtol=1e-14, atol=0)

    def spread(self, per_value: Any, empty: float) -> Any:
        """Something known for each value, for each row."""
        return np.append(per_value, empty)[self.index]

    def without(self, values: Flags) -> "Column":
        if not values.any():
            return self
        return replace(self, index=np.where(self.spread(values, False), -1, self.index))

    def without_no_answers(self) -> "Column":
        """For a column that is no item. Among "SE" and "FI", "DK" is Denmark."""
        gone = np.zeros(len(self.numbers), bool)
        countries = all(len(text) == 2 for text in self.texts.values()) and len(self.texts) > 1
        for value, text in self.texts.items():
            gone[value] = is_off_scale(text) and not (countries and fold(text) == "dk")
        return self.without(gone)

    def take(self, rows: Ints) -> "Column":
        return replace(self, index=self.index[rows])

    @classmethod
    def read(
        cls, name: str, series: pd.Series, codes: Mapping[str, float], verbatim: bool = False
    ) -> "Column":
        """Spellings of one label or, unless `verbatim`, of one number are one value."""
        if pd.api.types.is_numeric_dtype(series) and not pd.api.types.is_bool_dtype(series):
            exact = pd.api.types.is_integer_dtype(series)  # long ids do not survive as floats
            index, values = pd.factorize(series if exact else series.astype(float), sort=True)
            numbers = np.asarray(values, float)
            found = {text: np.flatnonzero(numbers == code) for text, code in codes.items()}
            texts = {int(at[0]): text for text, at in found.items() if len(at)}
            return cls(name, index, numbers, texts, filed=tuple(codes))
        categorical = isinstance(series.dtype, pd.CategoricalDtype)
        if categorical:
            index, values = series.cat.codes.to_numpy(np.intp), series.cat.categories
        else:
            try:
                index, values = pd.factorize(series)
            except TypeError:  # cells that hold lists
                index, values = pd.factorize(series.map(str, na_action="ignore"))
        as_filed = bool(codes) and list(values) == [label for label in codes if label in values]
        ordered = categorical and bool(series.cat.ordered) and not as_filed
        counts = np.bincount(index + 1, minlength=len(values) + 1)[1:]

        keys: list[float | str] = []
        spellings: dict[float | str, Counter[str]] = {}
        for value, count in zip(values.tolist(), counts.tolist(), strict=True):
            number = None if verbatim or value in codes else as_number(value)
            text = fold(value) if verbatim else re.sub(r"(?<=[^\W\d])\.$", "", fold(value))
            keys.append(text if number is None else number)
            spellings.setdefault(keys[-1], Counter())[tidy(value)] += count
        spellings.pop("", None)
        label = {key: min(seen, key=lambda s: (-seen[s], s)) for key, seen in spellings.items()}

        def number_of(key: float | str) -> float:
            if not isinstance(key, str):
                return key
            flag = {"false": 0.0, "true": 1.0}.get(key)
            ways = (codes.get(label[key]), flag, as_number(key), split_code(key)[0], np.nan)
            return next(number for number in ways if number is not None)

        number_for = {key: number_of(key) for key in label}
        order = list(label)
        if not ordered:
            order.sort(key=lambda k: (np.inf if np.isnan(number_for[k]) else number_for[k], str(k)))
        position = {key: at for at, key in enumerate(order)}
        index = np.array([*(position.get(key, -1) for key in keys), -1])[index]
        texts = {position[key]: label[key] for key in order if isinstance(key, str)}
        numbers = np.array([number_for[key] for key in order], float)
        return cls(name, index, numbers, texts, ordered, tuple(codes))
