"""The Ising sweep with the exact likelihood, from a table of every answer pattern's probability."""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from bayesnet.families.ising.missing import fill_missing
from bayesnet.families.posterior.edge_prior import (
    CAUTIOUS_SHARE,
    RELAXATION,
    PriorArrays,
    accepts,
    keep_proposal,
    learn,
    propose,
    weight,
)
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.compiled import allocating_helper, helper, kernel

INTERCEPT_SD = 10.0


class IsingArrays(NamedTuple):
    patterns: Floats  # (item, 2^items) of 0 and 1
    complete: Floats  # (group, item, item): both-yes counts in complete rows
    sizes: Floats  # (group,)
    row_weights: Floats  # of the incomplete rows
    row_group: Ints
    missing: Ints  # (missing answer, 2): incomplete row and item
    missing_starts: Ints  # (group + 1,)


@helper
def _count_endorsements(data: IsingArrays, rows: Floats, counts: Floats) -> None:
    groups, p = counts.shape[0], counts.shape[1]
    for g in range(groups):
        for j in range(p):
            for k in range(p):
                counts[g, j, k] = data.complete[g, j, k]
    for i in range(len(rows)):
        g = data.row_group[i]
        for j in range(p):
            for k in range(j, p):
                counts[g, j, k] += data.row_weights[i] * rows[i, j] * rows[i, k]


@helper
def _margin(table: Floats, first: Floats, second: Floats, cells: Floats) -> None:
    """Two items' cell probabilities, in the order 00, 10, 01, 11."""
    neither, only_first, only_second, both = 0.0, 0.0, 0.0, 0.0
    for s in range(len(table)):
        yes = table[s] * first[s]
        no = table[s] - yes
        neither += no * (1 - second[s])
        only_first += yes * (1 - second[s])
        only_second += no * second[s]
        both += yes * second[s]
    cells[0], cells[1], cells[2], cells[3] = neither, only_first, only_second, both


@helper
def _tilt(table: Floats, first: Floats, second: Floats, factors: Floats) -> None:
    f00, f10, f01, f11 = factors[0], factors[1], factors[2], factors[3]
    for s in range(len(table)):
        table[s] *= (f11 if second[s] else f10) if first[s] else (f01 if second[s] else f00)


@helper
def _try_move(
    cells: Floats, counts: Floats, size: float, j: int, k: int, intercepts: Floats,
    move: tuple[float, float, float], factors: Floats,
) -> float:  # fmt: skip
    """The change in log density from moving (intercept j, intercept k, coupling) by `move`."""
    dj, dk, step = move
    factors[0], factors[1], factors[2] = 1.0, math.exp(dj), math.exp(dk)
    factors[3] = math.exp(dj + dk + step)
    before, after = 0.0, 0.0
    for c in range(4):
        before += cells[c]
        after += cells[c] * factors[c]
    for c in range(4):
        factors[c] /= after
    prior = dj * (intercepts[j] + 0.5 * dj) + dk * (intercepts[k] + 0.5 * dk)
    gain = dj * counts[j, j] + dk * counts[k, k] + step * counts[j, k]
    return gain - size * math.log(after / before) - prior / INTERCEPT_SD**2


