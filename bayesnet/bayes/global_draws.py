"""Posterior draws of the global statistics' differences, in step with the table of edges."""

import numpy as np

from bayesnet.bayes.network_draws import NetworkDraws, recycled
from bayesnet.bayes.summaries import contrast_draws, discoveries, prob_differs, scattered
from bayesnet.measures.contrasts import contrasts_of, each_contrast
from bayesnet.measures.statistics import STATISTICS, Statistic
from bayesnet.numerics.arrays import Flags, Floats
from bayesnet.settings import Settings
from bayesnet.survey.sample import Sample


def global_draws(
    sample: Sample, settings: Settings, sparse: Floats, wide: Floats, networks: NetworkDraws
) -> dict[str, Floats]:
    """Each statistic's (chain, draw, contrast) values, from (chain, draw, group, edge) weights."""
    if not contrasts_of(sample):
        return {}
    found = discoveries(prob_differs(sample, settings.rope, sparse), settings.alpha)
    return {
        name: _distances(sample, each, sparse, wide, found)
        if each.is_distance
        else np.stack(list(contrast_draws(sample, networks.statistics[name])), 2)
        for name, each in STATISTICS.items()
    }


def omnibus(name: str, draws: Floats) -> Floats:
    """(chain, draw): one contrast's values, or else the largest gap among several."""
    if draws.shape[-1] == 1 or STATISTICS[name].is_distance:
        return draws.max(axis=-1)
    # A range of noisy values is never near zero, so this follows the pair that is furthest apart.
    means = draws.mean(axis=(0, 1))
    furthest = np.abs(means).argmax()
    return np.sign(means[furthest]) * draws[..., furthest]


def _distances(
    sample: Sample, statistic: Statistic, sparse: Floats, wide: Floats, found: Flags
) -> Floats:
    """The sparse fit says which edges count, and the wide fit how far they differ.

    They are the discoveries and each draw's leading edge. Over all edges, it would measure noise.
    """
    values = np.empty((*sparse.shape[:2], len(found)))
    wide = scattered(sample, wide)
    for chain, own in enumerate(sparse):
        own_wide = recycled(wide, chain, np.arange(len(own)))
        both = each_contrast(sample, own, 1), each_contrast(sample, own_wide, 1)
        for c, (shrunk, differences) in enumerate(zip(*both, strict=True)):
            sizes = np.abs(shrunk) * sample.tested
            counted = (sizes > 0) & (sizes == sizes.max(axis=1, keepdims=True))
            counted[:, sample.tested] |= found[c]
            values[chain, :, c] = statistic.function(differences * counted, sample)
    return values
