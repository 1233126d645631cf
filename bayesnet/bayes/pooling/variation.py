"""How far each edge's true weight varies between the groups."""

import numpy as np
from scipy.special import chndtr, chndtrinc

from bayesnet.numerics.arrays import Flags, Floats
from bayesnet.survey.sample import Sample


def _known(sample: Sample) -> Flags:
    """(group, tested edge)."""
    if sample.unknown is None:
        return np.ones((len(sample.group_labels), sample.tested.sum()), bool)
    return ~sample.unknown[:, sample.tested]


def _divisor(weights: Floats) -> Floats:
    """What a weighted sum of squares is divided by, to give the usual variance at equal weights."""
    total = weights.sum(axis=0)
    return total - (weights**2).sum(axis=0) / total


def varies(sample: Sample, rope: float, sparse: Floats) -> Flags:
    """(chain, draw, tested edge): whether the SD between groups passes half of the `rope`.

    Some groups then lie further than `rope` from the average.
    """
    sizes = sample.effective_sizes
    weights = (_known(sample) * sizes[:, None]).astype(np.float32)
    found = []
    for chain in sparse:
        values = chain.compress(sample.tested, axis=-1)
        values -= np.einsum("dge,ge->de", values, weights / weights.sum(axis=0))[:, None]
        found.append(np.einsum("dge,dge,ge->de", values, values, weights))
    return np.array(found) > _divisor(weights) * (rope / 2) ** 2


def spread_columns(sample: Sample, rope: float, ci_prob: float, wide: Floats) -> dict[str, Floats]:
    """The SD of the true edges of these groups, each counting by its precision.

    Cochran's Q is non-central chi-square, whatever the true edges are. The interval holds the
    non-centralities under which the observed Q is not extreme, and may reach down to zero.
    """
    known, draws = _known(sample), wide.compress(sample.tested, axis=-1)
    means, spreads = draws.mean(axis=(0, 1), dtype=float), draws.std(axis=(0, 1))
    # Pairing and shared clusters make errors alike, and that part cancels between groups.
    counts, summed = known.sum(axis=0), np.einsum("cdge,ge->cde", draws, known / spreads)
    alike = np.mean((summed.var(axis=(0, 1)) - counts) / (counts * (counts - 1)))
    weights = known / (spreads.astype(float) ** 2 * (1 - alike))
    centre = (weights * means).sum(axis=0) / weights.sum(axis=0)
    q, df, scale = (weights * (means - centre) ** 2).sum(axis=0), counts - 1, _divisor(weights)

    def bound(below: float) -> Floats:
        return np.sqrt(np.where(chndtr(q, df, 0) > below, chndtrinc(q, df, below), 0) / scale)

    # Where Q is unusually small, no SD makes it likely, yet a small one cannot be ruled out.
    low, q = bound((1 + ci_prob) / 2), np.maximum(q, df)
    return {
        "sd": np.sqrt((q - df) / scale),
        "sd_low": low,
        "sd_high": bound((1 - ci_prob) / 2),
        "prob_equivalent": 1 - chndtr(q, df, scale * (rope / 2) ** 2),
    }
