"""A table as the report holds it: the rows that are printed, and all of them for the script."""

import base64
import gzip
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bayesnet.numerics.arrays import Flags
from bayesnet.reporting import terms
from bayesnet.reporting.tables import Column, Table

MOST_ROWS = 30_000
_NOT_FOUND = ("undecided", "equivalent")
_FACTS = ("item_a", "item_b", "item", "group_a", "group_b", "group")
_JOINED = (("item_a", "item_b", "edge", " \N{EN DASH} "), ("group_a", "group_b", "groups", " v "))


@dataclass(frozen=True)
class Sheet:
    """`name` is the stem of its CSV file. `printed` is also what shows without the script."""

    name: str
    printed: Table
    length: int
    note: str
    packed: str


def sheet(
    table: Table,
    name: str,
    rows: pd.DataFrame | None = None,
    *,
    extra: Sequence[Column] = (),
    printed: int | None = None,
    total: int | None = None,
    repeats: bool = False,
) -> Sheet:
    """`rows` are the result's own, one for each of the table's, out of `total`.

    The script selects, searches and links by them. The first `printed` rows go on paper, and every
    finding does unless the table `repeats` another's. `extra` columns are shown on request.
    """
    length = len(table.columns[0].cells)
    known = pd.DataFrame({x.key: x.cells for x in table.columns if x.key}, range(length))
    rows = known if rows is None else known.assign(**rows.reset_index(drop=True))
    found, total = _is_finding(rows), total or length
    columns = _joined([_entry(column) for column in table.columns if any(column.cells)])
    footnotes = _footnotes(columns, rows)
    data = {
        "columns": [*columns, *(_entry(column) | {"extra": True} for column in extra)],
        "facts": {fact: rows[fact].astype(str).tolist() for fact in _FACTS if fact in rows},
        "found": found.astype(int).tolist(),
        "total": total,
        "footnotes": footnotes,
    }
    essential = found & (not repeats)
    kept = np.flatnonzero(essential | (np.arange(length) < (printed or length)))
    on_paper = [
        Column(x["heading"], [x["cells"][row] for row in kept], [] if x["numeric"] else None)
        for x in columns
    ]
    cut = f"{len(kept):,} of {total:,} rows{', with every finding' * bool(essential.any())}."
    notes = [cut * (len(kept) < total), table.key, *dict.fromkeys(footnotes[row] for row in kept)]
    return Sheet(name, Table(on_paper), length, " ".join(filter(None, notes)), packed(data))


def excerpt(rows: pd.DataFrame) -> pd.DataFrame:
    """Every finding, then as many of the other rows, in order, as a report has room for."""
    found = _is_finding(rows)
    return rows.iloc[np.argsort(~found, kind="stable")[: max(MOST_ROWS, found.sum())]]


def packed(data: Any) -> str:
    """JSON, gzipped and in base64, which is far smaller and holds no markup."""
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), 5, mtime=0)).decode()


def _is_finding(rows: pd.DataFrame) -> Flags:
    if "misfit" in rows:
        return rows["misfit"].to_numpy(bool)
    if "verdict" in rows:
        return ~rows["verdict"].isin(_NOT_FOUND).to_numpy()
    return np.zeros(len(rows), bool)


def _footnotes(entries: list[dict[str, Any]], rows: pd.DataFrame) -> list[str]:
    """Each row's doubt, if it has one. Its number is added to the row's verdict in `entries`."""
    verdict = next((entry for entry in entries if entry["key"] == "verdict"), None)
    reasons = list(rows.get("reason", ()))
    if verdict is None or not any(reasons):
        return [""] * len(rows)
    marks = {why: f"[{n}]" for n, why in enumerate(dict.fromkeys(filter(None, reasons)), 1)}
    verdict["values"] = [(verdict["heading"], verdict["cells"]), ("doubt", reasons)]
    each = zip(verdict["cells"], reasons, strict=True)
    verdict["cells"] = [f"{cell} {marks[why]}" if why else cell for cell, why in each]
    return [why and f"{marks[why]} This finding {terms.one_line(why)}." for why in reasons]


def _joined(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """An edge's two items in one column, likewise two groups; then the verdict, before numbers."""
    keyed = {entry["key"]: entry for entry in entries}
    for first, second, heading, join in _JOINED:
        if first in keyed and second in keyed:
            a, b = keyed[first], keyed[second]
            entries = [entry for entry in entries if entry is not b]
            a["values"] = [(x["heading"], x["cells"]) for x in (a, b)]
            a["heading"] = heading
            a["cells"] = list(map(join.join, zip(a["cells"], b["cells"], strict=True)))
    names = next((i for i, x in enumerate(entries) if x["numeric"]), len(entries))
    return entries[:names] + sorted(entries[names:], key=lambda x: x["key"] != "verdict")


def _entry(column: Column) -> dict[str, Any]:
    """`values` are the columns of the CSV file, where those are not the cells."""
    entry: dict[str, Any] = {
        "heading": column.heading,
        "key": column.key,
        "meaning": column.meaning,
        "cells": column.cells,
        "numeric": column.order is not None,
    }
    if column.order is not None:
        values = {column.heading: column.order}
        if column.bounds:
            name, _, level = column.heading.removesuffix("]").partition(" [")
            low, high = (f"{name}: {end} {level} bound" for end in ("lower", "upper"))
            values = dict(zip((name, low, high), (column.order, *column.bounds), strict=True))
        entry["values"] = [(heading, _short(each)) for heading, each in values.items()]
    return entry


def _short(values: Sequence[float]) -> list[float | str | None]:
    """Four decimals, or seven near zero, in a form that JSON can hold."""
    exact = np.asarray(values, float)
    short = np.where(np.abs(exact) < 0.001, exact.round(7), exact.round(4)).astype(object)
    short[np.isinf(exact)] = exact[np.isinf(exact)].astype(str)
    short[np.isnan(exact)] = None
    return short.tolist()
