"""What is taken from each group's fit, observed or resampled, to be tested."""

from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from bayesnet.families.estimator import Fit
from bayesnet.measures.centrality import centralities
from bayesnet.measures.contrasts import completed
from bayesnet.measures.statistics import STATISTICS
from bayesnet.numerics.arrays import Floats
from bayesnet.resampling.overall import fisher_z
from bayesnet.survey.sample import Sample

Kind = TypeVar("Kind")


class Quantities(NamedTuple, Generic[Kind]):
    """All that is tested. `statistics` are those of one network."""

    statistics: Kind
    edges: Kind
    debiased: Kind
    fisher_z: Kind
    nodes: Kind


def quantities(sample: Sample, resamples: list[list[Fit]], nodes: bool) -> Quantities[Floats]:
    """Each is (resample, group, ...)."""
    z = np.array([[fisher_z(fit, sample.tested) for fit in fits] for fits in resamples])
    networks = completed(sample, np.array([[fit.edges for fit in fits] for fits in resamples]))
    debiased = completed(sample, np.array([[fit.debiased for fit in fits] for fits in resamples]))
    shown = int(sample.focus.sum())
    central = np.zeros((*networks.shape[:-1], 0, shown))
    if nodes:
        found = centralities(networks[..., sample.focus_edges], shown, sample.communities)
        central = np.stack(list(found.values()), axis=-2)
    statistics = [x.function(networks, sample) for x in STATISTICS.values() if not x.is_distance]
    return Quantities(
        np.stack(statistics, axis=-1), networks[..., sample.tested], debiased[..., sample.tested],
        completed(sample, z) if z.size else z, central,
    )  # fmt: skip


def unknown_quantities(sample: Sample) -> Quantities[Any]:
    """What groups cannot estimate, in shapes that broadcast against their quantities."""
    edges = False if sample.unknown is None else sample.unknown[:, sample.tested]
    return Quantities(False, edges, edges, edges, sample.unknown_items[:, None, sample.focus])


def global_statistics(sample: Sample, of_networks: Floats, edges: Floats) -> Floats:
    """(statistic, ..., contrast) absolute values, from the contrasts in those two quantities."""
    every = np.zeros((*edges.shape[:-1], len(sample.tested)))
    every[..., sample.tested] = edges
    signed = iter(np.moveaxis(of_networks, -1, 0))
    each = STATISTICS.values()
    return np.abs([x.function(every, sample) if x.is_distance else next(signed) for x in each])