@allocating_helper
def _update_couplings(
    data: IsingArrays, parts: Floats, prior: PriorArrays, couplings: Floats, intercepts: Floats,
    tables: Floats, counts: Floats, rng: Generator,
) -> None:  # fmt: skip
    """Each coupling moves with its two intercepts, so that both endorsement rates stay."""
    groups, p = intercepts.shape
    cells, factors, lines = np.empty((groups, 4)), np.empty((groups, 4)), np.empty((groups, 2))
    normal, new = np.empty((groups, 2)), np.empty((1, parts.shape[1]))
    e = -1
    for j in range(p):
        for k in range(j + 1, p):
            e += 1
            # This likelihood's tails are straight lines, so no one width of normal covers them.
            cautious = rng.random() < 4 * CAUTIOUS_SHARE
            caution = 1e-4 ** rng.random() if cautious else 1.0
            for g in range(groups):
                _margin(tables[g], data.patterns[j], data.patterns[k], cells[g])
                n11 = counts[g, j, k] + 0.5
                n10, n01 = counts[g, j, j] + 1 - n11, counts[g, k, k] + 1 - n11
                n00 = data.sizes[g] + 2 - n11 - n10 - n01
                precision = 1 / (1 / n00 + 1 / n10 + 1 / n01 + 1 / n11)
                lines[g, 0] = -precision * (1 / n00 + 1 / n10)
                lines[g, 1] = -precision * (1 / n00 + 1 / n01)
                fitted = cells[g, 0] * cells[g, 3] / (cells[g, 1] * cells[g, 2])
                normal[g, 0] = caution * precision
                normal[g, 1] = couplings[g, j, k] + math.log(n00 * n11 / (n10 * n01 * fitted))
            relaxation = 0.0 if cautious else RELAXATION
            propose(parts, prior.table, prior.linked, e, normal, 0.0, new, relaxation, rng)
            log_ratio = 0.0
            for g in range(groups):
                step = weight(new, 0, g) - couplings[g, j, k]
                move = (step * lines[g, 0], step * lines[g, 1], step)
                log_ratio += _try_move(
                    cells[g], counts[g], data.sizes[g], j, k, intercepts[g], move, factors[g]
                )
                log_ratio += step * normal[g, 0] * (couplings[g, j, k] + 0.5 * step - normal[g, 1])
            if not accepts(log_ratio, rng):
                continue
            keep_proposal(parts, e, new)
            for g in range(groups):
                step = weight(new, 0, g) - couplings[g, j, k]
                if step:
                    couplings[g, j, k] = couplings[g, k, j] = weight(new, 0, g)
                    intercepts[g, j] += step * lines[g, 0]
                    intercepts[g, k] += step * lines[g, 1]
                    _tilt(tables[g], data.patterns[j], data.patterns[k], factors[g])


@allocating_helper
def _update_intercepts(
    patterns: Floats, intercepts: Floats, table: Floats, counts: Floats, size: float, rng: Generator
) -> None:
    cells, factors = np.empty(4), np.empty(4)
    for j in range(len(intercepts)):
        _margin(table, patterns[j], patterns[j], cells)
        stride = 2.4 * math.sqrt(1 / (counts[j, j] + 0.5) + 1 / (size - counts[j, j] + 0.5))
        shift, density = 0.0, 0.0
        for _ in range(4):
            trial = shift + stride * rng.standard_normal()
            found = _try_move(cells, counts, size, j, j, intercepts, (trial, 0.0, 0.0), factors)
            if accepts(found - density, rng):
                shift, density = trial, found
        _try_move(cells, counts, size, j, j, intercepts, (shift, 0.0, 0.0), factors)
        _tilt(table, patterns[j], patterns[j], factors)
        intercepts[j] += shift


@kernel
def sweep_ising(
    data: IsingArrays, parts: Floats, prior: PriorArrays, couplings: Floats, intercepts: Floats,
    tables: Floats, rows: Floats, sweeps: int, edge_passes: int, rng: Generator,
) -> None:  # fmt: skip
    """Run whole sweeps in place. `rows` are the incomplete rows, with missing answers filled."""
    counts = np.empty(couplings.shape)
    for _ in range(sweeps):
        for g in range(len(tables)):
            for j in range(intercepts.shape[1]):
                couplings[g, j, j] = intercepts[g, j]
            missing = data.missing[data.missing_starts[g] : data.missing_starts[g + 1]]
            fill_missing(rows, missing, couplings[g], rng.random(len(missing)))
        _count_endorsements(data, rows, counts)
        for _ in range(edge_passes):
            learn(parts, prior, rng)
            _update_couplings(data, parts, prior, couplings, intercepts, tables, counts, rng)
            for g in range(len(tables)):
                _update_intercepts(
                    data.patterns, intercepts[g], tables[g], counts[g], data.sizes[g], rng
                )
