"""The two populations that a planned study would sample."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from bayesnet.arrays import Flags, Floats, edge_ends
from bayesnet.resampling.replicates import DesignReplicates
from bayesnet.sample import Sample
from bayesnet.simulation.answers import cut, ising_population, latent_scores

_POOL = 20_000
_REPLICATES, _PROBED_EDGES = 200, 100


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
    shares: list[Floats] = []
    weights = sample.group_weights(group)
    for column, categories in zip(
        sample.answers[sample.rows(group)].T, sample.categories, strict=True
    ):
        if not categories:
            shares.append(np.empty(0))
            continue
        seen = ~np.isnan(column)
        counts = np.bincount(column[seen].astype(int), weights[seen], categories)
        shares.append(np.clip(np.cumsum(counts)[:-1] / counts.sum(), 0, 1))
    return shares


def group_with_shares(
    network: Floats, shares: Sequence[Floats], ising: bool, rng: np.random.Generator
) -> LatentGroup | IsingGroup:
    if ising:
        return IsingGroup(network, 1 - np.concatenate(shares), rng)
    return LatentGroup([ndtri(below) for below in shares])


def design_effect(sample: Sample, groups: Sequence[int], rng: np.random.Generator) -> float:
    """An edge difference's variance under the design, over that for independent, equal rows.

    To first order an edge's estimate moves with the mean product of its two items' residuals.
    """
    if sample.weights is None and sample.person is None and not sample.clustered:
        return 1.0
    probed = rng.permutation(np.flatnonzero(sample.tested))[:_PROBED_EDGES]
    first, second = (ends[probed] for ends in edge_ends(len(sample.items)))
    influence, independent = np.zeros((len(sample.group), len(probed))), np.zeros(len(probed))
    for sign, group in zip((1, -1), dict.fromkeys(groups), strict=False):
        answers, weights = sample.answers[sample.rows(group)], sample.group_weights(group)
        shares = weights / weights.sum()
        centred = np.nan_to_num(answers - np.nanmean(answers, axis=0))
        residuals = centred @ np.linalg.pinv((centred.T * shares) @ centred)
        products = residuals[:, first] * residuals[:, second]
        products -= shares @ products
        products /= np.sqrt(np.maximum(shares @ products**2, 1e-300))
        influence[sample.rows(group)] = sign * shares[:, None] * products
        independent += 1 / len(answers)
    replicates = DesignReplicates(sample)
    moves = [replicates.factors(rng) @ influence for _ in range(_REPLICATES)]
    return float(np.mean(np.var(moves, axis=0) / independent))
