"""What predictive checks ask of a model."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from bayesnet.families.missingness import Missingness
from bayesnet.numerics.arrays import Flags, Floats, Ints
from bayesnet.numerics.weighted import category_shares, standard_scores

_BANDS = np.array([-1.0, 0.0, 1.0])  # a continuous item is checked in these bands of SDs
BAND_NAMES = ("below -1 SD", "-1 to 0 SD", "0 to 1 SD", "above 1 SD")


@dataclass(frozen=True, eq=False)
class Predictive(ABC):
    """One group's answers, and their replicates under draws of its edges and thresholds.

    `assumption` names what a misfitting pair departs from, and `measure` what `explained` gives.
    """

    assumption: ClassVar[str]
    measure: ClassVar[str]
    answers: Floats
    categories: Ints  # 0 for a continuous item
    weights: Floats
    pairs: Flags
    missingness: Missingness | None = None  # of a skip pattern

    @property
    def bands(self) -> Ints:
        return np.where(self.categories > 0, self.categories, len(BAND_NAMES))

    def coded(self, answers: Floats) -> Floats:
        """`answers` with continuous items in bands."""
        answers, missing, continuous = answers.copy(), np.isnan(answers), self.categories == 0
        bands = np.digitize(standard_scores(answers[:, continuous], self.weights), _BANDS)
        answers[:, continuous] = np.where(missing[:, continuous], np.nan, bands)
        return answers

    def as_collected(self, complete: Floats, rng: np.random.Generator) -> Floats:
        """`coded`, and missing where the real answers are or where its own gates would skip."""
        if self.missingness is None:
            return self.coded(np.where(np.isnan(self.answers), np.nan, complete))
        self.missingness.impose(answers := complete.astype(float), rng)
        return self.coded(answers)

    def shares(self, codes: Floats) -> Floats:
        return category_shares(codes, self.bands, self.weights)

    @abstractmethod
    def replicate(self, edges: Floats, thresholds: Floats, rng: np.random.Generator) -> Floats:
        """Answers from one draw, `as_collected`."""

    @abstractmethod
    def misfit(
        self, codes: Floats, edges: Floats, thresholds: Floats, rng: np.random.Generator
    ) -> Floats:
        """(pair,): a statistic of the replicate `codes`, which came from this draw."""

    @abstractmethod
    def observed_misfit(self) -> Floats:
        """(pair,): what the replicates' `misfit` is held against."""

    @abstractmethod
    def judge(
        self, mean: Floats, variance: Floats, observed: Floats, inflation: float
    ) -> tuple[Floats, Floats]:
        """Each pair's p-value and discrepancy, from the moments of the replicates' `misfit`.

        `observed` is already divided by the design effect, `inflation`.
        """

    @abstractmethod
    def from_prior(self, edges: Floats, rng: np.random.Generator) -> list[Floats]:
        """Draws of edges and thresholds to replicate from, given the prior's of the edges."""

    @abstractmethod
    def explained(self, edges: Floats, thresholds: Floats, rng: np.random.Generator) -> Floats:
        """(draw, item): the share of each item that the others explain."""
