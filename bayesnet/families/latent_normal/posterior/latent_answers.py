"""Answers as latent normals cut at each group's own thresholds, laid out for the kernels."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtri

from bayesnet.families.latent_normal.posterior.kernels.cuts import CENTER_SD, SPAN_SD
from bayesnet.families.latent_normal.posterior.kernels.latents import WORK_ROWS, LatentArrays
from bayesnet.families.latent_normal.posterior.kernels.positions import convert
from bayesnet.families.latent_normal.posterior.scores import normal_scores, shrunk_precision
from bayesnet.numerics.arrays import ROW_MULTIPLE, Floats, Ints, aligned_zeros, to_edges
from bayesnet.numerics.weighted import standard_scores


@dataclass
class LatentState:
    """What sweeps change in place. `affine` has a factor and a shift that `z` is still owed."""

    cuts: Floats
    z: Floats
    passes: int = 0  # over the edges, so far

    def __post_init__(self) -> None:
        groups, p = len(self.cuts), len(self.z) - WORK_ROWS - 1
        self.gram = np.empty((groups, p + 3, p + 3))  # `cross_products` needs two to spare.
        self.affine = np.tile([1.0, 0.0], (groups, p, 1))


class LatentAnswers:
    """Group g's latent vector has precision ``I - P[g]``, so P holds the partial correlations.

    With `weights`, sweeps are those of a pseudo-posterior: each row's latents are drawn as if it
    counted once, and all else given the weighted rows. No one density has both conditionals.
    """

    def __init__(
        self, answers: Floats, categories: Ints, row_starts: Ints, weights: Floats | None = None
    ) -> None:
        self.categories = categories
        rows, p = answers.shape
        groups, sizes = len(row_starts) - 1, np.diff(row_starts)
        self.rows = [slice(row_starts[g], row_starts[g + 1]) for g in range(groups)]
        self.row_group = np.repeat(np.arange(groups), sizes)
        weights = np.ones(rows) if weights is None else weights

        continuous = categories == 0
        n_cuts = np.where(continuous, 2, categories - 1)
        cut_starts = np.concatenate([[0], np.cumsum(n_cuts)])
        self.cut_item = np.repeat(np.arange(p), n_cuts)
        self.is_threshold = ~continuous[self.cut_item]
        self.gap_ends = np.flatnonzero(np.diff(self.cut_item) == 0) + 1
        self.gap_scale = SPAN_SD / n_cuts[self.cut_item[self.gap_ends]]

        self.codes = np.where(np.isnan(answers), -1, np.where(continuous, 1, answers)).T
        self.codes = self.codes.astype(np.int8)
        padded_starts = np.concatenate([[0], np.cumsum(sizes + -sizes % ROW_MULTIPLE)])
        self.columns = np.arange(rows) + (padded_starts - row_starts)[self.row_group]
        codes = np.full((p, padded_starts[-1]), -1, np.int8)
        codes[:, self.columns] = self.codes
        scores = np.zeros(codes.shape, np.float32)
        padded_weights = aligned_zeros(1, padded_starts[-1])[0]
        padded_weights[self.columns] = weights
        counts = np.zeros((groups, p, n_cuts.max() + 1))
        for g, part in enumerate(self.rows):
            own = standard_scores(answers[part][:, continuous], weights[part])
            scores[np.ix_(continuous, self.columns[part])] = own.T
            for j in range(p):
                tally = np.bincount(self.codes[j, part] + 1, weights[part], counts.shape[2] + 1)
                counts[g, j] = tally[1:]
        totals = np.array([weights[part].sum() for part in self.rows])
        self._rough = [normal_scores(answers[part], categories) for part in self.rows]
        self.data = LatentArrays(
            codes, scores, padded_weights, continuous, counts, cut_starts,
            np.asarray(row_starts, np.int64), padded_starts, totals,
        )  # fmt: skip
        # Rough microseconds for one pass over the latents, and for one over the edges.
        self.latent_cost = rows * p * (0.003 + 0.00002 * p)
        self.edge_cost = groups * p * p * (0.04 + 0.0004 * p)

    @classmethod
    def of_nobody(cls, categories: Ints, groups: int) -> "LatentAnswers":
        """Items that no one has answered, for work with the prior."""
        return cls(np.empty((0, len(categories))), categories, np.zeros(groups + 1, int))

    def cuts(self, center: Floats, gaps: Floats) -> Floats:
        """(group, cut), from each item's midpoint and the gaps between its cuts."""
        steps = np.zeros((len(center), len(self.cut_item)))
        steps[:, self.gap_ends] = gaps
        ladder = steps.cumsum(axis=1)
        return ladder + (center - self.midpoints(ladder)).take(self.cut_item, axis=1)

    def midpoints(self, cuts: Any) -> Any:
        starts = self.data.cut_starts
        return 0.5 * (cuts[:, starts[:-1]] + cuts[:, starts[1:] - 1])

    def draw_thresholds(self, spread: Floats, rng: np.random.Generator) -> Floats:
        """Thresholds from their prior, given the latents' (group, item) marginal SDs."""
        gaps = np.abs(rng.normal(0, self.gap_scale, (len(spread), len(self.gap_scale))))
        return self.thresholds(self.cuts(rng.normal(0, CENTER_SD, spread.shape), gaps), spread)

    def thresholds(self, cuts: Floats, spread: Floats) -> Floats:
        """The cuts on the standard-normal scale, given the latents' (group, item) marginal SDs."""
        return (cuts / spread.take(self.cut_item, axis=1))[:, self.is_threshold]

    def blank_latents(self) -> Floats:
        p = len(self.categories)
        z = aligned_zeros(p + 1 + WORK_ROWS, self.data.codes.shape[1])
        z[p] = 1
        return z

    def latents(self, state: LatentState) -> Floats:
        """The state's `z`, with what it is owed."""
        z, starts = state.z.copy(), self.data.padded_starts
        for g, affine in enumerate(state.affine.astype(z.dtype)):
            own = z[: len(affine), starts[g] : starts[g + 1]]
            own *= affine[:, :1]
            own += affine[:, 1:]
        return z

    def start(self, rng: np.random.Generator) -> tuple[Floats, Floats, Floats]:
        """Rough (group, edge) weights, with cuts and latents to match."""
        data, p = self.data, len(self.categories)
        z, cuts = self.blank_latents(), np.empty((len(self.rows), len(self.cut_item)))
        weights = np.empty((len(self.rows), p * (p - 1) // 2))
        for g, scores in enumerate(self._rough):
            precision = shrunk_precision(scores, rng.uniform(0.02, 0.3))
            scale = np.sqrt(np.diag(precision))
            weights[g] = to_edges(-precision / np.outer(scale, scale))
            for j in range(p):
                tally = data.counts[g, j, : self.categories[j]] + 0.01
                standard = (
                    [0, 1] if data.continuous[j] else ndtri(tally.cumsum()[:-1] / tally.sum())
                )
                cuts[g, self.cut_item == j] = scale[j] * np.array(standard)
            z[:p, data.padded_starts[g] :][:, : len(scores)] = (scores * scale).T
        # Rough scores ignore the weights. There and back puts each latent where its answer is.
        position = np.empty(self.codes.shape)
        for to_latent in (False, True):
            convert(data, cuts, position, z, to_latent)
        return weights, cuts, z
