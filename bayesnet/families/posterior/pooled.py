"""Gibbs sweeps for partially pooled networks, under normal errors as in `errors`.

    weight[g] = present * shared + trends * change * place[g] + spread * scale[g] * z[g]
                + differs[g] * own[g]

Given the other edges, an edge is one small linear model, so its indicators and its spread are drawn
with the values integrated out. The values' standard scores do not depend on those, so they are
carried across the draw and over-relaxed.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bayesnet.families.posterior.edge_prior import (
    DIFFERS,
    DIFFERS_RATE,
    LOCAL,
    OWN,
    OWN_MEAN,
    OWN_SD,
    PRESENT,
    PRESENT_RATE,
    RELAXATION,
    SHARED,
    SHARED_MEAN,
    SHARED_SD,
    PriorArrays,
    accepts,
    draw_scale,
    learn,
    weight,
)
from bayesnet.families.posterior.errors import (
    Errors,
    begin_item,
    conditionals,
    move_errors,
    tracked,
)
from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.compiled import allocating_helper, helper, kernel
from bayesnet.numerics.matrices import dot

TYPICAL_SPREAD, TRENDS_RATE, CHANGE_SD = range(3)
# The SDs of the logarithms of an edge's spread about the typical one, and of a group's scale.
EDGE_SPREAD, GROUP_SPREAD = 0.5, 0.4
# Rows of a sweep's scratch space, which has a column for each group.
_VARIANCE, _MODE, _WIDENED, _MOVED, _SCORE, _OWN_SCORE = range(6)
_FRESH = math.sqrt(1 - RELAXATION**2)

Six = tuple[float, float, float, float, float, float]


class PoolArrays(NamedTuple):
    hyperpriors: Floats  # (3, 2): a log-normal's location and scale, or a beta's shapes
    learnt: Floats  # (3,)
    places: Floats  # (group,): along the trend, centred and spanning 1; all 0 without one
    scales: Floats  # (group,)
    spreads: Floats  # (edge,)
    slopes: Floats  # (edge,): trends * change
    departures: Floats  # (edge, group): spread * scale * z


@helper
def _sums(work: Floats, places: Floats, scales: Floats, spread: float) -> Six:
    """Weighted sums of 1, x, x², y and x y, and the log density of y if its mean were zero."""
    total = first = second = level = tilt = misfit = logs = 0.0
    for start in range(0, len(places), 16):  # A longer product could underflow.
        product = 1.0
        for g in range(start, min(start + 16, len(places))):
            variance = work[_WIDENED, g] + (spread * scales[g]) ** 2
            w, x, y = 1 / variance, places[g], work[_MOVED, g]
            product *= variance
            total, first, second = total + w, first + w * x, second + w * x * x
            level, tilt, misfit = level + w * y, tilt + w * x * y, misfit + w * y * y
        logs += math.log(product)
    return total, first, second, level, tilt, -0.5 * (misfit + logs)


@helper
def _line(sums: Six, mean: float, variance: float, slope_variance: float) -> Six:
    """Under normal priors: the log evidence; the level's mean and SD; and the slope's mean at a
    level of 0, its change with the level, and its SD given the level."""
    total, first, second, level, tilt, evidence = sums
    looseness = 1 + slope_variance * second
    left = slope_variance / looseness
    total, level = total - left * first * first, level - left * first * tilt
    widening, pull = 1 + variance * total, level - mean * total
    variance /= widening
    evidence += 0.5 * (left * tilt * tilt + mean * (level + pull) + variance * pull * pull)
    evidence -= 0.5 * math.log(looseness * widening)
    return evidence, mean + variance * pull, variance**0.5, left * tilt, -left * first, left**0.5


@helper
def _is_on(rate: float, gain: float, rng: Generator) -> bool:
    """An indicator with this prior `rate` and this log Bayes factor."""
    on = rate * math.exp(min(max(gain, -300.0), 300.0))
    return rng.random() * (on + 1 - rate) < on


@helper
def _relaxed(value: float, mean: float, sd: float, rng: Generator) -> float:
    """The next standard score. A value that was switched off had none."""
    noise = rng.standard_normal()
    return RELAXATION * (value - mean) / sd + _FRESH * noise if sd else noise


@helper
def _leave_groups(
    parts: Floats, table: Floats, pool: PoolArrays, e: int, work: Floats, rng: Generator
) -> None:
    """Draw the groups' next standard scores and, given the edge's line, their indicators."""
    rate, extra = table[e, DIFFERS_RATE], table[e, OWN_SD] ** 2
    level = parts[e, PRESENT] * parts[e, SHARED]
    for g in range(len(pool.places)):
        noise, own_mean = work[_VARIANCE, g], table[e, OWN_MEAN + g]
        gap = work[_MODE, g] - level - pool.slopes[e] * pool.places[g]
        on, variance = parts[e, DIFFERS + 2 * g], (pool.spreads[e] * pool.scales[g]) ** 2
        left, widened, departure = gap - on * own_mean, noise + on * extra, pool.departures[e, g]
        share = variance / (variance + widened)
        work[_SCORE, g] = _relaxed(departure, share * left, math.sqrt(share * widened), rng)
        variance += noise
        gain = gap**2 / variance - (gap - own_mean) ** 2 / (variance + extra)
        odds = rate * math.sqrt(variance / (variance + extra))
        now = _is_on(odds / (odds + 1 - rate), 0.5 * gain, rng)
        if now:
            share = on * extra / widened
            mean, sd = own_mean + share * (left - departure), math.sqrt(share * noise)
            work[_OWN_SCORE, g] = _relaxed(parts[e, OWN + 2 * g], mean, sd, rng)
        parts[e, DIFFERS + 2 * g] = now
        work[_WIDENED, g], work[_MOVED, g] = noise + now * extra, work[_MODE, g] - now * own_mean


@helper
def _move_line(
    parts: Floats, table: Floats, pool: PoolArrays, e: int, work: Floats, rng: Generator
) -> None:
    """The edge's spread, whether it trends and is present, and its level and slope."""
    mean, variance = table[e, SHARED_MEAN], (table[e, SHARED_SD] * table[e, LOCAL]) ** 2
    on, slab = parts[e, PRESENT], pool.learnt[CHANGE_SD] ** 2
    slope_variance, level = slab * (pool.slopes[e] != 0), on * parts[e, SHARED]
    sums = _sums(work, pool.places, pool.scales, pool.spreads[e])
    evidence, centre, sd, base, change, slope_sd = _line(
        sums, on * mean, on * variance, slope_variance
    )
    level_score = _relaxed(level, centre, sd, rng)
    slope_score = _relaxed(pool.slopes[e], base + change * level, slope_sd, rng)
    for keep in (0.0, 0.85):  # Both proposals leave the prior as it is.
        typical, step = pool.learnt[TYPICAL_SPREAD], EDGE_SPREAD * math.sqrt(1 - keep * keep)
        place = keep * math.log(pool.spreads[e] / typical) + step * rng.standard_normal()
        trial = _sums(work, pool.places, pool.scales, typical * math.exp(place))
        found = _line(trial, on * mean, on * variance, slope_variance)[0]
        if accepts(found - evidence, rng):
            sums, evidence, pool.spreads[e] = trial, found, typical * math.exp(place)
    if sums[2]:
        gain = _line(sums, on * mean, on * variance, slab)[0]
        gain -= _line(sums, on * mean, on * variance, 0.0)[0]
        slope_variance = slab * _is_on(pool.learnt[TRENDS_RATE], gain, rng)
    present, absent = (
        _line(sums, mean, variance, slope_variance),
        _line(sums, 0.0, 0.0, slope_variance),
    )
    parts[e, PRESENT] = _is_on(table[e, PRESENT_RATE], present[0] - absent[0], rng)
    _, centre, sd, base, change, slope_sd = present if parts[e, PRESENT] else absent
    parts[e, SHARED] = centre + sd * level_score
    pool.slopes[e] = base + change * parts[e, SHARED] + slope_sd * slope_score


