"""Weighted summaries of columns, in which NaN is a missing value."""

import numpy as np

from bayesnet.numerics.arrays import Floats, Ints


def kish_scaled(weights: Floats) -> Floats:
    """Weights that sum to Kish's effective sample size, as do their squares."""
    return weights * (weights.sum() / (weights @ weights))


def column_moments(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and variance; NaN for a column with no value."""
    missing = np.isnan(values)
    with np.errstate(invalid="ignore", divide="ignore"):
        answered = weights @ ~missing
        mean = weights @ np.where(missing, 0.0, values) / answered
        return mean, weights @ np.where(missing, 0.0, (values - mean) ** 2) / answered


def inverse_spread(mean: Floats, variance: Floats) -> Floats:
    """One over the SD; NaN where the variance is only the rounding error of a constant."""
    return np.where(variance > 1e-24 * mean * mean, variance, np.nan) ** -0.5


def standardise(values: Floats, weights: Floats) -> Floats:
    """Columns with mean 0 and variance 1. A constant column becomes all missing."""
    mean, variance = column_moments(values, weights)
    return (values - mean) * inverse_spread(mean, variance)


def standard_scores(values: Floats, weights: Floats) -> Floats:
    """Like `standardise`, with 0 for what is missing or constant."""
    return np.nan_to_num(standardise(values, weights), copy=False)


def whiten(values: Floats, weights: Floats) -> Floats:
    """Uncorrelated standard columns that span `values`: one for each direction that varies."""
    scores = standard_scores(values, weights)
    variances, axes = np.linalg.eigh((scores.T * weights) @ scores / weights.sum())
    varies = variances > 1e-9
    return scores @ (axes[:, varies] / np.sqrt(variances[varies]))


def endorsement_rates(answers: Floats, weights: Floats) -> Floats:
    """Of 0/1 columns, with half a yes and half a no added so that log odds stay finite."""
    return (weights @ (answers == 1) + 0.5) / (weights @ ~np.isnan(answers) + 1)


def category_shares(codes: Floats, categories: Ints, weights: Floats) -> Floats:
    """Each category's share of its item's answers, item after item. Codes count from 0."""
    total, missing = categories.sum(), np.isnan(codes) | (categories == 0)
    cells = np.where(missing, total, codes + (categories.cumsum() - categories)).astype(np.intp)
    counts = np.bincount(cells.ravel(), np.repeat(weights, len(categories)), total + 1)
    return counts[:total] / np.repeat(weights @ ~missing, categories)
