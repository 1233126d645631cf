"""Weighted mid-ranks, and Spearman's correlation among the rows that answer both items."""

import math

import numpy as np
from scipy.special import ndtri

from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.compiled import helper, kernel


def mid_ranks(answers: Floats, weights: Floats) -> Floats:
    """(row, item): the share of an item's answers below each one, plus half of those tied."""
    return _ranked(*_codes(answers), np.ascontiguousarray(weights, float)).T


def latent_order(answers: Floats, categories: Ints, weights: Floats) -> Floats:
    """For a latent model, from the order alone: codes, or a continuous item's normal scores."""
    codes = np.where(np.isnan(answers), np.nan, _codes(answers)[0].T - 1.0)
    return np.where(categories > 0, codes, ndtri(mid_ranks(answers, weights)))


def spearman(answers: Floats, weights: Floats) -> Floats:
    """(item, item), NaN where an item does not vary. A pair with gaps is ranked afresh, as in R."""
    codes, sizes = _codes(answers)
    weights = np.ascontiguousarray(weights, float)
    is_whole = (codes > 0).all(axis=1)
    matrix = np.empty((len(codes), len(codes)))
    scores = (_ranked(codes[is_whole], sizes[is_whole], weights) - 0.5) * np.sqrt(weights)
    products = scores @ scores.T
    spread = np.sqrt(np.where(products.diagonal() > 1e-12, products.diagonal(), np.nan))
    matrix[np.ix_(is_whole, is_whole)] = products / np.outer(spread, spread)
    _fill_pairs(codes, sizes, weights, is_whole, matrix)
    np.fill_diagonal(matrix, 1.0)
    return matrix


def _codes(answers: Floats) -> tuple[Ints, Ints]:
    """(item, row) whole numbers in the answers' order, 0 if missing, and each item's bound."""
    values = np.fmax(answers.T + 1, 0, order="C")
    is_code = ((values == np.rint(values)) & (values < 64) & ~(answers.T < 0)).all(axis=1)
    for j in np.flatnonzero(~is_code):
        given = ~np.isnan(answers[:, j])
        values[j, given] = np.unique(answers[given, j], return_inverse=True)[1] + 1
    codes = values.astype(np.uint32)
    return codes, codes.max(axis=1, initial=0).astype(np.int64) + 1


@helper
def _centre(shares: Floats) -> float:
    """Replace each code's weight by its mid-rank less a half. Gives their sum of squares."""
    total, below, squares = shares[1:].sum(), 0.0, 0.0
    shares[0] = 0.0
    for code in range(1, len(shares)):
        own = shares[code]
        shares[code] = (below + own / 2) / total - 0.5
        squares += own * shares[code] ** 2
        below += own
    return squares


@kernel
def _ranked(codes: Ints, sizes: Ints, weights: Floats) -> Floats:
    ranks = np.empty(codes.shape)
    for j in range(len(codes)):
        own = np.zeros(sizes[j])
        for row in range(len(weights)):
            own[codes[j, row]] += weights[row]
        _centre(own)
        own[0] = np.nan
        for row in range(len(weights)):
            ranks[j, row] = own[codes[j, row]] + 0.5
    return ranks


@kernel
def _fill_pairs(codes: Ints, sizes: Ints, weights: Floats, is_whole: Ints, matrix: Floats) -> None:
    """Each item's weights by code, less those of the rows that the other item lacks."""
    p, rows = codes.shape
    every = np.zeros((p, sizes.max()))
    for j in range(p):
        for row in range(rows):
            every[j, codes[j, row]] += weights[row]
    gaps = [np.flatnonzero(codes[j] == 0) for j in range(p)]
    for j in range(p):
        for k in range(j):
            if is_whole[j] and is_whole[k]:
                continue
            first, second = every[j, : sizes[j]].copy(), every[k, : sizes[k]].copy()
            for gap in gaps[k]:
                first[codes[j, gap]] -= weights[gap]
            for gap in gaps[j]:
                second[codes[k, gap]] -= weights[gap]
            a, b, product = _centre(first), _centre(second), 0.0
            for row in range(rows):
                product += weights[row] * first[codes[j, row]] * second[codes[k, row]]
            varies = a > 1e-9 and b > 1e-9
            matrix[j, k] = matrix[k, j] = product / math.sqrt(a * b) if varies else np.nan
