"""What is wrong with the answers, and the changes that would mend it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bayesnet.numerics.arrays import Ints

# The names that `repair` and `accept` take. A finding of no kind can only be mended.
KINDS = {
    "off_scale": "answers that seem to be off the scale",
    "order": "answers that seem to be out of order",
    "wild_values": "values far from all the others",
    "extreme_weight": "a weight that swamps the rest",
    "derived_items": "items that follow from others",
    "follow_up": "questions that decide who is asked others",
    "filled_skips": "skipped questions that were filled with an answer",
    "repeated_rows": "rows that repeat others",
    "cut_groups": "groups cut on the items themselves",
    "matrix": "a matrix in place of answers",
}


@dataclass(frozen=True, eq=False)
class Fix:
    """One way to mend a finding, and the `condition` under which it is the right one.

    `missing`, `levels` and `types` are by column; an empty list of codes takes back all others.
    `without` names items to leave out. `rows` of the table are left out or, if `emptied` names
    items, lose their answers to those.
    """

    condition: str
    missing: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    levels: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    types: Mapping[str, str] = field(default_factory=dict)
    without: Sequence[str] = ()
    rows: Ints | None = None
    emptied: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Finding:
    """`cause` may quote answers, so it never enters a result. The first fix is the usual one."""

    kind: str | None
    columns: Sequence[str]
    cause: str
    fixes: Sequence[Fix] = ()


def leave_out(names: Sequence[str]) -> Fix:
    return Fix(f"To leave {'it' if len(names) == 1 else 'them'} out", without=names)
