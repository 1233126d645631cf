"""Yes/no answers from known couplings."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, logit, ndtr

from bayesnet.families.simulator import Respondents, Simulator
from bayesnet.numerics.arrays import Floats, Ints, logistic
from bayesnet.numerics.compiled import kernel

EXACT_ITEMS = 16
_SWEEPS, _TYING_SWEEPS = 100, 3
_POOL = 20_000


class IsingSimulator(Simulator):
    name = "ising"
    first_code = 0
    planted_difference = planned_difference = 1.0
    fixed_categories = 2
    cdf = expit

    def noise_layers(self, tied: bool) -> int:
        return _TYING_SWEEPS * tied

    def answers(
        self, network: Floats, categories: Ints, level: Floats, offsets: Floats, noise: Floats,
        latent: str, rng: np.random.Generator,
    ) -> Floats:  # fmt: skip
        intercepts = centred_intercepts(network, expit(level)) + offsets
        answers = ising_answers(network, intercepts, noise.shape[1], rng)
        for layer in noise:  # Rows with correlated noise grow alike. Each keeps its distribution.
            gibbs_sweep(answers, network, intercepts, ndtr(layer))
        return answers

    def respondents(
        self, network: Floats, shares: Sequence[Floats], rng: np.random.Generator
    ) -> Respondents:
        return IsingPool(network, 1 - np.concatenate(shares), rng)


class IsingPool:
    """A large pool of yes/no rows. Reweighting it changes a coupling without a new Gibbs run."""

    def __init__(self, couplings: Floats, rates: Floats, rng: np.random.Generator) -> None:
        self._couplings, self._rates = couplings, rates
        self._pool = ising_population(couplings, rates, _POOL, rng).astype(np.int8)

    def __call__(self, network: Floats, size: int, rng: np.random.Generator) -> Floats:
        change = np.triu(network - self._couplings)
        if not change.any():
            return self._pool[rng.integers(_POOL, size=size)].astype(float)
        items = np.unique(np.nonzero(change))
        centred = self._pool[:, items] - self._rates[items]
        mass = np.exp(((centred @ change[np.ix_(items, items)]) * centred).sum(1))
        return self._pool[rng.choice(_POOL, size, p=mass / mass.sum())].astype(float)


def ising_states(couplings: Floats, intercepts: Floats) -> tuple[Floats, Floats]:
    """Every answer pattern and its probability."""
    p = len(couplings)
    states = (np.arange(2**p)[:, None] >> np.arange(p) & 1).astype(float)
    energy = ((states @ couplings / 2 + intercepts) * states).sum(1)
    mass = np.exp(energy - energy.max())
    return states, mass / mass.sum()


def centred_intercepts(couplings: Floats, rates: Floats) -> Floats:
    """Intercepts that give these endorsement rates by mean-field theory; exactly, at a half."""
    return logit(rates) - couplings @ rates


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
    couplings: Floats, rates: Floats, size: int, rng: np.random.Generator
) -> Floats:
    """Rows with these couplings and endorsement rates. Each Gibbs step corrects its intercept."""
    answers = np.asfortranarray(rng.random((size, len(couplings))) < rates, np.float32)
    intercepts = centred_intercepts(couplings, rates)
    for _ in range(_SWEEPS):
        for item, row in enumerate(couplings.astype(np.float32)):
            field = answers @ row + np.float32(intercepts[item])
            chance = logistic(field)
            intercepts[item] += logit(rates[item]) - logit(np.clip(chance.mean(), 1e-6, 1 - 1e-6))
            answers[:, item] = rng.random(size, np.float32) < chance
    return np.ascontiguousarray(answers, float)
