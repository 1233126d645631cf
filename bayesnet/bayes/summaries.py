"""Posterior draws to table columns and decisions, for every model and design."""

from collections.abc import Iterator

import numpy as np

from bayesnet.bayes.chains import Draws
from bayesnet.bayes.pooling.prior import places_of
from bayesnet.measures.contrasts import each_contrast, with_scatter
from bayesnet.numerics.arrays import Flags, Floats
from bayesnet.settings import Settings
from bayesnet.survey.sample import Sample

Columns = dict[str, Floats]
_BLOCK = 512


def intervals(draws: Floats, ci_prob: float) -> Columns:
    """Mean and equal-tailed interval of (chain, draw, ...) values."""
    flat = draws.reshape(draws.shape[0] * draws.shape[1], -1)
    places = (len(flat) - 1) * np.array([1 - ci_prob, 1 + ci_prob]) / 2
    below, share = places.astype(int), places % 1
    bounds = np.empty((flat.shape[1], 2))
    for start in range(0, flat.shape[1], _BLOCK):
        # Sorting contiguous rows is several times faster than np.quantile along the draws.
        rows = flat[:, start : start + _BLOCK].T.copy()
        rows.sort(axis=1)
        bounds[start : start + _BLOCK] = rows[:, below] * (1 - share) + rows[:, below + 1] * share
    low, high = bounds.T.reshape(2, *draws.shape[2:])
    return {"post_mean": draws.mean(axis=(0, 1), dtype=float), "post_low": low, "post_high": high}


def share(events: Flags) -> Floats:
    return np.count_nonzero(events, axis=(0, 1)) / (events.shape[0] * events.shape[1])


def stacked(each: list[Columns]) -> Columns:
    return {name: np.array([columns[name] for columns in each]) for name in each[0]}


def size_columns(differences: Floats, rope: float | Floats, ci_prob: float) -> Columns:
    """How large a difference is, from the wide fit's draws of it."""
    return intervals(differences, ci_prob) | {
        "prob_positive": share(differences > 0),
        "prob_equivalent": share(np.abs(differences) <= rope),
    }


def judged_weights(sample: Sample, sparse: Draws) -> Floats:
    """The sparse fit's weights, as far as they say whether a contrast differs.

    Where groups are the units, that is their line alone: their other departures are noise.
    """
    if sample.contrast != "scores":
        return sparse["edge_weight"]
    places = places_of(sample)[:, None].astype(np.float32)
    return sparse["edge_weight"].mean(axis=2, keepdims=True) + sparse["slope"][:, :, None] * places


def scattered(sample: Sample, wide: Floats) -> Floats:
    """Unpooled draws `with_scatter`. A fixed stream lets the draws alone decide the result."""
    return with_scatter(sample, wide, np.random.default_rng(0), 2)


def contrast_draws(sample: Sample, wide: Floats) -> Iterator[Floats]:
    return each_contrast(sample, scattered(sample, wide), 2)


def wide_differences(sample: Sample, wide: Floats) -> Iterator[Floats]:
    """For each contrast, (chain, draw, tested edge) from (chain, draw, group, edge)."""
    return contrast_draws(sample, _tested(sample, wide))


def sparse_differences(sample: Sample, sparse: Floats) -> Iterator[Floats]:
    """The same from `judged_weights`, counting only what is a group's own."""
    return each_contrast(sample, _tested(sample, sparse), 2, own=True)


def _tested(sample: Sample, weights: Floats) -> Floats:
    return weights if sample.tested.all() else weights.compress(sample.tested, axis=-1)


def prob_differs(sample: Sample, rope: float, weights: Floats) -> Floats:
    """(contrast, tested edge): how often a difference lies beyond the `rope`."""
    return np.array([share(np.abs(each) > rope) for each in sparse_differences(sample, weights)])


def edge_columns(sample: Sample, settings: Settings, sparse: Floats, wide: Floats) -> Columns:
    """Whether a difference exists comes from the `sparse` weights; its size from the `wide` ones.

    Each column is (contrast, tested edge).
    """
    pairs = [
        size_columns(each, settings.rope, settings.ci_prob)
        for each in wide_differences(sample, wide)
    ]
    return stacked(pairs) | {"prob_differs": prob_differs(sample, settings.rope, sparse)}


def bayes_factors(posterior: Floats, draws: int, prior: Floats, prior_draws: int) -> Floats:
    """Posterior over prior odds. Half a draw on each side keeps what was never seen finite."""

    def odds(probability: Floats, count: int) -> Floats:
        return (probability * count + 0.5) / ((1 - probability) * count + 0.5)

    return odds(posterior, draws) / odds(prior, prior_draws)


def discoveries(probabilities: Floats, alpha: float) -> Flags:
    """The largest set of most probable claims whose expected share of false ones is within `alpha`.

    Near-certain claims would leave room for a doubtful one to ride along, so each must also have
    a probability of at least ``1 - 4 alpha``, and at least one half.
    """
    doubts = np.sort(1 - probabilities, axis=None)
    expected = doubts.cumsum() / np.arange(1, doubts.size + 1)
    last_of_tie = np.append(doubts[1:] > doubts[:-1], True)[: doubts.size]
    allowed = (expected <= alpha + 1e-12) & (doubts <= min(4 * alpha, 0.5)) & last_of_tie
    return 1 - probabilities <= doubts[allowed].max(initial=-1.0)
