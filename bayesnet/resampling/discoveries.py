"""The default rule for edges, and the findings that it can place only among several edges."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from bayesnet.numerics.arrays import Flags, Floats, Ints, edge_ends
from bayesnet.resampling.conditional import ConditionalScores, OwnScores
from bayesnet.resampling.pvalues import false_discovery_p_values, pieces
from bayesnet.resampling.rest import Rest

_MOST_SUBSTITUTES = 6


@dataclass(frozen=True, eq=False)
class EdgeSet:
    """At least one of these `edges` differs. They are positions among the tested edges."""

    contrast: int
    edges: Ints
    p_adjusted: float


class Discoveries:
    """From each contrast's scorer and its row of the observed `debiased` differences.

    Attributes
    ----------
    z, adjusted : (contrast, tested edge)
        The standardised scores, and their p-values under the false-discovery rule.
    """

    def __init__(
        self, scorers: Sequence[OwnScores], debiased: Floats, rest: Rest | None = None
    ) -> None:
        self._each = [(x, seen, x.explain(seen)) for x, seen in zip(scorers, debiased, strict=True)]
        self._scores = np.array([x.scores(seen, how) for x, seen, how in self._each])
        self._null = np.stack([x.null_scores(how) for x, _, how in self._each], axis=1)
        self._squares = sum((part**2).sum(axis=0) for part in pieces(self._null)) + 1e-300
        errors = np.sqrt(self._squares / len(self._null))
        if rest is not None:
            units = errors / rest.errors[:, None]  # of each contrast's scores, in differences
            self._scores = rest.own(self._scores / units, 0.0, errors / units) * units
        self.z = self._scores / errors
        # Only negligible edges can be false discoveries, so the rule adapts to their share.
        negligible = float(np.mean([how.negligible for *_, how in self._each]))
        self.adjusted = negligible * false_discovery_p_values(self._scores, self._null)

    def sets(self, named: Flags, overall_p: Floats, alpha: float) -> list[EdgeSet]:
        """Findings beyond the (contrast, tested edge) `named` ones. No two share an edge.

        A set also needs its contrast's `overall_p`, so sets raise no alarm of their own.
        """
        if not isinstance(self._each[0][0], ConditionalScores) or overall_p.min() > alpha:
            return []
        touches, sets = _incidence(named.shape[1]), []
        by_item = self._item_p_values(touches)
        for contrast in np.flatnonzero(overall_p <= alpha).tolist():
            (scorer, seen, how), taken = self._each[contrast], named[contrast].copy()
            assert isinstance(scorer, ConditionalScores)
            by_edge, least = self.adjusted[contrast], float(overall_p[contrast])
            for edge in _significant(by_edge, alpha):
                if taken[edge]:
                    continue
                neighbours = touches[touches[:, edge]].any(axis=0) & ~taken
                members = _likeliest(scorer.substitutes(seen, how, edge), edge, neighbours, alpha)
                if 1 < len(members) <= _MOST_SUBSTITUTES:
                    sets.append(EdgeSet(contrast, members, max(by_edge[edge], least)))
                    taken[members] = True
            accounted_for = touches[:, taken].sum(axis=1) > 0
            for item in _significant(by_item[contrast], alpha):
                members = np.flatnonzero(touches[item] & ~taken)
                if not accounted_for[item] and len(members) > 1:
                    sets.append(EdgeSet(contrast, members, max(by_item[contrast, item], least)))
                    taken[members] = True
        return sets

    def _item_p_values(self, touches: Flags) -> Floats:
        """(contrast, item), from the length of each item's standardised scores."""
        squares, sums = self._squares + self._scores**2, touches.T.astype(float)
        null = np.concatenate([part**2 / squares @ sums for part in pieces(self._null)])
        return false_discovery_p_values(np.sqrt(self._scores**2 / squares @ sums), np.sqrt(null))


def _significant(p_values: Floats, alpha: float) -> list[int]:
    """The clearest first."""
    return [int(x) for x in np.argsort(p_values, kind="stable")[: (p_values <= alpha).sum()]]


def _incidence(n_edges: int) -> Flags:
    """(item, edge), for all the edges among some items."""
    items = np.arange(int(np.sqrt(2 * n_edges)) + 1)[:, None]
    first, second = edge_ends(len(items))
    return (items == first) | (items == second)


def _likeliest(log_ratios: Floats, edge: int, candidates: Flags, alpha: float) -> Ints:
    """`edge` and its best substitutes, one at least, that hold 1 - `alpha` of the likelihood."""
    order = np.flatnonzero(candidates & np.isfinite(log_ratios))
    order = order[np.lexsort((-log_ratios[order], order != edge))]
    count = np.searchsorted(softmax(log_ratios[order]).cumsum(), 1 - alpha) + 1
    return np.sort(order[: max(int(count), 2)])
