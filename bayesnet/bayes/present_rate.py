"""An empirical Bayes estimate of how many edges are present, for very large networks.

Data hardly tell a tiny edge from an absent one, so they leave `present_rate` loose. Given thousands
of indicators it is tight, so a chain crosses its posterior once in hundreds of sweeps, and every
item's strength drifts with it.
"""

from dataclasses import replace

import numpy as np
from scipy.special import gammaincinv, softmax

from bayesnet.bayes.priors import ANY_RATE, Beta, LogNormal, Priors, described
from bayesnet.numerics.arrays import Floats

_MOST_EDGES = 2000  # among which the rate is sampled freely: 63 items
_RATES = (np.arange(100) + 0.5) / 100
_LOG_SCALES = np.linspace(-6, 2, 81)  # in SDs of the hyperprior
_QUANTILES = (np.arange(32) + 0.5) / 32


def with_settled_rate(priors: Priors, wide: Floats) -> tuple[Priors, str]:
    """The priors to sample under, given (chain, draw, group, edge) draws, and what was done."""
    edges = wide.shape[-1]
    is_usual = isinstance(priors.shared_sd, LogNormal) and described(priors.shared_mean) == "0"
    if edges <= _MOST_EDGES or priors.present_rate is not ANY_RATE or not is_usual:
        return priors, ""
    precisions = 1 / np.mean([chain.var(axis=0) for chain in wide], axis=0, dtype=float)
    variances = 1 / precisions.sum(axis=0)
    estimates = variances * (precisions * wide.mean(axis=(0, 1), dtype=float)).sum(axis=0)
    rate = expected_rate(estimates, variances, priors.shared_sd, priors.shared_df or np.inf)
    return replace(priors, present_rate=Beta(edges * rate, edges * (1 - rate))), (
        f"With {edges:,} edges, the share of them that is present was held near {rate:.2f}, its "
        "empirical Bayes estimate from that fit."
    )


def expected_rate(estimates: Floats, variances: Floats, scale: LogNormal, df: float) -> float:
    """Its posterior mean under a flat prior, with the edges' errors taken as independent."""
    # A Student-t is a mixture of normals. Squared quantiles reach far into its tail.
    local = df / 2 / gammaincinv(df / 2, _QUANTILES**2) if np.isfinite(df) else 1 + 0 * _QUANTILES
    shares = _QUANTILES / _QUANTILES.sum()

    def density(variance: Floats) -> Floats:
        return np.exp(-0.5 * estimates**2 / variance) / np.sqrt(variance) + 1e-300

    absent, logs = density(variances), []
    for z in _LOG_SCALES:
        sd = scale.median * np.exp(scale.spread * z)
        present = shares @ density(variances + sd**2 * local[:, None])
        mixed = np.outer(_RATES, present) + np.outer(1 - _RATES, absent)
        logs.append(np.log(mixed).sum(axis=1) - z**2 / 2)
    return float(softmax(np.array(logs)).sum(axis=0) @ _RATES)
