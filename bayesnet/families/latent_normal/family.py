"""The latent-normal family: one model, named for the correlations that its items need."""

from dataclasses import replace

import numpy as np

from bayesnet.families.estimator import Estimator, Fit
from bayesnet.families.family import Family
from bayesnet.families.latent_normal.correlations import LatentCorrelations
from bayesnet.families.latent_normal.estimation.estimator import LatentEstimator
from bayesnet.families.latent_normal.estimation.ranks import mid_ranks
from bayesnet.families.latent_normal.nulls.aligned import AlignedScheme
from bayesnet.families.latent_normal.nulls.recentred import RecentredScheme
from bayesnet.families.latent_normal.posterior.model import LatentPosterior
from bayesnet.families.latent_normal.predictive import LatentPredictive
from bayesnet.families.latent_normal.simulator import LatentSimulator
from bayesnet.families.latent_normal.styles import LatentStyles
from bayesnet.families.scheme import NullScheme
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.parallel import Running
from bayesnet.survey.sample import Sample

_GLASSO = "a partial-correlation network by the graphical lasso (Friedman et al., 2008) from {}"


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
    criterion_source = "Foygel & Drton, 2010"
    missing_answers = (
        "Nobody was dropped for a missing answer: each correlation used all who answered both "
        "items, and the mean of those counts was the lasso's sample size."
    )
    threshold_title = "Thresholds"
    threshold_axis = "Latent scale; further right means lower answers"
    simulator = LatentSimulator()
    styles = LatentStyles
    correlations = LatentCorrelations
    predictive = LatentPredictive
    posterior_type = LatentPosterior

    def suits(self, kinds: set[str], correlation: str) -> bool:
        return True

    def estimator(self, categories: Ints, gamma: float, rule: str = "and") -> LatentEstimator:
        return LatentEstimator(categories, self.categories(categories), gamma)

    def pooled_network(self, sample: Sample, estimator: Estimator, fits: list[Fit]) -> Floats:
        """From the mean correlations, at the size of all groups together."""
        assert isinstance(estimator, LatentEstimator)
        if len(fits) == 1:
            return fits[0].edges
        sizes, matrices = [x.effective_n for x in fits], np.array([x.correlations for x in fits])
        pooled = np.ma.average(np.ma.masked_invalid(matrices), axis=0, weights=sizes)
        return estimator.select(np.ma.filled(pooled, np.nan), sum(sizes)).edges

    def null_scheme(
        self, sample: Sample, estimator: Estimator, observed: list[Fit], rng: np.random.Generator,
        running: Running,
    ) -> NullScheme:  # fmt: skip
        assert isinstance(estimator, LatentEstimator)
        if sample.design.exchangeable and estimator.skipping is None:
            return AlignedScheme(sample, estimator, rng)
        return RecentredScheme(sample, estimator, observed, rng, running)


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


class Spearman(Pearson):
    """Pearson's model, of each group's ranks."""

    model = "spearman"
    description = "partial correlations from Spearman correlations"
    estimation = _GLASSO.format("Spearman's rank correlations")

    def suits(self, kinds: set[str], correlation: str) -> bool:
        return correlation == "spearman"

    def estimator(self, categories: Ints, gamma: float, rule: str = "and") -> LatentEstimator:
        return replace(super().estimator(categories, gamma), ranked=True)

    def modelled(self, sample: Sample) -> Sample:
        weights = sample.effective_weights
        ranks = [mid_ranks(sample.answers[rows], weights[rows]) for rows in sample.group_rows]
        return replace(sample, answers=np.ascontiguousarray(np.vstack(ranks)))


class GivenCorrelations(Pearson):
    """For a matrix that comes without answers of any kind."""

    model = "given_correlations"
    description = "partial correlations from a given correlation matrix"
    estimation = _GLASSO.format("that matrix")

    def suits(self, kinds: set[str], correlation: str) -> bool:
        return not kinds


MODELS = (GivenCorrelations(), Spearman(), Pearson(), Polychoric(), LatentNormal())
