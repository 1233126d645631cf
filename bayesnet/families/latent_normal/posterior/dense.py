"""The latent-normal model with whole networks drawn at once, for the wide fit."""

import numpy as np

from bayesnet.families.latent_normal.posterior.kernels.sweeps import sweep_dense
from bayesnet.families.latent_normal.posterior.latent_answers import LatentAnswers, LatentState
from bayesnet.families.posterior import STATE, Point, Transition
from bayesnet.families.posterior.edge_prior import PriorArrays
from bayesnet.numerics.arrays import Floats, to_edges, to_matrices

_MOST_PRIOR_SHARE = 0.75  # Where the data say next to nothing, the correction must stay finite.


class DenseNetworks(Transition):
    """A Wishart prior with `df` degrees of freedom takes the place of the edge prior."""

    def __init__(self, answers: LatentAnswers) -> None:
        self._answers = answers
        most_cuts = np.diff(answers.data.cut_starts).max()
        self.df = float(max(len(answers.categories), most_cuts, 3) + 1)
        self.cost = answers.latent_cost + 0.4 * answers.edge_cost

    def start(self, rng: np.random.Generator) -> tuple[Floats, Point]:
        weights, cuts, z = self._answers.start(rng)
        partials = to_matrices(weights, len(self._answers.categories))
        return weights, {STATE: (LatentState(cuts, z), partials)}

    def advance(
        self, point: Point, parts: Floats, prior: PriorArrays, sweeps: int, rng: np.random.Generator
    ) -> tuple[Point, Floats]:
        state, partials = point[STATE]
        sds = np.empty(partials.shape[:2])
        sweep_dense(
            self._answers.data, parts, state.cuts, state.z, partials, state.gram, state.affine, sds,
            sweeps, self.df, rng,
        )  # fmt: skip
        return {}, self._answers.thresholds(state.cuts, sds)

    def correct(self, edges: Floats) -> None:
        """Take out the shrinkage that even the widest prior on whole networks brings.

        Left in, it would make a smaller group's network look weaker: by a quarter at 36 items and
        100 people. The prior acts as `df` more people whose answers are unrelated. Removing them
        moves the precision K by ``K @ K - K`` times their odds against the real people, which the
        posterior variance reveals. For continuous items that gives the sample's own network.
        """
        mean = edges.mean(axis=(0, 1), dtype=float)
        variance = np.mean([chain.var(axis=0) for chain in edges], axis=0)
        share = np.minimum(self.df * variance / (1 - mean**2) ** 2, _MOST_PRIOR_SHARE)
        nodes = len(self._answers.categories)
        precision = np.eye(nodes) - to_matrices(mean, nodes)
        change = precision @ precision - precision
        rescaled = change.diagonal(0, 1, 2) / 2  # which keeps the unit diagonal
        change = to_edges(precision * (rescaled[:, :, None] + rescaled[:, None]) - change)
        edges -= mean
        edges /= 1 - share
        edges += mean + change * share / (1 - share)
        np.clip(edges, -1, 1, out=edges)
