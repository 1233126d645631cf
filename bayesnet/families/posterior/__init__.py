"""How answers depend on edge weights: each likelihood's PyMC terms, beside its transition."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    import numpy as np

    from bayesnet.families.posterior.edge_prior import PriorArrays
    from bayesnet.numerics.arrays import Floats

Point = dict[str, Any]  # PyMC's value variables, by name
# A point's key for arrays that are no variable of a model. They are changed in place.
STATE = "kernel state"


class Transition(Protocol):
    """What a chain needs. `cost` is a sweep's rough time in microseconds, from its size alone."""

    cost: float

    def start(self, rng: np.random.Generator) -> tuple[Floats, Point]:
        """Rough (group, edge) weights, and the likelihood's own variables or `STATE`."""

    def advance(
        self, point: Point, parts: Floats, prior: PriorArrays, sweeps: int, rng: np.random.Generator
    ) -> tuple[Point, Floats]:
        """Update `parts` and `prior` in place. Returns its own variables and the thresholds."""

    def widen(self, draw: dict[str, Floats], rng: np.random.Generator) -> None:
        """Add to one recorded draw, in place, an error that the moves leave out."""
        return None

    def correct(self, edges: Floats) -> None:
        """Take a known bias out of (chain, draw, group, edge) draws, in place."""
        return None


class Restriction(Protocol):
    """The networks that a likelihood allows, for drawing from the prior among them."""

    def move(
        self, parts: Floats, prior: PriorArrays, passes: int, rng: np.random.Generator
    ) -> bool:
        """Update `parts` and `prior` in place, under the prior alone. False if not allowed."""


class Likelihood(Transition, Protocol):
    """A transition with the PyMC terms that it leaves invariant."""

    description: str
    sizes: Mapping[str, int] = MappingProxyType({})  # of its variables' own dimensions

    def restriction(self) -> Restriction | None:
        return None

    def declare(self, weights: Any) -> Any:
        """Add its variables to the current model, and return the log density of the answers.

        `weights` is the (group, edge) tensor.
        """

    def to_values(self, point: Point) -> Point:
        """The model's value variables that the point's `STATE` stands for."""
        return {}

    def from_values(self, point: Point) -> Point:
        """The reverse of `to_values`."""
        return {}
