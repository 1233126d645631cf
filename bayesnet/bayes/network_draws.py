"""Posterior draws of global statistics and centralities.

Summing a wide fit's absolute edges would sum its noise, and the sparse fit's differences are too
sure of themselves. So each draw takes which edges exist, their signs and their average over groups
from the sparse fit, and each group's departure from that average from the wide fit.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from bayesnet.measures.centrality import centralities
from bayesnet.measures.statistics import STATISTICS
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.parallel import Running, in_threads
from bayesnet.survey.sample import Sample

PATH_MEASURES = ("closeness", "betweenness")
_BLOCK = 100  # draws measured at a time


@dataclass(frozen=True, eq=False)
class NetworkDraws:
    """`nodes` and `sparse_nodes` are (chain, draw, group, measure, focus item)."""

    measures: tuple[str, ...]
    nodes: Floats
    sparse_nodes: Floats
    statistics: dict[str, Floats]  # (chain, draw, group), of those that measure one network

    @property
    def hubs(self) -> Floats:
        """(chain, draw, group, focus item): 1 for the strongest item, with ties shared."""
        strength = self.nodes[:, :, :, self.measures.index("strength")]
        strongest = strength == strength.max(axis=-1, keepdims=True)
        return strongest / strongest.sum(axis=-1, keepdims=True)


def network_draws(sample: Sample, sparse: Floats, wide: Floats, running: Running) -> NetworkDraws:
    """From (chain, draw, group, edge) weights."""
    chains, draws = sparse.shape[:2]
    people = sample.effective_sizes
    shares = (people / people.sum()).astype(np.float32)

    def measure(block: tuple[int, int]) -> NetworkDraws:
        chain, start = block
        places = np.arange(start, min(start + _BLOCK, draws))
        return _measure(sample, shares, sparse[chain, places], recycled(wide, chain, places))

    blocks = in_threads(measure, product(range(chains), range(0, draws, _BLOCK)), running)

    def whole(parts: list[Floats]) -> Floats:
        return np.concatenate(parts).reshape(chains, draws, *parts[0].shape[1:])

    measures = blocks[0].measures
    measured, shrunk = whole([b.nodes for b in blocks]), whole([b.sparse_nodes for b in blocks])
    # Noise opens short cuts, more so in a smaller group, so closeness keeps the sparse fit's mean.
    closeness = np.s_[:, :, :, measures.index("closeness")]
    excess = (measured[closeness] - shrunk[closeness]).mean(axis=(0, 1))
    measured[closeness] = np.maximum(measured[closeness] - excess, 0)
    statistics = {x: whole([b.statistics[x] for b in blocks]) for x in blocks[0].statistics}
    return NetworkDraws(measures, measured, shrunk, statistics)


def recycled(wide: Floats, chain: int, places: Ints) -> Floats:
    """A copy of the wide draws that go with these sparse ones, of which there may be more."""
    return wide[chain % len(wide), places % wide.shape[1]]


def _measure(sample: Sample, shares: Floats, sparse: Floats, sizes: Floats) -> NetworkDraws:
    """One block of draws, with no chain axis. `sizes` holds the wide ones, and is overwritten."""
    shown, count, communities = sample.focus_edges, int(sample.focus.sum()), sample.communities
    signs = np.sign(sparse)
    sizes += (shares @ (sparse - sizes))[:, None]
    sizes *= signs
    statistics = {
        name: each.of_sizes(sizes, sample)
        if each.of_sizes
        else each.function(signs * sizes, sample)
        for name, each in STATISTICS.items()
        if not each.is_distance
    }
    signs, sizes = signs.compress(shown, axis=-1), sizes.compress(shown, axis=-1)
    found = centralities(sparse.compress(shown, axis=-1), count, communities)
    sparse_nodes = np.stack(list(found.values()), axis=-2)
    signed = [name for name in found if name.endswith("expected_influence")]
    found |= centralities(signs * sizes, count, communities, signed)
    # Sizes that noise has made negative stay so: clipping them would favour a smaller group.
    sums = centralities(sizes, count, communities, signed)
    found |= {name.replace("expected_influence", "strength"): sums[name] for name in signed}
    found |= centralities(np.maximum(sizes, 0), count, None, PATH_MEASURES)
    return NetworkDraws(
        tuple(found), np.stack(list(found.values()), axis=-2), sparse_nodes, statistics
    )
