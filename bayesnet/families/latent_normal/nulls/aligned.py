"""Permutations that keep each group's answer levels and exchange only what lies beneath them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from bayesnet.families.estimator import Fit, defined_mean
from bayesnet.families.latent_normal.estimation.correlations import MISSING_CODE, correlate_counts
from bayesnet.families.latent_normal.estimation.estimator import LatentEstimator, pair_coverage
from bayesnet.families.latent_normal.nulls.latent import (
    Margins,
    precision_of,
    redraw,
    starting_scores,
)
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.survey.sample import Sample

_WARM_UP = 20
_MOST_REDRAWN = 2_000_000  # scores. With more, one draw of them is as steady as many.


class AlignedScheme:
    """Shuffles latent scores, and cuts each at the thresholds of the group that it lands in.

    Scores are drawn given the row's answers, its group's thresholds and the pooled correlations.
    Missing answers stay where they were, so every resample has the observed pairwise sizes.
    That suits only missingness that is unrelated to the answers.
    """

    def __init__(
        self, sample: Sample, estimator: LatentEstimator, rng: np.random.Generator
    ) -> None:
        within = " within people" * sample.design.paired
        self.description = f"aligned permutations of latent scores{within}"
        self._estimator = estimator
        self._design = sample.design
        answers = [estimator.latent_ready(sample.answers[rows]) for rows in sample.group_rows]
        self._missing = [np.flatnonzero(np.isnan(own)) for own in answers]
        self._sizes = [float(pair_coverage(own).sum()) for own in answers]
        self._margins = [Margins.of(own, estimator.categories) for own in answers]
        self._rooms = [estimator.leeway(own) for own in answers]

        latent = [correlate_counts(own, estimator.categories) for own in answers]
        pooled = defined_mean(np.array(latent), np.array(self._sizes))
        bounds = [
            margins.bounds(np.where(lacking, np.nan, own))
            for margins, own, lacking in zip(
                self._margins, answers, sample.unknown_items, strict=True
            )
        ]
        low, high = (np.hstack(side) for side in zip(*bounds, strict=True))
        self._target = low, high, precision_of(pooled)
        self._scores = redraw(starting_scores(low, high), *self._target, rng, _WARM_UP)
        self._is_coded = estimator.modelled.all() and not estimator.ranked
        self._is_fixed = self._scores.size > _MOST_REDRAWN
        self._ready = self._cut(self._scores) if self._is_fixed and self._is_coded else None

    def _cut(self, scores: Floats) -> list[Floats | Ints]:
        return [margins.answers(scores) for margins in self._margins]

    def draw(self, rng: np.random.Generator, count: int) -> Iterator[list[Fit]]:
        # One draw of the scores gives a valid test. A fresh sweep per block only steadies it.
        scores = self._scores if self._is_fixed else redraw(self._scores, *self._target, rng, 1)
        # Cutting everybody at every group's thresholds pays only if each row lands there often.
        ready = self._ready or (self._cut(scores) if count > 2 * len(self._margins) else None)
        by_row = scores.T if ready else scores.T.copy()
        for _ in range(count):
            fits = []
            for g, rows in enumerate(self._design.deal(rng)):
                if ready:
                    given = ready[g].take(rows, axis=0)
                else:
                    given = self._margins[g].answers(by_row.take(rows, axis=0).T.copy())
                answers: Any = given if self._is_coded else given.astype(float, copy=False)
                answers.reshape(-1)[self._missing[g]] = MISSING_CODE if self._is_coded else np.nan
                matrix = self._estimator.correlate(answers)[0]
                fits.append(self._estimator.select(matrix, self._sizes[g], self._rooms[g]))
            yield fits
