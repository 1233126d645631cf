"""Updates of the spike-and-slab prior that every likelihood shares.

An edge's state is one row of `parts`: present, shared, then (differs, own) for each group. Its
weight in group g is ``present * shared + differs[g] * own[g]``. The values of excluded parts
are integrated out here and drawn afresh by `redraw_unused` before anything else sees them.

The Student-t slab on `shared` is a normal whose SD has a random local factor. Those factors are no
part of the state: `learn` draws them, and so must come before any other update.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.compiled import allocating_helper, helper, kernel
from bayesnet.numerics.lanes import if_above, lane, load, root, zeros

PRESENT, SHARED, DIFFERS, OWN = 0, 1, 2, 3
# Columns of `PriorArrays.table`. The first four can be learnt; one own mean follows per group.
PRESENT_RATE, DIFFERS_RATE, SHARED_SD, OWN_SD, SHARED_MEAN, LOCAL, OWN_MEAN = range(7)
# Values are over-relaxed (Adler 1981), which speeds up travel along ridges of correlated edges.
RELAXATION = -0.85
# A likelihood's tail can be heavier than its normal approximation's, and a chain that is far from
# the mode would then stick. This share of proposals uses a wider normal.
CAUTIOUS_SHARE = 0.05
_RANKED = 16  # values, of which an over-relaxed rate is one
# The four settings of `present` and `differs` are weighed side by side, one to a lane.
_SETTINGS = np.array([[0, 1, 0, 1] * 2, [0, 0, 1, 1] * 2], float)


class PriorArrays(NamedTuple):
    table: Floats  # (edge, parameter)
    # (4, 2): a beta's shapes, or a log-normal's location and scale. NaN if not learnt here.
    hyperpriors: Floats
    linked: bool  # one `differs` indicator for all groups, not one each
    shared_df: float  # infinite for a normal slab


@helper
def weight(parts: Floats, e: int, g: int) -> float:
    own = parts[e, DIFFERS + 2 * g] * parts[e, OWN + 2 * g]
    return parts[e, PRESENT] * parts[e, SHARED] + own


@helper
def _draw_setting(factors: Any, exponents: Any, uniform: float) -> int:
    """One of the first four lanes, with odds of ``factors * exp(exponents)``."""
    exponents = if_above(factors, 0.0, exponents, -1e300)  # What cannot be must not set the scale.
    top = max(
        max(lane(exponents, 0), lane(exponents, 1)), max(lane(exponents, 2), lane(exponents, 3))
    )
    t = (exponents - top) * (1 / 64)
    square = t * t
    power = (1 / 24 + t * (1 / 120)) + square * (1 / 720 + t * (1 / 5040))
    power = (1.0 + t) + square * ((1 / 2 + t * (1 / 6)) + square * power)
    for _ in range(6):
        power = power * power
    odds = if_above(t, -40 / 64, factors * power, 0.0)
    first = lane(odds, 0)
    second = first + lane(odds, 1)
    third = second + lane(odds, 2)
    target = uniform * (third + lane(odds, 3))
    return (target >= first) + (target >= second) + (target >= third)


@helper
def propose(
    parts: Floats, table: Floats, linked: bool, e: int, normal: Floats, common: float, new: Floats,
    relaxation: float, rng: Generator,
) -> None:  # fmt: skip
    """Move edge `e` into the one row of `new`, reversibly for its prior times a normal likelihood.

    ``normal[g]`` is group g's precision and mode; `common` is the variance of an error that all
    groups share. For another likelihood, accept by the ratio of that one to the normal.
    """
    groups, present, apart = normal.shape[0], load(_SETTINGS, (0, 0)), load(_SETTINGS, (1, 0))
    for column in range(parts.shape[1]):
        new[0, column] = parts[e, column]
    shared_mean = present * table[e, SHARED_MEAN]
    shared_variance = present * (table[e, SHARED_SD] * table[e, LOCAL]) ** 2 + common
    rates = if_above(present, 0.0, table[e, PRESENT_RATE], 1 - table[e, PRESENT_RATE])
    rates = rates * if_above(apart, 0.0, table[e, DIFFERS_RATE], 1 - table[e, DIFFERS_RATE])
    setting, mean, variance = 0, 0.0, 0.0
    for _ in range(1 if linked else groups):
        chosen = -1 if linked else int(rng.random() * groups)
        uniform = rng.random()
        # What the groups say of their common value's distance from its prior mean.
        total, linear, square, determinant = zeros(), zeros(), zeros(), zeros() + 1.0
        for g in range(groups):
            on = apart if linked or g == chosen else zeros() + new[0, DIFFERS + 2 * g]
            spread = 1.0 + on * (normal[g, 0] * table[e, OWN_SD] ** 2)
            value = normal[g, 1] - (on * table[e, OWN_MEAN + g] + shared_mean)
            precision = normal[g, 0] / spread
            total += precision
            linear += precision * value
            square += precision * value * value
            determinant = determinant * spread
        spread = 1.0 + shared_variance * total
        variances = shared_variance / spread
        pulls = variances * linear
        odds = rates / root(determinant * spread)
        setting = _draw_setting(odds, 0.5 * (pulls * linear - square), uniform)
        mean, variance = lane(shared_mean + pulls, setting), lane(variances, setting)
        new[0, PRESENT] = setting & 1
        for g in range(groups):
            if linked or g == chosen:
                new[0, DIFFERS + 2 * g] = setting >> 1

    changes = common
    for column in range(0, parts.shape[1], 2):
        changes += abs(new[0, column] - parts[e, column])
    keep = relaxation * (changes == 0)
    fresh = 1 + ((1 - relaxation**2) ** 0.5 - 1) * (changes == 0)
    old_level = parts[e, PRESENT] * parts[e, SHARED]
    level = mean + keep * (old_level - mean)
    if variance:
        level += fresh * variance**0.5 * rng.standard_normal()
    new[0, SHARED] = level
    if common:
        error_share = common / lane(shared_variance, setting)
        new[0, SHARED] -= error_share * (level - lane(shared_mean, setting))
        new[0, SHARED] += math.sqrt(common * (1 - error_share)) * rng.standard_normal()
    for g in range(groups):
        if new[0, DIFFERS + 2 * g]:
            prior_mean, prior_variance = table[e, OWN_MEAN + g], table[e, OWN_SD] ** 2
            variance = prior_variance / (1 + prior_variance * normal[g, 0])
            pull = variance * normal[g, 0]
            mean = prior_mean + pull * (normal[g, 1] - level - prior_mean)
            old_mean = prior_mean + pull * (normal[g, 1] - old_level - prior_mean)
            noise = fresh * variance**0.5 * rng.standard_normal()
            new[0, OWN + 2 * g] = mean + keep * (parts[e, OWN + 2 * g] - old_mean) + noise


@helper
def accepts(log_ratio: float, rng: Generator) -> bool:
    return rng.standard_exponential() > -log_ratio


@helper
def keep_proposal(parts: Floats, e: int, new: Floats) -> None:
    for column in range(parts.shape[1]):
        parts[e, column] = new[0, column]


@helper
def draw_scale(
    scale: float, count: float, squares: float, location: float, spread: float, rng: Generator
) -> float:
    """Metropolis steps on a log-normal scale, given `count` normal values' sum of squares."""
    stride = 2.4 / math.sqrt(2 * count + 1 / spread**2)
    x = math.log(scale)
    for _ in range(8):
        y = x + stride * rng.standard_normal()
        change = count * (x - y) + 0.5 * squares * (math.exp(-2 * x) - math.exp(-2 * y))
        if accepts(change + 0.5 * ((x - location) ** 2 - (y - location) ** 2) / spread**2, rng):
            x = y
    return math.exp(x)


