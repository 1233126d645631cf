"""The method and decision options of one analysis, after defaults are filled in."""

from dataclasses import dataclass
from typing import Literal

from bayesnet.families import family_of
from bayesnet.families.estimator import Estimator
from bayesnet.families.family import Family
from bayesnet.numerics.arrays import Ints
from bayesnet.survey.sample import Sample

Model = str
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

    @property
    def family(self) -> Family:
        return family_of(self.model)

    def estimator(self, sample: Sample) -> Estimator:
        return self.family.estimator(sample.categories, self.gamma, self.rule)


def latent_categories(categories: Ints, model: Model) -> Ints:
    return family_of(model).categories(categories)
