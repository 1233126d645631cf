"""The probability of each respondent's answers, with the latent values integrated out."""

import math

import numpy as np

from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.compiled import helper, kernel
from bayesnet.numerics.normal import FAR, below, density

_LOG_ROOT_TWO_PI = 0.5 * math.log(2 * math.pi)


@helper
def _truncated(low: float, high: float) -> tuple[float, float, float]:
    """Of a standard normal between two bounds: the log mass, the mean and the variance lost."""
    sign = 1.0
    if low > -high:  # Only the lower tail keeps its precision.
        sign, low, high = -1.0, -high, -low
    if high < -FAR:  # The mass would underflow, and nearly all of it lies at the bound.
        return -0.5 * high * high - math.log(-high) - _LOG_ROOT_TWO_PI, sign * high, 1.0
    mass, mean = below(high), -density(high)
    second = -high * mean
    if low > -np.inf:
        at_low = density(low)
        mass, mean, second = mass - below(low), mean + at_low, second - low * at_low
    mean /= mass
    return math.log(mass), sign * mean, min(max(mean * mean + second / mass, 0.0), 1.0)


@kernel
def box_log_likelihood(
    answers: Floats, categories: Ints, correlations: Floats, thresholds: Floats
) -> Floats:
    """(row,): by Mendell and Elston's (1974) approximation to a normal's mass within a box.

    Items are conditioned on one at a time, and after each the rest are taken to be normal again.
    That is exact for continuous items, so they go first, and for one further item.

    `answers` holds codes from 0, standard scores where `categories` is 0, and NaN for what is
    missing, which is left out. `thresholds` are on the standard-normal scale, item after item.
    """
    p = len(categories)
    first_cut, order = np.zeros(p, np.int64), np.empty(p, np.int64)
    for item in range(1, p):
        first_cut[item] = first_cut[item - 1] + max(categories[item - 1] - 1, 0)
    # links[k, i] is the covariance of the k-th item with the i-th, just before the i-th is seen.
    links, pulls, losses, scaled = np.empty((p, p)), np.empty(p), np.empty(p), np.empty(p)
    found = np.empty(len(answers))
    for row in range(len(answers)):
        count, total = 0, 0.0
        for coded in range(2):
            for item in range(p):
                if (categories[item] > 0) == coded and not math.isnan(answers[row, item]):
                    order[count] = item
                    count += 1
        for k in range(count):
            item, mean, variance = order[k], 0.0, 1.0
            for i in range(k):
                mean += links[k, i] * pulls[i]
                scaled[i] = links[k, i] * losses[i]
                variance -= links[k, i] * scaled[i]
            spread = math.sqrt(variance)
            if categories[item]:
                code = int(answers[row, item])
                cut = first_cut[item] + code
                low = thresholds[cut - 1] if code else -np.inf
                high = thresholds[cut] if code < categories[item] - 1 else np.inf
                log_mass, shift, lost = _truncated((low - mean) / spread, (high - mean) / spread)
            else:
                shift, lost = (answers[row, item] - mean) / spread, 1.0
                log_mass = -0.5 * shift * shift - _LOG_ROOT_TWO_PI - math.log(spread)
            total += log_mass
            pulls[k], losses[k] = shift / spread, lost / variance
            for j in range(k + 1, count):
                link = correlations[item, order[j]]
                for i in range(k):
                    link -= links[j, i] * scaled[i]
                links[j, k] = link
        found[row] = total
    return found
