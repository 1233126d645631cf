"""The checked, coded form of a survey, which every later stage trusts."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np

from bayesnet.numerics.arrays import Flags, Floats, Ints, edge_ends, to_matrices
from bayesnet.numerics.weighted import kish_scaled
from bayesnet.survey.design import Design
from bayesnet.survey.handling import Handling
from bayesnet.survey.limits import MOST_GROUPS_IN_PAIRS

ItemKind = Literal["binary", "ordinal", "continuous"]
ContrastKind = Literal["pairs", "rest", "trend", "scores"]
NoteKind = Literal["read", "dropped", "recoded", "repaired", "design", "caution"]


@dataclass(frozen=True)
class Note:
    """One thing that was assumed, dropped, recoded or repaired, as a full sentence."""

    kind: NoteKind
    message: str


@dataclass(frozen=True)
class Item:
    """A question. `levels` names its categories from low to high; a continuous item has none.

    If it is `reversed`, its answers and `levels` run against the data's own.
    """

    name: str
    kind: ItemKind
    levels: tuple[str, ...] = ()
    wording: str | None = None
    community: str | None = None
    reversed: bool = False


@dataclass(frozen=True, eq=False)
class Sample:
    """Respondents by items, with the design. Rows are sorted by group.

    Attributes
    ----------
    answers : (row, item)
        Category codes from 0, or a continuous item's values. NaN is a missing answer. Every
        category is used in some group. In each group, items vary and pairs of them have joint
        answers, except where `unknown` says otherwise.
    group : (row,)
        Index into `group_labels`.
    focus : (item,)
        The items that are shown and whose centralities are tested.
    tested : (edge,)
        The edges that are tested: those among the focus items, or the ones named in advance.
    weights : (row,) or None
        Positive, with mean 1 in each group. None when unweighted, or equal within each group.
    person : (row,) or None
        In a paired design, who gave the row, from 0. A person has at most one row in a group.
    unit : (row,)
        The independently sampled unit: the cluster, else the person, else the row itself.
    unit_stratum : (unit,)
        Each unit's stratum, from 0. Every stratum has two units or more. Clusters with no row in
        the compared groups are listed too, as design-based variances require.
    covariates : (row, column) or None
        Complete and numeric, with categories as 0/1 columns. One may be constant within a group.
    contrast : str
        How groups are compared. Under "trend" respondents are the units, and under "scores" groups.
    scores : tuple
        Each group's place on the line, if there is one, in units of `score_name`.
    shares : tuple
        Each group's weight in an average or a line.
    banded : bool
        Whether the groups are bands of `by` that the package chose.
    unknown : (group, edge) or None
        The edges that a group cannot estimate. At least two groups can estimate each.
    source : Path or None
        The file that the answers came from, which no output may replace. It is never saved.
    places : (row of the data,) or None
        The row that each row of the user's table became, or -1 if it was left out.
    index : pandas.Index or None
        That table's row labels. They may name people, so they are never saved.
    simulated : bool
        Whether the table came from the package's simulator.
    handling : Handling or None
        Exclusions, missing codes and the design's columns. Older saved files have none.
    from_matrix : bool
        Whether only the items' correlations were given, so that there are no rows.
    """

    items: tuple[Item, ...]
    answers: Floats
    group: Ints
    group_labels: tuple[str, ...]
    focus: Flags
    tested: Flags
    unit: Ints
    unit_stratum: Ints
    by: str | None = None
    weights: Floats | None = None
    person: Ints | None = None
    clustered: bool = False
    stratified: bool = False
    covariates: Floats | None = None
    covariate_names: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    source: Path | None = None
    places: Ints | None = None
    index: Any = None
    simulated: bool = False
    contrast: ContrastKind = "pairs"
    scores: tuple[float, ...] = ()
    score_name: str = ""
    scores_are_ranks: bool = False
    shares: tuple[float, ...] = ()
    banded: bool = False
    unknown: Flags | None = None
    from_matrix: bool = False
    handling: Handling | None = None

    @property
    def names(self) -> list[str]:
        return [item.name for item in self.items]

    @property
    def categories(self) -> Ints:
        """Each item's number of categories; 0 for a continuous item."""
        return np.array([len(item.levels) for item in self.items])

    @property
    def communities(self) -> Ints | None:
        """Each focus item's community as a number, or None when none were named."""
        labels = [item.community for item in self.focus_items]
        if not any(labels):
            return None
        return np.unique([label or "" for label in labels], return_inverse=True)[1]

    @property
    def reversed_names(self) -> list[str]:
        return [item.name for item in self.items if item.reversed]

    @property
    def key_signs(self) -> Floats:
        """(item, item): -1 where reversing has turned a pair's correlation and edge round."""
        signs = [-1.0 if item.reversed else 1.0 for item in self.items]
        return np.outer(signs, signs)

    def flipped(self, names: Collection[str]) -> "Sample":
        """With these items' answers running the other way, over the same range."""
        if not names:
            return self
        answers, items = self.answers.copy(), list(self.items)
        for j in np.flatnonzero(np.isin(self.names, list(names))):
            if len(own := answers[:, j]):
                answers[:, j] = np.nanmin(own) + np.nanmax(own) - own
            item = items[j]
            items[j] = replace(item, levels=item.levels[::-1], reversed=not item.reversed)
        return replace(self, answers=answers, items=tuple(items))

    def as_asked(self) -> "Sample":
        """With no item reversed: response styles act on the boxes that people saw."""
        return self.flipped(self.reversed_names)

    @property
    def focus_items(self) -> list[Item]:
        return [item for item, shown in zip(self.items, self.focus, strict=True) if shown]

    @property
    def focus_edges(self) -> Flags:
        """(edge,): those between two focus items."""
        first, second = edge_ends(len(self.items))
        return self.focus[first] & self.focus[second]

    @property
    def has_line(self) -> bool:
        return self.contrast in ("trend", "scores")

    @property
    def is_pooled(self) -> bool:
        """Whether the posterior pools partially: always, but for a few whole groups in pairs."""
        groups = len(self.group_labels)
        plain = self.contrast == "pairs" and groups <= MOST_GROUPS_IN_PAIRS and self.unknown is None
        return groups > 2 and not plain

    @property
    def unknown_items(self) -> Flags:
        """(group, item): those none of whose edges a group can estimate."""
        if self.unknown is None:
            return np.zeros((len(self.group_labels), len(self.items)), bool)
        return to_matrices(~self.unknown, len(self.items)).sum(axis=-1) == 0

    def shown_score(self, score: float) -> str:
        """To about a thousandth of the scores' range."""
        digits = 2 - math.floor(math.log10(max(self.scores) - min(self.scores)))
        return f"{round(score, max(digits, 0)) + 0.0:.12g}"

    def contrasted_by(
        self, contrast: ContrastKind, scores: Iterable[float] = (), score_name: str = ""
    ) -> "Sample":
        """Along a trend, every respondent counts equally. Otherwise every group does, except that
        one below half the median size counts in proportion to its size.
        """
        sizes = self.effective_sizes
        if contrast != "trend":
            sizes = np.minimum(sizes, np.median(sizes) / 2)
        return replace(
            self, contrast=contrast, scores=tuple(map(float, scores)), score_name=score_name,
            shares=tuple((sizes / sizes.sum()).tolist()),
        )  # fmt: skip

    @cached_property
    def design(self) -> Design:
        return Design(self)

    @property
    def group_rows(self) -> list[slice]:
        return [self.rows(g) for g in range(len(self.group_labels))]

    @property
    def row_starts(self) -> Ints:
        """Each group's first row, and then the number of rows."""
        return np.searchsorted(self.group, np.arange(len(self.group_labels) + 1))

    def without_rows(self) -> "Sample":
        """The items and groups, with nothing on any respondent."""
        none = np.empty(0, int)
        return replace(
            self, answers=np.empty((0, len(self.items))), group=none, unit=none, unit_stratum=none,
            weights=None, person=None, covariates=None, places=None, index=None,
        )  # fmt: skip

    def rows(self, group: int) -> slice:
        start, stop = np.searchsorted(self.group, [group, group + 1])
        return slice(int(start), int(stop))

    def group_weights(self, group: int) -> Floats:
        rows = self.rows(group)
        return np.ones(rows.stop - rows.start) if self.weights is None else self.weights[rows]

    def effective_size(self, group: int) -> float:
        """Kish's effective number of rows."""
        return float(kish_scaled(self.group_weights(group)).sum())

    @property
    def effective_sizes(self) -> Floats:
        """(group,): each one's `effective_size`."""
        return np.array([self.effective_size(g) for g in range(len(self.group_labels))])

    @property
    def effective_weights(self) -> Floats:
        """(row,): weights that sum to each group's effective size."""
        groups = range(len(self.group_labels))
        return np.concatenate([kish_scaled(self.group_weights(g)) for g in groups])
