"""The public simulator: a study as a DataFrame, with its truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bayesnet.numerics.arrays import Floats, edge_ends, to_edges
from bayesnet.simulation.networks import checked_network
from bayesnet.simulation.scenario import Latent, Missingness, Scenario, simulated_family
from bayesnet.simulation.study import COVARIATES, Study, draw_study


@dataclass(frozen=True, eq=False)
class Truth:
    """The populations behind simulated answers.

    Attributes
    ----------
    networks : dict
        Group label to an items-by-items DataFrame of partial correlations, or of log odds.
    differences : DataFrame
        A row per pair of groups and edge that differs: ``item_a``, ``item_b``, ``group_a``,
        ``group_b`` and ``true_difference`` (a minus b). It merges with ``Comparison.edges``.
    actions : Truth or None
        In the simulated poll, the same for its yes/no items.
    """

    networks: dict[str, pd.DataFrame]
    differences: pd.DataFrame
    actions: "Truth | None" = None


class Simulation(NamedTuple):
    """Simulated answers, a row per respondent, and the truth behind them."""

    data: pd.DataFrame
    truth: Truth


def labelled_truth(networks: Floats, names: Sequence[str], labels: Sequence[str]) -> Truth:
    first, second = edge_ends(len(names))
    rows = []
    for a, b in combinations(range(len(labels)), 2):
        gaps = to_edges(networks[a] - networks[b])
        rows += [
            (names[first[edge]], names[second[edge]], labels[a], labels[b], gaps[edge])
            for edge in np.flatnonzero(gaps)
        ]
    matrices = (pd.DataFrame(network, list(names), list(names)) for network in networks)
    return Truth(
        dict(zip(labels, matrices, strict=True)),
        pd.DataFrame(rows, columns=["item_a", "item_b", "group_a", "group_b", "true_difference"]),
    )


def simulate(
    sizes: Sequence[int] = (500, 500),
    *,
    items: int = 12,
    model: str = "ordinal",
    network: ArrayLike | None = None,
    density: float | None = None,
    differences: int = 0,
    difference: float | None = None,
    categories: int | Sequence[int] = 5,
    ceiling: float = 0.0,
    shift: float = 0.0,
    item_shift: float = 0.0,
    latent: Latent = "normal",
    missing_rate: float = 0.0,
    missingness: Missingness = "random",
    selection: float = 0.0,
    clusters: int = 0,
    strata: int = 1,
    cluster_share: float = 0.3,
    paired: bool = False,
    pair_share: float = 0.6,
    seen_once: float = 0.0,
    confounding: float = 0.0,
    rng: int | np.random.Generator | None = None,
) -> Simulation:
    """Simulate groups ``g1``, ``g2``, ... answering items ``q1``, ``q2``, ... from known networks.

    Parameters
    ----------
    sizes
        The rows in each group.
    items, model, categories
        Ordinal items are latent normals cut into `categories` (one count, or one for each item;
        0 is continuous) and coded from 1. Ising items are coded 0 and 1.
    network, density
        A matrix of partial correlations, or log odds, which sets `items`. Without one, a share
        `density` of the edges is drawn at random; by default, about 3.5 for each item.
    differences, difference
        How many edges differ in the last group, and by how much (0.25, or 1 in log odds).
    ceiling, shift, item_shift
        Levels, in latent SDs or log odds. `ceiling` raises all answers. `shift` raises the last
        group's, and `item_shift` raises some of its items and lowers the rest. Groups between
        the first and the last move in proportion. None of these changes a network.
    latent
        "skewed" and "heavy" (Student's t) break the assumption of normal latent scores.
    missing_rate, missingness
        Answers are missing at "random", or depending on "answers" to the first item. "ballots"
        also leaves a third of the items off each person's questionnaire.
    selection
        How strongly the first two answers decide who is sampled; 1 is strong. Adds ``weight``.
    clusters, strata, cluster_share
        Adds ``cluster`` and ``stratum``. A cluster's members share that much of their variance.
    paired, pair_share, seen_once
        Adds ``person``. A person's rows share `pair_share` of their variance, and a share
        `seen_once` of the smallest group is in no other.
    confounding
        The effect on every item of ``age`` and ``urban``, which differ between the groups. The
        truth is the network that holds both fixed.

    Examples
    --------
    >>> data, truth = simulate([300, 400], items=8, differences=2, shift=0.5, rng=1)
    >>> data.shape, len(truth.differences)
    ((700, 9), 2)
    """
    options = {name: value for name, value in locals().items() if name != "rng"}
    if network is not None:
        matrix = checked_network(network, simulated_family(model))
        options |= {"network": matrix, "items": len(matrix)}
    study = draw_study(Scenario(**options), np.random.default_rng(rng))
    names = list(map(str, network.columns)) if isinstance(network, pd.DataFrame) else study.names
    data = _frame(study, names, simulated_family(model).simulator.first_code)
    return Simulation(data, labelled_truth(study.networks, names, study.labels))


def _frame(study: Study, names: Sequence[str], first_code: int) -> pd.DataFrame:
    design = {"group": np.array(study.labels)[study.group]}
    if study.weights is not None:
        design["weight"] = study.weights
    if study.person is not None:
        design["person"] = study.person
    if study.cluster is not None and study.cluster_stratum is not None:
        design |= {"cluster": study.cluster, "stratum": study.cluster_stratum[study.cluster]}
    if study.covariates is not None:
        design |= dict(zip(COVARIATES, study.covariates.T, strict=True))
    answers = pd.DataFrame(study.answers + first_code * (study.categories > 0), columns=list(names))
    return pd.concat([answers, pd.DataFrame(design)], axis=1)
