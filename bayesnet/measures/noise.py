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
_SHORT_STEP = 0.1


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
        return np.stack([x.linked(edges, self.sample) for x in self.statistics], -1)

    def of_networks(self, edges: Floats, correlations: Floats) -> Floats:
        """As `linked`, where each statistic takes the one that it is of."""
        kinds = self.of_kind(False).linked(edges), self.of_kind(True).linked(correlations)
        return self.merged(*kinds)

    def unlinked(self, values: Floats) -> Floats:
        each = zip(self.statistics, np.moveaxis(values, -1, 0), strict=True)
        return np.stack([np.clip(x.link[1](own), *x.bounds) for x, own in each], -1)


@dataclass(frozen=True, eq=False)
class Correction:
    """What noise adds to linked values: the pooled network's own noise, and each group's besides.

    `in_pool` is (statistic,), and `beyond_pool` is (group, statistic).
    """

    in_pool: Floats
    beyond_pool: Floats

    @classmethod
    def of(cls, of_pooled: Floats, of_null: Floats, shares: Floats) -> "Correction":
        """`of_null` has each group's mean under the null.

        With `shares` that follow precision, the average group has as many times the pool's noise as
        there are groups. The line through those two points gives the value with no noise.
        """
        beyond_pool = of_null - of_pooled
        return cls(shares @ beyond_pool / (len(shares) - 1), beyond_pool)

    @property
    def total(self) -> Floats:
        return self.in_pool + self.beyond_pool

    def errors(self, count: int, rng: np.random.Generator) -> Floats:
        """(draw, group, statistic). They cancel between equally noisy groups."""
        return _DOUBT * self.beyond_pool * rng.standard_normal((count, 1, len(self.in_pool)))


@dataclass(frozen=True, eq=False)
class Corrected:
    """Linked (group, statistic) `values`, and (draw, group, statistic) sampling `errors`.

    `shared_error` (group, statistic) is the SD of one more, which moves all groups together.
    """

    values: Floats
    correction: Correction
    errors: Floats
    shared_error: Floats

    def deviations(self, count: int, rng: np.random.Generator) -> Floats:
        """Any number of draws of all three errors together."""
        shared = self.shared_error * rng.standard_normal((count, 1, self.values.shape[1]))
        return normal_like(self.errors, count, rng) + self.correction.errors(count, rng) + shared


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

    # The estimates are blurred by noise already. Blurring them again would flatten a mean of sizes
    # and understate its error, so it takes a short step along each error, which is scaled up.
    steps = [
        _SHORT_STEP if x.counts_sizes and x.of_correlations else 1 for x in measures.statistics
    ]

    def measure(group: int) -> list[Floats]:
        moved = {step: estimates[group] + step * errors[:, group] for step in set(steps)}
        each = zip(measures.statistics, steps, strict=True)
        own = np.stack([x.linked(moved[step], sample) / step for x, step in each], -1)
        return [own, measures.linked(centre + errors[:, group])]

    own, null = np.stack(in_threads(measure, range(len(estimates)), running), axis=2)
    correction = Correction.of(measures.linked(pooled), null.mean(axis=0), shares.mean(axis=1))
    level_error = _level_error(measures, pooled, centre.var(axis=0), correction)
    # A user's function may bend more at a group's own network than at the pooled one, or less.
    seen, is_own = measures.linked(estimates), [x.kind == "own" for x in measures.statistics]
    shared_error = level_error + is_own * (correction.total - (own.mean(axis=0) - seen))
    # Noise scatters a small group's edges away from any bend, so its own draws vary too little.
    enlarged = np.maximum(null.std(axis=0) / (own.std(axis=0) + 1e-12), 1)
    sampling = (own - own.mean(axis=0)) * enlarged
    return Corrected(seen - correction.total, correction, sampling, shared_error)


def _level_error(
    measures: Measures, pooled: Floats, variances: Floats, correction: Correction
) -> Floats:
    """(statistic,): the SD of the pooled network's value, once its own noise is taken out.

    That correction's line could as well run along the noise's SD as along its variance. And where
    sizes count, the edges that even the pool cannot tell from zero may be zero.
    """
    sparse = pooled * np.maximum(1 - variances / (pooled**2 + 1e-300), 0)
    if_sparse = np.array(
        [
            x.linked(sparse, measures.sample) if x.counts_sizes else np.nan
            for x in measures.statistics
        ]
    )
    return np.fmax(
        len(correction.beyond_pool) ** 0.5 * np.abs(correction.in_pool),
        np.abs(measures.linked(pooled) - correction.in_pool - if_sparse) / 2,
    )


def normal_like(deviations: Floats, count: int, rng: np.random.Generator) -> Floats:
    """`count` draws with the covariance of some (draw, ...) `deviations` from their mean.

    They are normal, but for the t tails of a covariance that was estimated.
    """
    df = len(deviations) - 1
    mixing = rng.standard_normal((count, df + 1)) / rng.chisquare(df, (count, 1)) ** 0.5
    return np.tensordot(mixing.astype(np.float32), deviations.astype(np.float32), 1)
