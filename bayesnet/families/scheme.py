"""What the resampling loop asks of a way to make data without group differences."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from bayesnet.errors import InputError
from bayesnet.families.estimator import Estimator, Fit, row_data
from bayesnet.messages import Option
from bayesnet.survey.sample import Sample


class NullScheme(Protocol):
    """A picklable source of networks under the null hypothesis. Drawing never changes it."""

    @property
    def description(self) -> str:
        """A phrase for the methods paragraph."""

    def draw(self, rng: np.random.Generator, count: int) -> Iterator[list[Fit]]:
        """Yield `count` resamples, each as one fit per group."""


class PlainScheme:
    """The published test. Whole rows move, so its null is that the groups differ in nothing."""

    def __init__(self, sample: Sample, estimator: Estimator) -> None:
        if not sample.design.sampled_singly:
            raise InputError(
                Option("scheme", "plain"), " shuffles single respondents, which is not valid for a "
                "clustered or stratified sample. Leave it out to resample by the design.",
            )  # fmt: skip
        within = " within people" * sample.design.paired
        self.description = f"plain permutations of the group labels{within}"
        self._sample, self._estimator = sample, estimator

    def draw(self, rng: np.random.Generator, count: int) -> Iterator[list[Fit]]:
        sample, fit = self._sample, self._estimator.fit
        for _ in range(count):
            yield [fit(*row_data(sample, rows)) for rows in sample.design.deal(rng)]