@helper
def _return_groups(parts: Floats, table: Floats, pool: PoolArrays, e: int, work: Floats) -> None:
    """The groups' values, from their standard scores."""
    for g in range(len(pool.places)):
        left = work[_MOVED, g] - parts[e, SHARED] - pool.slopes[e] * pool.places[g]
        variance, widened = (pool.spreads[e] * pool.scales[g]) ** 2, work[_WIDENED, g]
        share = variance / (variance + widened)
        departure = share * left + math.sqrt(share * widened) * work[_SCORE, g]
        pool.departures[e, g] = departure
        if parts[e, DIFFERS + 2 * g]:
            share = table[e, OWN_SD] ** 2 / widened
            noise = math.sqrt(share * work[_VARIANCE, g]) * work[_OWN_SCORE, g]
            parts[e, OWN + 2 * g] = table[e, OWN_MEAN + g] + share * (left - departure) + noise


@helper
def _learn_pool(pool: PoolArrays, rng: Generator) -> None:
    """The typical spread, what it and the groups' scales can trade, and the slopes' prior."""
    hyperpriors, learnt, edges = pool.hyperpriors, pool.learnt, len(pool.spreads)
    location, precision = hyperpriors[TYPICAL_SPREAD, 0], hyperpriors[TYPICAL_SPREAD, 1] ** -2
    pull, count, squares = precision * location, 0.0, 0.0
    for e in range(edges):
        pull += math.log(pool.spreads[e]) / EDGE_SPREAD**2
        count, squares = count + (pool.slopes[e] != 0), squares + pool.slopes[e] ** 2
    total = precision + edges / EDGE_SPREAD**2
    typical = (pull + total**0.5 * rng.standard_normal()) / total
    pull, total = precision * (location - typical), precision + len(pool.scales) / GROUP_SPREAD**2
    for scale in pool.scales:
        pull += math.log(scale) / GROUP_SPREAD**2
    trade = math.exp((pull + total**0.5 * rng.standard_normal()) / total)
    learnt[TYPICAL_SPREAD] = math.exp(typical) * trade
    for e in range(edges):
        pool.spreads[e] *= trade
    for g in range(len(pool.scales)):
        pool.scales[g] /= trade
    a, b = hyperpriors[TRENDS_RATE, 0], hyperpriors[TRENDS_RATE, 1]
    learnt[TRENDS_RATE] = min(max(rng.beta(a + count, b + edges - count), 1e-12), 1 - 1e-12)
    a, b = hyperpriors[CHANGE_SD, 0], hyperpriors[CHANGE_SD, 1]
    learnt[CHANGE_SD] = draw_scale(learnt[CHANGE_SD], count, squares, a, b, rng)


