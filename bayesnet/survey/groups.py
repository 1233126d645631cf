"""Who belongs to which of the compared groups."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from bayesnet.errors import InputError
from bayesnet.numerics.arrays import Flags, Ints
from bayesnet.survey.columns import Column
from bayesnet.survey.limits import MAX_GROUPS
from bayesnet.survey.options import AnswerOptions
from bayesnet.survey.scales import scale_ranks
from bayesnet.survey.stray_codes import stray_codes
from bayesnet.survey.text import as_list, fold, listed, quoted, suggestion, tidy

_NUMBER = r"(-?\d+(?:\.\d+)?)"


def assign_groups(
    whole: Column, groups: Any, options: AnswerOptions
) -> tuple[Ints, tuple[str, ...]]:
    """Each row's group, or -1 for none, and the groups' labels."""
    column = options.background(whole)
    if groups is None:
        members = _every_value(column, options)
    else:
        members = _named_groups(whole, column, groups, options)
    if len(members) < 2:
        found = f"only the group {quoted(next(iter(members)))}" if members else "no group"
        raise InputError(
            f"There is {found} in {column.name}, and a comparison needs two or more. "
            + ("Name another in groups=." if groups is not None else "Choose another column.")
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


def default_order(column: Column) -> list[int]:
    """By the categorical's order, codes or scale order, and otherwise alphabetically."""
    values = column.used().tolist()
    if not column.ordered and np.isnan(column.numbers[values]).any():
        ranks = scale_ranks(column.labels(values))
        return [values[at] for at in np.argsort(ranks)] if ranks else values
    return values


def _every_value(column: Column, options: AnswerOptions) -> dict[str, Flags]:
    used = column.used()
    if len(used) > MAX_GROUPS:
        example = '["18-29", "65+"]' if len(column.texts) < 3 else quoted(column.labels(used[:2]))
        raise InputError(
            f"{column.name} has {len(used):,} different values, past the limit of {MAX_GROUPS} "
            f"groups. Name the ones to compare, as in groups={example}."
        )
    if len(used) > 2 and (codes := [c for c in _strays(column, options) if not 0 <= c < 9]):
        real = [column.label(value) for value in used if column.numbers[value] not in codes]
        raise InputError(
            f"{column.name} holds {listed(map(tidy, codes))}, which looks like a code for no "
            f"answer and not a group. Name the groups, as in groups={quoted(real)}."
        )
    every = np.arange(len(column.numbers))
    return {column.label(value): every == value for value in default_order(column)}


def _strays(column: Column, options: AnswerOptions) -> list[float]:
    if options.has_no_codes(column.name):
        return []
    numbers = column.numbers[[value for value in column.used() if value not in column.texts]]
    return stray_codes(np.sort(numbers), typed=True)


def _named_groups(
    whole: Column, column: Column, groups: Any, options: AnswerOptions
) -> dict[str, Flags]:
    if isinstance(groups, set | frozenset):
        groups = sorted(groups, key=fold)
    pairs = groups.items() if isinstance(groups, Mapping) else [(None, g) for g in as_list(groups)]
    members: dict[str, Flags] = {}
    for label, wanted in pairs:
        parts = [_members(whole, column, each, options) for each in as_list(wanted)]
        if not parts:
            raise InputError(f"The group {quoted(label or '')} in groups= lists no values.")
        label = " + ".join(name for name, _ in parts) if label is None else tidy(label)
        if label in members:
            raise InputError(f"groups= names {quoted(label)} twice.")
        members[label] = np.any([values for _, values in parts], axis=0)
    return members


def _members(
    whole: Column, column: Column, wanted: object, options: AnswerOptions
) -> tuple[str, Flags]:
    found = whole.find(wanted) & (whole.counts() > 0)
    if found.any():
        return whole.label(int(np.argmax(found))), found
    found = _in_range(fold(wanted), column.numbers) & (column.counts() > 0)
    if not found.any():
        raise InputError(
            f"Nobody has {quoted(wanted)} in {column.name}. "
            + suggestion(wanted, column.labels(column.used()[:500]))
        )
    if codes := [code for code in _strays(column, options) if code in column.numbers[found]]:
        raise InputError(
            f"The range {quoted(wanted)} of {column.name} takes in {listed(map(tidy, codes))}, "
            f"which looks like a code for no answer. Pass missing={quoted({column.name: codes})}, "
            "or [] there if it is a real value."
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
