"""Exchanging rows between groups, and the plain permutation test that does nothing else."""

from collections.abc import Iterator

import numpy as np

from bayesnet.errors import InputError
from bayesnet.families.estimator import Estimator, Fit
from bayesnet.numerics.arrays import Ints
from bayesnet.survey.sample import Sample


class Shuffler:
    """Deals the rows out to the groups afresh.

    In a paired design, a person's rows change places only with each other, and people who were
    seen once only with other such people.
    """

    def __init__(self, sample: Sample) -> None:
        self._size = len(sample.group)
        self._groups = [sample.rows(g) for g in range(len(sample.group_labels))]
        self._block = None
        if sample.person is not None:
            repeated = np.bincount(sample.person)[sample.person] > 1
            self._block = np.where(repeated, sample.person, -1)
            self._places = np.argsort(self._block, kind="stable")

    def deal(self, rng: np.random.Generator) -> list[Ints]:
        """For each group, the row that takes the place of each of its own."""
        if self._block is None:
            source = rng.permutation(self._size)
        else:
            source = np.empty(self._size, int)
            source[self._places] = np.argsort(self._block + rng.random(self._size))
        return [source[rows] for rows in self._groups]


class PlainScheme:
    """The published test. Whole rows move, so its null is that the groups differ in nothing."""

    def __init__(self, sample: Sample, estimator: Estimator) -> None:
        if sample.clustered or sample.stratified:
            raise InputError(
                'scheme="plain" shuffles single respondents, which is not valid for a clustered '
                "or stratified sample. Leave `scheme` out to resample by the design."
            )
        within = "" if sample.person is None else " within people"
        self.description = f"plain permutations of the group labels{within}"
        self._columns = (sample.answers, sample.weights, sample.covariates)
        self._estimator = estimator
        self._shuffler = Shuffler(sample)

    def draw(self, rng: np.random.Generator, count: int) -> Iterator[list[Fit]]:
        for _ in range(count):
            yield [self._fit(rows) for rows in self._shuffler.deal(rng)]

    def _fit(self, rows: Ints) -> Fit:
        answers, weights, covariates = self._columns
        return self._estimator.fit(
            answers.take(rows, axis=0),
            None if weights is None else weights[rows],
            None if covariates is None else covariates[rows],
        )
