"""Sentences on what was found, written once for the terminal, the notebook and the report."""

from typing import Any

from bayesnet.comparison.networks import stacked_edges
from bayesnet.measures.statistics import OVERALL, STATISTICS, Statistic
from bayesnet.phrases import counted, joined
from bayesnet.reporting import fragility, numbers, terms
from bayesnet.reporting.context import has_named_edges
from bayesnet.reporting.numbers import equation, percent
from bayesnet.reporting.terms import group_name
from bayesnet.results import Comparison

_LISTED = 6


def _p(comparison: Comparison, value: float, name: str = "p") -> str:
    return equation(name, terms.shown_p(comparison, value))


def _is_significant(comparison: Comparison, test: str) -> bool:
    return bool(comparison.tests.at[test, "p_value"] <= comparison.settings.alpha)


def headline(comparison: Comparison) -> str:
    """The answer in one sentence, which follows the overall test alone."""
    found = len(terms.discoveries(comparison.edges))
    if comparison.differs:
        placed = found or (comparison.sets["verdict"] != "fragile").any()
        return (
            f"The networks differ{'' if placed else ', but the data do not show in which edges'}."
        )
    if comparison.verdict == "fragile":
        why = comparison.tests.at[OVERALL, "reason"]
        return f"No difference in attitudes is established. The one found is fragile: it {why}."
    if (comparison.edges["verdict"] == "equivalent").all():
        return f"Every tested edge is the same to within {comparison.settings.rope:g}."
    return "No overall difference was found. That does not show that the networks are the same."


def _edges(comparison: Comparison, n: int) -> str:
    return counted(n, "edge" if len(comparison.networks) == 2 else "edge contrast")


def global_tests(comparison: Comparison) -> list[str]:
    """A sentence for each row of the tests, the overall one first."""
    statistics = [STATISTICS[name] for name in comparison.tests.index if name != OVERALL]
    rest = [
        (_distance if each.is_distance else _measure)(comparison, each)
        + fragility.of_test(comparison, each.name)
        for each in statistics
    ]
    return [*_overall(comparison), *fragility.of_headline(comparison), *rest]


def _overall(comparison: Comparison) -> list[str]:
    if OVERALL not in comparison.tests.index:
        return []
    if comparison.null is None:
        band = f"the posterior's {percent(1 - comparison.settings.alpha)} joint credible band"
        probability = comparison.tests.at[OVERALL, "prob_differs"]
        verb = "leaves out" if probability >= 1 - comparison.settings.alpha else "includes"
        shown = equation("contour probability", numbers.probability(probability))
        return [f'Overall: {band} {verb} "no difference" ({shown}).']
    chosen = "the correlations" if comparison.sample.tested.all() else "the tested edges"
    size = "more" if _is_significant(comparison, OVERALL) else "no more"
    p = _p(comparison, comparison.tests.at[OVERALL, "p_value"])
    pairs = _contrasts(comparison, OVERALL) if len(comparison.networks) > 2 else ""
    return [f"Overall test: {chosen} differ by {size} than chance explains ({p}){pairs}."]


def _meaning(comparison: Comparison, statistic: Statistic) -> str:
    return statistic.meaning.format(edges="named " * has_named_edges(comparison.sample) + "edges")


def _distance(comparison: Comparison, statistic: Statistic) -> str:
    # A distance cannot be negative, so its posterior is no evidence of a difference.
    size = comparison.tests.at[statistic.name, "statistic"]
    between = " between two groups" * (len(comparison.networks) > 2)
    opening = f"{statistic.label}: the {_meaning(comparison, statistic)}{between} is {size:.2f}"
    return opening + _outcome(comparison, statistic.name)


def _measure(comparison: Comparison, statistic: Statistic) -> str:
    row = comparison.tests.loc[statistic.name]
    totals = statistic.function(stacked_edges(comparison.networks.values()), comparison.sample)
    sizes = joined(f"{total:.2f}" for total in totals)
    gap = f"{'a gap' if len(totals) == 2 else 'a largest gap'} of {row['statistic']:.2f}"
    sentence = f"{statistic.label} ({_meaning(comparison, statistic)}) is {sizes}, {gap}"
    sentence += _outcome(comparison, statistic.name)
    if comparison.sampling and len(totals) == 2:
        first, second = map(group_name, comparison.networks)
        estimate = numbers.interval(row["post_mean"], row["post_low"], row["post_high"])
        sentence += f" Posterior of {first} minus {second}: {estimate}."
        clear = row["post_low"] > 0 or row["post_high"] < 0
        contrary = row["post_mean"] * (totals[0] - totals[1]) < 0
        significant = _is_significant(comparison, statistic.name)
        if comparison.null and (clear != significant or (clear and contrary)):
            sentence += " The engines disagree, so treat this as tentative; the lasso may have "
            sentence += "shrunk one group harder."
    return sentence


