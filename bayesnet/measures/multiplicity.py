"""Adjusting the tests of several measures together."""

import numpy as np

from bayesnet.numerics.arrays import Floats


def step_down(scores: Floats, null: Floats) -> Floats:
    """Westfall and Young's family-wise p-values, for `scores` and (resample, ...) ones like them.

    Each is held against the largest null score among itself and all weaker tests, so measures that
    say the same thing cost little.
    """
    order = np.argsort(scores, axis=None)
    largest = np.maximum.accumulate(null.reshape(len(null), -1)[:, order], axis=1)
    as_large = (largest >= scores.ravel()[order] - 1e-6).sum(axis=0)
    adjusted = np.empty(scores.size)
    adjusted[order] = np.maximum.accumulate((1 + as_large[::-1]) / (1 + len(null)))[::-1]
    return adjusted.reshape(scores.shape)
