"""Whether the networks differ at all: does a joint credible band leave out "no difference"?

The band is Besag and others' (1995), from the wide fit's draws. It is laid around each edge's
difference given that no other edge differs, which is known far better than the difference itself.
The sparse fit's chance that some edge differs will not do: it is near 1 before any data are seen,
and where answers are not latent normal it takes the excess noise for many small differences.
"""

import numpy as np

from bayesnet.bayes.closed_form import REPLICATES
from bayesnet.bayes.summaries import wide_differences
from bayesnet.families.posterior.errors import scores, structured_errors
from bayesnet.measures.contrasts import contrasts_of
from bayesnet.numerics.arrays import Floats, to_matrices
from bayesnet.survey.sample import Sample

_BLOCK = 250  # draws at a time


def overall_probability(
    sample: Sample, wide: Floats, shapes: Floats, group_df: Floats | None = None
) -> tuple[float, Floats]:
    """The probability inside the widest band, over all contrasts, that leaves out zero.

    `wide` is (chain, draw, group, edge), and `shapes` each group's, as in `families.posterior`.
    `group_df` has each group's degrees of freedom, if its variances were estimated edge by edge.
    Also returns the (chain, draw) half-width of the band that each draw needs.
    """
    items = np.flatnonzero(to_matrices(sample.tested, len(sample.items)).any(axis=1))
    shape = shapes.mean(axis=0)[np.ix_(items, items)]
    # Edges that are not tested may differ freely, and only a whole block's covariance is at hand.
    is_block = sample.tested.sum() == len(items) * (len(items) - 1) // 2
    # Nor is that of the groups' scatter about a line.
    is_block &= sample.contrast != "scores"
    distances, strays = [], []
    each = zip(contrasts_of(sample), wide_differences(sample, wide), strict=True)
    noise, rng = wide[0].var(axis=0).mean(axis=1), np.random.default_rng(0)
    for contrast, differences in each:
        draws = differences.reshape(-1, differences.shape[-1])
        if is_block:
            errors = structured_errors(shape[None], draws.var(axis=0, dtype=float)[None], [draws])
            for block in np.split(draws, range(_BLOCK, len(draws), _BLOCK)):
                block[:] = scores(errors, 0, block)
        mean, spread = draws.mean(axis=0), draws.std(axis=0)
        draws -= mean
        draws /= spread
        if group_df is not None:
            # Among many edges, some variance is too small by chance. The df are Satterthwaite's,
            # but for the part that comes from the replicates, which all groups share.
            shares = contrast.vector**2 * noise / (contrast.vector**2 @ noise)
            df = 1 / (1 / REPLICATES + shares**2 @ (1 / group_df - 1 / REPLICATES))
            draws *= np.sqrt(df / rng.chisquare(df, draws.shape))
        distances.append(np.abs(mean / spread).max())
        strays.append(np.abs(draws).max(axis=1))
    needed = np.max(strays, axis=0)
    return float(np.mean(needed < max(distances))), needed.reshape(wide.shape[:2])
