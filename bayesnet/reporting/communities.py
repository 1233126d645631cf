"""Sentences on the communities that were found."""

import math

import pandas as pd

from bayesnet.measures.communities import ALONE
from bayesnet.phrases import counted, joined
from bayesnet.reporting import numbers
from bayesnet.reporting.terms import group_name
from bayesnet.results import Communities

STABLE = 0.7
_MOST = 6


def sentences(found: Communities | None) -> list[str]:
    """Which they are, how stable they are, and whether the groups' own differ."""
    if found is None:
        return []
    return [text for text in (_members(found), _stability(found), _difference(found)) if text]


def moved_items(found: Communities) -> pd.DataFrame:
    """The rows of `groups` whose ``community`` is not the item's ``community_pooled``."""
    own = found.groups.merge(found.items, on="item", suffixes=("", "_pooled"))
    return own[own["community"] != own["community_pooled"]]


def _members(found: Communities) -> str:
    members = found.items.groupby("community", sort=False)["item"].agg(list).to_dict()
    alone = members.pop(ALONE, [])
    without = f" No edge ties {joined(alone, 4)} to any." * bool(alone and members)
    if len(members) < 2:
        return f"The items do not fall into separate communities.{without}"
    parts = [f"({at}) {joined(items, 5)}" for at, items in enumerate(members.values(), 1)]
    each = "; ".join(parts[:_MOST]) + "; and more" * (len(parts) > _MOST)
    return f"The items form {counted(len(members), 'community', 'communities')}: {each}.{without}"


def _stability(found: Communities) -> str:
    if not found.resamples:
        return "How stable that is cannot be told without the answers."
    weak = found.items[found.items["stability"] < STABLE].sort_values("stability")
    if weak.empty:
        least = math.floor(100 * found.items["stability"].min() + 1e-9)
        share = "all" if least == 100 else f"at least {least}% of"
        return f"Every item keeps its place in {share} bootstrap samples."
    each = (f"{row.item} ({math.floor(100 * row.stability + 1e-9)}%)" for row in weak.itertuples())
    return f"Some keep their place in under {STABLE:.0%} of bootstrap samples: {joined(each, 4)}."


def _difference(found: Communities) -> str | None:
    if math.isnan(found.p_value):
        return None
    p = numbers.equation("p", numbers.p_value(found.p_value, found.resamples))
    if not found.differ:
        return f"The groups' own communities differ no more than chance could explain ({p})."
    moved = moved_items(found)
    by_group = moved[moved["community"] != ALONE].groupby("group", sort=False)["item"].agg(list)
    most = sorted(by_group.items(), key=lambda entry: -len(entry[1]))
    where = "; ".join(f"in {group_name(group)}, {joined(items, 3)}" for group, items in most[:2])
    lead = f" Placed otherwise, though no item is tested alone: {where}." * bool(where)
    return f"The groups' own communities differ ({p}).{lead}"
