"""How one edge stands to another, in a word."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def changes(first: ArrayLike, second: ArrayLike, margin: float) -> NDArray[np.str_]:
    """Whether `first` is "stronger" than `second`, "weaker" or "reversed"; else empty.

    Strength is distance from zero, so -0.3 is stronger than 0. A value within `margin` of zero
    has no sign to reverse.
    """
    sizes = np.abs(first), np.abs(second)
    opposed = (np.multiply(first, second) < 0) & (np.minimum(*sizes) > margin)
    cases = [opposed, sizes[0] > sizes[1], sizes[0] < sizes[1]]
    return np.select(cases, ["reversed", "stronger", "weaker"], "")
