"""The names that prose, tables and figures share, and the order in which findings are listed."""

import math
from typing import Any

import pandas as pd

from bayesnet.measures.contrasts import contrasts_of
from bayesnet.reporting import numbers
from bayesnet.results import Comparison
from bayesnet.storage.characters import without_controls

DISCOVERIES = ("both", "permutation_only", "bayes_only")
DISAGREEMENTS = ("permutation_only", "bayes_only")


def one_line(label: object) -> str:
    """A user's label with no line ends, tabs or terminal escape codes."""
    return " ".join(without_controls(str(label)).split())


def quoted(name: str) -> str:
    """A name of several words would run into the sentence around it."""
    name = one_line(name)
    return f'"{name}"' if " " in name else name


def spoken(name: object) -> str:
    """A column or measure name as words."""
    return str(name).replace("_", " ")


def group_name(label: str, kind: str = "group") -> str:
    """A bare code, as in "1 minus 2", would read as a number."""
    return one_line(label if any(map(str.isalpha, label)) else f"{kind} {label}")


def group_of(comparison: Comparison, label: object) -> str:
    """A point on a scale is named with its column, as in "Age 65+"."""
    sample = comparison.sample
    if sample.banded:
        return one_line(f"{sample.covariate_names[0]} {label}")
    return group_name(str(label), sample.score_name if sample.contrast == "trend" else "group")


def edge_name(first: str, second: str) -> str:
    return f"{one_line(first)} -- {one_line(second)}"


def score_name(comparison: Comparison) -> str:
    return one_line(comparison.sample.score_name)


def differ(comparison: Comparison, count: int = 1) -> str:
    """The verb for so many findings: groups differ, and along a line things change."""
    return ("change" if comparison.sample.has_line else "differ") + "s" * (count == 1)


def subtraction(comparison: Comparison) -> str:
    return "high end minus low end" if comparison.sample.has_line else "first minus second"


def slope_decimals(comparison: Comparison) -> int:
    """How many more decimals a slope needs than the change from end to end."""
    scores = comparison.sample.scores
    return max(round(math.log10(max(scores) - min(scores))), 0)


def per_unit(comparison: Comparison) -> str:
    """What a slope is measured against."""
    unit = "step" if comparison.sample.scores_are_ranks else "unit"
    return f"per {unit} of {score_name(comparison)}"


def sides(comparison: Comparison, pair: tuple[str, str]) -> tuple[str, str]:
    """What a contrast's two values are of: groups, a group and the rest, or a line's ends."""
    sample = comparison.sample
    if not sample.has_line:
        second = "the rest" if sample.contrast == "rest" else group_of(comparison, pair[1])
        return group_of(comparison, pair[0]), second
    ends = [label.removeprefix("trend at ") for label in pair]
    if sample.banded or sample.contrast == "scores":
        digits = numbers.decimals_for(max(sample.scores) - min(sample.scores))
        ends = [f"{end(sample.scores):z.{digits}f}" for end in (max, min)]
    return group_name(ends[0], sample.score_name), group_name(ends[1], sample.score_name)


def places(comparison: Comparison, row: Any) -> list[str]:
    """Where a row's two values hold, as in "in France" or "at Age 80"."""
    word = "at" if comparison.sample.has_line else "in"
    return [f"{word} {side}" for side in sides(comparison, (row.group_a, row.group_b))]


def contrast_name(comparison: Comparison, row: Any) -> str:
    return " v ".join(sides(comparison, (row.group_a, row.group_b)))


def change_names(comparison: Comparison, pair: tuple[str, str]) -> dict[str, str]:
    """What each value of the column `change` says of a contrast, for legends and sentences."""
    if comparison.sample.has_line:
        verbs = {"stronger": "strengthens", "weaker": "weakens", "reversed": "reverses"}
        return {change: f"{verb} with {score_name(comparison)}" for change, verb in verbs.items()}
    where = f"in {group_of(comparison, pair[0])}"
    return {"stronger": f"stronger {where}", "weaker": f"weaker {where}", "reversed": "reversed"}


