"""Which columns are the items, and which of them and of their edges are of interest."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from bayesnet.errors import InputError
from bayesnet.numerics.arrays import Flags, to_edges
from bayesnet.survey.coded import Coded
from bayesnet.survey.coding import stem
from bayesnet.survey.columns import Table
from bayesnet.survey.options import AnswerOptions
from bayesnet.survey.roles import role_of
from bayesnet.survey.text import as_list, fold, json_text, listed, quoted, tidy

_FAULT_ROLES = {
    "empty": "empty",
    "constant": "constant",
    "nominal": "free text or nominal",
    "unordered": "answers with no known order",
}


def named_items(table: Table, items: Any, taken: Mapping[str, str]) -> list[str]:
    """`taken` maps the design's columns to their options. Patterns pass over those."""
    for wanted in as_list(items):
        for name in [] if table.is_pattern(wanted) else table.matching([wanted], "items"):
            if name in taken:
                raise InputError(f"{name} is given in both items= and {taken[name]}=. Choose one.")
    return [name for name in table.matching(items, "items") if name not in taken]


def likely_items(
    table: Table, taken: Mapping[str, str], options: AnswerOptions
) -> tuple[list[str], dict[str, str]]:
    """The columns that may be questions, and why each of the others is not."""
    names = [name for name in table.names if name not in taken]
    described = options.types.named.keys() | options.levels.named.keys()
    roles = {
        name: role for name in names if name not in described and (role := role_of(table, name))
    }
    return [name for name in names if name not in roles], roles


def shed_unusable(table: Table, coded: Sequence[Coded], left_out: dict[str, str]) -> list[Coded]:
    """Drop what is plainly no item. A broken member of a battery stays, to be reported."""
    good = [each for each in coded if each.fault is None]
    numeric_stems = Counter(stem(each.name) for each in good if not each.has_text)
    known_labels = {fold(level) for each in good if each.has_text for level in each.levels}
    label_sets = Counter(_label_set(each) for each in coded if each.fault == "unordered")
    for at, each in enumerate(coded):
        if each.fault not in _FAULT_ROLES:
            continue
        if each.fault == "unordered":
            labels = _label_set(each)
            belongs = label_sets[labels] >= 3 or len(labels & known_labels) >= 2
        else:
            beside = [other.fault is None for other in coded[max(at - 1, 0) : at + 2]]
            amid = each.fault == "constant" and sum(beside) == 2
            belongs = not each.has_text and (amid or numeric_stems[stem(each.name)] >= 2)
        if not belongs or each.fault == "nominal":
            left_out[each.name] = _FAULT_ROLES[each.fault]
    two_ways = Counter(_label_set(each) for each in good if each.basis == "alphabet")
    for each in good:
        if (
            each.basis == "alphabet"
            and two_ways[_label_set(each)] == 1
            and len(good) > 2 * len(two_ways)
        ):
            left_out[each.name] = _FAULT_ROLES["unordered"]
    alone = [each for each in good if not table.codebook.grid_question(each.name)]
    if len(good) - len(alone) >= max(len(alone), 3):
        left_out |= {
            e.name: "a two-way question outside the grids" for e in alone if e.kind == "binary"
        }
    return [each for each in coded if each.name not in left_out]


def _label_set(coded: Coded) -> frozenset[str]:
    return frozenset(map(fold, coded.levels))


def raise_first_fault(coded: Sequence[Coded]) -> None:
    faulty = [each for each in coded if each.fault]
    if not faulty:
        return
    first = faulty[0]
    alike = [each for each in faulty if each.fault == first.fault]
    message = first.why
    if len(alike) > 1:
        message += f" The same goes for {listed(each.name for each in alike[1:])}."
        if first.fault == "stray":
            codes = sorted({code for each in alike for code in each.strays})
            if codes != first.strays:
                message += f" For all of them: missing={quoted(codes)}."
        elif first.fault == "unordered":
            message += " One list, levels=[...], serves every item that has those answers."
    raise InputError(message)


def among_items(table: Table, patterns: Any, names: Sequence[str], option: str) -> Flags:
    chosen = np.zeros(len(names), bool)
    for pattern in as_list(patterns):
        found = np.isin(names, table.matching([pattern], option))
        if not found.any():
            raise InputError(
                f"{json_text(pattern)} in {option}= is not among the items. Add it to items=."
            )
        chosen |= found
    return chosen


def focus_flags(table: Table, focus: Any, names: Sequence[str]) -> Flags:
    if focus is None:
        return np.ones(len(names), bool)
    flags = among_items(table, focus, names, "focus")
    if flags.sum() < 2:
        raise InputError("focus= needs at least two items, so that there is an edge to show.")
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
            raise InputError(f'edges= takes pairs of items, as in [("Q1", "Q2")], not {pair!r}.')
        block = np.outer(*(among_items(table, end, names, "edges") for end in ends))
        np.fill_diagonal(block, False)
        if not block.any() or (block & ~shown).any():
            raise InputError(f"The edge {quoted(ends)} must join two different items in focus.")
        tested |= block | block.T
    return to_edges(tested)


def community_labels(
    table: Table, communities: Any, names: Sequence[str], focus: Flags
) -> list[str | None]:
    """From {community: patterns}, {pattern: community} or a list of patterns."""
    labels: list[str | None] = [None] * len(names)
    if communities is None:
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
                    f"{names[at]} is in both {quoted(labels[at])} and {quoted(label)} in "
                    "communities=. An item belongs to one community."
                )
            labels[at] = tidy(label)
    if loose := [n for n, x, shown in zip(names, labels, focus, strict=True) if shown and not x]:
        raise InputError(f"communities= gives no community to {listed(loose)}. Add one for them.")
    if len({label for label, shown in zip(labels, focus, strict=True) if shown}) < 2:
        raise InputError("communities= needs two or more communities among the items in focus.")
    return labels


def _all_match(table: Table, patterns: Any) -> bool:
    try:
        return all(table.matching(each, "communities") for each in patterns)
    except InputError:
        return False
