"""The latent-normal family: one model, named for the correlations that its items need."""

import numpy as np

from bayesnet.families.estimator import Estimator, Fit
from bayesnet.families.family import Family
from bayesnet.families.latent_normal.estimation.estimator import LatentEstimator
from bayesnet.families.latent_normal.nulls.aligned import AlignedScheme
from bayesnet.families.latent_normal.nulls.recentred import RecentredScheme
from bayesnet.families.latent_normal.posterior.model import LatentPosterior
from bayesnet.families.latent_normal.predictive import LatentPredictive
from bayesnet.families.latent_normal.simulator import LatentSimulator
from bayesnet.families.latent_normal.styles import LatentStyles
from bayesnet.families.scheme import NullScheme
from bayesnet.numerics.arrays import Ints
from bayesnet.survey.sample import Sample

_GLASSO = (
    "a partial-correlation network by the graphical lasso (Friedman et al., 2008) from {}, using "
    "all who answered each pair of items"
)


class LatentNormal(Family):
    model = "mixed"
    unit = 1.0
    gamma = 0.5
    restricted = True
    unit_name = "partial correlation"
    description = "partial correlations from polychoric, polyserial and Pearson correlations"
    estimation = _GLASSO.format(
        "polychoric (Olsson, 1979), polyserial or Pearson correlations, as each pair needed"
    )
    threshold_title = "Thresholds"
    threshold_axis = "Latent scale; further right means lower answers"
    simulator = LatentSimulator()
    styles = LatentStyles
    predictive = LatentPredictive
    posterior_type = LatentPosterior

    def suits(self, kinds: set[str], correlation: str) -> bool:
        return True

    def estimator(self, categories: Ints, gamma: float, rule: str = "and") -> LatentEstimator:
        return LatentEstimator(categories, self.categories(categories), gamma)

    def null_scheme(
        self, sample: Sample, estimator: Estimator, observed: list[Fit], rng: np.random.Generator
    ) -> NullScheme:
        assert isinstance(estimator, LatentEstimator)
        if sample.design.exchangeable and estimator.skipping is None:
            return AlignedScheme(sample, estimator, rng)
        return RecentredScheme(sample, estimator, observed, rng)


class Polychoric(LatentNormal):
    model = "polychoric"
    description = "partial correlations from polychoric correlations"
    estimation = _GLASSO.format("polychoric correlations (Olsson, 1979)")

    def suits(self, kinds: set[str], correlation: str) -> bool:
        return kinds == {"ordinal"}


class Pearson(LatentNormal):
    model = "pearson"
    description = "partial correlations from Pearson correlations"
    estimation = _GLASSO.format("Pearson correlations")

    def suits(self, kinds: set[str], correlation: str) -> bool:
        return kinds == {"continuous"} or correlation == "pearson"

    def categories(self, counts: Ints) -> Ints:
        return np.zeros_like(counts)


MODELS = (Pearson(), Polychoric(), LatentNormal())
