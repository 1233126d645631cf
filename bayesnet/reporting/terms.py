"""The names that prose, tables and figures share, and the order in which findings are listed."""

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


def spoken(name: object) -> str:
    """A column or measure name as words."""
    return str(name).replace("_", " ")


def group_name(label: str) -> str:
    """A bare code, as in "1 minus 2", would read as a number."""
    return one_line(label if any(map(str.isalpha, label)) else f"group {label}")


def edge_name(first: str, second: str) -> str:
    return f"{one_line(first)} -- {one_line(second)}"


def change_names(comparison: Comparison, pair: tuple[str, str]) -> dict[str, str]:
    """What each value of the column `change` says of a contrast, for legends and sentences."""
    first = group_name(pair[0])
    return {
        "stronger": f"stronger in {first}",
        "weaker": f"weaker in {first}",
        "reversed": "reversed",
    }


def change_phrase(comparison: Comparison, row: Any) -> str:
    return change_names(comparison, (row.group_a, row.group_b)).get(row.change, "")


def has_both_engines(comparison: Comparison) -> bool:
    return comparison.null is not None and comparison.sampling is not None


def verdict_names(comparison: Comparison) -> dict[str, str]:
    """The verdicts that this comparison could reach, and what each is called."""
    if has_both_engines(comparison):
        found = {"both": "both", "permutation_only": "permutation only", "bayes_only": "Bayes only"}
    else:
        found = {"permutation_only" if comparison.null else "bayes_only": "differs"}
    same = {"equivalent": "equivalent"} if comparison.sampling else {}
    if any((x["verdict"] == "fragile").any() for x in (comparison.edges, comparison.nodes)):
        found["fragile"] = "fragile"
    return found | same | {"undecided": "undecided"}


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
            "clarity": -table["post_mean"].abs() / (table["post_high"] - table["post_low"]),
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