def change_phrase(comparison: Comparison, row: Any) -> str:
    return change_names(comparison, (row.group_a, row.group_b)).get(row.change, "")


def decimals(measure: str) -> int:
    return {"closeness": 5, "betweenness": 0}.get(measure, 2)


def has_both_engines(comparison: Comparison) -> bool:
    return comparison.null is not None and comparison.sampling is not None


def firm_verdicts(comparison: Comparison) -> list[str]:
    """Those on which every engine that ran agrees with the headline. Others are tentative."""
    if not comparison.differs:
        return []
    return ["both"] if has_both_engines(comparison) else list(DISAGREEMENTS)


def is_firm(comparison: Comparison, table: pd.DataFrame) -> pd.Series:
    return table["verdict"].isin(firm_verdicts(comparison))


def verdict_names(comparison: Comparison, firm: str = "") -> dict[str, str]:
    """The verdicts that this comparison could reach, and what each is called."""
    if has_both_engines(comparison):
        by = {"both": "both", "permutation_only": "test only", "bayes_only": "Bayes only"}
        found = {verdict: f"tentative ({engine})" for verdict, engine in by.items()}
    else:
        found = {"permutation_only" if comparison.null else "bayes_only": "tentative"}
    found |= {x: firm or differ(comparison) for x in firm_verdicts(comparison) if x in found}
    same = {"equivalent": "equivalent"} if comparison.sampling else {}
    judged = comparison.edges, comparison.nodes, comparison.sets, comparison.heterogeneity
    if any(table is not None and (table["verdict"] == "fragile").any() for table in judged):
        found["fragile"] = "fragile"
    return found | same | {"undecided": "undecided"}


def measure_finding(comparison: Comparison) -> str:
    """What a test or measure that differs is called. It too is firm only under the headline."""
    return differ(comparison) if comparison.differs else "tentative"


def contrast_verdicts(comparison: Comparison, rows: pd.DataFrame) -> pd.Series:
    """What the verdicts of some rows of `contrasts` are called."""
    return rows["verdict"].replace("differs", measure_finding(comparison))


def resamples(comparison: Comparison) -> int:
    return 0 if comparison.null is None else len(comparison.null.edges)


def shown_p(comparison: Comparison, value: float) -> str:
    return numbers.p_value(value, resamples(comparison), comparison.settings.alpha)


def group_pairs(comparison: Comparison) -> list[tuple[str, str]]:
    return [contrast.labels for contrast in contrasts_of(comparison.sample)]


def by_evidence(table: pd.DataFrame) -> pd.DataFrame:
    """Rows of the edge or node table: discoveries first, those of both engines before the rest.

    Probabilities of discoveries tie near 1, so those go by their size relative to their interval.
    """
    found = table["verdict"].isin(DISCOVERIES)
    keys = pd.DataFrame(
        {
            "tier": (~found).astype(int) + (table["verdict"] != "both"),
            "probability": -table["prob_differs"].mask(found, 1),
            "clarity": -table["effect"].abs() / (table["effect_high"] - table["effect_low"]),
            "adjusted": table["p_adjusted"],
            "unadjusted": table["p_value"],
            "size": -table["difference"].abs(),
        }
    ).reset_index(drop=True)
    return table.iloc[keys.sort_values(list(keys), kind="stable").index]


def discoveries(table: pd.DataFrame) -> pd.DataFrame:
    return by_evidence(table[table["verdict"].isin(DISCOVERIES)])


def notable_first(table: pd.DataFrame) -> pd.DataFrame:
    """A check's misfits before the rest, so that showing only the first rows cannot hide one."""
    keys = {"misfit": False, "p_value": True} if "misfit" in table else {}
    keys = {name: ascending for name, ascending in keys.items() if name in table}
    return table.sort_values(list(keys), ascending=list(keys.values()), kind="stable")
