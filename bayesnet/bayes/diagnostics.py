"""Rank-normalised split R-hat and bulk ESS (Vehtari et al. 2021) for thousands of quantities.

These give ArviZ's numbers, and are tested against it, in a small fraction of its time.
"""

import math

import numpy as np

from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.compiled import helper, kernel


@helper
def _lagged(scores: Floats, chains: int, lag: int) -> float:
    length, total = len(scores) // chains, 0.0
    for c in range(chains):
        early, late = scores[c * length :], scores[c * length + lag : (c + 1) * length]
        for i in range(len(late)):
            total += early[i] * late[i]
    return total / len(scores)


@helper
def _effective_size(scores: Floats, chains: int, within: float, pooled: float) -> float:
    """Geyer's initial monotone sequence, on scores that are centred within each chain."""
    length = len(scores) // chains
    even, odd = 1.0, 1 - (within - _lagged(scores, chains, 1)) / pooled
    time, ceiling, lag = -1.0, np.inf, 1
    while lag < length - 3 and even + odd > 0:
        ceiling = min(ceiling, even + odd)
        time += 2 * ceiling
        even = 1 - (within - _lagged(scores, chains, lag + 1)) / pooled
        odd = 1 - (within - _lagged(scores, chains, lag + 2)) / pooled
        lag += 2
    if even > 0 or even + odd >= 0:
        time += even
    return len(scores) / max(time, 1 / math.log10(len(scores)))


@kernel
def rank_diagnostics(
    values: Floats, order: Ints, quantiles: Floats, chains: int, with_ess: bool, out: Floats
) -> None:
    """Fill ``out[row]`` with R-hat and ESS. A row holds its `chains` split chains end to end.

    `order` sorts each row, and ``quantiles[first + last]`` scores a run of tied places.
    """
    total = values.shape[1]
    length, scores = total // chains, np.empty(total)
    for row in range(len(values)):
        first = 0
        for last in range(total):
            if (
                last + 1 == total
                or values[row, order[row, last + 1]] != values[row, order[row, last]]
            ):
                for place in range(first, last + 1):
                    scores[order[row, place]] = quantiles[first + last]
                first = last + 1
        means, squares = 0.0, 0.0
        for c in range(chains):
            chain, mean = scores[c * length : (c + 1) * length], 0.0
            for i in range(length):
                mean += chain[i] / length
            for i in range(length):
                chain[i] -= mean
            means += mean
            squares += mean * mean
        spread = _lagged(scores, chains, 0)
        within = spread * length / (length - 1)
        pooled = spread + (squares - means * means / chains) / (chains - 1)
        if pooled < 1e-12:
            out[row, 0], out[row, 1] = 1.0, total
        else:
            out[row, 0] = math.sqrt(pooled / within)
            out[row, 1] = _effective_size(scores, chains, within, pooled) if with_ess else total
