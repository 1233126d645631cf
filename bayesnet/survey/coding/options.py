"""`missing`, `levels` and `types`, each given for all items or by column name or pattern."""

from collections.abc import Mapping
from typing import Any, get_args

import numpy as np

from bayesnet.errors import InputError
from bayesnet.messages import Option
from bayesnet.numerics.arrays import Flags
from bayesnet.survey.coding.columns import Column
from bayesnet.survey.coding.table import Table
from bayesnet.survey.coding.ticks import as_tick, is_single
from bayesnet.survey.findings import Fix
from bayesnet.survey.sample import ItemKind
from bayesnet.survey.text import as_list, fold, json_text

TYPES = (*get_args(ItemKind), "nominal")


class PerColumn:
    """An option's value for each column. A name beats a pattern, and a narrow pattern a wide."""

    def __init__(self, table: Table, value: Any, option: str) -> None:
        self.given = dict(value) if isinstance(value, Mapping) else {"*": value}
        self.general = self.given.get("*")
        self.named: dict[str, Any] = {}
        found = {key: table.matching([key], option) for key in self.given if key != "*"}
        for key in sorted(found, key=lambda key: (not table.is_pattern(key), -len(found[key]))):
            self.named |= dict.fromkeys(found[key], self.given[key])

    def __getitem__(self, name: str) -> Any:
        return self.named.get(name, self.general)


class AnswerOptions:
    def __init__(self, table: Table, missing: Any, levels: Any, types: Any) -> None:
        self.missing = PerColumn(table, missing, "missing")
        self.levels = PerColumn(table, levels, "levels")
        self.types = PerColumn(table, types, "types")
        for kind in self.types.given.values():
            if kind is not None and fold(kind) not in TYPES:
                choices = ", ".join(map(json_text, TYPES))
                raise InputError(
                    f"{json_text(kind)} in ", Option("types"), f" is not one of {choices}."
                )
        for order in self.levels.given.values():
            keys = [fold(level) for level in as_list(order)]
            if order is not None and (
                isinstance(order, set | Mapping) or len(keys) < 2 or len(set(keys)) < len(keys)
            ):
                raise InputError(
                    Option("levels"),
                    f" takes a list of two or more different answers, low to high, not {order!r}.",
                )

    def apply(self, fix: Fix) -> None:
        for name, codes in fix.missing.items():
            self.missing.named[name] = codes and [*as_list(self.missing[name]), *codes]
        self.levels.named |= fix.levels
        self.types.named |= fix.types

    def kind(self, name: str) -> str | None:
        return None if self.types[name] is None else fold(self.types[name])

    def declared_missing(self, column: Column) -> Flags:
        found = np.zeros(len(column.numbers), bool)
        for code in as_list(self.missing[column.name]):
            found |= column.find(code)
        return found

    def has_no_codes(self, name: str) -> bool:
        """Whether the user said, by an empty list for this column, that every value is real."""
        return name in self.missing.named and not as_list(self.missing[name])

    def ticked(self, column: Column) -> Column:
        """Yes and no, for a box that is typed as binary or holds its own heading or nothing."""
        if not is_single(column):
            return column
        own = fold(column.name).endswith(fold(column.texts.get(column.used[0], "\0")))
        return as_tick(column) if own or self.kind(column.name) == "binary" else column

    def background(self, column: Column) -> Column:
        """A grouping column or covariate without its missing answers.

        A code given for all items counts only outside the column's own range: 9 may mean no
        answer on a five-point scale and still be nine years of schooling.
        """
        gone = self.declared_missing(column)
        rest = column.numbers[~gone & ~np.isnan(column.numbers)]
        if column.name not in self.missing.named and len(rest):
            gone &= ~((column.numbers > rest.min()) & (column.numbers < rest.max()))
        column = column.without(gone)
        return column if self.has_no_codes(column.name) else column.without_no_answers()
