"""The global statistics. An entry in `STATISTICS` is tested, estimated, worded and drawn."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bayesnet.measures.contrasts import contrasts_of
from bayesnet.numerics.arrays import Floats
from bayesnet.survey.sample import Sample

OfEdges = Callable[[Floats, Sample], Floats]  # (..., edge) among all items, to (...)


@dataclass(frozen=True)
class Statistic:
    """One number for the difference between networks.

    Attributes
    ----------
    name, label, meaning : str
        Its row in the tables, its title, and its definition, in which ``{edges}`` is filled in.
    function
        Of one network, whose value is then contrasted between groups.
    is_distance : bool
        Whether `function` takes a contrast's edge differences instead. It then has no sign.
    of_sizes : function, optional
        For the posterior of a sum of absolute edges: the same sum, from edge sizes that noise may
        have made negative. Folding those over would favour a smaller group.
    """

    name: str
    label: str
    meaning: str
    function: OfEdges
    is_distance: bool = False
    of_sizes: OfEdges | None = None

    def between(self, sample: Sample, networks: Floats) -> Floats:
        """(..., group, edge) to (..., contrast)."""
        contrasts = contrasts_of(sample)
        if self.is_distance:
            return np.stack([self.function(c.of(networks, -2), sample) for c in contrasts], -1)
        values = self.function(networks, sample)
        return np.stack([contrast.of(values, -1) for contrast in contrasts], -1)


def _tested(edges: Floats, sample: Sample) -> Floats:
    return edges.compress(sample.tested, axis=-1)


STATISTICS = {
    statistic.name: statistic
    for statistic in (
        Statistic(
            "structure",
            "Structure",
            "largest edge difference",
            lambda differences, sample: np.abs(_tested(differences, sample)).max(axis=-1),
            is_distance=True,
        ),
        Statistic(
            "global_strength",
            "Global strength",
            "sum of absolute {edges}",
            lambda edges, sample: np.abs(edges[..., sample.tested]).sum(axis=-1),
            of_sizes=lambda sizes, sample: _tested(sizes, sample).sum(axis=-1),
        ),
    )
}


OVERALL = "overall"  # It decides the headline. It is no function of networks, so no `Statistic`.


def global_tests() -> dict[str, str]:
    """The name and label of each row of the tests."""
    return {name: each.label for name, each in STATISTICS.items()} | {OVERALL: "Overall"}


def global_differences(sample: Sample, networks: Floats) -> Floats:
    """(..., group, edge) to the absolute (..., statistic, contrast) values that are tested."""
    return np.abs(np.stack([each.between(sample, networks) for each in STATISTICS.values()], -2))
