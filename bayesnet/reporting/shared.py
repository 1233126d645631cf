"""The network that groups share, and the findings that depart from it."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from bayesnet.comparison.networks import stacked_edges
from bayesnet.measures.contrasts import completed
from bayesnet.numerics.arrays import Floats, to_matrices
from bayesnet.reporting import terms
from bayesnet.results import Comparison, Network, Posterior, Result

Pair = tuple[str, str]
Kept = TypeVar("Kept")


def _remembered(function: Callable[[Comparison], Kept]) -> Callable[[Comparison], Kept]:
    """For as long as the comparison lives. A report asks once for every contrast."""
    known: WeakKeyDictionary[Comparison, Kept] = WeakKeyDictionary()

    @wraps(function)
    def recall(comparison: Comparison) -> Kept:
        if comparison not in known:
            known[comparison] = function(comparison)
        return known[comparison]

    return recall


def lasso_networks(result: Result) -> list[Network]:
    if isinstance(result, Comparison):
        return list(result.networks.values())
    assert isinstance(result, Network | Posterior)
    return [result.lasso if isinstance(result, Posterior) else result]


@_remembered
def group_networks(comparison: Comparison) -> Floats:
    """(group, focus item, focus item): the sparse fit's means, or without one the lasso's."""
    if comparison.idata is not None:
        return np.array(list(comparison.pooled_networks.values()))
    sample, edges = comparison.sample, stacked_edges(comparison.networks.values())
    return to_matrices(completed(sample, edges)[:, sample.focus_edges], len(sample.focus_items))


def shared_network(comparison: Comparison, sides: Sequence[str] = ()) -> Floats:
    """The average over `sides` where groups are compared in pairs, and otherwise over all."""
    sample, networks = comparison.sample, group_networks(comparison)
    if sides and sample.contrast == "pairs":
        return networks[list(map(sample.group_labels.index, sides))].mean(axis=0)
    return np.average(networks, axis=0, weights=sample.shares or None)


def unknown_edges(comparison: Comparison, side: str) -> set[tuple[int, int]]:
    """Those among the focus items that a group cannot estimate, as when it lacks an item."""
    sample = comparison.sample
    if sample.unknown is None or side not in sample.group_labels:
        return set()
    flags = to_matrices(sample.unknown[sample.group_labels.index(side)], len(sample.items))
    return set(above(flags[sample.focus][:, sample.focus].astype(float), None))


def above(matrix: Floats, minimum: float | None) -> dict[tuple[int, int], float]:
    """The edges of at least this size, by their ends."""
    kept = np.argwhere(np.triu((np.abs(matrix) >= (minimum or 0)) & (matrix != 0), 1))
    return {(i, j): float(matrix[i, j]) for i, j in kept.tolist()}


@_remembered
def findings(comparison: Comparison) -> pd.DataFrame:
    """The rows of `edges` that differ or are fragile, the best established last."""
    edges = comparison.edges
    rows = placed(comparison, edges[edges["verdict"].isin([*terms.DISCOVERIES, "fragile"])])
    fragile = rows["verdict"] == "fragile"
    rows = rows.assign(fragile=fragile, tentative=~fragile & ~terms.is_firm(comparison, rows))
    return rows.sort_values(["fragile", "tentative"], ascending=False, kind="stable")


def placed(comparison: Comparison, rows: pd.DataFrame) -> pd.DataFrame:
    """Rows of `edges`, with their ends' places among the focus items as ``i`` and ``j``."""
    names = pd.Index([item.name for item in comparison.sample.focus_items])
    return rows.assign(i=names.get_indexer(rows["item_a"]), j=names.get_indexer(rows["item_b"]))


def of_pairs(table: pd.DataFrame, *pairs: Pair) -> pd.DataFrame:
    sides = zip(table["group_a"].tolist(), table["group_b"].tolist(), strict=True)
    return table[np.fromiter(map(set(pairs).__contains__, sides), bool, len(table))]
