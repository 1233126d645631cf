"""Groups that are the combinations of several columns' groups."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from bayesnet.errors import InputError
from bayesnet.messages import Option
from bayesnet.numerics.arrays import Ints
from bayesnet.survey.coding.columns import Column
from bayesnet.survey.coding.table import Table
from bayesnet.survey.text import as_list, json_text, tidy

_BETWEEN = " / "
Grouping = Callable[[str, Any], tuple[Ints, tuple[str, ...]]]


def crossed_name(names: Sequence[str]) -> str:
    return " x ".join(names)


def grouping_columns(table: Table, by: Any) -> list[str]:
    names = [table.name(each, "by") for each in as_list(by)]
    if len(set(names)) < len(names) or (by is not None and not names):
        raise InputError(Option("by", as_list(by)), " must name one or more different columns.")
    return names


def cross(
    table: Table, names: Sequence[str], groups: Any, grouping: Grouping
) -> tuple[Column, Any]:
    """A column of the combinations that occur, and which of them `groups` asks for.

    `groups` either says what each column's own groups are, or chooses among the combinations.
    `grouping` takes a column's name and its groups, and gives each row's group and the labels.
    """
    own = _by_column(table, names, groups)
    places, labels = zip(*(_own_groups(x, own, grouping) for x in names), strict=True)
    rows = np.column_stack(places)
    known = (rows >= 0).all(axis=1)
    index = np.full(len(table), -1)
    cells, index[known] = np.unique(rows[known], axis=0, return_inverse=True)
    texts = {
        at: _BETWEEN.join(each[place] for each, place in zip(labels, cell, strict=True))
        for at, cell in enumerate(cells)
    }
    column = Column(crossed_name(names), index, np.full(len(cells), np.nan), texts, ordered=True)
    if own or groups is None:
        return column, None
    if isinstance(groups, Mapping):
        return column, {x: [_cell(y, column) for y in _members(groups[x])] for x in groups}
    return column, [_cell(each, column) for each in as_list(groups)]


def _by_column(table: Table, names: Sequence[str], groups: Any) -> dict[str, Any]:
    if not isinstance(groups, Mapping):
        return {}
    try:
        own = {table.name(key, "groups"): wanted for key, wanted in groups.items()}
    except InputError:
        return {}
    return own if own.keys() <= set(names) else {}


def _own_groups(
    name: str, own: Mapping[str, Any], grouping: Grouping
) -> tuple[Ints, tuple[str, ...]]:
    """Advice on one column's groups is reworded to name the column."""
    try:
        return grouping(name, own.get(name))
    except InputError as error:
        parts = [
            Option("groups", {**own, name: x.value})
            if isinstance(x, Option) and x.name == "groups" and x.value is not None
            else x
            for x in error.message.parts
        ]
        raise InputError(*parts) from None


def _members(wanted: Any) -> list[Any]:
    is_one_cell = isinstance(wanted, tuple) and not any(
        isinstance(x, tuple) or _BETWEEN in str(x) for x in wanted
    )
    return [wanted] if is_one_cell else as_list(wanted)


def _cell(wanted: Any, column: Column) -> Any:
    """A combination may be given as its values, such as ("Democrat", "Female")."""
    parts = as_list(wanted)
    if not any(_BETWEEN in str(x) for x in parts) and column.find(x := _label(parts)).any():
        return x
    if isinstance(wanted, str) and _BETWEEN not in wanted and column.texts:
        raise InputError(
            f"{json_text(wanted)} in ", Option("groups"), f" is no combination of {column.name}. "
            f"Name combinations, such as {json_text(column.texts[0])}, or each column's own groups "
            "under the column's name.",
        )  # fmt: skip
    return wanted


def _label(parts: Sequence[Any]) -> str:
    return _BETWEEN.join(map(tidy, parts))
