"""The rows that an analysis keeps."""

from typing import Any

import numpy as np

from bayesnet.errors import InputError
from bayesnet.numerics.arrays import Flags, Ints
from bayesnet.phrases import counted
from bayesnet.survey.columns import Column, Table
from bayesnet.survey.groups import assign_groups
from bayesnet.survey.limits import MIN_ROWS
from bayesnet.survey.options import AnswerOptions
from bayesnet.survey.sample import Note
from bayesnet.survey.text import listed, quoted


class Rows:
    """The table's rows that are still in, sorted by group, and why the others are out."""

    def __init__(self, table: Table, by: str | None, groups: Any, options: AnswerOptions) -> None:
        self.by = by
        self.labels: tuple[str, ...] = ("all",)
        self.outside: list[str] = []
        self.lost: list[str] = []
        group: Ints = np.zeros(len(table), int)
        if by is not None:
            column = table.column(by)
            group, self.labels = assign_groups(column, groups, options)
            self.outside = _describe_rows(column.take(np.flatnonzero(group < 0)))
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
            message += f" Pool it with another group, or pass groups={quoted(large)}."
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
    counts, used = column.counts(), column.used().tolist()
    parts = [f"{quoted(column.label(v))} ({counted(counts[v], 'row')})" for v in used[:6]]
    if len(used) > 6:
        parts = [f"{len(used):,} other values ({counted(counts.sum(), 'row')})"]
    empty = int((column.index < 0).sum())
    return parts + [f"no value ({counted(empty, 'row')})"] * bool(empty)
