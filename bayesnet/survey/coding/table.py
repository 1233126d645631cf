"""A frame's columns, found by name or pattern."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import groupby
from typing import Any

import pandas as pd

from bayesnet.errors import InputError
from bayesnet.messages import Option
from bayesnet.numerics.arrays import Ints
from bayesnet.survey.coding.columns import Column
from bayesnet.survey.reading.codebook import Codebook
from bayesnet.survey.text import as_list, fold, json_text, stem, suggestion


class Table:
    """The caller's frame, which is only ever read, with its codebook."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.codebook, self.index = Codebook.of(frame), frame.index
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
        self._columns: dict[str, Column] = {}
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
        if name not in self._columns:
            codes = self.codebook.codes.get(name, {})
            self._columns[name] = Column.read(name, self.series(name), codes)
        return self._columns[name]

    def empty(self, names: Iterable[str], rows: Ints) -> None:
        """From now on, read these cells as empty."""
        for name in names:
            index = self.column(name).index.copy()
            index[rows] = -1
            self._columns[name] = replace(self.column(name), index=index)

    def ids(self, name: str) -> Column:
        """A column that names people or places, where the text "1.10" is not "1.1"."""
        codes = self.codebook.codes.get(name, {})
        return Column.read(name, self.series(name), codes, verbatim=True).without_no_answers()

    def name(self, wanted: object, option: str) -> str:
        """The one column that an option names."""
        if isinstance(wanted, Iterable) and not isinstance(wanted, str):
            raise InputError(Option(option), " takes the name of one column of the data.")
        found = self._exactly(wanted)
        if len(found) > 1:
            raise InputError(Option(option, str(wanted)), f" fits {found}. Give the exact name.")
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

    def shorthand(self, names: Sequence[str]) -> list[str]:
        """`names` in the same order, with a pattern for each battery that is there in full."""
        short = []
        for start, run in groupby(names, stem):
            members = list(run)
            forms = (members[0][: len(start)] + end for end in ("*", "?"))
            short += next(([x] for x in forms if members[1:] and self.like(x) == members), members)
        return short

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
            f"No column {verb} {json_text(wanted)}, given in ",
            Option(option),
            ". " + suggestion(str(wanted).strip("*"), self.names),
        )
