"""What was understood of a file, column by column, before any analysis."""

import os
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bayesnet.survey.batteries import find_batteries
from bayesnet.survey.coded import Coded
from bayesnet.survey.coding import code_columns
from bayesnet.survey.columns import Table
from bayesnet.survey.files import as_frame
from bayesnet.survey.groups import default_order
from bayesnet.survey.limits import MAX_GROUPS, MIN_ROWS
from bayesnet.survey.listing import inspection_text
from bayesnet.survey.options import AnswerOptions
from bayesnet.survey.roles import role_of
from bayesnet.survey.sample import Note
from bayesnet.survey.text import quoted, tidy

_FAULT_TYPES = {"stray": "unclear", "mismatch": "unclear", "unordered": "nominal"}


@dataclass(frozen=True, eq=False, repr=False)
class Inspection:
    """
    Attributes
    ----------
    columns : DataFrame
        A row per column: ``column``, ``type``, ``answered``, ``missing``, ``answers`` (low to high
        where there is an order), ``taken_as_missing``, ``remark`` and ``wording``.
    groups : DataFrame
        A row per value of each column that could serve as `by`: ``column``, ``group``, ``rows``.
    batteries : DataFrame
        Sets of related questions: their ``size``, and the list to pass as ``items``.
    """

    rows: int
    columns: pd.DataFrame
    groups: pd.DataFrame
    batteries: pd.DataFrame
    notes: tuple[Note, ...]

    def __repr__(self) -> str:
        return inspection_text(self)


def inspect(
    data: pd.DataFrame | str | os.PathLike[str],
    *,
    items: Any = None,
    missing: Any = None,
    levels: Any = None,
    types: Any = None,
    repair: Any = None,
    accept: Any = None,
) -> Inspection:
    """Describe every column, or those in `items`, as `prepare` would read it from all rows."""
    table = Table(as_frame(data))
    options = AnswerOptions(table, missing, levels, types)
    names = table.names if items is None else table.matching(items, "items")
    columns = [table.column(name) for name in names]
    coded = code_columns(columns, options, table.codebook)
    roles = {name: role_of(table, name) for name in names}
    sets = find_batteries(table, [each for each in coded if not roles[each.name]])
    in_sets = {name for battery in sets for name in battery.names}

    groups = []
    for whole in columns:
        column = options.background(whole)
        counts = column.counts()
        few = np.count_nonzero(counts) <= MAX_GROUPS and (counts >= MIN_ROWS).sum() > 1
        if few and (items is not None or column.name not in in_sets):
            groups += [
                (column.name, column.label(v), int(counts[v])) for v in default_order(column)
            ]
    return Inspection(
        rows=len(table),
        columns=pd.DataFrame([_describe(each, roles[each.name], table) for each in coded]),
        groups=pd.DataFrame(groups, columns=["column", "group", "rows"]),
        batteries=pd.DataFrame([(len(b.names), b.items) for b in sets], columns=["size", "items"]),
        notes=tuple(Note("read", text) for text in table.codebook.notes),
    )


def _describe(coded: Coded, role: str | None, table: Table) -> dict[str, Any]:
    column, order = coded.column, coded.order
    numbers = column.numbers[order]
    if len(order) > 12 and not np.isnan(numbers).any():
        answers = f"{tidy(float(numbers.min()))} to {tidy(float(numbers.max()))}"
    elif len(order) > 12:
        answers = f"{len(order):,} different"
    else:
        answers = (" | " if coded.fault else " < ").join(column.labels(order))
    remark = f"not an item unless named: {role}" if role else ""
    if coded.fault == "stray" and not role:
        remark = f"pass missing={quoted(coded.strays)} if that means no answer"
    elif coded.fault in ("mismatch", "unordered") and not role:
        remark = "no known order: pass levels= or missing= to use it as an item"
    blanked = [f"{label} ({count:,})" for label, count in coded.blanked.most_common()]
    if declared := table.codebook.blanked.get(coded.name):
        blanked.append(f"declared by the file ({declared:,})")
    answered = int((column.index >= 0).sum())
    return {
        "column": coded.name,
        "type": _FAULT_TYPES.get(coded.fault, coded.fault) if coded.fault else coded.kind,
        "answered": answered,
        "missing": len(table) - answered,
        "answers": answers,
        "taken_as_missing": ", ".join(blanked),
        "remark": remark,
        "wording": table.codebook.wording.get(coded.name, ""),
    }
