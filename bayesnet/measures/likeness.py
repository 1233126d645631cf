"""How alike a contrast's two networks are, once the noise in each is allowed for.

Both measures follow from four second moments over the tested edges, and noise only adds to those.
"""

import numpy as np

from bayesnet.measures.contrasts import contrasts_of
from bayesnet.numerics.arrays import Flags, Floats
from bayesnet.survey.sample import Sample

SIMILARITY, DISTANCE = "similarity", "distance"
WORDS = {
    SIMILARITY: ("Similarity", "correlation between the two networks' edges, corrected for noise"),
    DISTANCE: ("Distance", "root mean square of the edge differences, corrected for noise"),
}
_FEWEST_EDGES = 6  # for a correlation between edges
_FAINT = 0.2  # A network's variance, as a multiple of its noise, below which it has no pattern.


def likenesses(sample: Sample) -> list[str]:
    """Those that the tested edges define."""
    return [SIMILARITY, DISTANCE] if sample.tested.sum() >= _FEWEST_EDGES else [DISTANCE]


def moments(sample: Sample, edges: Floats) -> Floats:
    """(..., group, tested edge) to (4, ..., contrast).

    They are the mean squared difference, each side's variance, and the sides' covariance.
    """
    a, b = np.stack([contrast.weights for contrast in contrasts_of(sample)], 1)
    means = edges.mean(axis=-1, dtype=float)
    centred = edges - means[..., None]
    products = centred @ centred.mT / edges.shape[-1]
    aa, bb, ab = (np.vecdot(x @ products, y) for x, y in ((a, a), (b, b), (a, b)))
    return np.array([aa + bb - 2 * ab + (means @ (a - b).T) ** 2, aa, bb, ab])


def gaps(seen: Floats, noise: Floats) -> dict[str, Floats]:
    """Each measure's gap from equal networks, and the part of `noise` that was taken off it.

    A gap is the squared distance, or 1 less the similarity, which is half the squared distance
    between standardised networks. Chance can make either negative.
    """
    aa, bb = np.maximum((seen - noise)[1:3], np.maximum(np.abs(noise[1:3]) / 10, 1e-12))
    raw, added = ((x[1] / aa + x[2] / bb) / 2 - x[3] / np.sqrt(aa * bb) for x in (seen, noise))
    return {
        SIMILARITY: np.array([raw - added, added]),
        DISTANCE: np.array([seen[0] - noise[0], noise[0]]),
    }


def is_faint(seen: Floats, noise: Floats) -> Flags:
    """(contrast,): whether either network is too much noise to be correlated with the other."""
    return np.logical_or(*(seen - noise <= _FAINT * noise)[1:3])


def from_gap(name: str, gap: Floats) -> Floats:
    gap = np.maximum(gap, 0)
    return np.sqrt(gap) if name == DISTANCE else np.maximum(1 - gap, -1)
