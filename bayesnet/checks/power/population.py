"""The two populations that a planned study would sample."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from bayesnet.bayes.design_effects import edge_design_effects
from bayesnet.numerics.arrays import Flags, Floats
from bayesnet.numerics.weighted import category_shares
from bayesnet.simulation.answers import cut, ising_population, latent_scores
from bayesnet.survey.sample import Sample

_POOL = 20_000


@dataclass(frozen=True, eq=False)
class LatentGroup:
    """Latent normal scores, cut at each item's thresholds."""

    thresholds: Sequence[Floats]

    def draw(self, network: Floats, size: int, rng: np.random.Generator) -> Floats:
        scores = latent_scores(network, rng.standard_normal((size, len(network))), rng)
        return cut(scores, self.thresholds)


class IsingGroup:
    """A large pool of yes/no rows. Reweighting it changes a coupling without a new Gibbs run."""

    def __init__(self, couplings: Floats, yes_rates: Floats, rng: np.random.Generator) -> None:
        self._couplings, self._rates = couplings, yes_rates
        self._pool = ising_population(couplings, yes_rates, _POOL, rng).astype(np.int8)

    def draw(self, network: Floats, size: int, rng: np.random.Generator) -> Floats:
        change = np.triu(network - self._couplings)
        if not change.any():
            return self._pool[rng.integers(_POOL, size=size)].astype(float)
        items = np.unique(np.nonzero(change))
        centred = self._pool[:, items] - self._rates[items]
        mass = np.exp(((centred @ change[np.ix_(items, items)]) * centred).sum(1))
        return self._pool[rng.choice(_POOL, size, p=mass / mass.sum())].astype(float)


@dataclass(frozen=True, eq=False)
class Population:
    """A common network, each group's levels and missing answers, and a design effect."""

    network: Floats
    groups: Sequence[LatentGroup | IsingGroup]
    gaps: Sequence[Flags] | None = None
    design_effect: float = 1.0

    def draw(self, group: int, network: Floats, size: int, rng: np.random.Generator) -> Floats:
        """The independent rows that carry as much information as `size` rows of the design."""
        size = max(round(size / self.design_effect), 3)
        answers = self.groups[group].draw(network, size, rng)
        if self.gaps is not None:
            answers[self.gaps[group][rng.integers(len(self.gaps[group]), size=size)]] = np.nan
        return answers


def cumulative_shares(sample: Sample, group: int) -> list[Floats]:
    """For each item, the weighted share at or below each category but the last."""
    answers, counts = sample.answers[sample.rows(group)], sample.categories
    shares = category_shares(answers, counts, sample.group_weights(group))
    return [np.clip(own.cumsum()[:-1], 0, 1) for own in np.split(shares, counts.cumsum()[:-1])]


def group_with_shares(
    network: Floats, shares: Sequence[Floats], ising: bool, rng: np.random.Generator
) -> LatentGroup | IsingGroup:
    if ising:
        return IsingGroup(network, 1 - np.concatenate(shares), rng)
    return LatentGroup([ndtri(below) for below in shares])


def design_effect(sample: Sample, groups: Sequence[int]) -> float:
    """A typical edge difference's variance under the design, over that for independent rows."""
    if not sample.has_design_effects:
        return 1.0
    groups = list(dict.fromkeys(groups))
    effects = edge_design_effects(sample)[sample.tested].mean(axis=0)[np.ix_(groups, groups)]
    errors = [
        sign / np.sqrt(sample.effective_size(g)) for sign, g in zip((1, -1), groups, strict=False)
    ]
    return float(errors @ effects @ errors / (1 / np.bincount(sample.group)[groups]).sum())
