"""The two populations that a planned study would sample."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesnet.bayes.design_effects import edge_design_effects
from bayesnet.families.simulator import Respondents
from bayesnet.families.skipping import Skipping
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.weighted import category_shares, standard_scores
from bayesnet.survey.sample import Sample

_TIE_BREAK = 0.01


@dataclass(frozen=True, eq=False)
class Population:
    """A common network, each group's levels and missing answers, and a design effect."""

    network: Floats
    groups: Sequence[Respondents]
    missing: Sequence["Gaps"] | None = None
    design_effect: float = 1.0

    def draw(self, group: int, network: Floats, size: int, rng: np.random.Generator) -> Floats:
        """The independent rows that carry as much information as `size` rows of the design."""
        size = max(round(size / self.design_effect), 3)
        answers = self.groups[group](network, size, rng)
        if self.missing is not None:
            self.missing[group].punch(answers, rng)
        return answers


class Gaps:
    """A real group's missing answers, each row's with the answers to the gates that led to them."""

    def __init__(self, answers: Floats, skipping: Skipping | None) -> None:
        self._missing = np.isnan(answers)
        self._gates = np.flatnonzero([] if skipping is None else skipping.gates)
        self._places = self._placed(answers)

    def _placed(self, answers: Floats) -> Floats:
        return standard_scores(answers[:, self._gates], np.ones(len(answers)))

    def punch(self, answers: Floats, rng: np.random.Generator) -> None:
        """Give each row, in place, the gaps of a real row that answered the gates most like it."""
        if len(self._gates):
            from scipy.spatial import KDTree

            # One more coordinate, small and random, picks among equally near rows.
            real, made = (
                np.column_stack([places, _TIE_BREAK * rng.random(len(places))])
                for places in (self._places, self._placed(answers))
            )
            donors = KDTree(real).query(made)[1]
        else:
            donors = rng.integers(len(self._missing), size=len(answers))
        answers[self._missing[donors]] = np.nan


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
