"""The latent-normal model with whole networks drawn at once, for the wide fit."""

import numpy as np

from bayesnet.families.latent_normal.posterior.kernels.partials import unpack
from bayesnet.families.latent_normal.posterior.kernels.sweeps import sweep_dense
from bayesnet.families.latent_normal.posterior.latent_answers import LatentAnswers
from bayesnet.families.posterior import STATE, Point
from bayesnet.families.posterior.edge_prior import PriorArrays
from bayesnet.numerics.arrays import Floats, to_matrices


class DenseNetworks:
    """A Wishart prior with `freedom` degrees of freedom takes the place of the edge prior."""

    def __init__(self, answers: LatentAnswers) -> None:
        self._answers = answers
        most_cuts = np.diff(answers.data.cut_starts).max()
        self.freedom = float(max(len(answers.categories), most_cuts, 3) + 1)
        self.cost = answers.latent_cost + 0.4 * answers.edge_cost

    def start(self, rng: np.random.Generator) -> tuple[Floats, Point]:
        weights, cuts, z = self._answers.start(rng)
        partials = to_matrices(weights, len(self._answers.categories))
        return weights, {STATE: (cuts, z, partials)}

    def advance(
        self, point: Point, parts: Floats, prior: PriorArrays, sweeps: int, rng: np.random.Generator
    ) -> tuple[Point, Floats]:
        cuts, z, partials = point[STATE]
        sweep_dense(self._answers.data, parts, cuts, z, partials, sweeps, self.freedom, rng)
        covariance = np.empty_like(partials)
        unpack(parts, partials, covariance)
        return {}, self._answers.thresholds(cuts, np.sqrt(covariance.diagonal(0, 1, 2)))
