"""Studies whose truth has the shape of a real survey, and halves of the real surveys themselves.

Each class draws a `Study`, given the folder of public surveys and a random generator.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import logit, ndtri

from bayesnet.families.ising.ridge import fit_ridge
from bayesnet.families.ising.simulator import centred_intercepts, ising_states
from bayesnet.families.latent_normal.estimation.correlations import correlate
from bayesnet.families.latent_normal.simulator import cut, latent_scores
from bayesnet.numerics.arrays import Floats, definiteness_margin, to_edges, to_matrices
from bayesnet.simulation.networks import moved
from bayesnet.simulation.study import Study

# The file, its items, and two groups.
SURVEYS = {
    "nonvoters": ("nonvoters.csv", "^Q[28]_", "party", ("Democrat", "Republican")),
    "bfi": ("bfi.csv", r"^[ACENO]\d", "gender", (2, 1)),
    "bfi-15": ("bfi.csv", r"^[ACE]\d", "gender", (2, 1)),
    "anes": ("anes2012_candidates.csv", "^[A-Z]", "candidate", ("Obama", "Romney")),
    "ess": (
        "ess9.csv",
        "^(P[eao]|Le|Ec|Go|De|Education$|He|Fa|Ci|Tr)",
        "Country",
        ("Germany", "Italy"),
    ),
    "gss": ("gss_panel.csv", "^con", "sex", (2, 1)),
}
_CLUSTER_SIZE, _CLUSTER_SHARE, _PAIR_SHARE = 10, 0.3, 0.6
# Two rows' errors in an edge correlate by their shared variance squared. Cutting the scores into
# four categories adds noise of its own, and leaves about a third of that.
_KEPT = 1 / 3


@dataclass(frozen=True, eq=False)
class Group:
    """One real group: its answers from 0, its unshrunk network, and its cumulative shares."""

    answers: Floats
    network: Floats
    shares: list[Floats]

    @property
    def is_binary(self) -> bool:
        return all(len(below) == 1 for below in self.shares)


@cache
def real_groups(folder: Path, survey: str) -> list[Group]:
    file, items, by, labels = SURVEYS[survey]
    frame = pd.read_csv(folder / file)
    codes = frame.filter(regex=items).replace(-1, np.nan).rank(method="dense") - 1
    categories, groups = codes.nunique().to_numpy(), []
    for label in labels:
        answers = codes[frame[by] == label].dropna(how="all").to_numpy()
        if categories.max() == 2:
            complete = answers[~np.isnan(answers).any(axis=1)]
            design = np.column_stack([np.ones(len(complete)), complete])
            slopes = fit_ridge(design, np.ones_like(complete))[:, 1:]
            network = (slopes + slopes.T) / 2
        else:
            precision = np.linalg.inv(correlate(answers, categories, None))
            network = -precision / np.sqrt(np.outer(np.diag(precision), np.diag(precision)))
        np.fill_diagonal(network, 0)
        shares = [
            np.array([np.mean(column[~np.isnan(column)] <= k) for k in range(count - 1)])
            for column, count in zip(answers.T, categories, strict=True)
        ]
        groups.append(Group(answers, network, shares))
    return groups


@dataclass(frozen=True)
class RealShaped:
    """The first real group's network in both groups, the second at its own answer levels.

    Attributes
    ----------
    size : people in each group; under a `design`, as many as give that effective size
    moves, by : edges moved towards and through zero in the second group (log odds: four times `by`)
    noise : the SD by which every edge is moved besides
    own : take the second real group's own network in place of the first's
    design : "near-equal weights", "weights", "clusters" or "pairs"
    artefact : in the second group: "straight", "random", "yea-saying", "extreme" or "skip"
    """

    survey: str
    size: int = 700
    moves: int = 0
    by: float = 0.2
    noise: float = 0.0
    own: bool = False
    design: str = ""
    artefact: str = ""

    def draw(self, folder: Path, rng: np.random.Generator) -> Study:
        groups = real_groups(folder, self.survey)
        first = groups[0].network
        networks = [first, groups[1].network if self.own else self._moved(groups[0], rng)]
        log_sd = {"near-equal weights": 0.1, "weights": 0.6}.get(self.design, 0.0)
        inflation = {
            "weights": np.exp(log_sd**2),
            "clusters": 1 + (_CLUSTER_SIZE - 1) * _CLUSTER_SHARE**2 * _KEPT,
            "pairs": 1 - _PAIR_SHARE**2 * _KEPT,
        }.get(self.design, 1)
        n, p = round(self.size * inflation), len(first)
        noise, cluster = rng.standard_normal((2, n, p)), np.arange(2 * n) // _CLUSTER_SIZE
        if self.design in ("pairs", "clusters"):
            paired = self.design == "pairs"
            share = _PAIR_SHARE if paired else _CLUSTER_SHARE
            common = rng.standard_normal((2 * n, p))[np.arange(2 * n) % n if paired else cluster]
            noise = np.sqrt(share) * common.reshape(2, n, p) + np.sqrt(1 - share) * noise
        answers = [
            drawn_answers(group, network, own, artefact, rng)
            for group, network, own, artefact in zip(
                groups, networks, noise, ("", self.artefact), strict=True
            )
        ]
        clustered = self.design == "clusters"
        return Study(
            networks=np.array(networks),
            categories=np.array([len(below) + 1 for below in groups[0].shares]),
            answers=np.concatenate(answers),
            group=np.repeat([0, 1], n),
            weights=np.exp(rng.normal(0, log_sd, 2 * n)) if log_sd else None,
            person=np.arange(2 * n) % n if self.design == "pairs" else None,
            cluster=cluster if clustered else None,
            cluster_stratum=np.zeros(cluster[-1] + 1, int) if clustered else None,
        )

    def _moved(self, group: Group, rng: np.random.Generator) -> Floats:
        """The largest eigenvalue stays within 0.02, so the general factor keeps its strength."""
        first, unit = group.network, 4 if group.is_binary else 1

        def is_like(network: Floats) -> bool:
            if group.is_binary:
                return True
            margin = definiteness_margin(network)
            return margin > 0.01 and abs(margin - definiteness_margin(first)) <= 0.02

        edges = to_edges(first)
        while True:
            network = first + to_matrices(rng.normal(0, self.noise * unit, len(edges)), len(first))
            if is_like(network):
                break
        left = self.moves
        for edge in rng.permutation(len(edges)).tolist():
            trial = moved(network, edge, -np.sign(edges[edge]) * self.by * unit)
            if left and is_like(trial):
                network, left = trial, left - 1
        assert not left
        return network


def drawn_answers(
    group: Group, network: Floats, noise: Floats, artefact: str, rng: np.random.Generator
) -> Floats:
    n, p = noise.shape
    counts = np.array([len(below) + 1 for below in group.shares])
    if group.is_binary:
        states, mass = yes_no_states(network, 1 - np.concatenate(group.shares))
        answers = states[rng.choice(len(states), n, p=mass)]
    else:
        scores = latent_scores(network, noise, rng)
        if artefact == "yea-saying":
            scores += rng.normal(0, 0.35, (n, 1))
        if artefact == "extreme":  # about the middle of the answer scale
            middle = np.array([np.median(ndtri(below)) for below in group.shares])
            scores = middle + (scores - middle) * np.exp(rng.normal(0, 0.4, (n, 1)))
        answers = cut(scores, [ndtri(below) for below in group.shares]).astype(float)
    if artefact == "straight":
        rows = rng.random(n) < 0.04
        answers[rows] = np.floor(rng.random((rows.sum(), 1)) * counts)
    if artefact == "random":
        rows = rng.random(n) < 0.1
        answers[rows] = np.floor(rng.random((rows.sum(), p)) * counts)
    if artefact == "skip":  # The third item is put only to those high on the second, or on either.
        low = answers[:, 1] < np.quantile(answers[:, 1], 0.6)
        answers[~answers[:, :2].any(axis=1) if group.is_binary else low, 2] = np.nan
    return answers


def yes_no_states(couplings: Floats, rates: Floats) -> tuple[Floats, Floats]:
    """Every answer pattern and its probability, with the intercepts that give these rates."""
    intercepts = centred_intercepts(couplings, rates)
    states, mass = ising_states(couplings, intercepts)
    for item in list(range(len(rates))) * 60:
        mass *= np.exp(states[:, item] * (logit(rates[item]) - logit(mass @ states[:, item])))
        mass /= mass.sum()
    return states, mass


@dataclass(frozen=True)
class Halves:
    """Random halves of the first real group. `recut` coarsens each half at its own points."""

    survey: str
    recut: bool = False
    size: int = 1000

    def draw(self, folder: Path, rng: np.random.Generator) -> Study:
        groups = real_groups(folder, self.survey)
        whole = np.concatenate([x.answers for x in groups]) if self.recut else groups[0].answers
        n, p = min(self.size, len(whole) // 2), whole.shape[1]
        answers = whole[rng.permutation(len(whole))[: 2 * n]]
        categories = np.array([len(below) + 1 for below in groups[0].shares])
        if self.recut:
            for half, cuts in zip(
                np.split(answers, 2), ([0.5, 1.5, 3.5], [1.5, 3.5, 4.5]), strict=True
            ):
                half[:] = np.where(np.isnan(half), np.nan, np.digitize(half, cuts))
            categories = np.full(p, 4)
        return Study(np.zeros((2, p, p)), categories, answers, np.repeat([0, 1], n))


@dataclass(frozen=True)
class Haslbeck:
    """After Haslbeck (2022): 17 normal items, with 20 random edges raised in one group."""

    by: float
    size: int

    def draw(self, folder: Path | None, rng: np.random.Generator) -> Study:
        p, count = 17, 136
        while True:
            edges = rng.uniform(-0.2, 0.4, count) * (rng.random(count) < 0.2)
            raised = edges + self.by * (rng.permutation(count) < 20)
            networks = to_matrices(np.array([edges, raised]), p)
            if min(map(definiteness_margin, networks)) > 0:
                break
        scores = [latent_scores(x, rng.standard_normal((self.size, p)), rng) for x in networks]
        return Study(
            networks, np.zeros(p, int), np.concatenate(scores), np.repeat([0, 1], self.size)
        )


A = RealShaped("nonvoters", moves=4)
B = RealShaped("nonvoters", own=True)
C = Haslbeck(0.1, 795), Haslbeck(0.2, 431)
