"""Each edge's difference, given that most other edges differ little.

Errors in neighbouring edges go together, so the neighbours' differences show much of an edge's own
error. That holds only as far as they do not really differ. Edges that clearly do are set free, and
the rest are taken to differ at random by an amount that is learnt from the data. When that amount
is large, a score is just the edge's own difference.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import erf

from bayesnet.numerics.arrays import Floats
from bayesnet.resampling.covariance import EdgeCovariance, Information, Remainder
from bayesnet.resampling.pvalues import pieces

_PROBES = 16
_ROUNDS_WITH_NONE_FREE, _ROUNDS = 2, 3
_MOST_FREE = 100
_FEWEST = 0.5  # No smaller share of edges is taken to be negligible, whatever the rope.
_STEPS_TO_DOUBLE = 3


@dataclass(frozen=True, eq=False)
class Explanation:
    """The `free` edges differ by any amount, and the others with the variance `spread`.

    `negligible` is the share of edges that differ by less than the rope or their own error. Both it
    and `spread` are upper bounds, by two standard errors.
    """

    free: tuple[int, ...]
    spread: float
    negligible: float = 1.0


class OwnScores:
    """Each edge's own difference: for scattered edges, whose neighbours may differ freely."""

    def __init__(self, null: Floats) -> None:
        self._null = null

    def explain(self, observed: Floats) -> Explanation:
        return Explanation((), 0.0)

    def scores(self, observed: Floats, explanation: Explanation) -> Floats:
        return observed

    def null_scores(self, explanation: Explanation) -> Floats:
        return self._null


def scorer(covariance: EdgeCovariance | None, null: Floats, rope: float, seed: int) -> OwnScores:
    """For one contrast, from its (resample, edge) debiased `null` differences."""
    if covariance is None:
        return OwnScores(null)
    return ConditionalScores(covariance, null, rope, seed)


class ConditionalScores(OwnScores):
    """A difference within `rope` is no finding, so the null allows each edge that much."""

    def __init__(self, covariance: EdgeCovariance, null: Floats, rope: float, seed: int) -> None:
        super().__init__(null)
        self._covariance, self._seed = covariance, seed
        self._centre = null.mean(axis=0, dtype=float)
        self._rope = rope / covariance.scale
        self._probes = np.random.default_rng(seed).choice([-1.0, 1.0], (_PROBES, null.shape[1]))
        self._known: dict[float, Information] = {}
        self._probed: dict[float, Floats] = {}

    def explain(self, observed: Floats) -> Explanation:
        """Alternate forward selection with scoring steps on the spread's restricted likelihood."""
        differences, spread, error = self._scaled(observed), 0.0, 0.0
        for selecting, rounds in ((False, _ROUNDS_WITH_NONE_FREE), (True, _ROUNDS)):
            for _ in range(rounds):
                left = Remainder(self._information(before := spread), differences)
                if selecting:
                    _select(left)
                if len(left.free) == len(differences):
                    return Explanation(tuple(left.free), 0.0)
                probed = left.lessened(self._probes, self._probe_scores(spread))
                slope = left.scores @ left.scores - left.diagonal.sum()
                curvature = np.vdot(probed, probed) / _PROBES
                spread, error = self._rounded(spread + slope / curvature), math.sqrt(2 / curvature)
                if spread == before:
                    break
        # Too small a spread gives false discoveries, and too large a one only costs power.
        least = math.sqrt(max(spread - 2 * error, 0))
        reach = np.maximum(self._rope, math.sqrt(self._covariance.typical))
        within = erf(reach / least / math.sqrt(2)).mean() if least else 1.0
        return Explanation(
            tuple(left.free), self._rounded(spread + 2 * error), max(within, _FEWEST)
        )

    def scores(self, observed: Floats, explanation: Explanation) -> Floats:
        """(edge,): for each edge, with all free edges but itself set free."""
        return self._scorer(explanation)[0](self._scaled(observed))

    def null_scores(self, explanation: Explanation) -> Floats:
        """(resample, edge): the same in the resamples, with random differences added to them."""
        score, own = self._scorer(explanation)
        rng, spread = np.random.default_rng([self._seed, 1]), math.sqrt(explanation.spread)
        excess = own * np.maximum(spread - self._rope / math.sqrt(3), 0)  # A uniform's SD.
        parts = []
        for part in pieces(self._null):
            noise = rng.standard_normal(part.shape)
            parts.append((score(self._scaled(part) + spread * noise) - excess * noise).astype("f4"))
        return np.concatenate(parts)

    def substitutes(self, observed: Floats, explanation: Explanation, edge: int) -> Floats:
        """(edge,): each one's log likelihood ratio as the edge that differs in place of `edge`."""
        left = Remainder(self._information(explanation.spread), self._scaled(observed))
        for other in sorted(set(explanation.free) - {edge}):
            left.set_free(other)
        return left.gains / 2

    def _scorer(self, explanation: Explanation) -> tuple[Callable[[Floats], Floats], Floats]:
        """The linear map to scores, and how much each score takes from its own edge."""
        information, free = self._information(explanation.spread), list(explanation.free)
        columns = np.reshape([information.column(x) for x in free], (-1, len(self._centre)))
        inverse = np.linalg.inv(columns[:, free])
        own = information.diagonal - (inverse @ columns * columns).sum(axis=0)
        # A free edge's score is that which it has with only the others free.
        own[free] = 1 / inverse.diagonal()

        def score(differences: Floats) -> Floats:
            scores = information.times(differences)
            estimates = scores[..., free] @ inverse
            scores -= estimates @ columns
            scores[..., free] = estimates * own[free]
            return scores

        return score, own

    def _scaled(self, differences: Floats) -> Floats:
        return (differences - self._centre) / self._covariance.scale

    def _rounded(self, spread: float) -> float:
        """To a grid, so that the few spreads that are met are each worked out once."""
        typical = self._covariance.typical
        if spread < 1e-3 * typical:
            return 0.0
        steps = round(_STEPS_TO_DOUBLE * math.log2(spread / typical))
        return float(typical * 2 ** (steps / _STEPS_TO_DOUBLE))

    def _information(self, spread: float) -> Information:
        if spread not in self._known:
            self._known[spread] = self._covariance.information(spread)
        return self._known[spread]

    def _probe_scores(self, spread: float) -> Floats:
        if spread not in self._probed:
            self._probed[spread] = self._information(spread).times(self._probes)
        return self._probed[spread]


def _select(left: Remainder) -> None:
    """Free the edge that explains most while it beats the largest score that noise would give."""
    while len(left.free) < _MOST_FREE and left.gains.max() > 2 * math.log(len(left.scores)):
        left.set_free(int(left.gains.argmax()))
