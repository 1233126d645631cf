"""Which items and edges are of interest, which items are reversed, and their communities."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from bayesnet.errors import InputError
from bayesnet.messages import Option
from bayesnet.numerics.arrays import Flags, to_edges
from bayesnet.survey.coding.table import Table
from bayesnet.survey.sample import Note, Sample
from bayesnet.survey.text import as_list, fold, json_text, listed, quoted, tidy


def among_items(table: Table, patterns: Any, names: Sequence[str], option: str) -> Flags:
    chosen = np.zeros(len(names), bool)
    for pattern in as_list(patterns):
        found = np.isin(names, table.matching([pattern], option))
        if not found.any():
            raise InputError(
                f"{json_text(pattern)} in ",
                Option(option),
                " is not among the items. Add it to ",
                Option("items"),
                ".",
            )
        chosen |= found
    return chosen


def keyed(sample: Sample, table: Table, reverse: Any) -> Sample:
    """With the items in `reverse` flipped, and a note that names them."""
    names = list(compress(sample.names, among_items(table, reverse, sample.names, "reverse")))
    if not names:
        return sample
    note = Note("read", f"Reverse-scored, as asked: {listed(names, 12)}.")
    return replace(sample.flipped(names), notes=(*sample.notes, note))


def is_auto(communities: Any) -> bool:
    """Whether communities are to be found from the network."""
    words = list(map(fold, as_list(communities)))
    return words == ["auto"] and not isinstance(communities, Mapping)


def focus_flags(table: Table, focus: Any, names: Sequence[str]) -> Flags:
    if focus is None:
        return np.ones(len(names), bool)
    flags = among_items(table, focus, names, "focus")
    if flags.sum() < 2:
        raise InputError(
            Option("focus"), " needs at least two items, so that there is an edge to show."
        )
    return flags


def tested_flags(table: Table, edges: Any, names: Sequence[str], focus: Flags) -> Flags:
    """The edges among the focus items, or those in `edges`: pairs of names or patterns."""
    shown = np.outer(focus, focus)
    if edges is None:
        return to_edges(shown)
    pairs = as_list(edges)
    if len(pairs) == 2 and all(isinstance(end, str) for end in pairs):
        pairs = [pairs]
    tested = np.zeros_like(shown)
    for pair in pairs or [edges]:
        if len(ends := as_list(pair)) != 2:
            raise InputError(
                "Give pairs of items, as in ", Option("edges", [["Q1", "Q2"]]), f", not {pair!r}."
            )
        block = np.outer(*(among_items(table, end, names, "edges") for end in ends))
        np.fill_diagonal(block, False)
        if not block.any() or (block & ~shown).any():
            raise InputError(
                f"The edge {listed(map(quoted, ends))} must join two different items in focus."
            )
        tested |= block | block.T
    return to_edges(tested)


def community_labels(
    table: Table, communities: Any, names: Sequence[str], focus: Flags
) -> list[str | None]:
    """From {community: patterns}, {pattern: community} or a list of patterns."""
    labels: list[str | None] = [None] * len(names)
    if communities is None or is_auto(communities):
        return labels
    if not isinstance(communities, Mapping):
        pairs = [
            (" + ".join(tidy(p).strip("*_ ") for p in as_list(each)), each)
            for each in as_list(communities)
        ]
    elif _all_match(table, communities.values()) or not _all_match(table, communities):
        pairs = list(communities.items())
    else:
        pairs = [(label, pattern) for pattern, label in communities.items()]
    for label, patterns in pairs:
        for at in np.flatnonzero(among_items(table, patterns, names, "communities")).tolist():
            if labels[at] not in (None, tidy(label)):
                raise InputError(
                    f"{names[at]} is in both {quoted(labels[at])} and {quoted(label)} in ",
                    Option("communities"),
                    ". An item belongs to one community.",
                )
            labels[at] = tidy(label)
    if loose := [n for n, x, shown in zip(names, labels, focus, strict=True) if shown and not x]:
        raise InputError(
            Option("communities"), f" gives no community to {listed(loose)}. Add one for them."
        )
    if len({label for label, shown in zip(labels, focus, strict=True) if shown}) < 2:
        raise InputError(
            Option("communities"), " needs two or more communities among the items in focus."
        )
    return labels


def _all_match(table: Table, patterns: Any) -> bool:
    try:
        return all(table.matching(each, "communities") for each in patterns)
    except InputError:
        return False
