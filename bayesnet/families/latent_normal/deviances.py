"""How far pairs of items' tables are from a bivariate normal's."""

import math

import numpy as np

from bayesnet.families.latent_normal.estimation.correlations import correlate
from bayesnet.families.latent_normal.estimation.tables import code_answers, fill_tables, pack_rows
from bayesnet.numerics.arrays import Flags, Floats, Ints, to_edges
from bayesnet.numerics.compiled import allocating_helper, kernel
from bayesnet.numerics.lanes import workspace
from bayesnet.numerics.normal import cell_terms, quantile

_LEAST_EXPECTED = 0.01  # so that one stray answer in a corner does not decide the check alone


def table_deviances(answers: Floats, categories: Ints, weights: Floats, pairs: Flags) -> Floats:
    """The G-squared of each of `pairs` against the bivariate normal that fits its own table.

    Refitting makes the statistic nearly free of the parameters, so its p-values are nearly uniform
    where a plain predictive p-value would be far too lenient.
    """
    most = int(categories.max())
    correlations = to_edges(correlate(answers, categories, weights))
    codes, _ = code_answers(
        np.ascontiguousarray(answers), weights, np.arange(len(categories)), most
    )
    return _deviances(codes, categories, most, weights, correlations, pairs)[pairs]


@kernel
def _deviances(
    codes: Ints, categories: Ints, most: int, weights: Floats, correlations: Floats,
    pairs: Flags,
) -> Floats:  # fmt: skip
    p, edge = len(categories), 0
    bits, runs = pack_rows(codes, weights, most)
    tables = workspace(most + 1, most + 1, p)
    deviances = np.empty(len(pairs))
    for i in range(p - 1):
        fill_tables(codes, weights, bits, runs, i, tables)
        for j in range(i + 1, p):
            if pairs[edge]:
                table = tables[: categories[i], : categories[j], j]
                deviances[edge] = _deviance(table, correlations[edge])
            edge += 1
    return deviances


@allocating_helper
def _row_cuts(table: Floats) -> tuple[Floats, float]:
    """The normal quantiles around a table's rows, and its total."""
    cuts, total = np.empty(len(table) + 1), 0.0
    cuts[0] = 0.0
    for a in range(table.shape[0]):
        for b in range(table.shape[1]):
            total += table[a, b]
        cuts[a + 1] = total
    for a in range(len(cuts)):
        cuts[a] = quantile(cuts[a] / total)
    return cuts, total


@allocating_helper
def _deviance(table: Floats, rho: float) -> float:
    (first, total), (second, _) = _row_cuts(table), _row_cuts(table.T)
    cells, deviance = cell_terms(first, second, rho), 0.0
    for a in range(table.shape[0]):
        for b in range(table.shape[1]):
            seen, expected = table[a, b], max(total * cells[0, a, b], _LEAST_EXPECTED)
            deviance += expected - seen + (seen * math.log(seen / expected) if seen else 0.0)
    return 2 * deviance
