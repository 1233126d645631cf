"""Many groups whose truth has the shape of a real survey, and random parts of a real group."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.special import ndtr, ndtri

from bayesnet.numerics.arrays import Floats, definiteness_margin, to_edges, to_matrices
from bayesnet.simulation.networks import moved
from bayesnet.simulation.study import Study
from benchmarks.calibration.truths import Group, drawn_answers, real_groups

_LEAST_MARGIN, _ATTEMPTS = 0.01, 50


def unequal(groups: int, smallest: int, largest: int) -> tuple[int, ...]:
    """Sizes that grow with the groups' order, which is the worst case for a trend."""
    return tuple(round(size) for size in np.geomspace(smallest, largest, groups))


@dataclass(frozen=True)
class ManyGroups:
    """The first real group's network in every group, moved as follows.

    Levels run from the first real group's to the second's along the groups' order, and each group
    has a random shift of every item besides. Log odds move four times as far as stated.

    Attributes
    ----------
    moves, by : edges moved towards and through zero; steadily from the first group to the last
    odd : the group in which alone they are moved, in place of that trend
    scatter : the SD by which the `scattered` share of edges is moved besides, in each group
    fan : how many times larger that SD is in the last group than in the first
    shift : the SD of the random shifts, on the latent scale
    design : "weights" or "clusters"
    lacking : how many of the first groups were not asked the first item
    """

    survey: str
    sizes: tuple[int, ...]
    moves: int = 0
    by: float = 0.2
    odd: int | None = None
    scatter: float = 0.0
    scattered: float = 1.0
    fan: float = 1.0
    shift: float = 0.2
    design: str = ""
    lacking: int = 0

    def draw(self, folder: Path, rng: np.random.Generator) -> Study:
        first, second = real_groups(folder, self.survey)
        networks, p, answers = self._networks(first, rng), len(first.network), []
        places = np.linspace(0, 1, len(self.sizes))
        group = np.repeat(np.arange(len(self.sizes)), self.sizes)
        noise, cluster = rng.standard_normal((len(group), p)), None
        if self.design == "clusters":
            cluster = np.unique(np.arange(len(group)) // 10 + group, return_inverse=True)[1]
            common = rng.standard_normal((cluster[-1] + 1, p))[cluster]
            noise = np.sqrt(0.3) * common + np.sqrt(0.7) * noise
        for g, (network, place) in enumerate(zip(networks, places, strict=True)):
            shares = [
                ndtr((1 - place) * _probits(a) + place * _probits(b) + rng.normal(0, self.shift))
                for a, b in zip(first.shares, second.shares, strict=True)
            ]
            own = drawn_answers(replace(first, shares=shares), network, noise[group == g], "", rng)
            own[:, : g < self.lacking] = np.nan
            answers.append(own)
        return Study(
            networks=networks,
            categories=np.array([len(below) + 1 for below in first.shares]),
            answers=np.concatenate(answers),
            group=group,
            weights=np.exp(rng.normal(0, 0.6, len(group))) if self.design == "weights" else None,
            cluster=cluster,
            cluster_stratum=None if cluster is None else np.zeros(cluster[-1] + 1, int),
        )

    def _networks(self, real: Group, rng: np.random.Generator) -> Floats:
        """(group, item, item). The largest eigenvalue stays within 0.02 of the real network's."""
        first, unit, count = real.network, 4 if real.is_binary else 1, len(self.sizes)
        edges, margin = to_edges(first), definiteness_margin(first)

        def is_like(network: Floats) -> bool:
            own = definiteness_margin(network)
            return real.is_binary or (own > _LEAST_MARGIN and abs(own - margin) <= 0.02)

        for _ in range(_ATTEMPTS):  # Early moves can leave no room for the last.
            last, left = first, self.moves
            for edge in rng.permutation(len(edges)).tolist():
                trial = moved(last, edge, -np.sign(edges[edge]) * self.by * unit)
                if left and is_like(trial):
                    last, left = trial, left - 1
            if not left:
                break
        assert not left
        parts = np.linspace(0, 1, count) if self.odd is None else np.eye(count)[self.odd]
        varies = rng.permutation(len(edges)) < self.scattered * len(edges)
        spreads = self.scatter * unit * np.geomspace(self.fan**-0.5, self.fan**0.5, count)
        networks = []
        for part, spread in zip(parts, spreads, strict=True):
            while True:
                scatter = to_matrices(rng.normal(0, spread, len(edges)) * varies, len(first))
                network = first + part * (last - first) + scatter
                if not spread or is_like(network):
                    break
            networks.append(network)
        return np.array(networks)


def _probits(shares: Floats) -> Floats:
    return ndtri(shares.clip(1e-4, 1 - 1e-4))


@dataclass(frozen=True)
class Parts:
    """Random parts of the first real group, of these sizes."""

    survey: str
    sizes: tuple[int, ...]

    def draw(self, folder: Path, rng: np.random.Generator) -> Study:
        real = real_groups(folder, self.survey)[0]
        group = np.repeat(np.arange(len(self.sizes)), self.sizes)
        answers = real.answers[rng.permutation(len(real.answers))[: len(group)]]
        categories = np.array([len(below) + 1 for below in real.shares])
        return Study(np.zeros((len(self.sizes), *real.network.shape)), categories, answers, group)
