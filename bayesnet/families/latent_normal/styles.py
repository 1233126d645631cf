"""Response styles as a person's own shift and scale of the latent values."""

import numpy as np
from scipy.special import ndtr, ndtri

from bayesnet.families.estimator import Fit
from bayesnet.families.latent_normal.estimation.correlations import correlate
from bayesnet.families.latent_normal.estimation.estimator import LatentEstimator
from bayesnet.families.latent_normal.estimation.repair import repair
from bayesnet.families.latent_normal.posterior.kernels.rows import box_log_likelihood
from bayesnet.families.latent_normal.simulator import cut
from bayesnet.families.styles import Attention, Styles, are_unequal, drawn_together
from bayesnet.measures.contrasts import completed
from bayesnet.numerics.arrays import Flags, Floats, Ints, to_edges, to_matrices
from bayesnet.numerics.weighted import category_shares, kish_scaled

_SIMULATED_ROWS = 8000
_LEAST_GAP = 0.02  # In the variance of log scales. Less moves no correlation by as much as 0.01.
_MOST_SKIPPED = 0.2
_GRID = np.linspace(-12, 12, 481)


class LatentStyles(Styles):
    habits = "extreme responding and yea-saying"
    scales = (1.0, 0.55, 1.8)
    estimator: LatentEstimator

    def modelled_items(self) -> Flags:
        """Pairwise correlations and shares mislead for a follow-up that many were not asked."""
        sample, skipping = self.sample, self.estimator.skipping
        missing = np.max([np.isnan(sample.answers[x]).mean(axis=0) for x in sample.group_rows], 0)
        return ~((missing > _MOST_SKIPPED) & (skipping is not None and skipping.follow_ups))

    def log_likelihood(
        self, codes: Floats, categories: Ints, weights: Floats, extremity: Floats
    ) -> Floats:
        matrix = _steadied(correlate(codes, categories, weights), weights.sum())
        cuts = self._thresholds(codes, categories, weights, extremity)
        return np.column_stack(
            [box_log_likelihood(codes, categories, matrix, np.concatenate(own)) for own in cuts]
        )

    def _thresholds(
        self, codes: Floats, categories: Ints, weights: Floats, extremity: Floats
    ) -> list[list[Floats]]:
        """By scale and item: thresholds, stretched about the middle one, that give the shares."""
        with np.errstate(invalid="ignore"):  # for an item that this group was not asked
            shares = np.nan_to_num(category_shares(codes, categories, weights + 1e-12))
        shares += 0.1 / weights.sum()
        scales = np.array(self.scales)
        by_item = []
        for own in np.split(shares, categories.cumsum()[:-1]):
            below = own.cumsum()[:-1] / own.sum()
            middle = np.median(ndtri(below)) if len(own) else 0.0
            mixed = ndtr(middle + _GRID[:, None] / scales) @ extremity
            by_item.append(middle + np.interp(below, mixed, _GRID) / scales[:, None])
        return [list(own) for own in zip(*by_item, strict=True)]

    def equally_extreme(self, fits: list[Fit], groups: list[Attention]) -> list[Fit] | None:
        """Each group's correlations lose what its mixture of scales adds in a simulation."""
        sample, logs = self.sample, np.log(self.scales)
        spreads = np.array([x.extremity @ logs**2 - (x.extremity @ logs) ** 2 for x in groups])
        if np.ptp(spreads) < _LEAST_GAP or sample.categories.max() < 3:
            return None
        rng = np.random.default_rng(0)  # A fixed stream, so that the data decide the result.
        noise = rng.standard_normal((_SIMULATED_ROWS, len(sample.items)))
        place, biases = np.linspace(0, 1, len(noise), endpoint=False), []
        for g, (fit, group) in enumerate(zip(fits, groups, strict=True)):
            weights = sample.group_weights(g) * group.attentive
            seen = sample.answers[sample.rows(g)], sample.categories, weights
            scores = noise @ np.linalg.cholesky(_steadied(_matrix(fit), fit.effective_n)).T
            simulated = []
            for extremity in (group.extremity, np.eye(len(logs))[0]):
                kind = np.searchsorted(extremity.cumsum()[:-1], place, "right")
                cuts = self._thresholds(*seen, extremity)
                answers = np.vstack([cut(scores[kind == k], own) for k, own in enumerate(cuts)])
                simulated.append(np.nan_to_num(self.estimator.correlate(answers)[0]))
            biases.append(np.subtract(*simulated))
        # Products carry the squared scale, which leaves a Kish share of exp(-4 v) of the rows for
        # a variance v of its log. Resamples mix the groups, and so hold half of that already.
        information = np.exp(-2 * (spreads - spreads.min()))
        return drawn_together(self._without(fits, np.array(biases)), information)

    def equally_agreeable(self, fits: list[Fit], groups: list[Attention]) -> list[Fit] | None:
        """A shift of variance v turns correlations r into (r + v) / (1 + v).

        It shows most clearly in the variance of the sum that weights items by the row sums of the
        precision matrix, so that variance is made equal.
        """
        sizes = np.array([fit.effective_n for fit in fits])
        own = completed(self.sample, to_edges(np.array([_matrix(fit) for fit in fits])))
        matrices = to_matrices(own, len(self.sample.items)) + np.eye(len(self.sample.items))
        pooled = np.average(matrices, axis=0, weights=sizes)
        loadings = np.linalg.inv(_steadied(pooled, sizes.sum())).sum(axis=1)
        variances = np.maximum(matrices @ loadings @ loadings, 1e-9)
        if not are_unequal(np.log(variances), sizes / 2):
            return None
        excess = variances - np.average(variances, weights=sizes)
        room = np.maximum(loadings.sum() ** 2 - variances, loadings.sum() ** 2 / 10)
        return self._without(fits, (-excess / room)[:, None, None] * (matrices - 1))

    def _without(self, fits: list[Fit], biases: Floats) -> list[Fit]:
        """Only differences between the biases go, so that the pooled network stays put."""
        biases = biases - np.average(biases, axis=0, weights=[fit.effective_n for fit in fits])
        evened = []
        for g, (fit, bias) in enumerate(zip(fits, biases, strict=True)):
            counts = kish_scaled(self.sample.group_weights(g))
            room = self.estimator.leeway(self.sample.answers[self.sample.rows(g)], counts)
            matrix = np.clip(fit.correlations - bias, -1, 1)
            evened.append(self.estimator.select(matrix, fit.effective_n, room))
        return evened


def _matrix(fit: Fit) -> Floats:
    assert fit.correlations is not None
    return np.nan_to_num(fit.correlations)


def _steadied(matrix: Floats, size: float) -> Floats:
    """Positive definite, and shrunk by as much as one independent row for each item would."""
    share = len(matrix) / (len(matrix) + size)
    return (1 - share) * repair(matrix)[0] + share * np.eye(len(matrix))
