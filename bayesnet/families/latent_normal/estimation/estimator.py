"""One group's answers to its partial-correlation network."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from bayesnet.families.estimator import Fit
from bayesnet.families.latent_normal.estimation.correlations import (
    correlate_counts,
    covariate_loadings,
    partial_out,
)
from bayesnet.families.latent_normal.estimation.glasso import select_network
from bayesnet.families.latent_normal.estimation.leeway import leeway, settle, sparse_items
from bayesnet.families.latent_normal.estimation.ranks import latent_order, mid_ranks, spearman
from bayesnet.families.latent_normal.estimation.repair import repair
from bayesnet.families.latent_normal.estimation.selection import Selection
from bayesnet.families.skipping import Rows, Skipping, find_skipping
from bayesnet.numerics.arrays import Flags, Floats, Ints
from bayesnet.numerics.weighted import kish_scaled, whiten
from bayesnet.phrases import joined
from bayesnet.survey.sample import Note, Sample

_UNSELECTED = (
    ", so correlations were corrected for that selection by regression on the latent scale, "
    "taking answers as missing at random."
)


@dataclass(frozen=True, eq=False)
class LatentEstimator:
    """`categories` are the items' own and `modelled` those of the correlations; 0 is continuous.

    `sparse` (item,) marks the items whose correlations get `leeway`. With neither that nor
    `skipping`, this is qgraph's EBICglasso on pairwise correlations. `ranked` ones are Spearman's.
    """

    categories: Ints
    modelled: Ints
    gamma: float
    skipping: Skipping | None = None
    sparse: Flags | None = None
    ranked: bool = False

    def suited_to(self, groups: Sequence[Rows]) -> "LatentEstimator":
        each = [
            sparse_items(x, self.modelled, _kish_counts(x, own))
            & (np.fmin.reduce(x) < np.fmax.reduce(x))  # An item that a group lacks is not rare.
            for x, own, _ in groups
        ]
        sparse = np.logical_or.reduce(each) if np.any(each) else None
        return replace(self, skipping=find_skipping(groups), sparse=sparse)

    def corrections(self, names: Sequence[str]) -> list[str]:
        done = [] if self.skipping is None else [self.skipping.phrase(names) + _UNSELECTED]
        if self.sparse is not None:
            items = joined(compress(names, self.sparse), 12)
            done.append(
                f"Too few people gave the rarer answers to {items} for precise correlations, so "
                "the lasso's penalty on their edges was raised in step with their standard errors."
            )
        return done

    def fit(
        self, answers: Floats, weights: Floats | None = None, covariates: Floats | None = None,
        *, effective_n: float | None = None,
    ) -> Fit:  # fmt: skip
        coverage = pair_coverage(answers)
        size = _kish_size(coverage, weights) if effective_n is None else effective_n
        if weights is not None:
            weights = weights * (size / max(float(weights @ coverage), 1e-300))
        matrix, spent = self.correlate(answers, weights, covariates)
        room = self.leeway(answers, weights)
        return self.select(matrix, size - spent if effective_n is None else size, room)

    def correlate(
        self, answers: Floats, counts: Floats | None = None, covariates: Floats | None = None
    ) -> tuple[Floats, int]:
        """The correlations, NaN where nothing varies, and how many covariates were removed."""
        if counts is not None and not counts.any():
            return np.where(np.eye(len(self.categories)), 1.0, np.nan), 0
        if self.skipping is not None and np.isnan(answers[:, self.skipping.follow_ups]).any():
            return self._correlate_selected(answers, counts, covariates, self.skipping)
        matrix = self._pairwise(answers, counts)
        if covariates is None:
            return matrix, 0
        loadings = self._loadings(answers, counts, whiten(covariates, _or_ones(counts, answers)))
        return partial_out(matrix, loadings), loadings.shape[1]

    def _pairwise(self, answers: Floats, counts: Floats | None) -> Floats:
        if self.ranked:
            return spearman(answers, _or_ones(counts, answers))
        return correlate_counts(answers, self.modelled, counts)

    def _loadings(self, answers: Floats, counts: Floats | None, whitened: Floats) -> Floats:
        counts = _or_ones(counts, answers)
        values = mid_ranks(answers, counts) if self.ranked else answers
        return covariate_loadings(values, self.modelled, counts, whitened)

    def latent_ready(self, answers: Floats, counts: Floats | None = None) -> Floats:
        """Where only their order counts, nothing else about the answers may reach the model."""
        if not self.ranked:
            return answers
        return latent_order(answers, self.categories, _or_ones(counts, answers))

    def _correlate_selected(
        self, answers: Floats, counts: Floats | None, covariates: Floats | None, skipping: Skipping
    ) -> tuple[Floats, int]:
        counts = _or_ones(counts, answers)
        (rows,), p = counts.nonzero(), answers.shape[1]
        answers, counts = self.latent_ready(answers.take(rows, axis=0), counts[rows]), counts[rows]
        whitened = None if covariates is None else whiten(covariates[rows], counts)
        selection = Selection(answers, self.categories, counts, whitened, skipping)
        matrix = selection.matrix
        if self.ranked or not np.array_equal(self.modelled, self.categories):
            # Codes are not linear in each other, so even Pearson's are corrected as latent ones.
            columns = mid_ranks(answers, counts) if self.ranked else answers
            columns = columns if whitened is None else np.hstack([columns, whitened])
            matrix = correlate_counts(columns, np.zeros(len(matrix), int), counts)
            affected = selection.follow_ups | selection.follow_ups[:, None]
            matrix[affected] = selection.of_codes(p * self.ranked)[affected]
        if whitened is None:
            return matrix, 0
        return partial_out(matrix[:p, :p], np.nan_to_num(matrix[:p, p:])), whitened.shape[1]

    def leeway(self, answers: Floats, counts: Floats | None = None) -> Floats | None:
        """(item, item): how far `select` may move each of these rows' correlations."""
        if self.sparse is None:
            return None
        return leeway(answers, self.modelled, _or_ones(counts, answers), self.sparse)

    def select(self, correlations: Floats, effective_n: float, room: Floats | None = None) -> Fit:
        """The network for a correlation matrix, in which NaN counts as 0. `room` is its leeway."""
        undefined = np.isnan(correlations)
        incomplete = bool(undefined.any())
        filled = np.where(undefined, 0.0, correlations) if incomplete else correlations
        if room is None or self.sparse is None:
            matrix, change = repair(filled)
        else:
            matrix, change = repair(settle(filled, room, self.sparse))
        size = max(float(effective_n), 2.0)
        (edges, debiased), penalty, converged = select_network(
            matrix, filled, size, float(self.gamma)
        )
        degenerate = incomplete or not edges.any()
        return Fit(edges, correlations, size, penalty, change, degenerate, converged, debiased)


