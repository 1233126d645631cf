"""Which groups are compared with which."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from bayesnet.numerics.arrays import Floats
from bayesnet.survey.sample import Sample


@dataclass(frozen=True)
class Contrast:
    """One weighted sum of groups minus another. Each side maps a group's index to its weight."""

    labels: tuple[str, str]
    weights: tuple[dict[int, float], dict[int, float]]

    def sides(self, values: Floats, axis: int = 0) -> list[Floats]:
        """The two sums over the groups, which lie along `axis`."""
        by_group = np.moveaxis(values, axis, 0)
        return [
            by_group[next(iter(side))]  # a lone group's draws are not copied
            if list(side.values()) == [1]
            else np.tensordot(list(side.values()), by_group[list(side)], 1)
            for side in self.weights
        ]

    def of(self, values: Floats, axis: int = 0) -> Floats:
        return np.subtract(*self.sides(values, axis))


def contrasts_of(sample: Sample) -> list[Contrast]:
    """Every pair of groups, first minus second."""
    pairs = combinations(enumerate(sample.group_labels), 2)
    return [Contrast((first, second), ({a: 1}, {b: 1})) for (a, first), (b, second) in pairs]


def contrasted(sample: Sample, values: Floats, axis: int = 0) -> Floats:
    """`values` with the groups along `axis` replaced by their contrasts."""
    return np.stack([contrast.of(values, axis) for contrast in contrasts_of(sample)], axis)


def both_sides(sample: Sample, values: Floats) -> Floats:
    """(group, ...) to (2, contrast, ...)."""
    return np.stack([contrast.sides(values) for contrast in contrasts_of(sample)], 1)
