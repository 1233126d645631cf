"""Updates of the spike-and-slab prior that every likelihood shares.

An edge's state is one row of `parts`: present, shared, then (differs, own) for each group. Its
weight in group g is ``present * shared + differs[g] * own[g]``. The values of excluded parts
are integrated out here and drawn afresh by `redraw_unused` before anything else sees them.

The Student-t slab on `shared` is a normal whose SD has a random local factor. Those factors are no
part of the state: `learn` draws them, and so must come before any other update.
"""

import math
from typing import NamedTuple

from numpy.random import Generator

from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.compiled import helper, kernel

PRESENT, SHARED, DIFFERS, OWN = 0, 1, 2, 3
# Columns of `PriorArrays.table`. The first four can be learnt; one own mean follows per group.
PRESENT_RATE, DIFFERS_RATE, SHARED_SD, OWN_SD, SHARED_MEAN, LOCAL, OWN_MEAN = range(7)
# Values are over-relaxed (Adler 1981), which speeds up travel along ridges of correlated edges.
RELAXATION = -0.85
# A likelihood's tail can be heavier than its normal approximation's, and a chain that is far from
# the mode would then stick. This share of proposals uses a wider normal.
CAUTIOUS_SHARE = 0.05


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
def _indicator_odds(
    table: Floats, e: int, present: float, sums: tuple[float, float, float, float], common: float
) -> tuple[float, float]:
    """The marginal likelihood of one setting of the indicators, as factor * exp(exponent)."""
    total, linear, square, determinant = sums
    mean = present * table[e, SHARED_MEAN]
    variance = present * (table[e, SHARED_SD] * table[e, LOCAL]) ** 2 + common
    spread = 1 + variance * total
    misfit = square - mean * (2 * linear - mean * total)
    misfit -= (linear - mean * total) ** 2 * variance / spread
    rate = table[e, PRESENT_RATE] if present else 1 - table[e, PRESENT_RATE]
    return rate / math.sqrt(determinant * spread), -0.5 * misfit


@helper
def _evidence(
    table: Floats, e: int, normal: Floats, new: Floats, start: int, stop: int, differs: float
) -> tuple[float, float, float, float]:
    """What the groups say of their common value, with `differs` set for groups start to stop."""
    total, linear, square, determinant = 0.0, 0.0, 0.0, 1.0
    for g in range(normal.shape[0]):
        on = differs if start <= g < stop else new[0, DIFFERS + 2 * g]
        spread = 1 + on * normal[g, 0] * table[e, OWN_SD] ** 2
        precision, value = normal[g, 0] / spread, normal[g, 1] - on * table[e, OWN_MEAN + g]
        total += precision
        linear += precision * value
        square += precision * value * value
        determinant *= spread
    return total, linear, square, determinant


@helper
def _draw_indicators(
    table: Floats, e: int, normal: Floats, common: float, new: Floats, start: int, stop: int,
    uniform: float,
) -> None:  # fmt: skip
    same = _evidence(table, e, normal, new, start, stop, 0.0)
    apart = _evidence(table, e, normal, new, start, stop, 1.0)
    w0, x0 = _indicator_odds(table, e, 0.0, same, common)
    w1, x1 = _indicator_odds(table, e, 1.0, same, common)
    w2, x2 = _indicator_odds(table, e, 0.0, apart, common)
    w3, x3 = _indicator_odds(table, e, 1.0, apart, common)
    rate = table[e, DIFFERS_RATE]
    w0, w1, w2, w3 = w0 * (1 - rate), w1 * (1 - rate), w2 * rate, w3 * rate
    # A setting that the prior rules out must not set the scale.
    x0, x1 = x0 if w0 else -1e300, x1 if w1 else -1e300
    x2, x3 = x2 if w2 else -1e300, x3 if w3 else -1e300
    top = max(max(x0, x1), max(x2, x3))
    w0 = w0 * math.exp(x0 - top) if x0 > top - 40 else 0.0
    w1 = w0 + (w1 * math.exp(x1 - top) if x1 > top - 40 else 0.0)
    w2 = w1 + (w2 * math.exp(x2 - top) if x2 > top - 40 else 0.0)
    w3 = w2 + (w3 * math.exp(x3 - top) if x3 > top - 40 else 0.0)
    target = uniform * w3
    new[0, PRESENT] = (w0 <= target < w1) or target >= w2
    for g in range(start, stop):
        new[0, DIFFERS + 2 * g] = target >= w1


