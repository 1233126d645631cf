"""The Ising family."""

import numpy as np

from bayesnet.families.estimator import Estimator, Fit
from bayesnet.families.family import Family
from bayesnet.families.ising.correlations import IsingCorrelations
from bayesnet.families.ising.lasso import IsingEstimator
from bayesnet.families.ising.null import ising_scheme
from bayesnet.families.ising.posterior.model import IsingPosterior
from bayesnet.families.ising.predictive import IsingPredictive
from bayesnet.families.ising.simulator import IsingSimulator
from bayesnet.families.ising.styles import IsingStyles
from bayesnet.families.scheme import NullScheme
from bayesnet.numerics.arrays import Ints
from bayesnet.numerics.parallel import Running
from bayesnet.survey.sample import Sample


class Ising(Family):
    model = "ising"
    # Between two evenly split yes/no items, a small log odds ratio is four times their correlation.
    unit = 4.0
    gamma = 0.25
    restricted = False
    unit_name = "log odds"
    description = "Ising model, with edges in log odds"
    estimation = (
        "an Ising network by nodewise lasso logistic regression with the {rule} rule "
        "(van Borkulo et al., 2014), with edges in log odds"
    )
    criterion_source = "Barber & Drton, 2015"
    missing_answers = (
        "Missing answers were taken to be missing at random, and filled in for the lasso's "
        "regressions by chained imputation within each group."
    )
    threshold_title, threshold_axis = "Intercepts", "Log odds of the high answer, all others low"
    simulator = IsingSimulator()
    styles = IsingStyles
    correlations = IsingCorrelations
    predictive = IsingPredictive
    posterior_type = IsingPosterior

    def suits(self, kinds: set[str], correlation: str) -> bool:
        return kinds == {"binary"} and correlation == "auto"

    def estimator(self, categories: Ints, gamma: float, rule: str = "and") -> Estimator:
        return IsingEstimator(gamma, rule)

    def null_scheme(
        self, sample: Sample, estimator: Estimator, observed: list[Fit], rng: np.random.Generator,
        running: Running,
    ) -> NullScheme:  # fmt: skip
        assert isinstance(estimator, IsingEstimator)
        return ising_scheme(sample, estimator)


MODELS = (Ising(),)
