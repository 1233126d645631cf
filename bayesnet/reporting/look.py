"""The user's `labels=` and `layout=`, read and checked."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from bayesnet.declaring import impossible
from bayesnet.errors import InputError
from bayesnet.messages import Option
from bayesnet.options import FigureOptions
from bayesnet.phrases import joined
from bayesnet.reporting.terms import one_line
from bayesnet.survey.sample import Item

Look = TypeVar("Look", bound=FigureOptions)
DEFAULT = FigureOptions()
_LABEL_STYLES = ("names", "numbers", "wording")
_LAYOUTS = ("spring", "circle")
_ITEM_COLUMNS = ("item", "item_a", "item_b", "first", "second")


def read(look: Look) -> Look:
    """The same options, with `labels` and `layout` each None, a word, or a dict by item."""
    labels: Any = _read("labels", look.labels, _LABEL_STYLES, ["label"])
    layout: Any = _read("layout", look.layout, _LAYOUTS, ["x", "y"])
    if isinstance(labels, dict):
        labels = {
            name: one_line(text) for name, text in labels.items() if not pd.isna([text]).all()
        }
    if isinstance(layout, dict):
        layout = {name: _position(name, place) for name, place in layout.items()}
    return replace(look, labels=labels, layout=layout)


def _read(option: str, value: Any, words: Sequence[str], columns: list[str]) -> Any:
    if value is None or (isinstance(value, str) and value in words):
        return value
    if isinstance(value, str | os.PathLike) and Path(value).suffix.lower() == ".csv":
        try:
            value = pd.read_csv(value, dtype=str, keep_default_na=False, na_values="")
        except (OSError, ValueError) as error:
            raise InputError(Option(option, str(value)), f" cannot be read: {error}") from None
    if isinstance(value, pd.DataFrame) and set(columns) <= set(value):
        table = value.set_index("item") if "item" in value else value
        value = dict(zip(table.index, table[columns].squeeze(axis=1).to_numpy(), strict=True))
    if isinstance(value, Mapping | pd.Series):
        return {str(name): entry for name, entry in value.items()}
    shown = list(value) if isinstance(value, pd.DataFrame) else value
    choices = ", ".join(f'"{word}"' for word in words)
    table = f"a table or CSV file with the columns {joined(['item', *columns])}"
    raise impossible(option, shown, f"Give {choices}, a dict by item, or {table}.")


def _position(name: str, place: Any) -> tuple[float, float]:
    try:
        x, y = np.asarray(place, float).reshape(2)
    except (TypeError, ValueError):
        x = y = np.nan
    if not np.isfinite([x, y]).all():
        raise InputError(Option("layout"), f" has {place} for {name}. Give two numbers, x and y.")
    return float(x), float(y)


def item_texts(look: FigureOptions, items: Sequence[Item]) -> dict[str, str]:
    """What each item is called in figures. No two are called the same."""
    labels = read(look).labels
    texts = {item.name: item.name for item in items}
    if isinstance(labels, dict):
        if labels and not labels.keys() & texts.keys():
            raise InputError(Option("labels"), f" names none of the items, {joined(texts, 6)}.")
        texts = {name: labels.get(name) or name for name in texts}
    elif labels == "wording":
        if not any(item.wording for item in items):
            remedy = "Give a dict of labels by item."
            raise InputError(Option("labels", labels), f": no item has a wording. {remedy}")
        texts = {item.name: item.wording or item.name for item in items}
    uses = Counter(texts.values())
    return {name: text if uses[text] == 1 else f"{text} ({name})" for name, text in texts.items()}


def items_in(table: pd.DataFrame) -> list[Item]:
    """Of a check's table, which has their names alone."""
    names = table[[column for column in _ITEM_COLUMNS if column in table]].to_numpy().ravel()
    return [Item(name, "ordinal") for name in dict.fromkeys(names)]


def relabelled(table: pd.DataFrame, texts: Mapping[str, str]) -> pd.DataFrame:
    """`table` with `texts` in place of its items' names."""
    columns = [column for column in _ITEM_COLUMNS if column in table]
    return table.assign(**{x: table[x].map(lambda name: texts.get(name, name)) for x in columns})


def positions(look: FigureOptions, names: Sequence[str]) -> str | tuple[tuple[float, float], ...]:
    """A layout's name; or the places of `names`, then of any other items, with y downwards."""
    layout: Any = read(look).layout or _LAYOUTS[0]
    if isinstance(layout, str):
        return layout
    if lacking := [name for name in names if name not in layout]:
        raise InputError(Option("layout"), f" has no position for {joined(lacking, 6)}. Add them.")
    return tuple((layout[name][0], -layout[name][1]) for name in dict.fromkeys([*names, *layout]))
