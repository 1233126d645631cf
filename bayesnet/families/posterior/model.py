"""What the Bayesian engine asks of a family."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from bayesnet.families.estimator import Estimator
from bayesnet.families.posterior import Likelihood, Transition
from bayesnet.families.posterior.linearised import Linearisation
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.survey.sample import Sample

WIDE_SD = 1.5  # of an edge in the wide fit, where a family's transition reads the edge prior


@dataclass(frozen=True, eq=False)
class PosteriorModel(ABC):
    """A family's model of one sample."""

    approximation: ClassVar[str]  # the two inexact likelihoods, in words
    pseudo_likelihood: ClassVar[str]
    corrections: ClassVar[str]  # what is done to the wide fit, for the methods paragraph
    assumes_spread: ClassVar[bool]  # whether real answers can vary more than their means imply
    sample: Sample
    categories: Ints  # as the family sees them; 0 is continuous

    def exact_likelihood(self) -> Likelihood | None:
        """The answers' own likelihood, where the design has one that can be computed."""
        simple = self.sample.design.simple
        return self.likelihood(self.sample.effective_weights) if simple else None

    @abstractmethod
    def likelihood(self, weights: Floats) -> Likelihood | None:
        """Of the items alone, each row's raised to its weight. None if it cannot be computed."""

    @abstractmethod
    def wide_transition(
        self, covariates: Floats, rng: np.random.Generator
    ) -> tuple[Transition, int]:
        """The moves of the wide fit, and its number of nodes, of which the items come first."""

    @abstractmethod
    def linearised(
        self, estimator: Estimator, covariates: Floats, rng: np.random.Generator
    ) -> Linearisation:
        """What takes the wide fit's place where groups are pooled."""

    @abstractmethod
    def error_shape(self, group: int, edges: Floats, covariates: Floats) -> Floats:
        """(item, item): the covariance of the items' residuals, in the units of `edges`.

        An edge's error is the mean product of two residuals, so this sets how errors correlate.
        `edges` is the group's fitted network among the wide fit's nodes.
        """

    def exists(self, edges: Floats) -> bool:
        """Whether one group's edge weights are a possible network."""
        return True

    @abstractmethod
    def draw_answers(
        self, group: int, edges: Floats, thresholds: Floats | None, rng: np.random.Generator
    ) -> Floats:
        """Complete (row, item) answers of independent rows, coded as the sample's are.

        With no `thresholds`, each answer is as common as it is in the group's weighted answers.
        """

    @abstractmethod
    def row_log_likelihood(self, group: int, edges: Floats, thresholds: Floats) -> Floats:
        """(draw, row) from one group's (draw, ...) values, summed over missing answers."""
