"""What was understood of a file, and what the screen finds in it, before any analysis."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bayesnet.declaring import takes
from bayesnet.errors import InputError
from bayesnet.messages import Message, Option
from bayesnet.options import InspectCall
from bayesnet.survey.answers import choose_items, faults
from bayesnet.survey.coding.bands import needs_bands
from bayesnet.survey.coding.coded import Coded
from bayesnet.survey.coding.groups import default_order
from bayesnet.survey.coding.items import code_columns
from bayesnet.survey.coding.notes import tally
from bayesnet.survey.coding.rows import Rows
from bayesnet.survey.coding.table import Table
from bayesnet.survey.findings import KINDS, Finding
from bayesnet.survey.limits import MAX_GROUPS, MIN_ROWS
from bayesnet.survey.listing import inspection_text
from bayesnet.survey.preparation import Request, draft_sample
from bayesnet.survey.sample import Note
from bayesnet.survey.screening.batteries import find_batteries
from bayesnet.survey.text import tidy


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
    findings : DataFrame
        A row per thing that an analysis would refuse: ``kind``, ``columns`` and ``message``.
    remedy : dict
        Options that follow the last advice on every finding. Read the findings before using them.
    """

    rows: int
    columns: pd.DataFrame
    groups: pd.DataFrame
    batteries: pd.DataFrame
    findings: pd.DataFrame
    remedy: dict[str, Any]
    advice: tuple[str, ...]
    notes: tuple[Note, ...]

    def text(self, spell: Callable[[Option], str] = str) -> str:
        """As it is printed, with options spelt for Python or for the command line."""
        return inspection_text(self, spell)

    def __repr__(self) -> str:
        return self.text()


@takes(InspectCall)
def inspect(given: InspectCall) -> Inspection:
    """Describe every column, or those in `items`, and screen them as an analysis would.

    It does not refuse. Give it the options of the analysis, and it lists all that would be.

    Returns
    -------
    Inspection

    Examples
    --------
    >>> import bayesnet as bn
    >>> data, _ = bn.simulate([300], items=5, rng=1)
    >>> data.loc[:9, "q2"] = 99
    >>> bn.inspect(data, items="q*").remedy
    {'missing': [99]}
    """
    asked = Request(**given.those_of(Request))
    review = asked.review(given.data)
    table, every = review.table, np.arange(len(review.table))
    names = table.names if asked.items is None else table.matching(asked.items, "items")
    roles = {} if asked.items else choose_items(review, {}, Rows(every * 0, ("all",), None))
    coded = code_columns(table, names, every, review.options)
    troubles = {name: x for x in faults(coded, review) for name in x.columns}
    sets = find_batteries(table, [each for each in coded if not roles.get(each.name)])
    in_sets = {name for battery in sets for name in battery.names}

    groups = []
    for name in names:
        column = review.options.background(table.column(name))
        few = len(column.used) <= MAX_GROUPS and (column.counts >= MIN_ROWS).sum() > 1
        if (
            few
            and not needs_bands(column, False)
            and (asked.items is not None or name not in in_sets)
        ):
            shown = filter(column.is_quotable, default_order(column))
            groups += [(name, column.label(v), int(column.counts[v])) for v in shown]

    advice: list[str] = []
    try:
        review.run(lambda: draft_sample(review, asked))
    except InputError as error:
        advice = [*review.advice(), review.closing if review.refused else error.message]
    troubles |= {name: x for x, _ in review.fixes for name in x.columns if name not in troubles}
    described = [_describe(x, roles.get(x.name), troubles.get(x.name), table) for x in coded]
    found = [
        (x.kind or "unusable", list(x.columns), text)
        for x, text in zip(review.refused, advice, strict=False)
    ]
    notes = [Note("read", text) for text in table.codebook.notes]
    return Inspection(
        rows=len(table),
        columns=pd.DataFrame(described),
        groups=pd.DataFrame(groups, columns=["column", "group", "rows"]),
        batteries=pd.DataFrame([(len(b.names), b.items) for b in sets], columns=["size", "items"]),
        findings=pd.DataFrame(found, columns=["kind", "columns", "message"], dtype=object),
        remedy={option.name: option.value for option in review.remedy()},
        advice=tuple(Message(text) for text in advice if text),
        notes=(*notes, *review.notes()),
    )


def _describe(
    coded: Coded, role: str | None, trouble: Finding | None, table: Table
) -> dict[str, Any]:
    column, order = coded.column, coded.order
    numbers = column.numbers[order]
    if len(order) > 12 and not np.isnan(numbers).any() and role != "an id":
        answers = f"{tidy(float(numbers.min()))} to {tidy(float(numbers.max()))}"
    elif len(order) > 12:
        answers = f"{len(order):,} different"
    else:
        typed = [v for v in order if v in column.texts and not column.is_quotable(v)]
        hidden = typed if coded.fault or role else []
        labels = column.labels(value for value in order if value not in hidden)
        answers = (" | " if trouble else " < ").join(
            labels + [f"{len(hidden)} rare"] * bool(hidden)
        )
    remark = f"not an item unless named: {role}" if role else ""
    if trouble and not role:
        remark = f"to settle: {KINDS.get(trouble.kind or '') or coded.unusable or 'its answers'}"
    blanked = [tally(coded.blanked)] * bool(coded.blanked)
    if declared := table.codebook.blanked.get(coded.name):
        blanked.append(f"declared by the file ({declared:,})")
    kind = coded.unusable if coded.unusable in ("empty", "constant") else "nominal"
    answered = int((column.index >= 0).sum())
    return {
        "column": coded.name,
        "type": kind if coded.unusable else "unclear" if trouble else coded.kind,
        "answered": answered,
        "missing": len(table) - answered,
        "answers": answers,
        "taken_as_missing": ", ".join(blanked),
        "remark": remark,
        "wording": table.codebook.wording.get(coded.name, ""),
    }
