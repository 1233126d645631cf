"""Taking sampling noise out of a measure.

Noise adds edges and opens short cuts, so a smaller group's network looks denser and tighter. What
it adds is read off networks that are all the pooled one, each with one group's own noise.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesnet.measures.contrasts import completed
from bayesnet.measures.likeness import likenesses
from bayesnet.measures.statistics import Statistic
from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.parallel import Running, in_threads
from bayesnet.survey.sample import Sample

# The relative SD of a correction, which is exact only if the groups share a network and their noise
# is known.
_DOUBT = 0.25


@dataclass(frozen=True, eq=False)
class Measures:
    """Several statistics of one network, along a last axis."""

    sample: Sample
    statistics: Sequence[Statistic]

    @property
    def rows(self) -> list[str]:
        """Their names, and then those of the measures of two networks."""
        return [*(each.name for each in self.statistics), *likenesses(self.sample)]

    def of_kind(self, of_correlations: bool) -> "Measures":
        chosen = [x for x in self.statistics if x.of_correlations == of_correlations]
        return Measures(self.sample, chosen)

    def merged(self, of_edges: Floats, of_correlations: Floats) -> Floats:
        """The values of the two kinds, in the order of `statistics`."""
        order = np.argsort([x.of_correlations for x in self.statistics], kind="stable")
        return np.concatenate([of_edges, of_correlations], axis=-1)[..., np.argsort(order)]

    def linked(self, edges: Floats) -> Floats:
        """(..., edge) to (..., statistic), each on the scale of its link."""
        return np.stack([x.link[0](x.function(edges, self.sample)) for x in self.statistics], -1)

    def of_networks(self, edges: Floats, correlations: Floats) -> Floats:
        """As `linked`, where each statistic takes the one that it is of."""
        kinds = self.of_kind(False).linked(edges), self.of_kind(True).linked(correlations)
        return self.merged(*kinds)

    def unlinked(self, values: Floats) -> Floats:
        each = zip(self.statistics, np.moveaxis(values, -1, 0), strict=True)
        return np.stack([np.clip(x.link[1](own), *x.bounds) for x, own in each], -1)


def added_by_noise(of_pooled: Floats, of_null: Floats, shares: Floats) -> Floats:
    """(2, group, statistic): the pooled network's own noise's part, and the rest of each group's.

    `of_null` has each group's mean under the null. With `shares` that follow precision, the average
    group has as many times the pool's noise as there are groups. The line through those two points
    gives the value with no noise.
    """
    beyond_pool = of_null - of_pooled
    return np.stack(np.broadcast_arrays(shares @ beyond_pool / (len(shares) - 1), beyond_pool))


def doubts(added: Floats, count: int, rng: np.random.Generator) -> Floats:
    """(draw, group, statistic) errors of a correction. They cancel between equally noisy groups.

    The pool's part is extrapolated along the noise's variance. Its SD is how far that is from
    extrapolating along the noise's SD, as suits a measure that folds small edges over.
    """
    in_pool, beyond_pool = rng.standard_normal((2, count, 1, added.shape[-1]), np.float32)
    return added.shape[1] ** 0.5 * added[0] * in_pool + _DOUBT * added[1] * beyond_pool


@dataclass(frozen=True, eq=False)
class Corrected:
    """Linked (group, statistic) `values`, what was `added_by_noise`, and draws of `errors`."""

    values: Floats
    added: Floats
    errors: Floats


def corrected(measures: Measures, estimates: Floats, errors: Floats, running: Running) -> Corrected:
    """From each group's (group, edge) `estimates`, and (draw, group, edge) draws of its errors."""
    sample = measures.sample
    precisions = 1 / (errors.var(axis=0) + 1e-12)
    if sample.unknown is not None:
        precisions[sample.unknown] = 1e-12
    shares = precisions / precisions.sum(axis=0)
    estimates, errors = completed(sample, estimates), completed(sample, errors)
    pooled = (shares * estimates).sum(axis=0)
    # The pooled network holds its own noise already.
    centre = pooled - np.einsum("ge,dge->de", shares, errors)

    def measure(group: int) -> list[Floats]:
        return [measures.linked(x + errors[:, group]) for x in (estimates[group], centre)]

    own, null = np.stack(in_threads(measure, range(len(estimates)), running), axis=2)
    added = added_by_noise(measures.linked(pooled), null.mean(axis=0), shares.mean(axis=1))
    values = measures.linked(estimates) - added.sum(axis=0)
    return Corrected(values, added, own - own.mean(axis=0))


def normal_like(deviations: Floats, count: int, rng: np.random.Generator) -> Floats:
    """`count` normal draws with the covariance of some (draw, ...) `deviations` from a mean."""
    mixing = rng.standard_normal((count, len(deviations)), np.float32)
    return np.tensordot(mixing, (deviations / (len(deviations) - 1) ** 0.5).astype("f4"), 1)
