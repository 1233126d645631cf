"""What a global statistic is, and the two that are tested as published, on lasso networks."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bayesnet.measures.contrasts import contrasts_of
from bayesnet.numerics.arrays import Floats
from bayesnet.survey.sample import Sample

OfEdges = Callable[[Floats, Sample], Floats]  # (..., edge) among all items, to (...)
Link = tuple[Callable[[Floats], Floats], Callable[[Floats], Floats]]  # there, and back
Kind = Literal["test", "measure", "block", "own", "likeness"]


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
    kind : str
        As in `Comparison.tests`.
    of_correlations : bool
        Whether `function` takes the items' correlations in place of edges.
    counts_sizes : bool
        Whether it takes edges by their sizes, so that noise counts where there is no edge.
    link : pair of functions
        To the scale on which noise adds about the same to any network's value, and back.
    bounds : tuple of float
        The values that it can take.
    """

    name: str
    label: str
    meaning: str
    function: OfEdges
    is_distance: bool = False
    of_sizes: OfEdges | None = None
    kind: Kind = "test"
    of_correlations: bool = False
    counts_sizes: bool = False
    link: Link = (np.asarray, np.asarray)
    bounds: tuple[float, float] = (-np.inf, np.inf)

    def linked(self, edges: Floats, sample: Sample) -> Floats:
        return self.link[0](self.function(edges, sample))

    def between(self, sample: Sample, networks: Floats) -> Floats:
        """(..., group, edge) to (..., contrast)."""
        contrasts = contrasts_of(sample)
        if self.is_distance:
            return np.stack([self.function(c.of(networks, -2), sample) for c in contrasts], -1)
        values = self.function(networks, sample)
        return np.stack([contrast.of(values, -1) for contrast in contrasts], -1)


def tested(edges: Floats, sample: Sample) -> Floats:
    return edges.compress(sample.tested, axis=-1)


STATISTICS = {
    statistic.name: statistic
    for statistic in (
        Statistic(
            "structure",
            "Structure",
            "largest edge difference",
            lambda differences, sample: np.abs(tested(differences, sample)).max(axis=-1),
            is_distance=True,
        ),
        Statistic(
            "global_strength",
            "Global strength",
            "sum of absolute {edges}",
            lambda edges, sample: np.abs(edges[..., sample.tested]).sum(axis=-1),
            of_sizes=lambda sizes, sample: tested(sizes, sample).sum(axis=-1),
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
