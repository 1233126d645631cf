"""The rows that an analysis keeps."""

import numpy as np

from bayesnet.errors import InputError
from bayesnet.messages import Message, Option
from bayesnet.numerics.arrays import Flags, Ints
from bayesnet.phrases import counted
from bayesnet.survey.coding.columns import Column
from bayesnet.survey.limits import MIN_ROWS
from bayesnet.survey.sample import Note
from bayesnet.survey.text import listed, quoted


class Rows:
    """The table's rows that are still in, sorted by group, and why the others are out."""

    def __init__(self, group: Ints, labels: tuple[str, ...], by: Column | None) -> None:
        self.by, self.labels = by.name if by else None, labels
        self.outside = _describe_rows(by.take(np.flatnonzero(group < 0))) if by else []
        self.lost: list[str] = []
        self.kept: Ints = np.argsort(group, kind="stable")[(group < 0).sum() :]
        self.group: Ints = group[self.kept]

    def keep(self, flags: Flags, others: str) -> None:
        if not flags.all():
            self.lost.append(f"{counted(int((~flags).sum()), 'row')} {others}")
            self.kept, self.group = self.kept[flags], self.group[flags]

    def check_sizes(self) -> None:
        sizes = dict(
            zip(self.labels, np.bincount(self.group, minlength=len(self.labels)), strict=True)
        )
        smallest = min(sizes, key=lambda label: sizes[label])
        if sizes[smallest] >= MIN_ROWS:
            return
        who = "The data have" if self.by is None else f"The group {quoted(smallest)} has"
        message = f"{who} too few rows: {sizes[smallest]}, and a network needs at least {MIN_ROWS}."
        if self.lost:
            message += f" Left out: {listed(self.lost)}."
        if len(large := [label for label, size in sizes.items() if size >= MIN_ROWS]) > 1:
            advice = " Pool it with another group, or pass "
            message = Message(message, advice, Option("groups", large), ".")
        raise InputError(message)

    def notes(self) -> list[Note]:
        notes = []
        if self.outside:
            notes.append(
                Note("read", f"Values of {self.by} that are not compared: {listed(self.outside)}.")
            )
        if self.lost:
            notes.append(Note("dropped", f"Left out {listed(self.lost)}."))
        return notes


def _describe_rows(column: Column) -> list[str]:
    shown = [v for v in column.used if column.is_quotable(v)] if len(column.used) <= 12 else []
    counts = {quoted(column.label(value)): column.counts[value] for value in shown}
    others = counted(len(column.used) - len(shown), "other value" if shown else "value")
    counts |= {
        others: column.counts.sum() - sum(counts.values()),
        "no value": (column.index < 0).sum(),
    }
    return [f"{label} ({counted(count, 'row')})" for label, count in counts.items() if count]