def _outcome(comparison: Comparison, test: str) -> str:
    if comparison.null is None:
        return "; no permutation test was run."
    p = _p(comparison, comparison.tests.at[test, "p_value"])
    significant = _is_significant(comparison, test)
    if len(comparison.networks) == 2:
        return f", {'more than chance explains' if significant else 'which could be chance'} ({p})."
    if not significant:
        return f". The groups differ by no more than chance could explain ({p})."
    return f". The groups differ by more than chance explains ({p}){_contrasts(comparison, test)}."


def _contrasts(comparison: Comparison, test: str) -> str:
    table = comparison.contrasts
    found = table[(table["test"] == test) & (table["p_adjusted"] <= comparison.settings.alpha)]
    marks = [" (fragile)" * (verdict == "fragile") for verdict in found["verdict"]]
    pairs = [
        f"{group_name(row.group_a)} v {group_name(row.group_b)}{mark}"
        for row, mark in zip(found.itertuples(), marks, strict=True)
    ]
    if len(pairs) == len(terms.group_pairs(comparison)) and not any(marks):
        return ", in every pair"
    return f", in {joined(pairs, 4)}" if pairs else ""


def floor(comparison: Comparison) -> str | None:
    """Explain the bound shown for a p-value that cannot go lower."""
    n = terms.resamples(comparison)
    smallest = min(comparison.tests["p_value"].min(), comparison.edges["p_adjusted"].min())
    if not numbers.at_floor(smallest, n):
        return None
    return f"{_p(comparison, 1 / (n + 1))} is the limit of {counted(n, 'resample')}."


def verdict_counts(comparison: Comparison) -> str:
    settings, tally = comparison.settings, comparison.edges["verdict"].value_counts()
    both, permutation, bayes = (int(tally.get(verdict, 0)) for verdict in terms.DISCOVERIES)
    if terms.has_both_engines(comparison):
        differ = "differs" if both == 1 else "differ"
        parts = [f"{both:,} {differ} by both engines", f"{permutation:,} by permutation only"]
        parts.append(f"{bayes:,} by Bayes only")
    else:
        differ = "differs" if permutation + bayes == 1 else "differ"
        engine = "permutation test" if comparison.null else "posterior probability"
        parts = [f"{permutation + bayes:,} {differ} by {engine}"]
    if "fragile" in tally:
        parts.append(f"{tally['fragile']:,} fragile")
    if comparison.sampling:
        parts.append(f"{tally.get('equivalent', 0):,} equivalent (within {settings.rope:g})")
    parts.append(f"{tally.get('undecided', 0):,} undecided")
    return f"Of {_edges(comparison, len(comparison.edges))}: {', '.join(parts)}. {rate(comparison)}"


def rate(comparison: Comparison) -> str:
    """The error rate that the verdicts aim at."""
    level = percent(comparison.settings.alpha)
    if comparison.null and comparison.settings.adjust == "holm":
        bayes = " (Bayes: false-discovery rate)" if comparison.sampling else ""
        return f"Target family-wise error rate{bayes}: {level}."
    return f"Target false-discovery rate: {level}."


def conflict(comparison: Comparison) -> str | None:
    """Why the headline and the other findings can point different ways, when they do."""
    found = len(terms.discoveries(comparison.edges))
    if not comparison.differs:
        tests = comparison.tests.index[comparison.tests["verdict"] == "differs"]
        leads = [STATISTICS[name].label.lower() for name in tests]
        leads += [_edges(comparison, found)] * bool(found)
        return (
            f"Without an overall difference, these are leads to confirm: {joined(leads)}."
            if leads
            else None
        )
    if comparison.differs and not found and comparison.sets.empty:
        return (
            "The overall test adds up small differences, while each edge must also survive the "
            "correction for testing many. A larger sample could show where the difference lies."
        )
    return None


