"""Polychoric correlations: maximum likelihood for each cross-table, given the thresholds.

By Mehler's formula a cell's probability is a power series in rho whose coefficients are products
of one term from each item. Eight pairs at a time are solved that way, with no exponential. A pair
for which the series is unsafe is solved by quadrature instead.
"""

import math
from typing import Any

import numpy as np

from bayesnet.families.latent_normal.estimation.tables import fill_tables, pack_rows
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.compiled import allocating_helper, helper, kernel
from bayesnet.numerics.lanes import (
    WIDTH,
    bits_above,
    if_above,
    lane,
    load,
    magnitude,
    store,
    workspace,
    zeros,
)
from bayesnet.numerics.normal import (
    FAR,
    MAX_CORRELATION,
    below,
    bracketed_step,
    cell_terms,
    density,
)

_TERMS = 128
_SERIES_LIMIT = 0.85  # the largest correlation at which the last term is below the error allowed
_LOG_ERROR = math.log(1e-9)
_SMALLEST_SERIES_CELL = 1e-7
# As in lavaan, a cell counts as no less likely than this, so one stray answer has bounded pull.
_SMALLEST_CELL = np.finfo(float).eps ** (2 / 3)
_ROOTS = np.sqrt(np.arange(_TERMS + 1))


@allocating_helper
def _series_terms(cuts: Floats) -> Floats:
    """(category, term, item): integrals of the normalised Hermite polynomials over categories."""
    p, most = len(cuts), cuts.shape[1] - 1
    series = workspace(most + 1, _TERMS, p + WIDTH)
    for k in range(most + 1):
        for j in range(series.shape[2]):
            cut = cuts[j, k] if j < p else FAR
            series[k, 0, j], series[k, 2, j] = below(cut), cut
            series[k, 1, j] = -density(cut) if abs(cut) < FAR else 0.0
        for c in range(0, series.shape[2], WIDTH):
            x, earlier, latest = load(series, (k, 2, c)), zeros(), load(series, (k, 1, c))
            for m in range(2, _TERMS):
                following = (x * latest - _ROOTS[m - 2] * earlier) * (1.0 / _ROOTS[m - 1])
                earlier, latest = latest, following
                store(series, (k, m, c), latest * (1.0 / _ROOTS[m]))
    for k in range(most):
        for m in range(_TERMS):
            for c in range(0, series.shape[2], WIDTH):
                store(series, (k, m, c), load(series, (k + 1, m, c)) - load(series, (k, m, c)))
    return series


@helper
def _horner(sums: tuple[Any, Any, Any], rho: Any, term: Any) -> tuple[Any, Any, Any]:
    """A polynomial, its slope and half its second derivative, after the next lower term."""
    value, slope, half_bend = sums
    return value * rho + term, slope * rho + value, half_bend * rho + slope


@helper
def _solve_by_series(tables: Floats, series: Floats, i: int, j: int, out: Floats) -> int:
    """Solve item i with the eight items from j. Returns a bit for each failure."""
    most = len(series) - 1
    score, information, occupied, used = zeros(), zeros(), zeros(), zeros()
    for a in range(most):
        used += if_above(load(series, (a, 0, j)), 0.0, 1.0, 0.0) + (series[a, 0, i] > 0.0) * 1.0
    # One scoring step from zero is the start. Each item's scores are its latent category means.
    own_spread, spread = 0.0, zeros()
    for b in range(most):
        share, moment = load(series, (b, 0, j)), load(series, (b, 1, j))
        mean = if_above(share, 0.0, moment / share, 0.0)
        spread += mean * moment
        for a in range(most):
            if series[a, 0, i] > 0.0:
                count = load(tables, (a, b, j))
                score += count * mean * (series[a, 1, i] / series[a, 0, i])
                information += count
                occupied += if_above(count, 0.0, 1.0, 0.0)
        if series[b, 0, i] > 0.0:
            own_spread += series[b, 1, i] ** 2 / series[b, 0, i]
    # With so few occupied cells, the maximum may lie at 1 or -1.
    safe = if_above(used, occupied, 0.0, 1.0)
    rho = if_above(safe, 0.0, score / (information * spread * own_spread), 0.0)
    rho = if_above(rho, 0.8, 0.8, if_above(-0.8, rho, -0.8, rho))

    unsettled = 0
    for _ in range(10):
        largest = 0.05
        for position in range(WIDTH):
            largest = max(largest, abs(lane(rho, position)))
        terms = min(int(_LOG_ERROR / math.log(largest)) + 1, _TERMS)
        score, information = zeros(), zeros()
        for b in range(most):
            for a in range(0, most, 2):  # Two cells at once keep the processor busy.
                counts = load(tables, (a, b, j)) * safe
                more = load(tables, (a + 1, b, j)) * safe if a + 1 < most else zeros()
                if not bits_above(counts + more, 0.0):
                    continue
                first = second = zeros(), zeros(), zeros()
                for step in range(terms):
                    m = np.uint64(terms - 1 - step)
                    others = load(series, (b, m, j))
                    first = _horner(first, rho, series[a, m, i] * others)
                    second = _horner(second, rho, series[a + 1, m, i] * others)
                for count, (cell, slope, half_bend) in (counts, first), (more, second):
                    inverse = if_above(cell, _SMALLEST_SERIES_CELL, 1.0 / cell, 0.0)
                    safe = if_above(inverse, 0.0, safe, if_above(count, 0.0, 0.0, safe))
                    ratio = slope * inverse
                    score += count * ratio
                    information += count * (ratio * ratio - 2.0 * half_bend * inverse)
        safe = if_above(information, 0.0, safe, 0.0)
        move = if_above(safe, 0.0, score / information, 0.0)
        rho += move
        safe = if_above(magnitude(rho), _SERIES_LIMIT, 0.0, safe)
        rho = if_above(safe, 0.0, rho, 0.0)
        # The error left by a Newton step is of the order of its square.
        unsettled = bits_above(magnitude(move) * safe, 3e-4)
        if not unsettled:
            break
    store(out, (0, 0, 0), rho)
    return unsettled | bits_above(1.0, safe)