@helper
def _along_departures(
    pool: PoolArrays, errors: Errors, g: int, standard: Floats, products: Floats
) -> tuple[float, float]:
    """The slope and curvature of a group's negative log likelihood, as its departures grow."""
    inverse, profile, p = errors.inverse[g], errors.profile[g], len(standard)
    own, left, right, e = products[0], products[1], products[2], 0
    for j in range(p):
        own[j, j] = 0.0
        for k in range(j + 1, p):
            own[j, k] = own[k, j] = pool.departures[e, g] / errors.scales[g, e]
            e += 1
    for j in range(p):
        for k in range(p):
            left[j, k], right[j, k] = dot(inverse[j], own[k], p), dot(inverse[j], standard[k], p)
    slope = curvature = 0.0
    for j in range(p):
        for k in range(p):
            across, along = 0.5 * left[j, k], profile[j, k] * left[j, j]
            curvature += across * left[k, j] - along * left[k, k]
            slope += across * right[k, j] - along * right[k, k]
    return slope, curvature


@helper
def _stretch(slope: float, curvature: float, start: float, spread: float, rng: Generator) -> float:
    """A factor for departures and their scale, whose log is `start` from its prior's centre."""
    # The stride is the same wherever the stretching starts.
    stride, growth = 2.4 / math.sqrt(curvature * math.exp(-2 * start) + spread**-2), 0.0
    for _ in range(4):
        trial = growth + stride * rng.standard_normal()
        old, new = math.expm1(growth), math.expm1(trial)
        change = (old - new) * (slope + 0.5 * curvature * (old + new))
        change += 0.5 * ((start + growth) ** 2 - (start + trial) ** 2) / spread**2
        growth = trial if accepts(change, rng) else growth
    return math.exp(growth)


