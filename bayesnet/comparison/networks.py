"""Each group's lasso network, with labels."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from bayesnet.families.estimator import Fit, fit_groups
from bayesnet.measures.centrality import centralities
from bayesnet.numerics.arrays import Floats, to_edges, to_matrices
from bayesnet.records import NetworkRecord
from bayesnet.settings import Settings
from bayesnet.survey.sample import Note, Sample


def labelled_networks(
    sample: Sample, settings: Settings, fits: list[Fit]
) -> dict[str, NetworkRecord]:
    return {x: _labelled(sample, settings, g, fits[g]) for g, x in enumerate(sample.group_labels)}


def estimate_network(sample: Sample, settings: Settings) -> NetworkRecord:
    """Of a sample with one group."""
    return _labelled(sample, settings, 0, fit_groups(sample, settings.estimator(sample))[0])


def stacked_edges(networks: Mapping[str, NetworkRecord]) -> Floats:
    """(group, edge) among all items."""
    return np.array([to_edges(network.full_matrix.to_numpy()) for network in networks.values()])


def _labelled(sample: Sample, settings: Settings, group: int, fit: Fit) -> NetworkRecord:
    names, rows = sample.names, sample.rows(group)
    full = pd.DataFrame(to_matrices(fit.edges, len(names)), names, names)
    shown = full.loc[sample.focus, sample.focus]
    measures = centralities(to_edges(shown.to_numpy()), len(shown), sample.communities)
    label = sample.group_labels[group]
    correlations = (
        None if fit.correlations is None else pd.DataFrame(fit.correlations, names, names)
    )
    return NetworkRecord(
        label=label,
        model=settings.model,
        items=tuple(sample.focus_items),
        matrix=shown,
        full_matrix=full,
        centralities=pd.DataFrame(measures, shown.index),
        correlations=correlations,
        n=rows.stop - rows.start,
        effective_n=float(fit.effective_n),
        gamma=settings.gamma,
        penalty=float(fit.penalty),
        repair=float(fit.repair),
        notes=tuple(_notes(fit, f" of {label}" if len(sample.group_labels) > 1 else "", names)),
    )


def _notes(fit: Fit, whose: str, names: list[str]) -> Iterator[Note]:
    if fit.repair > 0:
        yield Note(
            "repaired",
            f"The correlation matrix{whose} was singular or nearly so, and was shrunk. "
            f"No correlation changed by more than {fit.repair:.3f}.",
        )
    if fit.correlations is not None:
        undefined = np.argwhere(np.triu(np.isnan(fit.correlations), 1))
        if len(undefined):
            first, second = (names[j] for j in undefined[0])
            yield Note(
                "repaired",
                f"{len(undefined)} of the correlations{whose}, such as {first} with {second}, "
                "were taken as 0, since an item did not vary among those who answered both.",
            )
    if not fit.edges.any():
        yield Note("caution", f"The lasso network{whose} is empty: no edge was worth its penalty.")
    if not fit.converged:
        yield Note("caution", f"The lasso{whose} stopped short of its tolerance.")
