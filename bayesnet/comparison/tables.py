"""The result's tables with their lasso estimates. Each engine then fills in its own columns."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from bayesnet.bayes.summaries import discoveries
from bayesnet.measures.centrality import centralities
from bayesnet.measures.contrasts import both_sides, completed, contrasts_of, unknown_contrasts
from bayesnet.measures.statistics import global_differences, global_tests
from bayesnet.numerics.arrays import Flags, Floats, edge_ends
from bayesnet.resampling.discoveries import EdgeSet
from bayesnet.results import Network
from bayesnet.results.comparison import set_table
from bayesnet.survey.sample import Sample

Tables = dict[str, pd.DataFrame]
INTERVAL = ("post_mean", "post_low", "post_high")
_EVIDENCE = (
    "p_value", "p_adjusted", *INTERVAL, "prob_positive", "prob_differs", "prob_equivalent",
    "bf_difference",
)  # fmt: skip
_THRESHOLDS = (
    "item", "cut", "group_a", "group_b", "mean_a", "low_a", "high_a", "mean_b", "low_b", "high_b",
    *INTERVAL, "prob_positive",
)  # fmt: skip


def grid(*axes: Mapping[str, Sequence[Any]]) -> pd.DataFrame:
    """A row for each combination, the last axis fastest. An axis is one or more label columns."""
    table = pd.DataFrame(axes[0])
    for axis in axes[1:]:
        table = table.merge(pd.DataFrame(axis), how="cross")
    return table


def contrast_axis(sample: Sample) -> dict[str, Sequence[Any]]:
    first, second = zip(*(contrast.labels for contrast in contrasts_of(sample)), strict=True)
    return {"group_a": first, "group_b": second}


def edge_axis(sample: Sample, chosen: Flags) -> dict[str, Sequence[Any]]:
    names = np.array(sample.names, object)
    first, second = (list(names[ends[chosen]]) for ends in edge_ends(len(names)))
    return {"item_a": first, "item_b": second}


def fill(table: pd.DataFrame, columns: dict[str, Any]) -> pd.DataFrame:
    """Add columns from arrays whose axes are the table's, in order."""
    return table.assign(**{name: np.ravel(values) for name, values in columns.items()})


def blank_tables(sample: Sample, networks: dict[str, Network], observed: Floats) -> Tables:
    pairs, groups = contrast_axis(sample), {"group": sample.group_labels}
    items = {"item": [item.name for item in sample.focus_items]}
    measures = {"measure": list(next(iter(networks.values())).centralities)}
    nodes = np.array([network.centralities.to_numpy().T for network in networks.values()])
    observed, shown = completed(sample, observed), len(sample.focus_items)
    central = centralities(observed[:, sample.focus_edges], shown, sample.communities)
    unknown = np.zeros(observed.shape, bool) if sample.unknown is None else sample.unknown
    # The overall test's statistic, which comes last, needs the resamples.
    overall = np.pad(global_differences(sample, observed), [(0, 1), (0, 0)], constant_values=np.nan)
    strength = np.array([network.centralities["strength"] for network in networks.values()])

    def compared(
        table: pd.DataFrame, leading: list[str], values: Floats, lacking: Flags
    ) -> pd.DataFrame:
        a, b = np.where(unknown_contrasts(sample, lacking), np.nan, both_sides(sample, values))
        table = fill(
            table[[*leading, *pairs]], {"estimate_a": a, "estimate_b": b, "difference": a - b}
        )
        return _with_blanks(table, *_EVIDENCE)

    edges = grid(pairs, edge_axis(sample, sample.tested))
    contrasts = fill(grid({"test": list(global_tests())}, pairs), {"statistic": overall})
    tests = pd.DataFrame({"statistic": overall.max(axis=1)}, index=list(global_tests()))
    is_hub = (strength == strength.max(axis=1, keepdims=True)) & (strength > 0)
    return {
        "tests": _with_blanks(tests, "p_value", *INTERVAL, "prob_differs"),
        "contrasts": _with_blanks(contrasts, "p_value", "p_adjusted", *INTERVAL),
        "edges": compared(
            edges, ["item_a", "item_b"], observed[:, sample.tested], unknown[:, sample.tested]
        ),
        "nodes": compared(
            grid(pairs, measures, items),
            ["item", "measure"],
            np.stack(list(central.values()), axis=1),
            sample.unknown_items[:, None, sample.focus],
        ),
        "centralities": _with_blanks(
            fill(grid(groups, measures, items), {"estimate": nodes}), *INTERVAL
        ),
        "hubs": fill(grid(groups, items), {"strength": strength, "is_hub": is_hub}).assign(
            prob_hub=np.nan
        ),
        "thresholds": pd.DataFrame(columns=list(_THRESHOLDS), dtype=float),
    }


