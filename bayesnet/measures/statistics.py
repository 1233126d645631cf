"""What is compared between networks, for observed and resampled ones alike."""

from dataclasses import dataclass

import numpy as np

from bayesnet.measures.centrality import centralities
from bayesnet.numerics.arrays import Floats
from bayesnet.survey.sample import Sample


@dataclass(frozen=True, eq=False)
class Differences:
    """First group minus second, for each of the sample's pairs of groups.

    Attributes
    ----------
    edges : (..., pair, tested edge)
    structure : (..., pair)
        The largest absolute difference in a tested edge.
    global_strength : (..., pair)
        The signed difference in the sum of absolute tested edges.
    nodes : (..., pair, measure, focus item)
    measures : tuple of str
        The centralities in `nodes`.
    """

    edges: Floats
    structure: Floats
    global_strength: Floats
    nodes: Floats
    measures: tuple[str, ...]

    @property
    def overall(self) -> Floats:
        """(..., 2, pair): the absolute structure and global-strength statistics."""
        return np.stack([self.structure, np.abs(self.global_strength)], axis=-2)


def differences(sample: Sample, networks: Floats, *, nodes: bool = True) -> Differences:
    """Compare (..., group, edge) `networks`. Without `nodes`, no centrality is computed."""
    first, second = np.transpose(sample.group_pairs)
    tested = networks[..., sample.tested]
    edges = tested[..., first, :] - tested[..., second, :]
    strength = np.abs(tested).sum(axis=-1)

    shown = int(sample.focus.sum())
    measures = {}
    values = np.zeros((*networks.shape[:-1], 0, shown))
    if nodes:
        measures = centralities(networks[..., sample.focus_edges], shown, sample.communities)
        values = np.stack(list(measures.values()), axis=-2)
    return Differences(
        edges=edges,
        structure=np.abs(edges).max(axis=-1),
        global_strength=strength[..., first] - strength[..., second],
        nodes=values[..., first, :, :] - values[..., second, :, :],
        measures=tuple(measures),
    )
