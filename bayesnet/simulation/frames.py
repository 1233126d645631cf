"""The public simulator: a study as a DataFrame, with its truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from bayesnet.declaring import takes
from bayesnet.numerics.arrays import Floats, edge_ends, to_edges
from bayesnet.options import SeedOptions
from bayesnet.simulation.scenario import Scenario
from bayesnet.simulation.study import COVARIATES, Study, draw_study
from bayesnet.survey.reading.codebook import Codebook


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
        differences = to_edges(networks[a] - networks[b])
        rows += [
            (names[first[edge]], names[second[edge]], labels[a], labels[b], differences[edge])
            for edge in np.flatnonzero(differences)
        ]
    matrices = (pd.DataFrame(network, list(names), list(names)) for network in networks)
    return Truth(
        dict(zip(labels, matrices, strict=True)),
        pd.DataFrame(rows, columns=["item_a", "item_b", "group_a", "group_b", "true_difference"]),
    )


@dataclass(frozen=True, eq=False)
class SimulateCall(SeedOptions, Scenario):
    pass


@takes(SimulateCall)
def simulate(given: SimulateCall) -> Simulation:
    """Simulate groups ``g1``, ``g2``, ... answering items ``q1``, ``q2``, ... from known networks.

    `ceiling`, `shift` and `item_shift` move answer levels and change no network; groups between
    the first and the last move in proportion. A `selection` of 1 is strong. With `confounding`,
    the truth is the network that holds both covariates fixed.

    Returns
    -------
    Simulation
        The named tuple ``(data, truth)``.

    Examples
    --------
    >>> import bayesnet as bn
    >>> data, truth = bn.simulate([300, 400], items=8, differences=2, shift=0.5, rng=1)
    >>> data.shape, len(truth.differences)
    ((700, 9), 2)
    """
    study, network = draw_study(given, np.random.default_rng(given.rng)), given.network
    names = list(map(str, network.columns)) if isinstance(network, pd.DataFrame) else study.names
    data = _frame(study, names, given.family.simulator.first_code)
    Codebook(simulated=True).attach(data)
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
