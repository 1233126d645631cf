"""The two populations that a planned study would sample."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesnet.bayes.design_effects import edge_design_effects
from bayesnet.families.missingness import Missingness
from bayesnet.families.simulator import Respondents
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.weighted import category_shares
from bayesnet.survey.sample import Sample


@dataclass(frozen=True, eq=False)
class Population:
    """A common network, each group's levels and missing answers, and a design effect."""

    network: Floats
    groups: Sequence[Respondents]
    missing: Sequence[Missingness] | None = None
    design_effect: float = 1.0

    def draw(self, group: int, network: Floats, size: int, rng: np.random.Generator) -> Floats:
        """The independent rows that carry as much information as `size` rows of the design."""
        size = max(round(size / self.design_effect), 3)
        answers = self.groups[group](network, size, rng)
        if self.missing is not None:
            self.missing[group].impose(answers, rng)
        return answers


def cumulative_shares(sample: Sample, counts: Ints, group: int) -> list[Floats]:
    """For each item, the weighted share at or below each category but the last."""
    shares = category_shares(
        sample.answers[sample.rows(group)], counts, sample.group_weights(group)
    )
    return [np.clip(own.cumsum()[:-1], 0, 1) for own in np.split(shares, counts.cumsum()[:-1])]


def design_effect(sample: Sample, groups: Sequence[int]) -> float:
    """A typical edge difference's variance under the design, over that for independent rows."""
    if not sample.design.has_effects:
        return 1.0
    groups = list(dict.fromkeys(groups))
    effects = edge_design_effects(sample)[sample.tested].mean(axis=0)[np.ix_(groups, groups)]
    errors = [
        sign / np.sqrt(sample.effective_size(g)) for sign, g in zip((1, -1), groups, strict=False)
    ]
    return float(errors @ effects @ errors / (1 / np.bincount(sample.group)[groups]).sum())
