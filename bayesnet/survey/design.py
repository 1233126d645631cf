"""How rows were sampled, and so how they may be resampled."""

from __future__ import annotations

from statistics import median_low
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import chdtrc, chdtri

from bayesnet.numerics.arrays import Floats, Ints

if TYPE_CHECKING:
    from bayesnet.survey.sample import Sample


class Design:
    """What weights, pairs, clusters, strata and covariates mean for an analysis.

    Attributes
    ----------
    sampled_singly : bool
        No clusters or strata, so that single rows may change groups.
    exchangeable : bool
        Nor weights or covariates, so that a row is like any other, within a person if paired.
    simple : bool
        Nor pairs: rows are independent, equally weighted and unadjusted.
    has_effects : bool
        Weights, pairs or clusters move variances from those of independent rows.
    has_effects_within_groups : bool
        Weights or clusters do so for one group on its own.
    degrees_of_freedom : int
        Of a design-based variance: units less strata, in the worst group.
    group_df : (group,)
        Each group's own, or the median group's if that is less.
    """

    def __init__(self, sample: Sample) -> None:
        weighted, self.paired = sample.weights is not None, sample.person is not None
        self.sampled_singly = not (sample.clustered or sample.stratified)
        self.exchangeable = self.sampled_singly and not weighted and sample.covariates is None
        self.simple = self.exchangeable and not self.paired
        self.has_effects_within_groups = weighted or sample.clustered
        self.has_effects = self.has_effects_within_groups or self.paired

        self._groups = [sample.rows(g) for g in range(len(sample.group_labels))]
        strata = sample.unit_stratum
        own_df = [
            max(len(units) - len(np.unique(strata[units])), len(units) // 2, 1)
            for units in (np.unique(sample.unit[rows]) for rows in self._groups)
        ]
        self.degrees_of_freedom = min(own_df)
        self.group_df: Ints = np.minimum(own_df, median_low(own_df))
        sizes = np.bincount(strata)
        draws = np.maximum(sizes - 1, 0)
        self._units = len(strata)
        self._position = np.argsort(np.argsort(strata, kind="stable"))[sample.unit]
        self._first = np.repeat(np.cumsum(sizes) - sizes, draws)
        self._choices = np.repeat(sizes, draws)
        self._rescale = (sizes / np.maximum(draws, 1))[strata[sample.unit]]
        if sample.person is not None:
            self._block = np.where(np.bincount(sample.person)[sample.person] > 1, sample.person, -1)
            self._places = np.argsort(self._block, kind="stable")

    def deal(self, rng: np.random.Generator) -> list[Ints]:
        """A permutation: for each group, the row that takes the place of each of its own.

        A person's rows change places only with each other, and people who were seen once only with
        other such people.
        """
        size = len(self._position)
        if self.paired:
            source = np.empty(size, int)
            source[self._places] = np.argsort(self._block + rng.random(size))
        else:
            source = rng.permutation(size)
        return [source[rows] for rows in self._groups]

    def replicate(self, rng: np.random.Generator) -> Floats:
        """(row,): what a bootstrap replicate multiplies each weight by. A row left out gets 0.

        Rao and Wu's bootstrap draws m - 1 of a stratum's m units with replacement. A unit is a
        cluster, else a person, else a row, so rows that were sampled together stay together.
        """
        drawn = self._first + (rng.random(len(self._first)) * self._choices).astype(int)
        return np.bincount(drawn, minlength=self._units)[self._position] * self._rescale

    def widening(self, rng: np.random.Generator) -> Floats:
        """(group,): factors that give a replicate the t tails of a variance from few units."""
        tail = chdtrc(self.degrees_of_freedom, rng.chisquare(self.degrees_of_freedom))
        return np.sqrt(self.group_df / chdtri(self.group_df, tail))
