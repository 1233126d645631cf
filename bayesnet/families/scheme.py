"""What the resampling loop asks of a way to make data without group differences."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from bayesnet.families.estimator import Estimator, Fit
from bayesnet.numerics.arrays import Floats
from bayesnet.survey.sample import Sample


class NullScheme(Protocol):
    """A picklable source of networks under the null hypothesis. Drawing never changes it."""

    @property
    def description(self) -> str:
        """A phrase for the methods paragraph."""

    def draw(self, rng: np.random.Generator, count: int) -> Iterator[list[Fit]]:
        """Yield `count` resamples, each as one fit per group."""


def group_data(sample: Sample, group: int) -> tuple[Floats, Floats | None, Floats | None]:
    """A group's answers, weights and covariates, as `Estimator.fit` takes them."""
    rows = sample.rows(group)
    weights, covariates = (
        None if column is None else column[rows] for column in (sample.weights, sample.covariates)
    )
    return sample.answers[rows], weights, covariates


def fit_groups(sample: Sample, estimator: Estimator) -> list[Fit]:
    """Each group's observed network."""
    return [estimator.fit(*group_data(sample, g)) for g in range(len(sample.group_labels))]
