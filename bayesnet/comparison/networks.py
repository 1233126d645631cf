"""Each group's lasso network, with labels."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from bayesnet.families.estimator import Fit, fit_groups
from bayesnet.measures.centrality import centralities
from bayesnet.messages import Message, Option
from bayesnet.numerics.arrays import Floats, to_edges, to_matrices
from bayesnet.phrases import joined
from bayesnet.results import Census, Network
from bayesnet.settings import Settings
from bayesnet.survey.sample import Note, Sample

_MOST_NOTED_SINGLY = 3


def labelled_networks(sample: Sample, settings: Settings, fits: list[Fit]) -> list[Network]:
    """They describe the sample, but do not hold its rows."""
    described, census = sample.without_rows(), Census.of(sample)
    sizes = np.diff(sample.row_starts).tolist()
    called_for = replace(settings, pairwise=False).estimator(sample).corrections(sample.names)
    return [
        _with_corrections(_labelled(described, census, settings, *group), called_for)
        for group in zip(sample.group_labels, sizes, fits, strict=True)
    ]


def estimate_network(sample: Sample, settings: Settings) -> Network:
    """Of a sample with one group."""
    (network,) = labelled_networks(sample, settings, fit_groups(sample, settings.estimator(sample)))
    return replace(network, sample=sample, notes=(*sample.notes, *network.notes))


def matrix_network(sample: Sample, settings: Settings, fit: Fit) -> Network:
    """Of a sample that has only correlations."""
    (label,) = sample.group_labels
    network = _labelled(sample, Census.of(sample), settings, label, round(fit.effective_n), fit)
    return replace(network, notes=(*sample.notes, *network.notes))


def stacked_edges(networks: Iterable[Network]) -> Floats:
    """(group, edge) among all items."""
    return np.array([to_edges(network.full_matrix.to_numpy()) for network in networks])


def _with_corrections(network: Network, called_for: list[str]) -> Network:
    if not called_for:
        return network
    if network.settings.pairwise:
        message = Message(
            "These answers have skip patterns or rare answers that ", Option("pairwise", True),
            " leaves uncorrected, so edges and tests may mislead.",
        )  # fmt: skip
        return replace(network, notes=(Note("caution", message), *network.notes))
    notes = (*(Note("caution", sentence) for sentence in called_for), *network.notes)
    return replace(network, corrections=tuple(called_for), notes=notes)


def _labelled(
    sample: Sample, census: Census, settings: Settings, label: str, n: int, fit: Fit
) -> Network:
    names = sample.names
    full = pd.DataFrame(to_matrices(fit.edges, len(names)), names, names)
    shown = full.loc[sample.focus, sample.focus]
    measures = centralities(to_edges(shown.to_numpy()), len(shown), sample.communities)
    correlations = (
        None if fit.correlations is None else pd.DataFrame(fit.correlations, names, names)
    )
    return Network(
        label=label,
        sample=sample,
        census=census,
        settings=settings,
        matrix=shown,
        full_matrix=full,
        centralities=pd.DataFrame(measures, shown.index),
        correlations=correlations,
        n=n,
        effective_n=float(fit.effective_n),
        penalty=float(fit.penalty),
        repair=float(fit.repair),
        notes=tuple(note for _, note in _troubles(sample, label, fit)),
    )


def joint_notes(sample: Sample, networks: Iterable[Network], fits: list[Fit]) -> list[Note]:
    """All the networks' notes, with one for a trouble that many groups share."""
    notes = dict.fromkeys(note for network in networks for note in network.notes)
    shared: dict[str, dict[str, Note]] = defaultdict(dict)
    for label, fit in zip(sample.group_labels, fits, strict=True):
        for clause, note in _troubles(sample, label, fit):
            shared[clause][label] = note
    for clause, own in shared.items():
        if len(own) > _MOST_NOTED_SINGLY:
            notes = {note: None for note in notes if note not in own.values()}
            kind = next(iter(own.values())).kind
            notes[Note(kind, f"In {len(own)} groups ({joined(own, 6)}) {clause}.")] = None
    return list(notes)


def _troubles(sample: Sample, label: str, fit: Fit) -> Iterator[tuple[str, Note]]:
    """Each as a clause that holds for any group, and as this group's note."""
    names, whose = sample.names, f" of {label}" * (len(sample.group_labels) > 1)
    if fit.repair > 0 and fit.correlations is not None:
        # The items that make up the direction with the least variance.
        loadings = np.abs(np.linalg.eigh(np.nan_to_num(fit.correlations))[1][:, 0])
        behind = [names[j] for j in np.argsort(-loadings) if 2 * loadings[j] > loadings.max()]
        yield "the correlation matrix was singular or nearly so, and was shrunk", Note(
            "repaired",
            f"The correlation matrix{whose} was singular or nearly so, chiefly through "
            f"{joined(behind, 5)}, and was shrunk. No correlation changed by more than "
            f"{fit.repair:.3f}.",
        )  # fmt: skip
    if fit.correlations is not None:
        undefined = np.argwhere(np.triu(np.isnan(fit.correlations), 1))
        if len(undefined):
            first, second = (names[j] for j in undefined[0])
            yield "the lasso took some undefined correlations as 0", Note(
                "repaired",
                f"{len(undefined)} of the correlations{whose}, such as {first} with {second}, "
                "were taken as 0, since an item did not vary among those who answered both.",
            )  # fmt: skip
    if not fit.edges.any():
        empty = "is empty: no edge was worth its penalty"
        yield f"the lasso network {empty}", Note("caution", f"The lasso network{whose} {empty}.")
    if not fit.converged:
        short = "stopped short of its tolerance"
        yield f"the lasso {short}", Note("caution", f"The lasso{whose} {short}.")
