"""Partial correlations as a linear function of each group's correlations."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import ndtri

from bayesnet.families.estimator import row_data
from bayesnet.families.latent_normal.estimation.estimator import LatentEstimator
from bayesnet.families.latent_normal.estimation.leeway import excess_errors
from bayesnet.families.latent_normal.estimation.repair import repair
from bayesnet.families.posterior.linearised import GroupEstimates, Replicated, own_share, topped_up
from bayesnet.families.posterior.model import PosteriorModel
from bayesnet.numerics.arrays import Floats, Ints, to_edges, to_matrices

_UNMEASURED_SD = 0.1  # of a correlation that a group cannot estimate, about the shared one
_LARGEST_SD = 0.5
_FEW_SKIPPED = 0.2


class LatentLinearisation:
    """A group's statistics are its correlations, and then the count of each answer."""

    def __init__(self, model: PosteriorModel, estimator: LatentEstimator) -> None:
        sample = model.sample
        self._model, self._counts, self._rows = model, sample.effective_weights, sample.group_rows
        self._estimator = estimator
        self._replicating = [_quickest(estimator, sample.answers[rows]) for rows in self._rows]
        self._indicators = [_indicators(sample.answers[x], model.categories) for x in self._rows]

    def statistics(self, factors: Floats) -> Floats:
        found, counts = [], self._counts * factors
        for rows, each, shown in zip(self._rows, self._replicating, self._indicators, strict=True):
            found.append(np.r_[self._correlations(each, rows, counts), shown @ counts[rows]])
        return np.array(found)

    def _correlations(self, estimator: LatentEstimator, rows: slice, counts: Floats) -> Floats:
        answers, _, covariates = row_data(self._model.sample, rows)
        return to_edges(estimator.correlate(answers, counts[rows], covariates)[0])

    def estimates(self, replicates: Floats, rng: np.random.Generator) -> GroupEstimates:
        model, sample = self._model, self._model.sample
        p, edges = len(sample.items), len(sample.tested)
        centres, tallies = np.split(self.statistics(np.ones(len(self._counts))), [edges], axis=1)
        observed = np.array(
            [self._correlations(self._estimator, x, self._counts) for x in self._rows]
        )
        if sample.unknown is not None:
            observed[sample.unknown] = np.nan
        known, variances = ~np.isnan(observed), self._variances()
        weights = known / variances
        shared = np.nansum(weights * observed, axis=0) / np.maximum(weights.sum(axis=0), 1e-12)
        found, errors, shapes, common = [], [], [], np.linalg.inv(_sound(shared, p))
        for g, own in enumerate(np.where(known, observed, shared)):
            moves = topped_up(
                np.nan_to_num(replicates[:, g, :edges] - centres[g]) * known[g],
                np.where(known[g], variances[g] * (1 - shared**2) ** 2, _UNMEASURED_SD**2),
                rng,
            )
            noise = _curvature(common, moves * known[g]).mean()
            share = own_share(_curvature(common, own - shared), noise)
            start = _sound(shared + share * (own - shared), p)
            precision = np.linalg.inv(start)
            roots = np.sqrt(precision.diagonal())
            network = to_edges(-precision / np.outer(roots, roots))
            found.append(network + edge_changes(precision, own - to_edges(start)))
            errors.append(edge_changes(precision, moves))
            shapes.append(model.error_shape(g, network, np.empty((1, 0))))
        return GroupEstimates(
            Replicated(np.array(found), np.stack(errors, axis=1)),
            _thresholds(tallies, replicates[..., edges:], model.categories, rng),
            np.array(shapes),
        )

    def _variances(self) -> Floats:
        """(group, edge): of a correlation near zero, if rows were independent."""
        errors = []
        for rows in self._rows:
            answers, counts = self._model.sample.answers[rows], self._counts[rows]
            seen = ~np.isnan(answers)
            joint = np.maximum((seen.T * counts) @ seen, 1)
            excess = excess_errors(answers, self._model.categories, counts)[0]
            errors.append(to_edges(np.nan_to_num(excess) + joint**-0.5))
        return np.minimum(errors, _LARGEST_SD) ** 2


def _quickest(estimator: LatentEstimator, answers: Floats) -> LatentEstimator:
    """For a group's replicates. Where few were skipped, the correction barely moves variances."""
    if (skipping := estimator.skipping) is None:
        return estimator
    skipped = np.isnan(answers[:, skipping.follow_ups]).mean(axis=0).max()
    return estimator if skipped > _FEW_SKIPPED else replace(estimator, skipping=None)


def _sound(correlations: Floats, items: int) -> Floats:
    return repair(to_matrices(correlations, items) + np.eye(items))[0]


def edge_changes(precision: Floats, changes: Floats) -> Floats:
    """To first order: how (..., edge) `changes` in the correlations move the partial ones."""
    roots = np.sqrt(precision.diagonal())
    scaled = precision / roots
    moved = scaled.T @ to_matrices(changes, len(roots)) @ scaled
    growth = moved.diagonal(0, -2, -1) / 2
    return to_edges(moved - scaled / roots[:, None] * (growth[..., None] + growth[..., None, :]))


def _curvature(precision: Floats, changes: Floats) -> Any:
    """The trace of the second-order term that `edge_changes` leaves out of the precision."""
    halfway = precision @ to_matrices(changes, len(precision))
    return (halfway @ precision * halfway).sum(axis=(-2, -1))


def _indicators(answers: Floats, categories: Ints) -> sparse.csr_array:
    """(category, row), item after item."""
    row, item = np.nonzero(~np.isnan(answers) & (categories > 0))
    category = answers[row, item].astype(int) + (categories.cumsum() - categories)[item]
    return sparse.csr_array((np.ones(len(row)), (category, row)), (categories.sum(), len(answers)))


def _thresholds(
    tallies: Floats, replicates: Floats, categories: Ints, rng: np.random.Generator
) -> Replicated:
    """One more answer is spread over each item's categories, so that every threshold is finite."""
    spread = 1 / np.repeat(categories, categories)

    def cuts(counts: Floats) -> Floats:
        found = [counts[..., :0]]
        for own in np.split(counts, categories.cumsum()[:-1], axis=-1):
            total = own.sum(axis=-1, keepdims=True)
            least = 0.05 / (total + 1)
            found.append(ndtri(np.clip(own.cumsum(axis=-1)[..., :-1] / total, least, 1 - least)))
        return np.concatenate(found, axis=-1)

    drawn = cuts(replicates + rng.gamma(spread, size=replicates.shape))
    return Replicated(cuts(tallies + spread), drawn - drawn.mean(axis=0))
