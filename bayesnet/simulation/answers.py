"""One group's answers, given its network and its levels."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from scipy.special import logit, ndtr, ndtri

from bayesnet.numerics.arrays import Floats, category_codes, logistic
from bayesnet.numerics.compiled import kernel
from bayesnet.simulation.networks import implied_correlations

Latent = Literal["normal", "skewed", "heavy"]

EXACT_ITEMS = 16
_SWEEPS = 100
_SKEW = 0.5  # The SD of the log of skewed noise, which gives a skewness of 1.75.
_TAIL_FREEDOM = 5


def latent_scores(
    network: Floats, noise: Floats, rng: np.random.Generator, latent: Latent = "normal"
) -> Floats:
    """Turn standard normal `noise` (row, item) into unit-variance scores with this network."""
    if latent == "skewed":
        noise = np.expm1(_SKEW * noise - _SKEW**2 / 2) / np.sqrt(np.expm1(_SKEW**2))
    elif latent == "heavy":
        noise = noise * np.sqrt((_TAIL_FREEDOM - 2) / rng.chisquare(_TAIL_FREEDOM, (len(noise), 1)))
    values, vectors = np.linalg.eigh(implied_correlations(network))
    return noise @ ((vectors * np.sqrt(values)) @ vectors.T)


def even_thresholds(categories: int) -> Floats:
    """Cuts that make all categories equally common."""
    return ndtri(np.arange(1, categories) / categories)


def cut(scores: Floats, thresholds: Sequence[Floats]) -> Floats:
    """Category codes from 0. An item with no thresholds stays continuous."""
    counts = np.array([len(cuts) for cuts in thresholds])
    cuts = np.full((len(counts), counts.max()), np.inf)
    cuts[np.arange(counts.max()) < counts[:, None]] = np.concatenate(thresholds)
    return np.where(counts > 0, category_codes(scores, cuts), scores)


def ising_states(couplings: Floats, intercepts: Floats) -> tuple[Floats, Floats]:
    """Every answer pattern and its probability."""
    p = len(couplings)
    states = (np.arange(2**p)[:, None] >> np.arange(p) & 1).astype(float)
    energy = ((states @ couplings / 2 + intercepts) * states).sum(1)
    mass = np.exp(energy - energy.max())
    return states, mass / mass.sum()


def centred_intercepts(couplings: Floats, yes_rates: Floats) -> Floats:
    """Intercepts that give these yes-rates in the mean-field approximation; exactly, at a half."""
    return logit(yes_rates) - couplings @ yes_rates


def gibbs_sweep(answers: Floats, couplings: Floats, intercepts: Floats, uniform: Floats) -> None:
    """Redraw each item in place, given the rest. `intercepts` is (item,) or (row, item)."""
    with np.errstate(divide="ignore"):
        needed = np.log(uniform / (1 - uniform)) - intercepts
    _redraw_items(answers, np.ascontiguousarray(couplings), np.ascontiguousarray(needed))


@kernel
def _redraw_items(answers: Floats, couplings: Floats, needed: Floats) -> None:
    for item in range(len(couplings)):
        for row in range(len(answers)):
            field = 0.0
            for other in range(len(couplings)):
                field += couplings[item, other] * answers[row, other]
            answers[row, item] = field > needed[row, item]


def ising_answers(
    couplings: Floats, intercepts: Floats, size: int, rng: np.random.Generator
) -> Floats:
    """Independent 0/1 rows: exact for few items with common intercepts, else a chain per row."""
    if len(couplings) <= EXACT_ITEMS and intercepts.ndim == 1:
        states, probabilities = ising_states(couplings, intercepts)
        return states[rng.choice(len(states), size, p=probabilities)]
    answers = rng.integers(0, 2, (size, len(couplings))).astype(float)
    for sweep in range(_SWEEPS):
        gibbs_sweep(answers, couplings, intercepts, rng.random(answers.shape))
        # Strong couplings make two opposite camps, between which single flips cross too slowly.
        if sweep % 4 == 0:
            gain = np.vecdot(1 - 2 * answers, intercepts + couplings.sum(0) / 2)
            flip = gain > rng.logistic(size=size)
            answers[flip] = 1 - answers[flip]
    return answers


def ising_population(
    couplings: Floats, yes_rates: Floats, size: int, rng: np.random.Generator
) -> Floats:
    """Rows with these couplings and yes-rates. Each Gibbs step also corrects its intercept."""
    answers = np.asfortranarray(rng.random((size, len(couplings))) < yes_rates, np.float32)
    intercepts = centred_intercepts(couplings, yes_rates)
    for _ in range(_SWEEPS):
        for item, row in enumerate(couplings.astype(np.float32)):
            field = answers @ row + np.float32(intercepts[item])
            chance = logistic(field)
            intercepts[item] += logit(yes_rates[item]) - logit(
                np.clip(chance.mean(), 1e-6, 1 - 1e-6)
            )
            answers[:, item] = rng.random(size, np.float32) < chance
    return np.ascontiguousarray(answers, float)


def tie_ising_rows(answers: Floats, couplings: Floats, intercepts: Floats, noise: Floats) -> None:
    """Make rows with correlated normal `noise` alike. Each row keeps its distribution."""
    gibbs_sweep(answers, couplings, intercepts, ndtr(noise))