@helper
def propose(
    parts: Floats, table: Floats, linked: bool, e: int, normal: Floats, common: float, new: Floats,
    relaxation: float, rng: Generator,
) -> None:  # fmt: skip
    """Move edge `e` into the one row of `new`, reversibly for its prior times a normal likelihood.

    ``normal[g]`` is group g's precision and mode; `common` is the variance of an error that all
    groups share. For another likelihood, accept by the ratio of that one to the normal.
    """
    groups = normal.shape[0]
    for column in range(parts.shape[1]):
        new[0, column] = parts[e, column]
    if linked:
        _draw_indicators(table, e, normal, common, new, 0, groups, rng.random())
    else:
        for _ in range(groups):
            g = int(rng.random() * groups)
            _draw_indicators(table, e, normal, common, new, g, g + 1, rng.random())

    keep = 0.0 if common else relaxation
    for column in range(0, parts.shape[1], 2):
        if new[0, column] != parts[e, column]:
            keep = 0.0
    fresh = math.sqrt(1 - keep * keep)
    level, old_level = 0.0, parts[e, PRESENT] * parts[e, SHARED]
    if new[0, PRESENT] or common:
        total, linear, _, _ = _evidence(table, e, normal, new, 0, 0, 0.0)
        prior_mean = new[0, PRESENT] * table[e, SHARED_MEAN]
        prior_variance = new[0, PRESENT] * (table[e, SHARED_SD] * table[e, LOCAL]) ** 2 + common
        variance = prior_variance / (1 + prior_variance * total)
        mean = prior_mean + variance * (linear - prior_mean * total)
        level = mean + keep * (old_level - mean)
        level += fresh * math.sqrt(variance) * rng.standard_normal()
        new[0, SHARED] = level
        if common:
            error_share = common / prior_variance
            new[0, SHARED] -= error_share * (level - prior_mean)
            new[0, SHARED] += math.sqrt(common * (1 - error_share)) * rng.standard_normal()
    for g in range(groups):
        if new[0, DIFFERS + 2 * g]:
            prior_mean, prior_variance = table[e, OWN_MEAN + g], table[e, OWN_SD] ** 2
            variance = prior_variance / (1 + prior_variance * normal[g, 0])
            pull = variance * normal[g, 0]
            mean = prior_mean + pull * (normal[g, 1] - level - prior_mean)
            old_mean = prior_mean + pull * (normal[g, 1] - old_level - prior_mean)
            noise = fresh * math.sqrt(variance) * rng.standard_normal()
            new[0, OWN + 2 * g] = mean + keep * (parts[e, OWN + 2 * g] - old_mean) + noise


@helper
def accepts(log_ratio: float, rng: Generator) -> bool:
    return log_ratio >= 0 or rng.standard_exponential() > -log_ratio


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
    return math.sqrt((df + squares) / (2 * rng.standard_gamma(0.5 * (df + count))))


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
        if column == PRESENT_RATE:
            value = rng.beta(a + present, b + edges - present)
        elif column == DIFFERS_RATE:
            copies = groups if prior.linked else 1
            value = rng.beta(a + differs / copies, b + (groups * edges - differs) / copies)
        elif column == SHARED_SD:
            value = draw_scale(table[0, column], present, shared_squares, a, b, rng)
        else:
            value = draw_scale(table[0, column], differs, own_squares, a, b, rng)
        if column <= DIFFERS_RATE:
            value = min(max(value, 1e-12), 1 - 1e-12)  # its logit must stay finite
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
