"""Answers as latent normals, cut at each group's own thresholds."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import ndtri

from bayesnet.arrays import Floats, Ints, to_edges, to_matrices
from bayesnet.bayes.edge_prior import Point
from bayesnet.bayes.kernels.cuts import CENTER_SD, SPAN_SD
from bayesnet.bayes.kernels.edge_prior import PriorArrays
from bayesnet.bayes.kernels.latents import LatentArrays, convert, sweep_latent
from bayesnet.bayes.kernels.partials import unpack
from bayesnet.bayes.scores import normal_scores, shrunk_precision
from bayesnet.errors import InputError
from bayesnet.weighted import standard_scores

if TYPE_CHECKING:
    import pymc as pm

_LANES = 32
_CLUSTER_SIZE, _CLUSTER_CORRELATION = 8, 0.35


class LatentLikelihood:
    """Group g's latent vector has precision ``I - P[g]``, so P holds the partial correlations.

    With `weights`, sweeps are those of a weighted pseudo-posterior. That has no `declare`d density
    and serves only as the first stage of a design-based fit. With `dense`, sweeps draw whole
    networks under a Wishart prior with `freedom` degrees of freedom, in place of the edge prior.
    """

    description = "the exact likelihood of a latent-normal model"

    def __init__(
        self,
        answers: Floats,
        categories: Ints,
        row_starts: Ints,
        weights: Floats | None = None,
        dense: bool = False,
    ) -> None:
        self._answers, self._categories = answers, categories
        rows, p = answers.shape
        groups, sizes = len(row_starts) - 1, np.diff(row_starts)
        self._rows = [slice(row_starts[g], row_starts[g + 1]) for g in range(groups)]
        self._row_group = np.repeat(np.arange(groups), sizes)
        weights = np.ones(rows) if weights is None else weights

        continuous = categories == 0
        n_cuts = np.where(continuous, 2, categories - 1)
        cut_starts = np.concatenate([[0], np.cumsum(n_cuts)])
        self._cut_item = np.repeat(np.arange(p), n_cuts)
        self._is_threshold = ~continuous[self._cut_item]
        self._gap_ends = np.flatnonzero(np.diff(self._cut_item) == 0) + 1
        self._gap_scale = SPAN_SD / n_cuts[self._cut_item[self._gap_ends]]

        self._codes = np.where(np.isnan(answers), -1, np.where(continuous, 1, answers)).T
        self._codes = self._codes.astype(np.int8)
        padded_starts = np.concatenate([[0], np.cumsum(-(-sizes // _LANES) * _LANES)])
        self._columns = np.arange(rows) + (padded_starts - row_starts)[self._row_group]
        codes = np.full((p, padded_starts[-1]), -1, np.int8)
        codes[:, self._columns] = self._codes
        scores = np.zeros(codes.shape, np.float32)
        padded_weights = np.zeros(padded_starts[-1], np.float32)
        padded_weights[self._columns] = weights
        counts = np.zeros((groups, p, n_cuts.max() + 1))
        for g, part in enumerate(self._rows):
            own = standard_scores(answers[part][:, continuous], weights[part])
            scores[np.ix_(continuous, self._columns[part])] = own.T
            for j in range(p):
                tally = np.bincount(self._codes[j, part] + 1, weights[part], counts.shape[2] + 1)
                counts[g, j] = tally[1:]
        totals = np.array([weights[part].sum() for part in self._rows])
        self._data = LatentArrays(
            codes, scores, padded_weights, continuous, counts, cut_starts,
            np.asarray(row_starts, np.int64), padded_starts, totals, self._clusters(),
        )  # fmt: skip

        self.freedom = float(max(p, n_cuts.max(), 3) + 1) if dense else 0.0
        latent_cost = rows * p * (0.003 + 0.00002 * p)
        edge_cost = groups * p * p * (0.04 + 0.0004 * p) * (0.2 if dense else 1)
        # Edge passes need only cross-products, so take more where latents are the dear part.
        self._edge_passes = 2 if dense else int(np.clip(round(latent_cost / edge_cost), 1, 4))
        self.cost = latent_cost + self._edge_passes * edge_cost

    def _clusters(self) -> Ints:
        """Each item with the items most like it, where those are alike enough to slow mixing."""
        scores = np.vstack([normal_scores(self._answers[r], self._categories) for r in self._rows])
        likeness = np.abs(scores.T @ scores) / max(len(scores), 1)
        nearest = np.argsort(-likeness, axis=1, kind="stable")[:, :_CLUSTER_SIZE]
        third = np.take_along_axis(likeness, nearest[:, 2:3], axis=1)
        return np.sort(nearest[(third > _CLUSTER_CORRELATION).any(axis=1)], axis=1)

    def _cuts(self, center: Floats, gaps: Floats) -> Floats:
        steps = np.zeros((len(center), len(self._cut_item)))
        steps[:, self._gap_ends] = gaps
        ladder = steps.cumsum(axis=1)
        return ladder + (center - self._midpoints(ladder)).take(self._cut_item, axis=1)

    def _midpoints(self, cuts: Any) -> Any:
        starts = self._data.cut_starts
        return 0.5 * (cuts[:, starts[:-1]] + cuts[:, starts[1:] - 1])

    def _point(self, cuts: Floats, z: Floats, position: Floats) -> Point:
        convert(self._data, cuts, position, z, False)
        point = {"cut_center": self._midpoints(cuts), "position": position}
        if len(self._gap_ends):
            point["cut_gap_log__"] = np.log(cuts[:, self._gap_ends] - cuts[:, self._gap_ends - 1])
        return point

    def _blank_latents(self) -> Floats:
        z = np.zeros((len(self._categories) + 1, self._data.codes.shape[1]), np.float32)
        z[-1] = 1
        return z

    def draw_thresholds(self, spread: Floats, rng: np.random.Generator) -> Floats:
        """Thresholds from their prior, given the latents' (group, item) marginal SDs."""
        gaps = np.abs(rng.normal(0, self._gap_scale, (len(spread), len(self._gap_scale))))
        cuts = self._cuts(rng.normal(0, CENTER_SD, spread.shape), gaps)
        return (cuts / spread[:, self._cut_item])[:, self._is_threshold]

    def start(self, rng: np.random.Generator) -> tuple[Floats, Point]:
        data, p = self._data, len(self._categories)
        z, cuts = self._blank_latents(), np.empty((len(self._rows), len(self._cut_item)))
        weights = np.empty((len(self._rows), p * (p - 1) // 2))
        for g, part in enumerate(self._rows):
            scores = normal_scores(self._answers[part], self._categories)
            precision = shrunk_precision(scores, rng.uniform(0.02, 0.3))
            scale = np.sqrt(np.diag(precision))
            weights[g] = to_edges(-precision / np.outer(scale, scale))
            for j in range(p):
                tally = data.counts[g, j, : self._categories[j]] + 0.01
                standard = (
                    [0, 1] if data.continuous[j] else ndtri(tally.cumsum()[:-1] / tally.sum())
                )
                cuts[g, self._cut_item == j] = scale[j] * np.array(standard)
            z[:p, self._columns[part]] = (scores * scale).T
        return weights, self._point(cuts, z, np.zeros(self._codes.shape))

    def advance(
        self, point: Point, parts: Floats, prior: PriorArrays, sweeps: int, rng: np.random.Generator
    ) -> tuple[Point, Floats]:
        groups, p = point["cut_center"].shape
        partials, covariance = np.empty((2, groups, p, p))
        if not unpack(parts, partials, covariance):
            raise InputError(
                "The starting edge weights are not a positive definite network. Start closer to "
                "zero, or loosen a prior that forces edges off."
            )
        cuts = self._cuts(point["cut_center"], np.exp(point.get("cut_gap_log__", 0.0)))
        z, position = self._blank_latents(), np.array(point["position"], order="C")
        convert(self._data, cuts, position, z, True)
        sweep_latent(
            self._data, parts, prior, cuts, z, partials, covariance, sweeps, self._edge_passes,
            self.freedom, rng,
        )  # fmt: skip
        if self.freedom:
            unpack(parts, partials, covariance)
        spread = np.sqrt(covariance.diagonal(0, 1, 2)).take(self._cut_item, axis=1)
        return self._point(cuts, z, position), (cuts / spread)[:, self._is_threshold]

    def declare(self, model: pm.Model, weights: Any) -> None:
        import pymc as pm
        import pytensor.tensor as pt

        data, groups = self._data, len(self._rows)
        precisions = declare_precisions(weights, groups, len(self._categories))
        model.add_coords({"respondent": range(self._codes.shape[1])})
        center = pm.Normal("cut_center", 0, CENTER_SD, dims=("group", "item"))
        steps = pt.zeros((groups, len(self._cut_item)))
        if len(self._gap_ends):
            model.add_coords({"gap": range(len(self._gap_ends))})
            gaps = pm.HalfNormal("cut_gap", self._gap_scale, dims=("group", "gap"))
            steps = steps[:, self._gap_ends].set(gaps)
        ladder = steps.cumsum(axis=1)
        cuts = ladder + (center - self._midpoints(ladder))[:, self._cut_item]
        spread = pt.stack([pt.sqrt(pt.diag(pt.linalg.inv(matrix))) for matrix in precisions])
        if self._is_threshold.any():
            standard = (cuts / spread[:, self._cut_item])[:, np.flatnonzero(self._is_threshold)]
            pm.Deterministic("thresholds", standard, dims=("group", "threshold"))

        # Each latent value is placed inside its category by an unconstrained position, so that any
        # sampler can move it. The position's logistic prior cancels against the Jacobian below.
        position = pm.Logistic("position", 0, 1, dims=("item", "respondent"))
        codes, n_cuts = self._codes, np.diff(data.cut_starts)[:, None]
        first = (self._row_group * len(self._cut_item) + data.cut_starts[:-1, None]).astype("int32")
        low = cuts.ravel()[first + np.clip(codes - 1, 0, n_cuts - 1).astype("int32")]
        high = cuts.ravel()[first + np.clip(codes, 0, n_cuts - 1).astype("int32")]
        inner = (codes > 0) & (codes < n_cuts)
        measured = inner & data.continuous[:, None]
        share = pt.where(measured, data.scores[:, self._columns], pt.sigmoid(position))
        side = np.where(codes == 0, -1, codes == n_cuts).astype("int8")
        outer = pt.where(codes < 0, position, low + side * pt.exp(side * position))
        latent = pt.where(inner, low + (high - low) * share, outer)
        jacobian = pt.where(
            inner,
            pt.log(pt.where(inner, high - low, 1)),
            side * position + pt.softplus(position) + pt.softplus(-position),
        )
        density = jacobian.sum() - 0.5 * codes.size * np.log(2 * np.pi)
        for matrix, part in zip(precisions, self._rows, strict=True):
            values = latent[:, part]
            density += 0.5 * (part.stop - part.start) * pt.linalg.slogdet(matrix)[1]
            density -= 0.5 * (values * (matrix @ values)).sum()
        pm.Potential("answers", density)


def declare_precisions(weights: Any, groups: int, n_items: int) -> list[Any]:
    """Each group's ``I - P``, with the potential that keeps them all positive definite."""
    import pymc as pm
    import pytensor.tensor as pt

    edge_of = to_matrices(np.arange(n_items * (n_items - 1) // 2), n_items)
    identity = np.eye(n_items)
    precisions = [identity - (1 - identity) * weights[g][edge_of] for g in range(groups)]
    corners = pt.stack([pt.linalg.cholesky(matrix)[-1, -1] for matrix in precisions])
    pm.Potential("positive_definite", pt.where(pt.isnan(corners.sum()), -np.inf, 0.0))
    return precisions
