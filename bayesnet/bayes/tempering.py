"""Whether a design is near enough to independent rows for their likelihood, made flatter.

The answers' own likelihood knows how edges covary far better than a normal approximation does,
most of all for skewed items. But one power for each group cannot follow each edge's design effect.
"""

import numpy as np

from bayesnet.families.posterior import Likelihood
from bayesnet.families.posterior.model import PosteriorModel
from bayesnet.numerics.arrays import Floats

_TOLERANCE = 4 / 3  # of a variance, either way: 15% of a standard error
# Smaller weights do not widen the part of a variance that comes from latent or missing values.
# So they overshoot, by a factor chosen by simulation, and large design effects are left out.
_OVERSHOOT, _LARGEST_EFFECT = 1.5, 1.5


def tempered_likelihood(
    posterior: PosteriorModel, effects: Floats, variances: Floats
) -> Likelihood | None:
    sample = posterior.sample
    if (divisors := temperatures(effects, variances)) is None:
        return None
    likelihood = posterior.likelihood(sample.effective_weights / divisors[sample.group])
    if likelihood is not None:
        likelihood.description = posterior.pseudo_likelihood
    return likelihood


def temperatures(effects: Floats, variances: Floats) -> Floats | None:
    """(group,) divisors of the weights. None if they would miss some difference's variance.

    `effects` are the (edge, group, group) design effects on these (group, edge) `variances`.
    """
    typical = effects.mean(axis=0)
    means = np.maximum(typical.diagonal() - np.minimum(typical.min(axis=1), 0), 1)
    spread = np.sqrt(variances)
    covariances = effects.transpose(1, 2, 0) * spread[:, None] * spread
    wanted, reached = covariances.diagonal().T, variances * means[:, None]
    if len(variances) > 1:
        a, b = np.triu_indices(len(variances), 1)
        wanted, reached = wanted[a] + wanted[b] - 2 * covariances[a, b], reached[a] + reached[b]
    is_near = (wanted <= _TOLERANCE * reached) & (reached <= _TOLERANCE * wanted)
    suits = is_near.all() and means.max() <= _LARGEST_EFFECT
    return 1 + _OVERSHOOT * (means - 1) if suits else None
