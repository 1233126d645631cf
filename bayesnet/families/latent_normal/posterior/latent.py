"""The latent-normal likelihood under the sparse prior: its transition, and its PyMC terms."""

from typing import Any

import numpy as np

from bayesnet.errors import InputError
from bayesnet.families.latent_normal.posterior.kernels.cuts import CENTER_SD
from bayesnet.families.latent_normal.posterior.kernels.positions import convert
from bayesnet.families.latent_normal.posterior.kernels.sweeps import sweep_sparse
from bayesnet.families.latent_normal.posterior.latent_answers import LatentAnswers, LatentState
from bayesnet.families.posterior import STATE, Likelihood, Point, Restriction
from bayesnet.families.posterior.edge_prior import PriorArrays
from bayesnet.numerics.arrays import Floats, to_edges, to_matrices

_DEAR = 5000  # Microseconds, past which a sweep is one pass, so that a run grows in finer steps.


class LatentLikelihood(Likelihood):
    description = "the exact likelihood of a latent-normal model"

    def __init__(self, answers: LatentAnswers) -> None:
        self.answers = answers
        # Edges need only cross-products, so they take more passes than the latents.
        self._period = 3 if answers.latent_cost >= 2 * answers.edge_cost else 2
        cycle = answers.latent_cost + self._period * answers.edge_cost
        self._passes = self._period if cycle < _DEAR else 1
        self.cost = cycle * self._passes / self._period
        self.sizes = {"gap": len(answers.gap_ends)} if len(answers.gap_ends) else {}

    def restriction(self) -> Restriction:
        return PositiveDefinite(len(self.answers.categories), len(self.answers.rows))

    def start(self, rng: np.random.Generator) -> tuple[Floats, Point]:
        weights, cuts, z = self.answers.start(rng)
        return weights, {STATE: LatentState(cuts, z)}

    def to_values(self, point: Point) -> Point:
        answers, ends = self.answers, self.answers.gap_ends
        cuts, z = point[STATE].cuts, answers.latents(point[STATE])
        # A measured answer's position stands for nothing, and stays as it was.
        position = np.empty(answers.codes.shape)
        position[:] = point.get("position", 0)
        convert(answers.data, cuts, position, z, False)
        values = {"cut_center": answers.midpoints(cuts), "position": position}
        if len(ends):
            values["cut_gap_log__"] = np.log(cuts[:, ends] - cuts[:, ends - 1])
        return values

    def from_values(self, point: Point) -> Point:
        cuts = self.answers.cuts(point["cut_center"], np.exp(point.get("cut_gap_log__", 0.0)))
        z = self.answers.blank_latents()
        convert(self.answers.data, cuts, np.array(point["position"], float, order="C"), z, True)
        # This state lasts for one step, so a step of one pass must be the one that moves latents.
        return {STATE: LatentState(cuts, z, self._period // 2 if self._passes == 1 else 0)}

    def advance(
        self, point: Point, parts: Floats, prior: PriorArrays, sweeps: int, rng: np.random.Generator
    ) -> tuple[Point, Floats]:
        state = point[STATE]
        sds = _sweep(self.answers, state, parts, prior, sweeps * self._passes, self._period, rng)
        if sds is None:
            raise InputError(
                "The starting edge weights are not a positive definite network. Start closer to "
                "zero, or loosen a prior that forces edges off."
            )
        return {}, self.answers.thresholds(state.cuts, sds)

    def declare(self, weights: Any) -> Any:
        import pymc as pm
        import pytensor.tensor as pt

        answers = self.answers
        data, groups = answers.data, len(answers.rows)
        identity = np.eye(len(answers.categories))
        edge_of = to_matrices(np.arange(len(to_edges(identity))), len(identity))
        precisions = [identity - (1 - identity) * weights[g][edge_of] for g in range(groups)]
        center = pm.Normal("cut_center", 0, CENTER_SD, dims=("group", "item"))
        steps = pt.zeros((groups, len(answers.cut_item)))
        if len(answers.gap_ends):
            gaps = pm.HalfNormal("cut_gap", answers.gap_scale, dims=("group", "gap"))
            steps = steps[:, answers.gap_ends].set(gaps)
        ladder = steps.cumsum(axis=1)
        cuts = ladder + (center - answers.midpoints(ladder))[:, answers.cut_item]
        spread = pt.stack([pt.sqrt(pt.diag(pt.linalg.inv(matrix))) for matrix in precisions])
        if answers.is_threshold.any():
            standard = (cuts / spread[:, answers.cut_item])[:, np.flatnonzero(answers.is_threshold)]
            pm.Deterministic("thresholds", standard, dims=("group", "threshold"))

        # Each latent value is placed inside its category by an unconstrained position, so that any
        # sampler can move it. The position's logistic prior cancels against the Jacobian below.
        position = pm.Logistic("position", 0, 1, dims=("item", "respondent"))
        codes, n_cuts = answers.codes, np.diff(data.cut_starts)[:, None]
        first = (answers.row_group * len(answers.cut_item) + data.cut_starts[:-1, None]).astype(
            "int32"
        )
        # As tensors, because PyTensor reads an array of indices one number at a time.
        low, high = (
            cuts.ravel()[pt.as_tensor(first + np.clip(cut, 0, n_cuts - 1).astype("int32"))]
            for cut in (codes - 1, codes)
        )
        inner = (codes > 0) & (codes < n_cuts)
        measured = inner & data.continuous[:, None]
        share = pt.where(measured, data.scores[:, answers.columns], pt.sigmoid(position))
        side = np.where(codes == 0, -1, codes == n_cuts).astype("int8")
        outer = pt.where(codes < 0, position, low + side * pt.exp(side * position))
        latent = pt.where(inner, low + (high - low) * share, outer)
        jacobian = pt.where(
            inner,
            pt.log(pt.where(inner, high - low, 1)),
            side * position + pt.softplus(position) + pt.softplus(-position),
        )
        counts = data.weights[answers.columns].astype(float)
        density = (jacobian - 0.5 * np.log(2 * np.pi)).sum(axis=0) @ counts
        for matrix, part in zip(precisions, answers.rows, strict=True):
            values = latent[:, part]
            density += 0.5 * counts[part].sum() * pt.linalg.slogdet(matrix)[1]
            density -= 0.5 * (values * (matrix @ values)).sum(axis=0) @ counts[part]
        corners = pt.stack([pt.linalg.cholesky(matrix)[-1, -1] for matrix in precisions])
        return density + pt.where(pt.isnan(corners.sum()), -np.inf, 0.0)


class PositiveDefinite:
    """The likelihood of items that nobody has answered."""

    def __init__(self, n_items: int, groups: int) -> None:
        self._nobody = LatentAnswers.of_nobody(np.full(n_items, 2), groups)

    def move(
        self, parts: Floats, prior: PriorArrays, passes: int, rng: np.random.Generator
    ) -> bool:
        nobody = self._nobody
        state = LatentState(np.zeros(nobody.data.counts.shape[:2]), nobody.blank_latents())
        return _sweep(nobody, state, parts, prior, passes, 1, rng) is not None


def _sweep(
    answers: LatentAnswers, state: LatentState, parts: Floats, prior: PriorArrays, passes: int,
    period: int, rng: np.random.Generator,
) -> Floats | None:  # fmt: skip
    """The latent values' (group, item) SDs after the passes. None if a network does not exist."""
    sds, first = np.empty(state.affine.shape[:2]), state.passes
    state.passes += passes
    exists = sweep_sparse(
        answers.data, parts, prior, state.cuts, state.z, state.gram, state.affine, sds, first,
        passes, period, rng,
    )  # fmt: skip
    return sds if exists else None
