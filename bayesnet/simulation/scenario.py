"""What a simulated study looks like, checked once."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from bayesnet.declaring import About, Options, impossible
from bayesnet.families import all_families
from bayesnet.families.family import Family
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.simulation.networks import checked_network


@dataclass(frozen=True, eq=False)
class Scenario(Options):
    """The options of `simulate`."""

    sizes: Annotated[Sequence[int], About("The rows in each group.")] = (500, 500)
    _: KW_ONLY
    items: Annotated[int, About("The number of items, unless `network` sets it.", 2)] = 12
    model: Annotated[str, About('"ordinal", coded from 1, or "ising", coded 0 and 1.')] = "ordinal"
    network: Annotated[ArrayLike | None, About("Partial correlations or log odds.")] = None
    shape: Annotated[
        Literal["sparse", "survey"],
        About("Of a random network: a few edges an item, or dense with a general factor."),
    ] = "sparse"
    density: Annotated[
        float | None, About("The share of edges in a random network; by default 3.5 an item.", 0, 1)
    ] = None
    differences: Annotated[int, About("How many edges differ in the last group.", 0)] = 0
    difference: Annotated[float | None, About("By how much: 0.25, or 1 log odds.", -20, 20)] = None
    categories: Annotated[
        int | Sequence[int], About("Of all ordinal items, or of each; 0 is continuous.")
    ] = 5
    ceiling: Annotated[float, About("Raises all answers, in SDs or log odds.", -20, 20)] = 0.0
    shift: Annotated[float, About("Raises the last group's answers.", -20, 20)] = 0.0
    item_shift: Annotated[float, About("Raises some of them and lowers the rest.", -20, 20)] = 0.0
    latent: Annotated[
        Literal["normal", "skewed", "heavy"], About("The latent scores; heavy is Student's t.")
    ] = "normal"
    missing_rate: Annotated[float, About("The share of answers that are missing.", 0, 1)] = 0.0
    missingness: Annotated[
        Literal["random", "answers", "ballots"],
        About("At random; by answers to the first item; or also a third of the items unasked."),
    ] = "random"
    selection: Annotated[
        float, About("How far two answers decide who is sampled; adds ``weight``.", -20, 20)
    ] = 0.0
    clusters: Annotated[int, About("How many; adds ``cluster`` and ``stratum``.", 0)] = 0
    strata: Annotated[int, About("How many the clusters fall into.", 1)] = 1
    cluster_share: Annotated[float, About("The variance that a cluster shares.", 0, 1)] = 0.3
    paired: Annotated[bool, About("The same people are in every group; adds ``person``.")] = False
    pair_share: Annotated[float, About("The variance that a person's rows share.", 0, 1)] = 0.6
    seen_once: Annotated[float, About("The share of the smallest group in no other.", 0, 1)] = 0.0
    confounding: Annotated[
        float, About("The effect of ``age`` and ``urban``, which differ by group.", -20, 20)
    ] = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require("latent", self.latent in self.family.simulator.latents, "ordinal items")
        if self.network is not None:
            object.__setattr__(self, "items", len(self.stated_network()))
        sized = np.ndim(self.sizes) == 1 and len(self.sizes) > 0
        self._require("sizes", sized and _are_counts(self.sizes, 1), "a count for each group")
        counts = np.atleast_1d(self.categories)
        self._require(
            "categories",
            len(counts) in (1, self.items) and _are_counts(counts, 0) and 1 not in counts,
            f"2 or more (0 for continuous), once or for each of the {self.items} items",
        )
        self._require("strata", self.strata <= max(1, self.clusters // 2), "at most clusters / 2")
        self._require("differences", len(self.sizes) > 1 or not self.differences, "two groups")

    def _require(self, name: str, holds: bool, remedy: str) -> None:
        if not holds:
            raise impossible(name, getattr(self, name), f"Use {remedy}.")

    @property
    def family(self) -> Family:
        """Of the models that share a simulator, the last: the one that suits any of its items."""
        named = {family.simulator.name: family for family in all_families().values()}
        self._require("model", self.model in list(named), " or ".join(map(repr, named)))
        return named[self.model]

    @property
    def item_categories(self) -> Ints:
        fixed = self.family.simulator.fixed_categories
        return np.broadcast_to(fixed or self.categories, self.items)

    def stated_network(self) -> Floats:
        return checked_network(self.network, self.family)


def _are_counts(values: Any, least: int) -> bool:
    return all(isinstance(value, Integral) and int(value) >= least for value in values)
