"""Each respondent's probability of answering carelessly, from a mixture fitted by EM."""

import numpy as np
from scipy.special import chdtri

from bayesnet.careless.ratings import Ratings
from bayesnet.families.styles import Attention, Styles
from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.parallel import in_threads

_MOST_STEPS = 12
_SCALE_TOLERANCE, _CARELESS_TOLERANCE = 5e-3, 5e-4
_SHARE_STEPS = 60
_MOST_ANSWERS = 40  # More would cost their cube, and tell little more about a respondent.
# Twice the log likelihood ratio that one share on its boundary passes 2.5% of the time.
_EVIDENCE = chdtri(1, 0.05)


def fit_mixtures(styles: Styles) -> list[Attention]:
    """One for each group."""
    sample = styles.sample
    ratings, weights = Ratings.of(sample), sample.effective_weights
    return in_threads(
        lambda rows: _fit_mixture(styles, ratings, rows, weights[rows]),
        sample.group_rows,
        styles.running,
    )


def _fit_mixture(styles: Styles, ratings: Ratings, rows: slice, weights: Floats) -> Attention:
    """A row is attentive at one of the model's scales, one answer throughout, or random.

    A run of one answer counts as careless only as far as the model expects fewer such runs.
    Unless the careless kinds improve the fit by more than chance, everyone is attentive.
    """
    codes = _thinned(np.where(styles.modelled_items(), ratings.codes[rows], np.nan))
    careless, kinds = ratings.careless_log_likelihood(codes, rows), len(styles.scales)
    used = ~np.isnan(codes).all(axis=0)
    if used.sum() < 2:
        return Attention(np.zeros(len(codes)), np.zeros(len(codes)), np.eye(kinds)[0])
    codes, categories = np.ascontiguousarray(codes[:, used]), ratings.categories[used]
    shares, attentive = np.eye(kinds + 2)[0], np.ones(len(codes))
    plain, best = -np.inf, -np.inf
    for _ in range(_MOST_STEPS):
        extremity = shares[:kinds] / shares[:kinds].sum()
        own = styles.log_likelihood(codes, categories, weights * attentive, extremity)
        if plain == -np.inf:
            plain = _fit_shares(own, weights)[2]
        before = shares
        shares, chances, total = _fit_shares(np.hstack([own, careless]), weights)
        attentive, best = chances[:, :kinds].sum(axis=1), max(best, total)
        moved = np.abs(shares - before)
        if moved.max() < _SCALE_TOLERANCE and moved[kinds:].max() < _CARELESS_TOLERANCE:
            break
    straight, random = chances[:, kinds:].T * (2 * (best - plain) > _EVIDENCE)
    return Attention(straight, random, shares[:kinds] / shares[:kinds].sum())


def _fit_shares(log_likelihood: Floats, weights: Floats) -> tuple[Floats, Floats, float]:
    """The kinds' best shares, each row's chance of each kind, and the log likelihood."""
    top = log_likelihood.max(axis=1)
    likelihood = np.exp(log_likelihood - top[:, None])
    shares = np.r_[10.0, np.ones(likelihood.shape[1] - 1)]
    for _ in range(_SHARE_STEPS):
        shares *= (weights / (likelihood @ shares)) @ likelihood / weights.sum()
    mixed = likelihood @ shares
    return shares, likelihood * shares / mixed[:, None], float(weights @ (np.log(mixed) + top))


def _thinned(codes: Floats) -> Floats:
    """At most `_MOST_ANSWERS` of each row's answers, spread evenly over the questionnaire."""
    count = (~np.isnan(codes)).cumsum(axis=1)
    total = np.maximum(count[:, -1:], 1)
    kept = count * _MOST_ANSWERS // total > (count - 1) * _MOST_ANSWERS // total
    return np.where(kept, codes, np.nan)
