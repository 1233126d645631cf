"""The rows that an analysis keeps."""

from typing import Any

import numpy as np

from bayesnet.arrays import Flags, Ints
from bayesnet.errors import InputError
from bayesnet.sample import Note
from bayesnet.survey.columns import Table
from bayesnet.survey.groups import assign_groups
from bayesnet.survey.limits import MIN_ROWS
from bayesnet.survey.options import AnswerOptions
from bayesnet.survey.text import counted, listed, quoted


class Rows:
    """The table's rows that are still in, sorted by group, and why the others are out."""

    def __init__(self, table: Table, by: str | None, groups: Any, options: AnswerOptions) -> None:
        self.labels: tuple[str, ...] = ("all",)
        group: Ints = np.zeros(len(table), int)
        if by is not None:
            group, self.labels = assign_groups(table.column(by), groups, options)
        self.kept: Ints = np.argsort(group, kind="stable")
        self.group: Ints = group[self.kept]
        self.lost: list[str] = []
        self.outside = int((group < 0).sum())
        self.by = by
        self.kept, self.group = self.kept[self.outside :], self.group[self.outside :]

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
            message += f" Pool it with another group, or pass groups={quoted(large)}."
        raise InputError(message)

    def notes(self) -> list[Note]:
        notes = []
        if self.outside:
            rows = counted(self.outside, "row")
            notes.append(Note("read", f"Outside the compared groups of {self.by}: {rows}."))
        if self.lost:
            notes.append(Note("dropped", f"Left out {listed(self.lost)}."))
        return notes
