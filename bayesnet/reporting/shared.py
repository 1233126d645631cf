"""The network that groups share, and the findings that depart from it."""

from collections.abc import Iterable, Sequence
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from bayesnet.comparison.networks import stacked_edges
from bayesnet.measures.contrasts import completed
from bayesnet.numerics.arrays import Floats, to_matrices
from bayesnet.reporting import terms
from bayesnet.results import Comparison

Pair = tuple[str, str]
_MEANS: WeakKeyDictionary[Comparison, Floats] = WeakKeyDictionary()


def group_networks(comparison: Comparison) -> Floats:
    """(group, focus item, focus item): the sparse fit's means, or without one the lasso's."""
    if comparison not in _MEANS:  # A report asks once for every contrast.
        if comparison.idata is None:
            sample, edges = comparison.sample, stacked_edges(comparison.networks.values())
            matrices = to_matrices(completed(sample, edges), len(sample.items))
            _MEANS[comparison] = matrices[:, sample.focus][:, :, sample.focus]
        else:
            _MEANS[comparison] = np.array(list(comparison.pooled_networks.values()))
    return _MEANS[comparison]


def shared_network(comparison: Comparison, sides: Sequence[str] = ()) -> Floats:
    """The average over `sides` where groups are compared in pairs, and otherwise over all."""
    sample, networks = comparison.sample, group_networks(comparison)
    if sides and sample.contrast == "pairs":
        return networks[list(map(sample.group_labels.index, sides))].mean(axis=0)
    return np.average(networks, axis=0, weights=sample.shares or None)


def above(matrix: Floats, minimum: float | None) -> dict[tuple[int, int], float]:
    """The edges of at least this size, by their ends."""
    kept = np.argwhere(np.triu((np.abs(matrix) >= (minimum or 0)) & (matrix != 0), 1))
    return {(i, j): float(matrix[i, j]) for i, j in kept.tolist()}


def findings(comparison: Comparison, pairs: Iterable[Pair] | None = None) -> pd.DataFrame:
    """The rows of `edges` that differ or are fragile, the best established last."""
    edges = comparison.edges
    rows = placed(comparison, edges[edges["verdict"].isin([*terms.DISCOVERIES, "fragile"])], pairs)
    fragile = rows["verdict"] == "fragile"
    rows = rows.assign(fragile=fragile, tentative=~fragile & ~terms.is_firm(comparison, rows))
    return rows.sort_values(["fragile", "tentative"], ascending=False, kind="stable")


def placed(
    comparison: Comparison, rows: pd.DataFrame, pairs: Iterable[Pair] | None
) -> pd.DataFrame:
    """Those `rows` of `edges` that are of `pairs`, with their ends' places as ``i`` and ``j``."""
    if pairs is not None:
        rows = rows[pd.MultiIndex.from_frame(rows[["group_a", "group_b"]]).isin(list(pairs))]
    names = pd.Index([item.name for item in comparison.sample.focus_items])
    return rows.assign(i=names.get_indexer(rows["item_a"]), j=names.get_indexer(rows["item_b"]))
