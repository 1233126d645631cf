"""`missing`, `levels` and `types`, each given for all items or by column name or pattern."""

from collections.abc import Mapping
from typing import Any, get_args

import numpy as np

from bayesnet.errors import InputError
from bayesnet.survey.columns import Column, Table
from bayesnet.survey.sample import ItemKind
from bayesnet.survey.scales import no_answers
from bayesnet.survey.text import as_list, fold, json_text

KINDS = (*get_args(ItemKind), "nominal")


class PerColumn:
    """An option's value for each column. A name beats a pattern, and a narrow pattern a wide."""

    def __init__(self, table: Table, value: Any, option: str) -> None:
        self.general = None if isinstance(value, Mapping) else value
        self.named: dict[str, Any] = {}
        if isinstance(value, Mapping):
            self.general = value.get("*")
            found = {key: table.matching([key], option) for key in value if key != "*"}
            for key in sorted(found, key=lambda key: (not table.is_pattern(key), -len(found[key]))):
                self.named |= dict.fromkeys(found[key], value[key])

    def __getitem__(self, name: str) -> Any:
        return self.named.get(name, self.general)


class AnswerOptions:
    def __init__(self, table: Table, missing: Any, levels: Any, types: Any) -> None:
        self.missing = PerColumn(table, missing, "missing")
        self.levels = PerColumn(table, levels, "levels")
        self.types = PerColumn(table, types, "types")
        for kind in (self.types.general, *self.types.named.values()):
            if kind is not None and fold(kind) not in KINDS:
                raise InputError(
                    f"{json_text(kind)} in types= is not one of {', '.join(map(json_text, KINDS))}."
                )
        for order in (self.levels.general, *self.levels.named.values()):
            keys = [fold(level) for level in as_list(order)]
            if order is not None and (
                isinstance(order, set | Mapping) or len(keys) < 2 or len(set(keys)) < len(keys)
            ):
                raise InputError(
                    f"levels= takes a list of two or more different answers from low to high, "
                    f"not {order!r}."
                )

    def kind(self, name: str) -> str | None:
        return None if self.types[name] is None else fold(self.types[name])

    def declared_missing(self, column: Column) -> np.ndarray:
        found = np.zeros(len(column.numbers), bool)
        for code in as_list(self.missing[column.name]):
            found |= column.find(code)
        return found

    def has_no_codes(self, name: str) -> bool:
        """Whether the user said, by an empty list for this column, that every value is real."""
        return name in self.missing.named and not as_list(self.missing[name])

    def background(self, column: Column) -> Column:
        """A grouping column or covariate without its missing answers.

        A code given for all items counts only outside the column's own range: 9 may mean no
        answer on a five-point scale and still be nine years of schooling.
        """
        gone = self.declared_missing(column)
        rest = column.numbers[~gone & ~np.isnan(column.numbers)]
        if column.name not in self.missing.named and len(rest):
            gone &= ~((column.numbers > rest.min()) & (column.numbers < rest.max()))
        if not self.has_no_codes(column.name):
            gone |= no_answers(column)
        return column.without(gone)