@helper
def _pull_from_boundary(table: Floats, first: Floats, second: Floats) -> bool:
    """Mend a table whose likelihood peaks at 1 or -1. Says whether it shows any relation at all.

    That happens when no two respondents are ordered in opposite ways by the two items, or none in
    the same way. A two-by-two table then has half a respondent moved into its empty diagonal,
    keeping the margins. A larger one has half a respondent spread over its empty cells.
    """
    rows, columns = table.shape
    agree = disagree = False
    empty_share, smallest = 0.0, 1.0
    for a in range(rows):
        for b in range(columns):
            if table[a, b] == 0.0:
                empty_share += _share(first, a) * _share(second, b)
                continue
            for c in range(a + 1, rows):
                for d in range(columns):
                    if d != b and table[c, d] > 0.0:
                        agree, disagree = agree or d > b, disagree or d < b
                        smallest = min(smallest, table[a, b], table[c, d])
    if agree != disagree:
        for a in range(rows):
            for b in range(columns):
                if rows == columns == 2:
                    table[a, b] += 0.5 * smallest * (-1.0 if (a == b) == agree else 1.0)
                elif table[a, b] == 0.0:
                    table[a, b] = 0.5 * _share(first, a) * _share(second, b) / empty_share
    return agree or disagree


@helper
def _share(cuts: Floats, category: int) -> float:
    return below(cuts[category + 1]) - below(cuts[category])


@allocating_helper
def _used_categories(cuts: Floats) -> tuple[Ints, Floats]:
    """The categories that somebody chose, and the thresholds around them."""
    used, edges = np.empty(len(cuts), np.uint64), np.empty(len(cuts))
    count, edges[0] = 0, -FAR
    for k in range(len(cuts) - 1):
        if cuts[k + 1] > cuts[k]:
            used[count], edges[count + 1] = k, cuts[k + 1]
            count += 1
    return used[:count], edges[: count + 1]


@allocating_helper
def _solve_by_quadrature(tables: Floats, j: int, own: Floats, other: Floats) -> float:
    """One table's correlation by a bracketed search; NaN if it says nothing of one."""
    rows, first = _used_categories(own)
    columns, second = _used_categories(other)
    table = np.empty((len(rows), len(columns)))
    for a in range(len(rows)):
        for b in range(len(columns)):
            table[a, b] = tables[rows[a], columns[b], j]
    if not _pull_from_boundary(table, first, second):
        return np.nan
    rho, low, high = 0.0, -MAX_CORRELATION, MAX_CORRELATION
    for _ in range(60):
        cells = cell_terms(first, second, rho)
        score = information = 0.0
        for a in range(len(rows)):
            for b in range(len(columns)):
                cell = max(cells[0, a, b], _SMALLEST_CELL)
                slope = cells[1, a, b] / cell
                score += table[a, b] * slope
                information += table[a, b] * (slope * slope - cells[2, a, b] / cell)
        previous = rho
        rho, low, high = bracketed_step(rho, score, information, low, high)
        if abs(rho - previous) < 1e-6:
            break
    return rho


@kernel
def fill_polychorics(
    codes: Ints, cuts: Floats, weights: Floats, items: Ints, matrix: Floats
) -> None:
    """Write the coded `items`' correlations into `matrix`; NaN where a table has no variation."""
    p, most = len(cuts), cuts.shape[1] - 1
    series = _series_terms(cuts)
    bits, runs = pack_rows(codes, weights, most)
    tables = workspace(most + 1, most + 1, p + WIDTH)
    solved = workspace(1, 1, p)
    for i in range(p - 1):
        fill_tables(codes, weights, bits, runs, i, tables)
        for start in range(i + 1, p, WIDTH):
            failed = _solve_by_series(tables, series, i, start, solved)
            for j in range(start, min(start + WIDTH, p)):
                rho = solved[0, 0, j - start]
                if failed >> (j - start) & 1:
                    rho = _solve_by_quadrature(tables, j, cuts[i], cuts[j])
                matrix[items[i], items[j]] = matrix[items[j], items[i]] = rho
