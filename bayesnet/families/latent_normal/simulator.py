"""Answers from a known network of partial correlations."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.special import ndtr, ndtri

from bayesnet.families.simulator import Respondents, Simulator, even_thresholds
from bayesnet.numerics.arrays import Floats, Ints, category_codes, definiteness_margin

_SKEW = 0.5  # The SD of the log of skewed noise, which gives a skewness of 1.75.
_TAIL_DF = 5


class LatentSimulator(Simulator):
    name = "ordinal"
    first_code = 1
    planted_difference, planned_difference = 0.25, 0.2
    latents = ("normal", "skewed", "heavy")
    cdf = ndtr

    def margin(self, network: Floats) -> float:
        return definiteness_margin(network)

    def answers(
        self, network: Floats, categories: Ints, level: Floats, offsets: Floats, noise: Floats,
        latent: str, rng: np.random.Generator,
    ) -> Floats:  # fmt: skip
        scores = latent_scores(network, noise[0], rng, latent) + level + offsets
        return cut(scores, [even_thresholds(count) for count in categories])

    def respondents(
        self, network: Floats, shares: Sequence[Floats], rng: np.random.Generator
    ) -> Respondents:
        return partial(_cut_scores, [ndtri(below) for below in shares])


def _cut_scores(cuts: list[Floats], network: Floats, size: int, rng: np.random.Generator) -> Floats:
    return cut(latent_scores(network, rng.standard_normal((size, len(network))), rng), cuts)


def implied_correlations(partial_correlations: Floats) -> Floats:
    covariance = np.linalg.inv(np.eye(len(partial_correlations)) - partial_correlations)
    spread = np.sqrt(np.diag(covariance))
    return covariance / np.outer(spread, spread)


def latent_scores(
    network: Floats, noise: Floats, rng: np.random.Generator, latent: str = "normal"
) -> Floats:
    """Turn standard normal `noise` (row, item) into unit-variance scores with this network."""
    if latent == "skewed":
        noise = np.expm1(_SKEW * noise - _SKEW**2 / 2) / np.sqrt(np.expm1(_SKEW**2))
    elif latent == "heavy":
        noise = noise * np.sqrt((_TAIL_DF - 2) / rng.chisquare(_TAIL_DF, (len(noise), 1)))
    values, vectors = np.linalg.eigh(implied_correlations(network))
    return noise @ ((vectors * np.sqrt(values)) @ vectors.T)


def cut(scores: Floats, thresholds: Sequence[Floats]) -> Floats:
    """Category codes from 0. An item with no thresholds stays continuous."""
    counts = np.array([len(cuts) for cuts in thresholds])
    cuts = np.full((len(counts), counts.max()), np.inf)
    cuts[np.arange(counts.max()) < counts[:, None]] = np.concatenate(thresholds)
    return np.where(counts > 0, category_codes(scores, cuts), scores)
