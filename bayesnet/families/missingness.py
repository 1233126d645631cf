"""Real missing answers, carried over to simulated rows."""

import numpy as np

from bayesnet.families.skipping import Skipping
from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.weighted import standard_scores

_TIE_BREAK = 0.01


class Missingness:
    """A real group's missing answers, each row's with the answers to the gates that led to them."""

    def __init__(self, answers: Floats, skipping: Skipping | None) -> None:
        self._missing = np.isnan(answers)
        self._gates = np.flatnonzero([] if skipping is None else skipping.gates)
        self._places = self._placed(answers)

    def _placed(self, answers: Floats) -> Floats:
        return standard_scores(answers[:, self._gates], np.ones(len(answers)))

    def impose(self, answers: Floats, rng: np.random.Generator) -> None:
        """In place, blank what was missing in the real row whose gates are most alike."""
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
