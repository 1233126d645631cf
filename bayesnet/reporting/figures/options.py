"""The options that a comparison's plots share."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from bayesnet.errors import InputError
from bayesnet.messages import Option
from bayesnet.reporting import terms
from bayesnet.reporting.figures.canvas import MINUS, choose
from bayesnet.reporting.labels import group_labels
from bayesnet.results import Comparison


@dataclass(frozen=True)
class Options:
    """See `Comparison.plot`. None leaves the choice to the plot."""

    groups: Sequence[str] | None = None
    top: int | None = None
    measure: str | None = None
    test: str | None = None
    edge: Sequence[str] | None = None


def chosen_groups(comparison: Comparison, options: Options) -> list[str]:
    labels = comparison.sample.group_labels
    named = [options.groups] if isinstance(options.groups, str) else options.groups or labels
    return [choose("groups", str(label), labels) for label in named]


def chosen_pair(comparison: Comparison, options: Options) -> tuple[str, str]:
    """Two groups in the order in which the result subtracts them; by default the first two."""
    pairs = terms.group_pairs(comparison)
    if options.groups is None:
        return pairs[0]
    for pair in pairs:
        if sorted(pair) == sorted(map(str, options.groups)):
            return pair
    chosen_groups(comparison, options)
    raise InputError(f"This plot compares two groups, not {options.groups!r}. Give one of {pairs}.")


def of_pair(table: pd.DataFrame, pair: tuple[str, str]) -> pd.DataFrame:
    return table[(table["group_a"] == pair[0]) & (table["group_b"] == pair[1])]


def group_names(comparison: Comparison) -> dict[str, str]:
    sides = [label for pair in terms.group_pairs(comparison) for label in pair]
    return group_labels(list(dict.fromkeys([*comparison.sample.group_labels, *sides])), 30)


def contrast_name(comparison: Comparison, pair: tuple[str, str]) -> str:
    return f" {MINUS} ".join(group_names(comparison)[label] for label in pair)


def require(ran: object, kind: str) -> None:
    if not ran:
        needs = f"The {kind} plot needs more than was run. Compare with "
        raise InputError(needs, Option("method", "both"), ".")
