"""Who belongs to which of the compared groups."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from bayesnet.errors import InputError
from bayesnet.messages import Message, Option
from bayesnet.numerics.arrays import Flags, Ints
from bayesnet.survey.coding.columns import Column
from bayesnet.survey.coding.scales import scale_order
from bayesnet.survey.limits import MAX_GROUPS
from bayesnet.survey.text import as_list, fold, quoted, suggestion, tidy

_NUMBER = r"(-?\d+(?:\.\d+)?)"


def assign_groups(
    whole: Column, column: Column, groups: Any, least: int = 2
) -> tuple[Ints, tuple[str, ...]]:
    """Each row's group, or -1 for none, and the labels. `column` lacks the missing answers."""
    members = _every_value(column) if groups is None else _named_groups(whole, column, groups)
    if len(members) < least:
        found = f"only the group {quoted(next(iter(members)))}" if members else "no group"
        raise InputError(
            f"There is {found} in {column.name}, and a comparison needs two or more. ",
            Message("Name another in ", Option("groups"), ".")
            if groups
            else "Choose another column.",
        )
    if len(members) > MAX_GROUPS:
        raise InputError(f"{len(members)} groups is past the limit of {MAX_GROUPS}. Pool some.")
    of_value = np.full(len(column.numbers), -1)
    for group, (label, values) in enumerate(members.items()):
        if len(taken := np.flatnonzero(values & (of_value >= 0))):
            raise InputError(
                f"The groups {quoted(list(members)[of_value[taken[0]]])} and {quoted(label)} both "
                f"hold {quoted(column.label(taken[0]))} of {column.name}. Groups cannot overlap."
            )
        of_value[values] = group
    return whole.spread(of_value, -1), tuple(members)


def unnamed(column: Column, group: Ints, groups: Any) -> Flags:
    """The values that are compared though nobody named them. A single digit may well be a group."""
    found = np.isin(np.arange(len(column.numbers)), column.index[group >= 0])
    for wanted in as_list(groups.values() if isinstance(groups, Mapping) else groups):
        for each in as_list(wanted):
            found &= ~column.find(each)
    return found & ~((column.numbers >= 0) & (column.numbers < 9))


def default_order(column: Column) -> list[int]:
    """By the categorical's order, codes or scale order, and otherwise alphabetically."""
    values = column.used
    if not column.ordered and np.isnan(column.numbers[values]).any():
        return [values[at] for at in scale_order(column.labels(values)) or range(len(values))]
    return values


def _every_value(column: Column) -> dict[str, Flags]:
    if len(column.used) > MAX_GROUPS:
        example = column.pasted(np.argsort(-column.counts)[:2].tolist())
        if len(column.texts) < 3:
            middle = tidy(float(np.median(column.numbers[column.index[column.index >= 0]])))
            example = [f"<={middle}", f">{middle}"]
        raise InputError(
            f"{column.name} has {len(column.used):,} different values, past the limit of "
            f"{MAX_GROUPS} groups. Name the ones to compare, as in ",
            Option("groups", example),
            ".",
        )
    every = np.arange(len(column.numbers))
    return {column.label(value): every == value for value in default_order(column)}


def _named_groups(whole: Column, column: Column, groups: Any) -> dict[str, Flags]:
    if isinstance(groups, set | frozenset):
        groups = sorted(groups, key=fold)
    pairs = groups.items() if isinstance(groups, Mapping) else [(None, g) for g in as_list(groups)]
    members: dict[str, Flags] = {}
    for label, wanted in pairs:
        parts = [_members(whole, column, each) for each in as_list(wanted)]
        if not parts:
            raise InputError(f"The group {quoted(label or '')} lists no values.")
        label = " + ".join(name for name, _ in parts) if label is None else tidy(label)
        if label in members:
            raise InputError(Option("groups"), f" names {quoted(label)} twice.")
        members[label] = np.any([values for _, values in parts], axis=0)
    return members


def _members(whole: Column, column: Column, wanted: object) -> tuple[str, Flags]:
    found = whole.find(wanted) & (whole.counts > 0)
    if found.any():
        return whole.label(int(np.argmax(found))), found
    found = _in_range(fold(wanted), column.numbers) & (column.counts > 0)
    if not found.any():
        raise InputError(
            f"Nobody has {quoted(wanted)} in {column.name}. "
            + suggestion(wanted, column.labels(column.used[:500]))
        )
    return tidy(wanted), found


def _in_range(text: str, numbers: np.ndarray) -> Flags:
    """The numbers in "18-29" (ends included), "65+", "<30" or ">=65"."""
    if match := re.fullmatch(rf"{_NUMBER} ?(?:-|to|\.\.) ?{_NUMBER}", text):
        return (numbers >= float(match[1])) & (numbers <= float(match[2]))
    if match := re.fullmatch(rf"{_NUMBER} ?\+", text):
        return numbers >= float(match[1])
    if match := re.fullmatch(rf"([<>]=?) ?{_NUMBER}", text):
        test = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
        return test[match[1]](numbers, float(match[2]))
    return np.zeros(len(numbers), bool)
