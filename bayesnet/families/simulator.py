"""What simulated studies and power curves ask of a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import ndtri

from bayesnet.numerics.arrays import Floats, Ints

# (row, item) answers of one group, given a network near its own and a number of rows.
Respondents = Callable[[Floats, int, np.random.Generator], Floats]


class Simulator(ABC):
    """Answers from a known network.

    Attributes
    ----------
    name : str
        The value of ``model=`` that asks for it.
    first_code : int
        The code of the lowest answer in a simulated frame.
    planted_difference, planned_difference : float
        The default edge differences of `bayesnet.simulate` and `bayesnet.power`.
    latents : tuple of str
        The distributions of latent scores that it can draw.
    fixed_categories : int or None
        Every item's number of categories, where the model leaves no choice.
    cdf : function
        From a threshold to the share of answers below it.
    """

    name: str
    first_code: int
    planted_difference: float
    planned_difference: float
    latents: tuple[str, ...] = ("normal",)
    fixed_categories: int | None = None
    cdf: np.ufunc

    def margin(self, network: Floats) -> float:
        """How far a network is from being impossible. Only one with a positive margin exists."""
        return np.inf

    def noise_layers(self, tied: bool) -> int:
        """The layers of noise that `answers` takes, if pairs or clusters tie rows or if not."""
        return 1

    @abstractmethod
    def answers(
        self, network: Floats, categories: Ints, level: Floats, offsets: Floats, noise: Floats,
        latent: str, rng: np.random.Generator,
    ) -> Floats:  # fmt: skip
        """Codes from 0, given each item's `level` and standard normal (layer, row, item) `noise`.

        `offsets` are the covariates' effects, by item or by row and item.
        """

    @abstractmethod
    def respondents(
        self, network: Floats, shares: Sequence[Floats], rng: np.random.Generator
    ) -> Respondents:
        """A population with these cumulative `shares` of each item's answers."""


def even_thresholds(categories: int) -> Floats:
    """Cuts that make all categories equally common."""
    return ndtri(np.arange(1, categories) / categories)
