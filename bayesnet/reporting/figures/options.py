"""The options that plots share, and the groups or contrasts that they choose."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from bayesnet.errors import InputError
from bayesnet.messages import Option
from bayesnet.options import FigureOptions
from bayesnet.reporting import terms
from bayesnet.reporting.figures.canvas import MINUS, choose
from bayesnet.reporting.labels import short_labels
from bayesnet.reporting.look import item_texts, relabelled
from bayesnet.reporting.shared import Pair
from bayesnet.results import Comparison, Result
from bayesnet.survey.text import as_list


@dataclass(frozen=True, kw_only=True)
class Options(FigureOptions):
    """See `Comparison.plot`. None leaves the choice to the plot."""

    groups: Sequence[str] | None = None
    top: int | None = None
    measure: str | None = None
    test: str | None = None
    edge: Sequence[str] | None = None
    item: str | None = None

    def labelled(self, result: Result, table: pd.DataFrame) -> pd.DataFrame:
        return relabelled(table, item_texts(self, result.sample.items))


def chosen_groups(comparison: Comparison, options: Options) -> list[str]:
    """By default all, and along a trend in the order of their scores."""
    sample = comparison.sample
    if named := _named(options):
        return list(dict.fromkeys(choose("groups", x, sample.group_labels) for x in named))
    if sample.has_line:
        return [label for _, label in sorted(zip(sample.scores, sample.group_labels, strict=True))]
    return list(sample.group_labels)


def ranked_pairs(comparison: Comparison) -> list[Pair]:
    """The contrasts, from that with the most edges that differ."""
    found = comparison.edges[comparison.edges["verdict"].isin(terms.DISCOVERIES)]
    counts = found.value_counts(["group_a", "group_b"]).to_dict()
    return sorted(terms.group_pairs(comparison), key=lambda pair: -counts.get(pair, 0))


def chosen_pair(comparison: Comparison, options: Options) -> Pair:
    """One contrast, with its sides in the order in which the result subtracts them."""
    pairs, named = terms.group_pairs(comparison), _named(options)
    against_rest = comparison.sample.contrast == "rest"
    if not named:
        return ranked_pairs(comparison)[0] if against_rest else pairs[0]
    for pair in pairs:
        if sorted(pair) == sorted(named) or (against_rest and [pair[0]] == named):
            return pair
    chosen_groups(comparison, options)
    instead = " For two groups against each other, plot result.pair(first, second)."
    if comparison.sample.has_line:
        remedy = "This plot shows the trend over all groups. Leave it out." + instead
    elif against_rest:
        remedy = "This plot shows one group against the rest. Give one group." + instead
    else:
        remedy = f"This plot compares two groups. Give one of {pairs}."
    raise InputError(Option("groups", named), f" is not possible. {remedy}")


def chosen_pairs(comparison: Comparison, options: Options) -> list[Pair]:
    """For a plot that has a panel for each group that is set against the rest."""
    pairs = terms.group_pairs(comparison)
    if comparison.sample.contrast != "rest" or tuple(_named(options)) in pairs:
        return [chosen_pair(comparison, options)]
    return [(group, pairs[0][1]) for group in chosen_groups(comparison, options)]


def chosen_sides(comparison: Comparison, options: Options) -> tuple[list[str], list[Pair]]:
    """The groups or the ends of a trend to draw, and the contrasts whose findings they show."""
    pairs = terms.group_pairs(comparison)
    if comparison.sample.has_line or tuple(_named(options)) in pairs:
        pair = chosen_pair(comparison, options)
        return sides_of(comparison, pair), [pair]
    groups = chosen_groups(comparison, options)
    among = [pair for pair in pairs if set(pair) <= set(groups)]
    return groups, among or [pair for pair in pairs if set(pair) & set(groups)]


def sides_of(comparison: Comparison, pair: Pair) -> list[str]:
    """From left to right, which for a trend is from its lowest score."""
    return list(pair[::-1] if comparison.sample.has_line else pair)


def chosen_edge(table: pd.DataFrame, ends: Sequence[str]) -> pd.DataFrame:
    """The rows of `table` for the edge between two items."""
    names = [ends] if isinstance(ends, str) else list(map(str, ends))
    rows = table[table["item_a"].isin(names) & table["item_b"].isin(names)]
    if len(names) != 2 or rows.empty:
        raise InputError(Option("edge", ends), " was not tested. Give two items of .edges.")
    return rows


def _named(options: Options) -> list[str]:
    return list(map(str, as_list(options.groups)))


def side_names(comparison: Comparison, width: int = 30) -> dict[str, str]:
    """Of the groups, and of any other side of a contrast."""
    pair = terms.group_pairs(comparison)[0]
    names = {label: terms.group_of(comparison, label) for label in comparison.sample.group_labels}
    names |= zip(pair, terms.sides(comparison, pair), strict=True)
    short = short_labels(names.values(), width)
    return {side: short[name] for side, name in names.items()}


def contrast_name(comparison: Comparison, pair: Pair, joint: str = MINUS) -> str:
    names = side_names(comparison)
    return f"{names[pair[0]]} {joint} {names[pair[1]]}"


def require_many(comparison: Comparison, kind: str) -> None:
    if len(comparison.networks) < 3:
        remedy = "For two, plot ", Option("kind", "forest"), "."
        raise InputError(f"The {kind} plot needs three groups or more. ", *remedy)
    if comparison.heterogeneity is None:
        raise InputError(
            f"This result was saved without what the {kind} plot needs. Compare again."
        )


def require(ran: object, kind: str) -> None:
    if not ran:
        needs = f"The {kind} plot needs more than was run. Compare with "
        raise InputError(needs, Option("method", "both"), ".")
