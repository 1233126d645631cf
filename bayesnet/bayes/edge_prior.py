"""The edge prior in its two forms: PyMC variables, and the arrays that kernels update."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from bayesnet.bayes.priors import PARAMETERS, Beta, LogNormal, Priors
from bayesnet.families.posterior import Point
from bayesnet.families.posterior.edge_prior import (
    DIFFERS,
    DIFFERS_RATE,
    OWN,
    OWN_MEAN,
    OWN_SD,
    PRESENT,
    PRESENT_RATE,
    SHARED,
    SHARED_MEAN,
    SHARED_SD,
    PriorArrays,
    redraw_unused,
    weights_of,
)
from bayesnet.numerics.arrays import Floats

if TYPE_CHECKING:
    import pymc as pm

Draw = dict[str, Floats]  # what is recorded: ``edge_weight``, ``thresholds`` and perhaps more


class EdgePrior:
    """Resolved `Priors` for a given number of groups and edges."""

    def __init__(self, priors: Priors, groups: int, edges: int, linked: bool | None = None) -> None:
        self.groups, self.edges = groups, edges
        self.dims: dict[str, tuple[str, ...]] = {}  # of what it records beside the weights
        self.has_shared = priors.present_rate is not None
        self.has_own = priors.differs_rate is not None
        self.linked = (self.has_shared and groups <= 2) if linked is None else linked
        self.stated = {name: getattr(priors, name) for name in PARAMETERS}
        self.custom = [name for name, value in self.stated.items() if callable(value)]
        self.learnt: dict[int, str] = {}  # table column to value variable
        self._df = float(priors.shared_df or math.inf)
        self._hyperpriors = np.full((4, 2), np.nan)
        self._table = np.zeros((edges, OWN_MEAN + groups))
        self._table[:, [SHARED_SD, OWN_SD]] = 1.0
        for column, (name, value) in enumerate(self.stated.items()):
            if isinstance(value, Beta):
                self.learnt[column] = f"{name}_logodds__"
                self._hyperpriors[column] = value.a, value.b
            elif isinstance(value, LogNormal):
                self.learnt[column] = f"{name}_log__"
                self._hyperpriors[column] = math.log(value.median), value.spread
            elif value is not None and not callable(value):
                self._set(self._table, name, value)

    @property
    def is_exchangeable(self) -> bool:
        """Whether every edge has the same prior."""
        return not self.custom and all(np.ndim(value) == 0 for value in self.stated.values())

    @property
    def names(self) -> list[str]:
        """Of the variables that the kernels update. Any others are the user's."""
        parts = ["present", "shared"] * self.has_shared + ["differs", "own"] * self.has_own
        return parts + [PARAMETERS[column] for column in self.learnt]

    def declare(self, model: pm.Model) -> tuple[Any, dict[str, Any]]:
        """Add the variables to `model`. Returns the weights and the custom parameters' tensors."""
        import pymc as pm
        import pytensor.tensor as pt

        given = dict(self.stated)
        for name, value in self.stated.items():
            if isinstance(value, Beta):
                given[name] = pm.Beta(name, value.a, value.b)
            elif isinstance(value, LogNormal):
                given[name] = pm.LogNormal(name, math.log(value.median), value.spread)
            elif callable(value):
                given[name] = pt.as_tensor(value(model))
        weights = pt.zeros((self.groups, self.edges))
        if self.has_shared:
            present = pm.Bernoulli("present", given["present_rate"], dims="edge")
            slab = {"mu": given["shared_mean"], "sigma": given["shared_sd"], "dims": "edge"}
            if math.isinf(self._df):
                shared = pm.Normal("shared", **slab)
            else:
                shared = pm.StudentT("shared", self._df, **slab)
            weights += present * shared
        if self.has_own:
            dims = "edge" if self.linked else ("group", "edge")
            differs = pm.Bernoulli("differs", given["differs_rate"], dims=dims)
            own = pm.Normal("own", given["own_mean"], given["own_sd"], dims=("group", "edge"))
            weights += differs * own
        return weights, {name: given[name] for name in self.custom}

    def start(self, weights: Floats, rng: np.random.Generator) -> Point:
        """A point near `weights`, with rates and scales spread out so that chains start apart."""
        parts, table = np.zeros((self.edges, 2 + 2 * self.groups)), self._table.copy()
        for column in self.learnt:
            table[:, column] = (
                rng.uniform(0.05, 0.5)
                if column <= DIFFERS_RATE
                else math.exp(rng.normal(self._hyperpriors[column, 0], 0.3))
            )
        if self.has_shared:
            parts[:, PRESENT], parts[:, SHARED] = 1, weights.mean(axis=0)
        else:
            parts[:, DIFFERS::2], parts[:, OWN::2] = 1, weights.T
        for name, column, indicators in (
            ("present_rate", PRESENT_RATE, parts[:, :1]),
            ("differs_rate", DIFFERS_RATE, parts[:, DIFFERS::2]),
        ):
            if column not in self.learnt and name not in self.custom:
                indicators[table[:, column] == 0], indicators[table[:, column] == 1] = 0, 1
        return self.to_point(parts, table)

    def draw(self, table: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """A fresh (parts, table) from the unrestricted prior, given any custom parameters."""
        parts, table = np.zeros((self.edges, 2 + 2 * self.groups)), table.copy()
        for column in self.learnt:
            a, b = self._hyperpriors[column]
            table[:, column] = rng.beta(a, b) if column <= DIFFERS_RATE else rng.lognormal(a, b)
        redraw_unused(parts, table, self._df, rng)
        parts[:, PRESENT] = rng.random(self.edges) < table[:, PRESENT_RATE]
        uniforms = rng.random((self.edges, 1 if self.linked else self.groups))
        parts[:, DIFFERS::2] = uniforms < table[:, DIFFERS_RATE, None]
        return parts, table

    def redraw_rest(self, prior: PriorArrays, rng: np.random.Generator) -> None:
        """Draw afresh whatever `prior` holds beside its table."""

    def finish(
        self, parts: Floats, prior: PriorArrays, rng: np.random.Generator
    ) -> tuple[Point, Draw]:
        """The variables after a move, and what is recorded of them."""
        if self.has_shared or not parts[:, DIFFERS::2].all():
            redraw_unused(parts, prior.table, prior.shared_df, rng)
        return self.to_point(parts, prior.table), {"edge_weight": weights_of(parts)}

    def from_point(self, point: Point, custom: dict[str, Floats]) -> tuple[Floats, PriorArrays]:
        parts, table = np.zeros((self.edges, 2 + 2 * self.groups)), self._table.copy()
        if self.has_shared:
            parts[:, PRESENT], parts[:, SHARED] = point["present"], point["shared"]
        if self.has_own:
            parts.T[DIFFERS::2], parts.T[OWN::2] = point["differs"], point["own"]
        for column, name in self.learnt.items():
            value = math.exp(point[name])
            table[:, column] = value / (1 + value) if column <= DIFFERS_RATE else value
        for name, values in custom.items():
            self._set(table, name, values)
        return parts, PriorArrays(table, self._hyperpriors, self.linked, self._df)

    def to_point(self, parts: Floats, table: Floats) -> Point:
        point: Point = {}
        if self.has_shared:
            point["present"] = parts[:, PRESENT].astype(np.int64)
            point["shared"] = parts[:, SHARED].copy()
        if self.has_own:
            differs = parts[:, DIFFERS] if self.linked else parts.T[DIFFERS::2]
            point["differs"] = differs.astype(np.int64, order="C")
            point["own"] = parts.T[OWN::2].copy()
        for column, name in self.learnt.items():
            value = table[0, column]
            point[name] = np.array(math.log(value / (1 - value if column <= DIFFERS_RATE else 1)))
        return point

    @staticmethod
    def _set(table: Floats, name: str, values: Any) -> None:
        column = PARAMETERS.index(name)
        table.T[column if column <= SHARED_MEAN else slice(OWN_MEAN, None)] = values
