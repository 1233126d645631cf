"""Posterior draws of global strength and centralities.

Summing a wide fit's absolute edges would sum its noise, and the sparse fit's differences are too
sure of themselves. So each draw takes which edges exist, their signs and their average over groups
from the sparse fit, and each group's departure from that average from the wide fit.
"""

from dataclasses import dataclass

import numpy as np

from bayesnet.arrays import Floats
from bayesnet.estimation.centrality import centralities
from bayesnet.sample import Sample

PATH_MEASURES = ("closeness", "betweenness")


@dataclass(frozen=True, eq=False)
class NetworkDraws:
    """`nodes` and `sparse_nodes` are (chain, draw, group, measure, focus item)."""

    measures: tuple[str, ...]
    nodes: Floats
    sparse_nodes: Floats
    global_strength: Floats  # (chain, draw, group)


def network_draws(sample: Sample, sparse: Floats, wide: Floats) -> NetworkDraws:
    """From (chain, draw, group, edge) weights. The wide draws are recycled to match the sparse."""
    shown, count = sample.focus_edges, int(sample.focus.sum())
    people = np.array([sample.effective_size(g) for g in range(len(sample.group_labels))])
    shares = (people / people.sum()).astype(np.float32)
    nodes, sparse_nodes, strength = [], [], []
    for c, chain in enumerate(sparse):
        signs, sizes = np.sign(chain), wide[c % len(wide)][np.arange(len(chain)) % wide.shape[1]]
        sizes += (shares @ (chain - sizes))[:, None]
        sizes *= signs
        strength.append(sizes.compress(sample.tested, axis=-1).sum(axis=-1))
        signs, sizes = signs.compress(shown, axis=-1), sizes.compress(shown, axis=-1)
        found = centralities(chain.compress(shown, axis=-1), count, sample.communities)
        sparse_nodes.append(np.stack(list(found.values()), axis=-2))
        signed = [name for name in found if name.endswith("expected_influence")]
        found |= centralities(signs * sizes, count, sample.communities, signed)
        # Sizes that noise has made negative stay so: clipping them would favour a smaller group.
        sums = centralities(sizes, count, sample.communities, signed)
        found |= {name.replace("expected_influence", "strength"): sums[name] for name in signed}
        found |= centralities(np.maximum(sizes, 0), count, None, PATH_MEASURES)
        nodes.append(np.stack(list(found.values()), axis=-2))
    measures, measured, shrunk = tuple(found), np.array(nodes), np.array(sparse_nodes)
    # Noise opens short cuts, more so in a smaller group, so closeness keeps the sparse fit's mean.
    closeness = np.s_[:, :, :, measures.index("closeness")]
    excess = (measured[closeness] - shrunk[closeness]).mean(axis=(0, 1))
    measured[closeness] = np.maximum(measured[closeness] - excess, 0)
    return NetworkDraws(measures, measured, shrunk, np.array(strength))
