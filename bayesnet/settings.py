"""The method and decision options of one analysis, after defaults are filled in."""

from dataclasses import dataclass
from typing import Literal

from bayesnet.numerics.arrays import Ints

Model = Literal["polychoric", "mixed", "pearson", "ising"]
Method = Literal["both", "permutation", "bayes"]
Scheme = Literal["aligned", "plain"]
Adjust = Literal["fdr", "holm", "bh"]
Rule = Literal["and", "or"]


@dataclass(frozen=True)
class Settings:
    """Plain values only, so that they save as JSON. `seed` reproduces the run."""

    model: Model
    gamma: float
    rule: Rule = "and"
    method: Method = "both"
    permutations: int = 1000
    scheme: Scheme = "aligned"
    adjust: Adjust = "fdr"
    alpha: float = 0.05
    rope: float = 0.05
    ci_prob: float = 0.95
    draws: int | None = None
    chains: int = 4
    seed: int = 0


def edge_unit(model: Model) -> float:
    """What a partial correlation of 1 is worth in the model's edge weights.

    Between two evenly split yes/no items, a small log odds ratio is four times their correlation.
    """
    return 4.0 if model == "ising" else 1.0


def unit_name(model: Model) -> str:
    return "log odds" if model == "ising" else "partial correlation"


def latent_categories(categories: Ints, model: Model) -> Ints:
    """The items' categories as the model sees them: Pearson takes every item as continuous."""
    return categories * (model != "pearson")
