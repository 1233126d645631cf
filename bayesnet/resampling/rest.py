"""What is a group's own in its difference from the rest.

One odd group moves the average that every other group is set against. So the most distant groups
leave that average in turn, up to just under half of them, and each group is judged by the least
difference that it showed on the way. The most distant group's is never changed.
"""

import numpy as np
from scipy.special import ndtri

from bayesnet.measures.contrasts import nearer_zero
from bayesnet.numerics.arrays import Flags, Floats
from bayesnet.survey.sample import Sample

_CHANCE = 0.05


class Rest:
    """`errors` (group,) are the standard errors of the differences, up to a common factor."""

    def __init__(self, sample: Sample) -> None:
        self._shares = np.array(sample.shares)[:, None]
        sizes = list(map(sample.effective_size, range(len(self._shares))))
        self._variances = 1 / np.array(sizes)[:, None]
        self.errors = self._errors(np.ones(self._shares.shape, bool))[:, 0]

    def own(self, differences: Floats, centre: Floats | float, spread: Floats) -> Floats:
        """(group, ...), each quantity by itself, given its mean and SD under the null.

        A group leaves only if it lies further out than the most distant one would by chance.
        """
        bars = -ndtri(_CHANCE / (2 * len(differences))) * spread.reshape(len(spread), -1)
        flat = (differences - centre).reshape(len(differences), -1, 1)
        least = self._least(flat, (bars / self.errors[:, None]) ** 4).reshape(differences.shape)
        return nearer_zero(differences, centre + least)

    def own_together(self, scores: Floats) -> Floats:
        """(group, quantity) standard scores, of which a group's distance is judged as a whole."""
        errors = self.errors[:, None]
        return self._least((scores * errors)[:, None], 0 * errors)[:, 0] / errors

    def _errors(self, inside: Flags) -> Floats:
        shares = self._shares * inside
        squares = shares**2 * self._variances
        others = (squares.sum(axis=0) - squares) / (shares.sum(axis=0) - shares) ** 2
        return np.sqrt(self._variances + others)

    def _least(self, differences: Floats, bars: Floats) -> Floats:
        """(group, unit, quantity): groups leave each unit's average in an order of its own."""
        values, errors = differences * (1 - self._shares[..., None]), self.errors[:, None]
        inside = np.ones(differences.shape[:2], bool)

        def distances(of: Floats) -> Floats:
            return ((of / errors[..., None]) ** 4).sum(axis=2)  # between a sum and a maximum

        least, smallest = differences.copy(), distances(differences)
        latest = smallest
        for _ in range((len(values) - 1) // 2):
            furthest = np.where(inside, latest, -1).argmax(axis=0), np.arange(len(inside.T))
            if not (leaves := latest[furthest] > bars[furthest]).any():
                break
            inside[furthest] = ~leaves
            shares = (self._shares * inside)[..., None]
            parts = shares * values
            others = (parts.sum(axis=0) - parts) / (shares.sum(axis=0) - shares)
            # A smaller rest is noisier than that of the resamples.
            now = (values - others) * (errors / self._errors(inside))[..., None]
            latest = distances(now)
            is_less = inside & (latest < smallest)
            least[is_less], smallest = now[is_less], np.where(is_less, latest, smallest)
        return least