@allocating_helper
def _learn_scales(pool: PoolArrays, errors: Errors, standard: Floats, rng: Generator) -> None:
    """Draw each group's scale given its departures, then stretch both, and then all spreads.

    Either kind of move alone is slow: the first where estimates are vague, the other where not.
    """
    (edges, groups), p = pool.departures.shape, standard.shape[1]
    products, factors, slopes, curvatures = np.empty((3, p, p)), np.empty(groups), 0.0, 0.0
    for g in range(groups):
        squares = 0.0
        for e in range(edges):
            squares += (pool.departures[e, g] / pool.spreads[e]) ** 2
        scale = draw_scale(pool.scales[g], float(edges), squares, 0.0, GROUP_SPREAD, rng)
        slope, curvature = _along_departures(pool, errors, g, standard[g], products)
        factor = factors[g] = _stretch(slope, curvature, math.log(scale), GROUP_SPREAD, rng)
        pool.scales[g] = scale * factor
        slopes += factor * (slope + (factor - 1) * curvature)
        curvatures += factor**2 * curvature
    start = math.log(pool.learnt[TYPICAL_SPREAD]) - pool.hyperpriors[TYPICAL_SPREAD, 0]
    factor = _stretch(slopes, curvatures, start, pool.hyperpriors[TYPICAL_SPREAD, 1], rng)
    pool.learnt[TYPICAL_SPREAD] *= factor
    for e in range(edges):
        pool.spreads[e] *= factor
        for g in range(groups):
            pool.departures[e, g] *= factor * factors[g]


@helper
def _fill_errors(
    parts: Floats, pool: PoolArrays, estimates: Floats, e: int, values: Floats
) -> None:
    for g in range(len(pool.places)):
        pooled = pool.slopes[e] * pool.places[g] + pool.departures[e, g]
        values[g, e] = weight(parts, e, g) + pooled - estimates[g, e]


@kernel
def sweep_pooled(
    parts: Floats, prior: PriorArrays, pool: PoolArrays, estimates: Floats, errors: Errors,
    sweeps: int, passes: int, rng: Generator,
) -> None:  # fmt: skip
    """In place, where each group's ``weight - estimate`` is its own error."""
    groups, p = errors.inverse.shape[:2]
    work, values, table = np.empty((6, groups)), np.empty(estimates.shape), prior.table
    by_group = work.T
    for _ in range(sweeps):
        for e in range(len(parts)):
            _fill_errors(parts, pool, estimates, e, values)
        state = tracked(errors, values)
        for _ in range(passes):
            learn(parts, prior, rng)
            _learn_pool(pool, rng)
            e = -1
            for j in range(p - 1):
                begin_item(errors, state, j)
                for k in range(j + 1, p):
                    e += 1
                    conditionals(errors, state, j, k, e, by_group)
                    for g in range(groups):
                        work[_VARIANCE, g] = 1 / work[_VARIANCE, g]
                        work[_MODE, g] += estimates[g, e]
                    _leave_groups(parts, table, pool, e, work, rng)
                    _move_line(parts, table, pool, e, work, rng)
                    _return_groups(parts, table, pool, e, work)
                    _fill_errors(parts, pool, estimates, e, values)
                    move_errors(errors, state, j, k, e, values)
        _learn_scales(pool, errors, state[0], rng)
