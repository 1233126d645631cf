"""How the errors of different edges go together, without a matrix of edges by edges.

The errors of a precision matrix are uncorrelated in the basis of its own eigenvectors, and partial
correlations add one unknown scale for each item. This is a working model: every statistic built on
it is referred to the resamples, so a poor fit, as for yes/no items, costs power only.
"""

import math
from dataclasses import dataclass

import numpy as np

from bayesnet.families.estimator import Fit
from bayesnet.numerics.arrays import Flags, Floats, edge_ends, to_edges, to_matrices
from bayesnet.numerics.weighted import standard_scores
from bayesnet.survey.sample import Sample

_LEAST_EIGENVALUE = 0.05
_FEWEST_RESAMPLES, _PILOT_RESAMPLES = 10, 200
_TINY = 1e-12


def covers_network(tested: Flags) -> bool:
    """Whether the `tested` edges join every pair of three or more items."""
    inside = int(to_matrices(tested, math.isqrt(2 * len(tested)) + 1).any(axis=0).sum())
    return inside > 2 and int(tested.sum()) == math.comb(inside, 2)


def item_correlations(fit: Fit, answers: Floats) -> Floats:
    """The fit's own, or the answers' for a model that has none."""
    if fit.correlations is not None:
        return np.nan_to_num(fit.correlations)
    scores = standard_scores(answers, np.ones(len(answers)))
    return scores.T @ scores / len(scores)


def pooled_correlations(sample: Sample, fits: list[Fit]) -> Floats:
    own = map(item_correlations, fits, (sample.answers[rows] for rows in sample.group_rows))
    return np.average(list(own), axis=0, weights=[fit.effective_n for fit in fits])


@dataclass(frozen=True, eq=False)
class Information:
    """The inverse covariance of edge differences, after each item's scale was set free.

    It is `weights` in the basis of `vectors`, less ``freed.T @ freed``.
    """

    vectors: Floats
    weights: Floats
    freed: Floats
    diagonal: Floats

    def times(self, differences: Floats) -> Floats:
        """(..., edge) to the score of each edge."""
        vectors = self.vectors
        rotated = vectors.T @ to_matrices(differences, len(vectors)) @ vectors
        weighted = to_edges(vectors @ (rotated * self.weights) @ vectors.T)
        return weighted - differences @ self.freed.T @ self.freed

    def column(self, edge: int) -> Floats:
        return self.times(np.eye(1, len(self.diagonal), edge)[0])


class Remainder:
    """What is left of some differences' `scores`, and of their variances, as edges are set `free`.

    A free edge may differ by any amount.
    """

    def __init__(self, information: Information, differences: Floats) -> None:
        self._information, self._differences = information, differences
        self._rows = np.empty((0, len(differences)))
        self.scores, self.diagonal = information.times(differences), information.diagonal
        self.free: list[int] = []

    @property
    def gains(self) -> Floats:
        """Twice the log likelihood that setting each other edge free would gain."""
        gains = self.scores**2 / self.diagonal
        gains[self.free] = -np.inf
        return gains

    def set_free(self, edge: int) -> None:
        row = self._information.column(edge) - self._rows[:, edge] @ self._rows
        row /= np.sqrt(self.diagonal[edge])
        self.scores = self.scores - (row @ self._differences) * row
        self.diagonal = np.maximum(self.diagonal - row**2, _TINY)
        self._rows = np.vstack([self._rows, row])
        self.free.append(edge)

    def lessened(self, differences: Floats, scores: Floats) -> Floats:
        """What is left of the `scores` of other (..., edge) `differences`."""
        return scores - differences @ self._rows.T @ self._rows


class EdgeCovariance:
    """Of one contrast's debiased differences in all the edges among some items.

    Attributes
    ----------
    scale : (edge,)
        The methods take differences divided by this, which evens out rare and common items.
    typical : float
        The median variance of a scaled difference.
    """

    def __init__(self, precision: Floats, null: Floats) -> None:
        p, roots = len(precision), np.sqrt(precision.diagonal())
        self._values, self._vectors = np.linalg.eigh(precision / np.outer(roots, roots))
        pilot = null[:_PILOT_RESAMPLES].astype(float)
        pilot -= pilot.mean(axis=0)
        by_item = to_matrices(pilot.std(axis=0), p).sum(axis=0) + _TINY
        by_item = np.maximum(by_item / np.median(by_item), 0.5)  # A constant item is not precise.
        self.scale = to_edges(np.outer(by_item, by_item))
        pilot /= self.scale
        self.typical = float(np.median(pilot.var(axis=0))) + _TINY
        # (item, eigenvector, eigenvector): what rescaling an item does to the precision.
        self._rescalings = self._vectors[:, :, None] * self._vectors[:, None, :]
        self._rescalings *= np.add.outer(self._values, self._values)
        self._variances = self._fitted_variances(pilot)

    @classmethod
    def among(cls, correlations: Floats, tested: Flags, null: Floats) -> "EdgeCovariance | None":
        """None for scattered edges. Other items are conditioned on, so their edges may differ."""
        if not covers_network(tested) or len(null) < _FEWEST_RESAMPLES:
            return None
        inside = to_matrices(tested, len(correlations)).any(axis=0)
        values, vectors = np.linalg.eigh(correlations)
        precision = vectors / np.maximum(values, _LEAST_EIGENVALUE) @ vectors.T
        return cls(precision[np.ix_(inside, inside)], null)

    def _fitted_variances(self, pilot: Floats) -> Floats:
        """Normal theory's variances, times a factor for each eigenvector from the resamples."""
        p, normal = len(self._values), np.outer(self._values, self._values)
        rotated = self._vectors.T @ to_matrices(pilot, p) @ self._vectors
        rotated = (rotated / np.sqrt(normal)).reshape(len(pilot), -1)
        basis = np.linalg.qr((self._rescalings / np.sqrt(normal)).reshape(p, -1).T)[0]
        squares = ((rotated - rotated @ basis @ basis.T) ** 2).mean(axis=0).reshape(p, p).sum(0)
        expected = (1 + np.eye(p) - 2 * (basis**2).sum(axis=1).reshape(p, p)).sum(axis=0)
        factors = (squares + _TINY) / (expected + _TINY)
        return normal * np.outer(factors, factors) * expected.sum() / (squares.sum() + _TINY)

    def information(self, spread: float) -> Information:
        """When every edge also differs by a random amount with the variance `spread`."""
        vectors, weights = self._vectors, 1 / (self._variances + spread + 1e-6 * self.typical)
        p = len(vectors)
        weighted = self._rescalings * weights
        gram = weighted.reshape(p, -1) @ self._rescalings.reshape(p, -1).T / 2
        freed = np.linalg.solve(np.linalg.cholesky(gram), to_edges(vectors @ weighted @ vectors.T))
        first, second = edge_ends(p)
        both = vectors[first] * vectors[second]
        diagonal = to_edges(vectors**2 @ weights @ vectors.T**2) + (both @ weights * both).sum(1)
        return Information(vectors, weights, freed, np.maximum(diagonal - (freed**2).sum(0), _TINY))

    def in_correlations(self, differences: Floats) -> Floats:
        """(..., edge): how far unscaled edge differences move the correlations, to first order."""
        covariance = self._vectors / self._values @ self._vectors.T
        moved = covariance @ to_matrices(differences / self.scale, len(covariance)) @ covariance
        variances = covariance.diagonal()
        growth = np.einsum("...ii->...i", moved) / variances
        moved -= covariance * (growth[..., None] + growth[..., None, :]) / 2
        return to_edges(moved / np.sqrt(np.outer(variances, variances)))
