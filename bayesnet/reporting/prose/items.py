"""Which items are most central, and whose centrality differs?"""

from collections import defaultdict
from typing import Any

import pandas as pd

from bayesnet.checks.stability_tables import STABLE, USABLE
from bayesnet.phrases import counted, joined
from bayesnet.reporting import fragility, numbers, terms
from bayesnet.reporting.blocks import Block, Paragraph, caveats, paragraphs
from bayesnet.reporting.keying import keying
from bayesnet.reporting.prose.telling import Telling

CLEAR, _CANDIDATES = 0.8, 3  # The probability that makes a hub, or a short list, worth naming.
HUB = "hub (the item with the strongest edges)"
MEANINGS = {
    "strength": "sum of absolute edges",
    "expected_influence": "sum of signed edges",
    "closeness": "nearness to the other items",
    "betweenness": "shortest paths through it",
    "bridge_strength": "sum of absolute edges to other communities",
    "bridge_expected_influence": "sum of signed edges to other communities",
}


def blocks(told: Telling) -> list[Block]:
    if told.is_crowded:
        return []
    found = clear_differences(told)
    return [
        *paragraphs(_hubs(told), _differences(told, found)),
        *stability(told),
        *caveats(*fragility.node_findings(told.comparison) * told.full),
    ]


def candidates(hubs: pd.DataFrame) -> pd.DataFrame:
    """The fewest of one group's items that are likely to hold its hub, but no more than a few."""
    ranked = hubs.sort_values("prob_hub", ascending=False, kind="stable")
    return ranked.head(min(int((ranked["prob_hub"].cumsum() < CLEAR).sum()) + 1, _CANDIDATES))


def hub_phrase(hubs: pd.DataFrame, names: dict[str, str]) -> str:
    likely = candidates(hubs)
    listed, chance = [names[item] for item in likely["item"]], likely["prob_hub"].sum()
    if len(listed) == 1:
        return f"{listed[0]} (probability {numbers.probability(chance)})"
    either = f"{', '.join(listed[:-1])} or {listed[-1]}"
    return either if chance >= CLEAR else f"perhaps {either}"


def _hubs(told: Telling) -> str:
    comparison = told.comparison
    by_group = {str(g): x for g, x in comparison.hubs.groupby("group", sort=False, observed=True)}
    if not comparison.hubs["strength"].any():
        return f"The lasso networks are empty, so there is no {HUB}."
    if len(by_group) > told.most(2, 6):
        return _hubs_of_many(told, by_group)
    if not comparison.sampling:
        each = [
            f"{joined(_strongest(table).map(told.items)) or 'none'} in {terms.group_name(group)}"
            for group, table in by_group.items()
        ]
        return f"Candidates for the {HUB}, whose order may be chance: {'; '.join(each)}."
    each = [f"{hub_phrase(x, told.items)} in {terms.group_name(g)}" for g, x in by_group.items()]
    if any(len(candidates(table)) == 1 for table in by_group.values()):
        return f"The {HUB} is {'; '.join(each)}."
    return f"The {HUB} is unclear: {'; '.join(each)}."


def _strongest(hubs: pd.DataFrame) -> pd.Series:
    return hubs[hubs["strength"] > 0].nlargest(_CANDIDATES, "strength")["item"]


def _hubs_of_many(told: Telling, by_group: dict[str, pd.DataFrame]) -> str:
    hubs, clear = told.comparison.hubs, defaultdict(list)
    for row in hubs[hubs["prob_hub"] >= CLEAR].itertuples():
        clear[told.items[str(row.item)]].append(terms.group_of(told.comparison, row.group))
    if not clear:
        weight = "prob_hub" if told.comparison.sampling else "strength"
        leading = hubs.groupby("item", sort=False)[weight].mean().nlargest(_CANDIDATES).index
        names = joined(leading.map(told.items))
        return f"No group has a clear {HUB}. Over all groups, the candidates are {names}."
    ranked = sorted(clear.items(), key=lambda each: -len(each[1]))
    each = [f"{item} in {joined(groups, 2)}" for item, groups in ranked[:_CANDIDATES]]
    count, others = sum(map(len, clear.values())), "; and others" * (len(ranked) > _CANDIDATES)
    return f"The {HUB} is clear in {count} of {len(by_group)} groups: {'; '.join(each)}{others}."


def clear_differences(told: Telling) -> pd.DataFrame:
    """An older file keeps its verdicts, even on a centrality whose interval includes zero."""
    found = terms.discoveries(told.comparison.nodes)
    return found[~(found["effect_low"] * found["effect_high"] <= 0)]


def _differences(told: Telling, found: pd.DataFrame) -> str | None:
    if found.empty:
        return "No item's centrality (its place in the network) is shown to differ." * told.full
    shown, explained = found.head(told.most(1, 3)), set[str]()
    sentences = [_difference(told, row, explained) for row in shown.itertuples()]
    if any(measure.endswith("expected_influence") for measure in explained):
        sentences.append(keying(told.comparison.sample, 3))
    if rest := len(found) - len(shown):
        sentences.append(f"The table of centralities has {counted(rest, 'more finding')}.")
    return " ".join(sentences)


def _difference(told: Telling, row: Any, explained: set[str]) -> str:
    comparison = told.comparison
    meaning = "" if row.measure in explained else f" ({MEANINGS[row.measure]})"
    explained.add(row.measure)
    first, second = terms.places(comparison, row)
    digits = terms.decimals(row.measure)
    a, b = (numbers.plain(value, digits) for value in (row.value_a, row.value_b))
    sure = "" if row.verdict in terms.firm_verdicts(comparison) else "; tentative"
    sure += "; could be yea-saying" * bool(row.reason)
    return (
        f"The {terms.spoken(row.measure)}{meaning} of {told.items[row.item]} is "
        f"{'higher' if row.effect > 0 else 'lower'} {first} than {second} ({a} against {b}{sure})."
    )


def stability(told: Telling) -> list[Block]:
    if (check := told.check("stability")) is None:
        text = "The stability of centralities has not been checked; run "
        return [Paragraph(f"{text}stability().", "caveat", f"{text}with --checks stability.")]
    shown = {"strength", *clear_differences(told)["measure"]}
    rows = check.table[check.table["measure"].isin(shown)]
    sentences = []
    for words, chosen in {
        "Too unstable to interpret": rows["cs"] < USABLE,
        "Only moderately stable": rows["cs"].between(USABLE, STABLE, "left"),
    }.items():
        each = [
            f"{terms.spoken(measure)} in {joined(map(terms.group_name, own['group']), 3)}"
            for measure, own in rows[chosen].groupby("measure", sort=False)
        ]
        sentences += [f"{words} when respondents are dropped: {'; '.join(each)}."] * bool(each)
    if sentences or rows.empty:
        return caveats(" ".join(sentences))
    measures = joined(map(terms.spoken, rows["measure"].unique()))
    return paragraphs(f"The order of items by {measures} is stable when respondents are dropped.")
