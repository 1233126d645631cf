"""An inspection as text."""

import textwrap
from collections.abc import Callable
from itertools import groupby
from typing import TYPE_CHECKING

from bayesnet.messages import Message, Option

if TYPE_CHECKING:
    from bayesnet.survey.inspection import Inspection

_WIDTH = 100
_MOST_GROUPINGS = 25


def inspection_text(found: "Inspection", spell: Callable[[Option], str]) -> str:
    lines = [f"{found.rows:,} rows, {len(found.columns):,} columns"]
    lines += [_wrapped(Message(note.message).worded(spell), "") for note in found.notes]

    pad = min(max(map(len, [*found.columns["column"], "column"])), 28)
    lines += ["", f"{'column':{pad}}  {'type':10}  {'missing':>7}  answers, low to high"]
    indent = " " * (pad + 23)
    previous = {"answers": "", "question": ""}
    for row in found.columns.itertuples():
        if len(row.column) > pad:
            lines.append(row.column)
        start = f"{row.column if len(row.column) <= pad else '':{pad}}  {row.type:10}  "
        question = row.wording.removesuffix(f" - {row.column}").removesuffix(f" [{row.column}]")
        repeated = row.answers == previous["answers"] and len(row.answers) > 30
        answers = "as above" if repeated else row.answers
        lines.append(_wrapped(answers, indent, f"{start}{row.missing:7,}  "))
        blanked = row.taken_as_missing and f"missing: {row.taken_as_missing}"
        wording = f'"{question}"' if question not in ("", previous["question"]) else ""
        previous = {"answers": row.answers, "question": question}
        lines += [_wrapped(x, indent) for x in (wording, blanked, row.remark) if x]

    groupings = [
        f"{column}: " + ", ".join(f"{row.group} ({row.rows:,})" for row in rows)
        for column, rows in groupby(found.groups.itertuples(), lambda row: row.column)
    ]
    if groupings:
        lines += ["", "Usable groups"]
        lines += [_wrapped(text, "      ", "  ") for text in groupings[:_MOST_GROUPINGS]]
        if (more := len(groupings) - _MOST_GROUPINGS) > 0:
            lines.append(f"  and {more} more columns; name one in {spell(Option('items'))}")
    if len(found.batteries):
        lines += ["", "Sets of questions that were put to the same people"]
        for size, items in found.batteries.itertuples(index=False):
            lines.append(f"  {size:3} items: {spell(Option('items', items))}")
    lines += ["", "Findings" if found.advice else "The screen finds nothing to settle."]
    # Not wrapped, so that the options can be pasted.
    return "\n".join(lines + [f"- {Message(x).worded(spell)}" for x in found.advice])


def _wrapped(text: str, indent: str, start: str | None = None) -> str:
    first = indent if start is None else start
    wrapped = textwrap.fill(
        text, _WIDTH, initial_indent=first, subsequent_indent=indent, break_on_hyphens=False
    )
    return wrapped or first.rstrip()