def discovered(table: pd.DataFrame, alpha: float) -> tuple[Flags, Flags]:
    """By permutation and by the posterior, each at a false-discovery rate of `alpha`."""
    by_permutation = table["p_adjusted"].to_numpy() <= alpha
    return by_permutation, discoveries(table["prob_differs"].fillna(0).to_numpy(), alpha)


def with_verdicts(table: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """A discovery that the rest of its own row speaks against is no finding."""
    by_permutation, by_posterior = discovered(table, alpha)
    denied = (table["effect_low"] <= 0) & (table["effect_high"] >= 0)
    denied |= (table["effect"] * table["post_mean"] < 0) | (table["prob_equivalent"] > 0.5)
    by_permutation &= ~(denied | (table["effect"] * table["difference"] < 0)).to_numpy()
    by_posterior &= ~denied.to_numpy()
    found = verdicts(table, by_permutation, by_posterior, alpha)
    found[table["difference"].isna()] = "undecided"
    return table.assign(verdict=found, reason="")


def verdicts(table: pd.DataFrame, by_permutation: Flags, by_posterior: Flags, alpha: float) -> Any:
    equivalent = (table["prob_equivalent"] >= 1 - alpha) & ~(table["prob_differs"] > 0.5)
    return np.select(
        [by_permutation & by_posterior, by_permutation, by_posterior, equivalent],
        ["both", "permutation_only", "bayes_only", "equivalent"],
        "undecided",
    )


def with_test_verdicts(tests: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """Each row is one test at level `alpha`: by permutation, or else by the posterior."""
    by_posterior = tests["p_value"].isna() & (tests["prob_differs"] >= 1 - alpha)
    differs = ((tests["p_value"] <= alpha) | by_posterior) & ~_spans_zero(tests)
    return tests.assign(verdict=np.where(differs, "differs", "undecided"), reason="")


def with_contrast_verdicts(contrasts: pd.DataFrame, alpha: float) -> pd.DataFrame:
    differs = (contrasts["p_adjusted"] <= alpha) & ~_spans_zero(contrasts)
    return contrasts.assign(verdict=np.where(differs, "differs", "undecided"), reason="")


def _spans_zero(table: pd.DataFrame) -> pd.Series:
    return (table["post_low"] < 0) & (table["post_high"] > 0)


def set_tables(edges: pd.DataFrame, sets: Sequence[EdgeSet]) -> Tables:
    """The table of `sets`, and `edges` with the row of that table to which each belongs."""
    tested = len(edges) // len(edges[["group_a", "group_b"]].drop_duplicates())
    belongs, rows = np.full(len(edges), -1), []
    for row, found in enumerate(sorted(sets, key=lambda each: each.p_adjusted)):
        places = found.contrast * tested + found.edges
        belongs[places] = row
        members = edges.iloc[places]
        ends = list(zip(members["item_a"], members["item_b"], strict=True))
        shared = "".join(set.intersection(*map(set, ends)))
        groups = members["group_a"].iloc[0], members["group_b"].iloc[0]
        listed = "; ".join(map(" -- ".join, ends))
        rows.append(
            (*groups, shared, listed, len(ends), found.p_adjusted, np.nan, "permutation_only", "")
        )
    return {"edges": edges.assign(set=belongs), "sets": set_table(rows)}


def _with_blanks(table: pd.DataFrame, *columns: str) -> pd.DataFrame:
    return table.assign(**dict.fromkeys(columns, np.nan))
