"""What a simulated study looks like, checked once."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Literal, get_args

import numpy as np

from bayesnet.errors import InputError
from bayesnet.families import all_families
from bayesnet.families.family import Family
from bayesnet.numerics.arrays import Floats, Ints

Latent = Literal["normal", "skewed", "heavy"]
Missingness = Literal["random", "answers", "ballots"]


@dataclass(frozen=True, eq=False)
class Scenario:
    """The options of `simulate`, which documents them."""

    sizes: Sequence[int] = (500, 500)
    items: int = 12
    model: str = "ordinal"
    network: Floats | None = None
    density: float | None = None
    differences: int = 0
    difference: float | None = None
    categories: int | Sequence[int] = 5
    ceiling: float = 0.0
    shift: float = 0.0
    item_shift: float = 0.0
    latent: Latent = "normal"
    missing_rate: float = 0.0
    missingness: Missingness = "random"
    selection: float = 0.0
    clusters: int = 0
    strata: int = 1
    cluster_share: float = 0.3
    paired: bool = False
    pair_share: float = 0.6
    seen_once: float = 0.0
    confounding: float = 0.0

    def __post_init__(self) -> None:
        for name, choices in (("latent", Latent), ("missingness", Missingness)):
            self._require(name, getattr(self, name) in get_args(choices), f"{get_args(choices)}")
        for name, least in (("items", 2), ("differences", 0), ("clusters", 0), ("strata", 1)):
            self._require(name, _is_count(getattr(self, name), least), f"a count from {least} up")
        for name in ("ceiling", "shift", "item_shift", "confounding", "selection", "difference"):
            self._require(name, _is_within(getattr(self, name), -20, 20), "a number within ±20")
        for name in ("density", "missing_rate", "cluster_share", "pair_share", "seen_once"):
            self._require(name, _is_within(getattr(self, name), 0, 1), "a share from 0 to 1")
        sized = np.ndim(self.sizes) == 1 and len(self.sizes) > 0
        self._require(
            "sizes", sized and all(_is_count(n, 1) for n in self.sizes), "a count for each group"
        )
        counts = np.atleast_1d(self.categories)
        self._require(
            "categories",
            len(counts) in (1, self.items) and all(_is_count(k, 0) and k != 1 for k in counts),
            f"2 or more (0 for continuous), once or for each of the {self.items} items",
        )
        self._require("strata", self.strata <= max(1, self.clusters // 2), "at most clusters / 2")
        self._require("differences", len(self.sizes) > 1 or not self.differences, "two groups")
        self._require("latent", self.latent in self.family.simulator.latents, "ordinal items")

    def _require(self, name: str, holds: bool, remedy: str) -> None:
        automatic = name in ("density", "difference") and getattr(self, name) is None
        if not (holds or automatic):
            raise InputError(f"{name}={getattr(self, name)!r} cannot be simulated. Use {remedy}.")

    @property
    def family(self) -> Family:
        return simulated_family(self.model)

    @property
    def item_categories(self) -> Ints:
        return np.broadcast_to(
            self.family.simulator.fixed_categories or self.categories, self.items
        )


def simulated_family(model: str) -> Family:
    """Of the models that share a simulator, the last: the one that suits any of its items."""
    named = {family.simulator.name: family for family in all_families().values()}
    if model not in list(named):
        raise InputError(f"model={model!r} cannot be simulated. Use {tuple(named)}.")
    return named[model]


def _is_count(value: Any, least: int) -> bool:
    return isinstance(value, Integral) and int(value) >= least


def _is_within(value: Any, low: float, high: float) -> bool:
    return isinstance(value, Real) and low <= float(value) <= high
