"""A table as it is shown, and the kinds of column that tables are made of."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bayesnet.reporting import numbers, terms
from bayesnet.results import Comparison, Result

_BOUNDS = {"post_mean": ("post_low", "post_high"), "value": ("low", "high")}


@dataclass(frozen=True)
class Column:
    """One column's heading and cells, as they are shown.

    Attributes
    ----------
    order, bounds
        The numbers behind the cells of a numeric column, and the ends of their intervals.
    meaning : str
        What the heading stands for, if that needs saying.
    key : str
        Its name in the result's own table.
    optional : bool
        Whether a narrow terminal may leave it out.
    """

    heading: str
    cells: list[str]
    order: list[float] | None = None
    meaning: str = ""
    key: str = ""
    bounds: tuple[list[float], list[float]] | None = None
    optional: bool = False


@dataclass(frozen=True)
class Table:
    """`keys` are the rows' labels in the result's table that they come from."""

    columns: list[Column]
    keys: list[int] | None = None

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))

    @property
    def key(self) -> str:
        """What the headings mean, to go under the table."""
        return " ".join(f"{x.heading}: {x.meaning}" for x in self.columns if x.meaning)


def text_column(heading: str, values: Any, key: str = "") -> Column:
    values = list(values)
    cleaned = {value: terms.one_line(value) for value in set(values)}
    return Column(heading, [cleaned[value] for value in values], key=key)


def number_column(heading: str, values: Any, show: Any = numbers.signed) -> Column:
    floats = np.asarray(values, float).tolist()
    return Column(heading, [show(value) for value in floats], floats)


def interval_column(
    heading: str, table: pd.DataFrame, name: str = "post_mean", more_digits: int = 0
) -> Column:
    ends = _BOUNDS.get(name, (f"{name}_low", f"{name}_high"))
    mean, low, high = table[[name, *ends]].to_numpy(float).T.tolist()
    decimals = [digits + more_digits for digits in _decimals(table)]
    cells = list(map(numbers.interval, mean, low, high, decimals))
    return Column(heading, cells, mean, bounds=None if np.isnan(low).all() else (low, high))


def _decimals(table: pd.DataFrame) -> list[int]:
    if "test" in table:
        sizes = table.filter(["value", "value_a", "value_b", "effect"]).abs().max(axis=1)
        return [numbers.decimals_for_measure(size) for size in sizes]
    return [terms.decimals(name) for name in table.get("measure", [""] * len(table))]


def value_column(heading: str, rows: pd.DataFrame, name: str) -> Column:
    values = rows[name].tolist()
    return Column(heading, list(map(numbers.signed, values, _decimals(rows))), values)


def p_column(comparison: Comparison, heading: str, values: Any) -> Column:
    count, alpha = terms.resamples(comparison), comparison.settings.alpha
    return number_column(heading, values, lambda value: numbers.p_value(value, count, alpha))


def with_level(result: Result, heading: str) -> str:
    """A heading with the probability of its intervals, if the result has any."""
    if isinstance(result, Comparison) and not result.sampling:
        return heading
    return f"{heading} [{numbers.percent(result.settings.ci_prob)}]"


def end_columns(edges: Any) -> list[Column]:
    return [text_column(terms.spoken(end), edges[end], end) for end in ("item_a", "item_b")]


def node_columns(nodes: pd.DataFrame) -> list[Column]:
    measures = map(terms.spoken, nodes["measure"])
    return [text_column("item", nodes["item"], "item"), text_column("measure", measures)]


def frame_table(frame: pd.DataFrame) -> Table:
    """Any table, such as a check's, with each column shown as its type suggests."""
    if frame.index.name is not None or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(names=frame.index.name or "", allow_duplicates=True)
    return Table([_any_column(terms.spoken(name), values) for name, values in frame.items()])


def _any_column(heading: str, values: pd.Series) -> Column:
    if (decimals := terms.decimals(heading)) != terms.decimals(""):
        return number_column(heading, values, lambda value: numbers.plain(value, decimals))
    if pd.api.types.is_bool_dtype(values):
        return text_column(heading, values.map({True: "yes", False: "no"}).fillna(""))
    if not pd.api.types.is_numeric_dtype(values):
        return text_column(heading, values.astype(object).fillna(""))
    floats = values.to_numpy(float, na_value=np.nan)
    if pd.api.types.is_integer_dtype(values):
        return number_column(heading, floats, lambda value: numbers.plain(value, 0))
    return number_column(heading, floats, _three_decimals)


def _three_decimals(value: float) -> str:
    return f"{value:.1g}" if 0 < abs(value) < 0.0005 else numbers.plain(value, 3)