@helper
def _local_factor(df: float, count: float, squares: float, rng: Generator) -> float:
    if math.isinf(df):
        return 1.0
    return ((df + squares) / (2 * rng.standard_gamma(0.5 * (df + count)))) ** 0.5


@allocating_helper
def _draw_rate(rate: float, a: float, b: float, rng: Generator) -> float:
    """From Beta(a, b), at the rank opposite to the present `rate`'s (Neal 1998).

    A rate and its indicators follow each other closely, and this about doubles their pace.
    """
    values, rank = np.empty(_RANKED), _RANKED - 1
    values[0] = rate
    for i in range(1, _RANKED):
        value, place = rng.beta(a, b), i
        rank -= value < rate
        while place and values[place - 1] > value:
            values[place] = values[place - 1]
            place -= 1
        values[place] = value
    return values[rank]


@helper
def learn(parts: Floats, prior: PriorArrays, rng: Generator) -> None:
    """Update the local factors and the learnt rates and scales, given the parts that are on."""
    table, hyperpriors = prior.table, prior.hyperpriors
    edges, groups = parts.shape[0], parts.shape[1] // 2 - 1
    present, differs, shared_squares, own_squares = 0.0, 0.0, 0.0, 0.0
    for e in range(edges):
        present += parts[e, PRESENT]
        square = parts[e, PRESENT] * (parts[e, SHARED] - table[e, SHARED_MEAN]) ** 2
        standard = square / table[e, SHARED_SD] ** 2
        table[e, LOCAL] = _local_factor(prior.shared_df, parts[e, PRESENT], standard, rng)
        shared_squares += square / table[e, LOCAL] ** 2
        for g in range(groups):
            on = parts[e, DIFFERS + 2 * g]
            differs += on
            own_squares += on * (parts[e, OWN + 2 * g] - table[e, OWN_MEAN + g]) ** 2
    for column in range(4):
        a, b = hyperpriors[column, 0], hyperpriors[column, 1]
        if math.isnan(a):
            continue
        if column <= DIFFERS_RATE:
            on, count = present, float(edges)
            if column == DIFFERS_RATE:
                on, count = (differs / groups, count) if prior.linked else (differs, groups * count)
            value = _draw_rate(table[0, column], a + on, b + count - on, rng)
            value = min(max(value, 1e-12), 1 - 1e-12)  # its logit must stay finite
        else:
            is_shared = column == SHARED_SD
            on, square = (present, shared_squares) if is_shared else (differs, own_squares)
            value = draw_scale(table[0, column], on, square, a, b, rng)
        for e in range(edges):
            table[e, column] = value


@kernel
def redraw_unused(parts: Floats, table: Floats, shared_df: float, rng: Generator) -> None:
    """Draw the excluded values from their prior, which is also their conditional."""
    for e in range(parts.shape[0]):
        if not parts[e, PRESENT]:
            sd = table[e, SHARED_SD] * _local_factor(shared_df, 0.0, 0.0, rng)
            parts[e, SHARED] = table[e, SHARED_MEAN] + sd * rng.standard_normal()
        for g in range(parts.shape[1] // 2 - 1):
            if not parts[e, DIFFERS + 2 * g]:
                noise = table[e, OWN_SD] * rng.standard_normal()
                parts[e, OWN + 2 * g] = table[e, OWN_MEAN + g] + noise


def weights_of(parts: Floats) -> Floats:
    """(group, edge) weights from the kernels' packed state."""
    return parts[:, PRESENT] * parts[:, SHARED] + (parts[:, DIFFERS::2] * parts[:, OWN::2]).T
