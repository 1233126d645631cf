"""Stability tables, made from the resampled networks that a check keeps."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtrit

from bayesnet.errors import InputError
from bayesnet.measures.centrality import BRIDGE_MEASURES, centralities
from bayesnet.messages import Option
from bayesnet.numerics.arrays import Floats, edge_ends

_CORRELATION, _CERTAINTY = 0.7, 0.95  # What the CS coefficient asks of a subset's centralities.
USABLE, STABLE = 0.25, 0.5  # The conventional floors for that coefficient.
_COMPARED_EDGES = 60
_TABLES = (
    "coefficients",
    "edges",
    "nodes",
    "case_dropping",
    "edge_differences",
    "node_differences",
)


def summarised(
    arrays: dict[str, Floats], details: dict[str, Any], measures: Sequence[str] | None
) -> tuple[str, dict[str, pd.DataFrame]]:
    """The sentences and the tables for some centralities."""
    items = np.array(details["items"], object)
    communities = None if details["communities"] is None else np.array(details["communities"])
    if measures is None:
        measures = (
            "strength",
            "expected_influence",
            *(() if communities is None else BRIDGE_MEASURES),
        )
    if not measures:
        raise InputError(Option("measures"), ' is empty. Name a centrality, such as "strength".')
    first, second = (items[ends] for ends in edge_ends(len(items)))
    interval, test = _tail(details, 1 - details["ci_prob"]), _tail(details, details["alpha"])

    parts = defaultdict(list)
    for g, group in enumerate(details["groups"]):
        networks = [arrays[name][..., g, :] for name in ("estimate", "bootstrap", "case_dropping")]
        nodes = [centralities(edges, len(items), communities, measures) for edges in networks]
        statistics = {"edge": networks} | {
            name: [part[name] for part in nodes] for name in measures
        }
        for measure, (estimate, resampled, subsets) in statistics.items():
            keys = {"group": group, "measure": measure}
            dropping = _case_dropping(
                estimate, subsets, arrays["dropped"][:, g], details["ci_prob"]
            )
            parts["case_dropping"].append(keys | dropping)
            parts["coefficients"].append(keys | {"cs": [cs_coefficient(dropping)]})
            spread = {"estimate": estimate} | _spread(resampled, interval)
            if measure == "edge":
                ends = {"group": group, "item_a": first, "item_b": second}
                parts["edges"].append(ends | spread | {"inclusion": (resampled != 0).mean(0)})
                order = np.argsort(-np.abs(estimate), kind="stable")
                top = order[: min(np.count_nonzero(estimate), _COMPARED_EDGES)]
                labels = [f"{first[edge]} \N{EN DASH} {second[edge]}" for edge in top]
                tests = _difference_tests(estimate[top], resampled[:, top], labels, test)
                parts["edge_differences"].append({"group": group} | tests)
            else:
                parts["nodes"].append(keys | {"item": items} | spread)
                tests = _difference_tests(estimate, resampled, list(items), test)
                parts["node_differences"].append(keys | tests)
    tables = {
        name: pd.concat(map(pd.DataFrame, parts[name]), ignore_index=True) for name in _TABLES
    }
    return _summary(tables, details, measures[0]), tables


def cs_coefficient(dropping: dict[str, Floats]) -> float:
    """The largest share of cases that can go. Every smaller share must pass too."""
    passed = np.logical_and.accumulate(dropping["share_above"] > _CERTAINTY)
    return float(dropping["dropped"][passed].max(initial=0.0))


def _tail(details: dict[str, Any], error_rate: float) -> float:
    """The percentile that gives a t interval's width when the design has few units."""
    return float(ndtr(stdtrit(details["degrees_of_freedom"], error_rate / 2)))


def _spread(values: Floats, tail: float) -> dict[str, Floats]:
    low, high = np.quantile(values.astype(float), [tail, 1 - tail], axis=0, method="weibull")
    return {"mean": values.mean(0, dtype=float), "low": low, "high": high}


def _case_dropping(
    estimate: Floats, subsets: Floats, dropped: Floats, ci_prob: float
) -> dict[str, Any]:
    whole, parts = estimate - estimate.mean(), subsets - subsets.mean(-1, keepdims=True)
    norms = np.linalg.norm(parts, axis=-1) * np.linalg.norm(whole)
    # Values that are all equal have no order to keep.
    correlations = np.divide(parts @ whole, norms, out=np.zeros(norms.shape), where=norms > 1e-14)
    return {
        "dropped": dropped,
        **_spread(np.clip(correlations, -1, 1), (1 - ci_prob) / 2),
        "share_above": (correlations > _CORRELATION).mean(0),
        "resamples": len(subsets),
    }


def _difference_tests(
    estimate: Floats, resampled: Floats, labels: Sequence[str], tail: float
) -> dict[str, Any]:
    """First minus second, for every pair. They differ if the interval leaves out 0."""
    first, second = edge_ends(len(labels))
    low, high = np.empty((2, len(first)))
    for index in range(len(labels) - 1):
        spread = _spread(resampled[:, [index]] - resampled[:, index + 1 :], tail)
        low[first == index], high[first == index] = spread["low"], spread["high"]
    names = np.array(labels, object)
    return {
        "first": names[first],
        "second": names[second],
        "difference": estimate[first] - estimate[second],
        "low": low,
        "high": high,
        "differs": (low > 0) | (high < 0),
    }


def _summary(tables: dict[str, pd.DataFrame], details: dict[str, Any], measure: str) -> str:
    cases = "clusters" if details["clustered"] else "cases"
    coefficients = tables["coefficients"].set_index(["group", "measure"])["cs"]
    sentences = []
    for group, edges in tables["edges"].groupby("group", sort=False):
        where = f"For {group}, " if len(details["groups"]) > 1 else "In this network, "
        found = edges["inclusion"][edges["estimate"] != 0]
        if found.empty:
            sentences.append(f"{where}no edge was selected, so centralities cannot be ranked.")
            continue
        cs = coefficients[group, measure]
        verdict = (
            "stable"
            if cs >= STABLE
            else "only moderately stable"
            if cs >= USABLE
            else "too unstable to interpret"
        )
        sentences.append(
            f"{where}{(found >= 0.9).sum()} of the {len(found)} edges appear in at least 90% of "
            f"{details['resamples']:,} bootstrap resamples, and the order of items by "
            f"{measure.replace('_', ' ')} is {verdict} when {cases} are dropped (CS = {cs:.2f})."
        )
    if failed := sum(details["failed"].values()):
        sentences.append(
            f"In {failed:,} refits an item did not vary or the lasso stopped short. They were kept."
        )
    return " ".join(sentences)