def latent_correlations(sample: Sample, pairwise: bool) -> tuple[Floats, list[Note]]:
    """Those of all rows, with 0 where nothing varies, and a note of any correction."""
    skipping = None if pairwise else find_skipping([(sample.answers, sample.weights, None)])
    estimator = LatentEstimator(sample.categories, sample.categories, 0.0, skipping)
    matrix = estimator.correlate(sample.answers, _kish_counts(sample.answers, sample.weights))[0]
    notes = [Note("caution", sentence) for sentence in estimator.corrections(sample.names)]
    return np.nan_to_num(matrix), notes


def matrix_fit(correlations: Floats, n: float, gamma: float) -> Fit:
    """The network of a correlation matrix that comes without its answers."""
    continuous = np.zeros(len(correlations), int)
    return LatentEstimator(continuous, continuous, gamma).select(correlations, n)


def _or_ones(counts: Floats | None, answers: Floats) -> Floats:
    return np.ones(len(answers)) if counts is None else counts


def _kish_counts(answers: Floats, weights: Floats | None) -> Floats:
    return np.ones(len(answers)) if weights is None else kish_scaled(weights)


def pair_coverage(answers: Floats) -> Floats:
    """The share of item pairs that each row answers. Its sum is the mean pairwise sample size."""
    p = answers.shape[1]
    answered = p - np.isnan(answers).sum(axis=1)
    return answered * (answered - 1) / (p * (p - 1))


def _kish_size(coverage: Floats, weights: Floats | None) -> float:
    if weights is None:
        return float(coverage.sum())
    return float((weights @ coverage) ** 2 / max(float(weights**2 @ coverage), 1e-300))
