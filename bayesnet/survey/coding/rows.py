"""The rows that an analysis keeps."""

import numpy as np

from bayesnet.errors import InputError
from bayesnet.messages import Message, Option
from bayesnet.numerics.arrays import Flags, Ints
from bayesnet.phrases import counted
from bayesnet.survey.coding.columns import Column
from bayesnet.survey.limits import MIN_QUOTED, MIN_ROWS, MOST_GROUPS_IN_PAIRS
from bayesnet.survey.sample import ContrastKind, Note
from bayesnet.survey.text import listed, quoted


class Rows:
    """The table's rows that are still in, sorted by group, and why the others are out."""

    def __init__(
        self, group: Ints, labels: tuple[str, ...], by: Column | None,
        contrast: ContrastKind | None = None, banded: bool = False,
    ) -> None:  # fmt: skip
        self.by, self.labels, self._asked, self.banded = by, labels, contrast, banded
        self.outside = _describe_rows(by.take(np.flatnonzero(group < 0))) if by else []
        self.lost: list[str] = []
        self.kept: Ints = np.argsort(group, kind="stable")[(group < 0).sum() :]
        self.group: Ints = group[self.kept]
        self.in_groups = len(self.kept)

    @property
    def contrast(self) -> ContrastKind:
        """The one that was asked for, or else the default for these groups."""
        if self._asked is None:
            many = len(self.labels) > MOST_GROUPS_IN_PAIRS
            return "trend" if self.banded else "rest" if many else "pairs"
        return "pairs" if self._asked == "rest" and len(self.labels) == 2 else self._asked

    @property
    def compared(self) -> int:
        """How many networks, or differences of networks, are kept for each resample."""
        groups = len(self.labels)
        return max(groups * (groups - 1) // 2, 1) if self.contrast == "pairs" else groups

    def keep(self, flags: Flags, others: str) -> None:
        if not flags.all():
            self.lost.append(f"{counted(int((~flags).sum()), 'row')} {others}")
            self.kept, self.group = self.kept[flags], self.group[flags]

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.group, minlength=len(self.labels))

    def shed_groups(self, small: Flags, why: str) -> None:
        """These groups leave, as long as three remain."""
        if not small.any() or (~small).sum() < 3:
            return
        labels, is_rare = np.array(self.labels, object), self.sizes < MIN_QUOTED
        named = list(map(quoted, labels[small & ~is_rare]))
        if unnamed := int((small & is_rare).sum()):
            named.append(f"{unnamed} too rare to name")
        self.lost.append(f"{counted(int(small.sum()), 'group')} {why} ({listed(named)})")
        kept = ~small[self.group]
        self.kept, self.group = self.kept[kept], ((~small).cumsum() - 1)[self.group[kept]]
        self.labels = tuple(labels[~small])

    def check_sizes(self) -> None:
        self.shed_groups(self.sizes < MIN_ROWS, f"with fewer than {MIN_ROWS} rows")
        sizes = dict(zip(self.labels, self.sizes, strict=True))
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
        if self.by and self.outside:
            message = f"Values of {self.by.name} that are not compared: {listed(self.outside)}."
            notes.append(Note("read", message))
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