def set_findings(comparison: Comparison, most: int | None = None) -> list[str]:
    """A sentence for each of the first sets."""
    sentences = []
    standing = comparison.sets[comparison.sets["verdict"] != "fragile"]
    for index, row in standing.iloc[:most].to_dict("index").items():
        members = comparison.edges[comparison.edges["set"] == index]
        ends = list(zip(members["item_a"], members["item_b"], strict=True))
        if not row["item"]:
            what = f"one of the links {joined(f'{a} with {b}' for a, b in ends)}"
        elif len(ends) > _LISTED:
            what = f"one of {row['item']}'s links"
        else:
            others = joined(b if a == row["item"] else a for a, b in ends)
            what = f"one of {row['item']}'s links with {others}"
        groups = f" between {group_name(row['group_a'])} and {group_name(row['group_b'])}"
        sentences.append(
            f"At least {what} differs{groups * (len(comparison.networks) > 2)}; the data do not "
            f"say which ({_p(comparison, row['p_adjusted'], 'adjusted p')})."
        )
    if rest := len(standing) - len(sentences):
        sentences[-1] += f" The table of sets has {rest:,} more."
    return sentences


def finding(comparison: Comparison, edge: Any) -> str:
    """One row of the edge table in words."""
    bayesian = edge.verdict == "bayes_only" or (edge.difference == 0 and comparison.sampling)
    higher, lower = group_name(edge.group_a), group_name(edge.group_b)
    values = [edge.estimate_a, edge.estimate_b]
    if (edge.post_mean if bayesian else edge.difference) < 0:
        higher, lower, values = lower, higher, values[::-1]
    direction = "less negative" if max(values) <= 0 and min(values) < 0 else "more positive"
    sentence = (
        f"The link between {edge.item_a} and {edge.item_b} is {direction} in {higher} than in "
        f"{lower} (lasso estimates {' and '.join(map(numbers.signed, values))})."
    )
    evidence = []
    if comparison.null:
        evidence.append(_p(comparison, edge.p_adjusted, "adjusted p"))
    if comparison.sampling:
        beyond = f"P(difference beyond {comparison.settings.rope:g})"
        evidence.append(equation(beyond, numbers.probability(edge.prob_differs)))
    source = {
        "both": "Both engines find this",
        "permutation_only": "Only the permutation test finds this",
        "bayes_only": "Only the Bayesian model finds this",
    }
    opening = source[edge.verdict] if terms.has_both_engines(comparison) else "Evidence"
    return f"{sentence} {opening}: {'; '.join(evidence)}."


def disagreement(comparison: Comparison, edge: Any) -> str:
    """What the other engine's numbers say about an edge that only one engine finds."""
    if edge.difference * edge.post_mean < 0:
        return "The engines disagree on the direction; do not rely on this edge."
    if edge.verdict == "permutation_only":
        if max(edge.post_low, -edge.post_high) > comparison.settings.rope:
            return "The interval agrees, but the probability under the sparse prior falls short."
        if edge.post_low > 0 or edge.post_high < 0:
            return "The interval agrees on the direction, but the size may be negligible."
        return "The interval includes zero; the lasso may have shrunk one group harder."
    if edge.estimate_a == edge.estimate_b == 0:
        return "The lasso set this edge to zero in both groups, so the test could not see it."
    if edge.p_value <= comparison.settings.alpha:
        return "The test agrees before the correction for many edges, but not after it."
    return "The shrunken lasso estimates differ by no more than chance would allow."


def hubs(comparison: Comparison) -> str:
    parts = []
    for group, table in comparison.hubs.groupby("group", sort=False, observed=True):
        strongest = table[table["is_hub"] & (table["strength"] > 0)]
        text = " or ".join(strongest["item"]) or "none (no edges)"
        if comparison.sampling and len(strongest):
            chance = equation("P", numbers.probability(strongest["prob_hub"].sum()))
            likeliest = table.iloc[int(table["prob_hub"].argmax())]
            if not likeliest["is_hub"]:
                rival = equation("P", numbers.probability(likeliest["prob_hub"]))
                chance += f"; the posterior favours {likeliest['item']}, {rival}"
            text += f" ({chance})"
        parts.append(f"{text} in {group_name(group)}")
    return f"Hub (strongest item): {'; '.join(parts)}."


def node_findings(comparison: Comparison) -> str | None:
    found = terms.discoveries(comparison.nodes)
    if found.empty:
        return None
    parts = [
        f"{terms.spoken(measure)} of {joined(table['item'].unique(), 3)}"
        for measure, table in found.groupby("measure", sort=False, observed=True)
    ]
    engine = " by either engine" if terms.has_both_engines(comparison) else ""
    return f"Centralities that differ{engine}: {'; '.join(parts)}."


def wording(comparison: Comparison, edge: Any) -> dict[str, str]:
    """The questions at an edge's two ends, where the file had them."""
    known = {item.name: item.wording for item in comparison.sample.items}
    names = (edge.item_a, edge.item_b)
    return {name: text for name in names if (text := known[name]) and text != name}
