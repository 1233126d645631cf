"""What a predictive check compares between real and replicated answers."""

import numpy as np
from scipy.special import expit, ndtri, xlogy

from bayesnet.arrays import Floats, Ints, edge_ends, to_edges
from bayesnet.estimation.correlations import cell_probabilities, correlate


def answer_shares(codes: Floats, categories: Ints, weights: Floats) -> Floats:
    """The weighted share of each category, item after item."""
    totals = weights @ _indicators(codes, categories)
    answered = weights @ ~np.isnan(codes)
    return totals / np.repeat(answered, categories)


def table_deviances(codes: Floats, categories: Ints, weights: Floats, pairs: Ints) -> Floats:
    """Each pair's G-squared against the bivariate normal that fits its own table.

    Refitting makes the statistic nearly free of the parameters, so its p-values are nearly uniform
    where a plain predictive p-value would be far too lenient.
    """
    indicators = _indicators(codes, categories)
    tables = indicators.T @ (indicators * weights[:, None].astype(np.float32))
    correlations = np.nan_to_num(
        correlate(codes, categories, None if np.ptp(weights) == 0 else weights)
    )
    starts = np.concatenate([[0], categories.cumsum()])
    first, second = edge_ends(len(categories))
    deviances = np.zeros(len(pairs))
    for place, (j, k) in enumerate(zip(first[pairs], second[pairs], strict=True)):
        table = tables[starts[j] : starts[j + 1], starts[k] : starts[k + 1]].astype(float)
        rows, columns = table.sum(axis=1).cumsum(), table.sum(axis=0).cumsum()
        cuts = ndtri(rows[:-1] / rows[-1]), ndtri(columns[:-1] / columns[-1])
        # A floor, so that one stray answer in a corner does not decide the check alone.
        expected = np.maximum(rows[-1] * cell_probabilities(*cuts, correlations[j, k]), 0.01)
        deviances[place] = 2 * (xlogy(table, table / expected) - table + expected).sum()
    return deviances


def interaction_scores(
    answers: Floats, couplings: Floats, intercepts: Floats, weights: Floats, centre: Floats
) -> Floats:
    """How each Ising coupling grows with the number of other yeses; the model says it does not.

    An Ising model reproduces every 2x2 table, so this looks one order higher. `answers` are
    complete, and `centre` holds the yes-rates.
    """
    errors = weights[:, None] * (answers - expit(answers @ couplings + intercepts))
    centred = answers - centre
    total = centred.sum(axis=1, keepdims=True)
    scores = (errors * (total - centred)).T @ centred - errors.T @ centred**2
    return to_edges(scores + scores.T)


def _indicators(codes: Floats, categories: Ints) -> Floats:
    levels = np.concatenate([np.arange(count) for count in categories])
    return (np.repeat(codes, categories, axis=1) == levels).astype(np.float32)
