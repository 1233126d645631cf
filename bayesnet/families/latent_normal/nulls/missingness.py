"""The bias of pairwise correlations when skipping an item depends on other answers.

Groups that skip differently are biased differently, which would read as a difference between
their networks. The null resamples therefore carry each group's own bias.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from bayesnet.families.latent_normal.estimation.correlations import correlate
from bayesnet.families.latent_normal.estimation.estimator import LatentEstimator
from bayesnet.families.latent_normal.nulls.latent import (
    Margins,
    precision_of,
    redraw,
    starting_scores,
)
from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.weighted import standardise

_WARM_UP = 15
_COMPLETIONS = 25
_SWEEPS = 3
_FEWEST_SKIPS = 10
_FALSE_ALARMS = 0.01


@dataclass(frozen=True, eq=False)
class Completion:
    """A group as it would be with no missing answers.

    `latent` holds its latent correlations. `bias` is the estimator's pairwise correlations less
    those that it would give on complete answers.
    """

    margins: Margins
    latent: Floats
    bias: Floats


def complete(
    estimator: LatentEstimator,
    answers: Floats,
    weights: Floats | None,
    covariates: Floats | None,
    rng: np.random.Generator,
) -> Completion:
    """Estimate a group's `Completion` by stochastic EM, taking answers as missing at random.

    Without a sign that skipping depends on answers, the pairwise estimates stand: a bias
    estimated there would be noise, and would only cost power.
    """
    categories = estimator.categories
    margins = Margins.of(answers, categories, weights)
    latent = correlate(answers, categories, weights)
    if not skipping_depends_on_answers(answers):
        return Completion(margins, latent, np.zeros_like(latent))

    missing = np.isnan(answers)
    scores = starting_scores(*margins.bounds(answers))
    kept = []
    for step in range(_WARM_UP + _COMPLETIONS):
        scores = redraw(scores, *margins.bounds(answers), precision_of(latent), rng, _SWEEPS)
        filled = np.where(missing, margins.answers(scores), answers)
        margins = Margins.of(filled, categories, weights)
        latent = correlate(filled, categories, weights)
        if step >= _WARM_UP:
            estimate = estimator.correlate(filled, weights, covariates)[0]
            kept.append((margins.cuts, margins.mean, margins.spread, latent, estimate))
    cuts, mean, spread, latent, estimate = (np.mean(x, axis=0) for x in zip(*kept, strict=True))
    bias = np.nan_to_num(estimator.correlate(answers, weights, covariates)[0] - estimate)
    return Completion(Margins(categories, cuts, mean, spread), latent, bias)


def skipping_depends_on_answers(answers: Floats) -> bool:
    """Whether people who skip some item answer another differently, in level or in extremity."""
    missing = np.isnan(answers)
    skips = missing[:, missing.sum(axis=0) >= _FEWEST_SKIPS].astype(float)
    if not skips.size:
        return False
    everyone = np.ones(len(answers))
    levels = standardise(answers, everyone)
    features = np.hstack([levels, standardise(np.abs(levels), everyone)])
    seen = ~np.isnan(features)
    skipped = skips.T @ seen
    variance = skipped * (1 - skipped / np.maximum(seen.sum(axis=0), 1))
    usable = variance >= _FEWEST_SKIPS / 2
    z = (skips.T @ np.nan_to_num(features))[usable] / np.sqrt(variance[usable])
    return bool(z.size and np.abs(z).max() > -ndtri(_FALSE_ALARMS / (2 * z.size)))
