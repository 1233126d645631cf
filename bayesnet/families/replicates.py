"""Bootstrap replicates of a survey design, as factors on the rows' weights."""

import numpy as np

from bayesnet.numerics.arrays import Floats
from bayesnet.survey.sample import Sample


class DesignReplicates:
    """Rao and Wu's bootstrap: from a stratum of m units, draw m - 1 with replacement.

    A unit is a cluster, else a person, else a row, so rows that were sampled together stay
    together in every group.
    """

    def __init__(self, sample: Sample) -> None:
        sizes = np.bincount(sample.unit_stratum)
        position = np.argsort(np.argsort(sample.unit_stratum, kind="stable"))
        draws = np.maximum(sizes - 1, 0)
        self._units = len(position)
        self._position = position[sample.unit]
        self._first = np.repeat(np.cumsum(sizes) - sizes, draws)
        self._choices = np.repeat(sizes, draws)
        self._rescale = (sizes / np.maximum(draws, 1))[sample.unit_stratum[sample.unit]]
        self._freedom = sample.design_freedom

    def factors(self, rng: np.random.Generator) -> Floats:
        """(row,): what to multiply each weight by. The mean is 1, and a row left out gets 0."""
        drawn = self._first + (rng.random(len(self._first)) * self._choices).astype(int)
        return np.bincount(drawn, minlength=self._units)[self._position] * self._rescale

    def widening(self, rng: np.random.Generator) -> float:
        """A factor that gives a replicate's deviation the t tails of a variance from few units."""
        return float(np.sqrt(self._freedom / rng.chisquare(self._freedom)))
