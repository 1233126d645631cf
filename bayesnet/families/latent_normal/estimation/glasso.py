"""The graphical lasso, with its penalty selected by the extended BIC.

For a correlation matrix S, the lasso maximises ``log det K - tr(SK) - penalty * sum |K_ij|`` over
precision matrices K, the sum leaving out the diagonal. It is solved one column at a time, as a
regression of that item on the others. A solution is kept as W, the inverse of K, and the
regression slopes B, with ``B[j, k] = -K[j, k] / K[j, j]``. Both are single precision, which
doubles the vector width and rounds a slope by far less than the tolerance.
"""

import math

import numpy as np

from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.compiled import allocating_helper, helper, kernel
from bayesnet.numerics.lanes import (
    SINGLE_WIDTH,
    bits_above,
    load,
    lowest_bit,
    magnitude,
    store,
    workspace,
)
from bayesnet.numerics.matrices import factorise, multiply, squares

PENALTIES = 100
_GRID = np.geomspace(1, 0.01, PENALTIES)  # as shares of the largest correlation
_STRIDE = 12
_CLEAR = 0.02  # of a network's edges: what its EBIC must exceed the lowest by, to stay a glance
# The first three tolerances are shares of the penalty.
_GLANCE_TOLERANCE = 0.25
_SEARCH_TOLERANCE = 1e-2
_CLOSE_TOLERANCE = 1e-4
_FINAL_TOLERANCE = 1e-6
_ROUNDING = 2e-8  # Added each sweep, as among near copies a slope never comes to rest.
_MAX_SWEEPS = 500
_ORDERED_PASSES, _MAX_PASSES = 4, 200
F = np.float32


@helper
def _list_slopes(
    B: Floats, j: int, gradient: Floats, penalty: float, dummy: int, listed: Ints
) -> int:
    """Those of row j that are not zero or whose gradient exceeds `penalty`, padded to fours."""
    count = 0
    for start in range(0, len(gradient), 64):
        bits = 0
        for c in range(start, min(start + 64, len(gradient)), SINGLE_WIDTH):
            present = bits_above(magnitude(load(B, (j, c))), 0.0)
            bits |= (present | bits_above(magnitude(load(gradient, (c,))), penalty)) << (c - start)
        if start <= j < start + 64:
            bits &= ~(1 << (j - start))
        while bits:
            listed[np.uint64(count)] = start + lowest_bit(bits)
            bits &= bits - 1
            count += 1
    listed[count] = listed[count + 1] = listed[count + 2] = dummy
    return count


@helper
def _shuffle(listed: Ints, count: int, state: int) -> int:
    """Under a strong general factor, a fixed order is descent's worst case (Sun & Ye 2021)."""
    for i in range(1, count):
        state = (state * 1664525 + 1013904223) & 0xFFFFFFFF
        other = np.uint64(state * (i + 1) >> 32)
        listed[i], listed[other] = listed[other], listed[i]
    return state


@helper
def _subtract_rows(
    gradient: Floats, W: Floats, rows: tuple[int, ...], steps: tuple[np.float32, ...]
) -> None:
    """Four at once, as storing the result is most of the work."""
    (k, m, n, o), (a, b, d, e) = rows, steps
    for c in range(0, len(gradient), SINGLE_WIDTH):
        first = load(gradient, (c,)) - a * load(W, (k, c)) - b * load(W, (m, c))
        store(gradient, (c,), first - d * load(W, (n, c)) - e * load(W, (o, c)))


@helper
def _step(B: Floats, j: int, k: int, gradient: np.float32, penalty: np.float32) -> np.float32:
    """Lower slope k by a coordinate step, and return that. An item's own slope stays 0."""
    limit = penalty if k != j else F(np.inf)
    step = min(max(B[j, k], gradient - limit), gradient + limit)
    B[j, k] -= step
    return step


@helper
def _solve(
    S: Floats, W: Floats, B: Floats, gradient: Floats, listed: Ints, penalty: float,
    tolerance: float,
) -> bool:  # fmt: skip
    """Improve W and B in place until no slope moves by `tolerance`. Says whether that happened."""
    p, padded = S.shape
    tolerance, limit = max(tolerance, _FINAL_TOLERANCE), F(penalty)
    # A column may be left rough while the others still move, but not so rough that W leaves the
    # positive definite matrices.
    rough = max(min(tolerance, 0.05 * penalty), 0.02 * penalty, _FINAL_TOLERANCE)
    state = 0
    for sweep in range(_MAX_SWEEPS):
        largest = 0.0
        for j in range(p):
            for c in range(0, padded, SINGLE_WIDTH):
                store(gradient, (c,), 0.0 - load(S, (j, c)))
            for i in range(0, _list_slopes(B, j, gradient, np.inf, j, listed), 4):
                k, m, n, o = listed[i], listed[i + 1], listed[i + 2], listed[i + 3]
                _subtract_rows(gradient, W, (k, m, n, o), (-B[j, k], -B[j, m], -B[j, n], -B[j, o]))

            for done in range(_MAX_PASSES):
                moved, count = F(0), _list_slopes(B, j, gradient, penalty, j, listed)
                if done >= _ORDERED_PASSES:
                    state = _shuffle(listed, count, state)
                for i in range(0, count, 4):
                    k, m, n, o = listed[i], listed[i + 1], listed[i + 2], listed[i + 3]
                    a = _step(B, j, k, gradient[k], limit)
                    b = _step(B, j, m, gradient[m] - a * W[k, m], limit)
                    d = _step(B, j, n, gradient[n] - a * W[k, n] - b * W[m, n], limit)
                    e = _step(B, j, o, gradient[o] - a * W[k, o] - b * W[m, o] - d * W[n, o], limit)
                    _subtract_rows(gradient, W, (k, m, n, o), (a, b, d, e))
                    moved = max(moved, max(max(abs(a), abs(b)), max(abs(d), abs(e))))
                largest = max(largest, float(moved))
                if moved < rough:
                    break

            for c in range(0, padded, SINGLE_WIDTH):
                store(W, (j, c), load(gradient, (c,)) + load(S, (j, c)))
            for i in range(p):
                W[i, j] = W[j, i]
            W[j, j] = 1.0
        if largest < tolerance + _ROUNDING * sweep:
            return True
        rough = min(rough, max(tolerance, 0.1 * largest))
    return False


@helper
def _misfit(S: Floats, W: Floats, B: Floats, square: Floats) -> float:
    """``tr(SK) - log det K``, in double precision. NaN unless W is positive definite."""
    p, misfit = len(S), 0.0
    for j in range(p):
        excess, explained = 0.0, 0.0
        for k in range(p):
            square[j, k] = fitted = np.float64(W[j, k])
            excess += B[j, k] * (fitted - S[j, k])
            explained += B[j, k] * fitted
        misfit += 1.0 + excess / (1.0 - explained)
    if not factorise(square, p):
        return np.nan
    for j in range(p):
        misfit += 2.0 * math.log(square[j, j])
    return misfit


@helper
def _common_edges(first: Floats, second: Floats) -> float:
    count = 0
    for j in range(first.shape[0]):
        for k in range(first.shape[1]):
            count += first[j, k] * second[j, k] > 0
    return 0.5 * count


@helper
def _blend(out: Floats, first: Floats, second: Floats, share: float) -> None:
    for j in range(out.shape[0]):
        for c in range(0, out.shape[1], SINGLE_WIDTH):
            start = load(second, (j, c))
            store(out, (j, c), start + share * (load(first, (j, c)) - start))


@allocating_helper
def _search(
    S: Floats,
    solutions: Floats,
    slot: Ints,
    square: Floats,
    gradient: Floats,
    listed: Ints,
    penalties: Floats,
    edge_cost: float,
) -> Floats:
    """Solve roughly wherever the EBIC could be lowest. Returns it per person; infinite elsewhere.

    The search strides down the grid and bisects the gaps. Inside a gap, the misfit is no lower
    than at its smaller penalty, and all but one of the edges found at both ends are taken to stay.
    """
    p = len(S)
    saturated = _misfit(S, S, solutions[1], square)
    # Each visited point heads a gap that ends at `below`. The last gap ends past the grid.
    below, misfits = np.empty(PENALTIES, np.uint64), np.empty(PENALTIES + 1)
    ebic, bounds = np.empty(PENALTIES), np.empty(PENALTIES)
    for point in range(PENALTIES):
        ebic[point] = bounds[point] = np.inf
    below[0], bounds[0], misfits[PENALTIES] = PENALTIES, saturated, saturated
    lowest = ebic[0] = float(p)

    for visit in range(1, PENALTIES if penalties[0] > 0.0 else 0):
        upper = 0
        for point in range(PENALTIES):
            if bounds[point] < bounds[upper]:
                upper = point
        if bounds[upper] >= lowest + edge_cost:
            break
        lower = np.int64(below[upper])
        W, B = solutions[2 * visit], solutions[2 * visit + 1]
        upper_W, upper_B = solutions[slot[upper]], solutions[slot[upper] + 1]
        if lower == PENALTIES:
            point = min(upper + _STRIDE, PENALTIES - 1)
            lower_W, lower_B = S, upper_B
            share = penalties[point] / penalties[upper]
        else:
            point = int(upper + lower) // 2
            lower_W, lower_B = solutions[slot[lower]], solutions[slot[lower] + 1]
            share = (penalties[point] - penalties[lower]) / (penalties[upper] - penalties[lower])
        # This blend of two feasible matrices is feasible at the new penalty.
        _blend(W, upper_W, lower_W, share)
        _blend(B, upper_B, lower_B, share)
        # Dense networks are the dearest, and past the lowest point a glance may rule one out.
        is_past = lower == PENALTIES and ebic[upper] > lowest
        for attempt in range(1 - is_past, 2):
            tolerance = _SEARCH_TOLERANCE if attempt else _GLANCE_TOLERANCE
            _solve(S, W, B, gradient, listed, penalties[point], tolerance * penalties[point])
            misfits[point], costs = _misfit(S, W, B, square), edge_cost * _common_edges(B, B)
            ebic[point] = misfits[point] + costs
            if ebic[point] > lowest + _CLEAR * costs:
                break
        lowest = min(lowest, ebic[point])
        slot[point], below[upper], below[point] = 2 * visit, point, lower
        bounds[upper] = np.inf
        if point - upper > 1:
            bounds[upper] = misfits[point] + edge_cost * _common_edges(upper_B, B)
        if lower - point > 1:
            # A strong general factor sheds edges as the penalty falls, and the EBIC has a hump.
            is_open = lower == PENALTIES and ebic[point] < ebic[upper]
            bounds[point] = misfits[lower] + edge_cost * _common_edges(B, lower_B) * (not is_open)
    return ebic


@allocating_helper
def _partial_correlations(S: Floats, W: Floats, B: Floats) -> Floats:
    """(2, edge): the lasso's, and the same after a Newton step that undoes the shrinkage.

    The step takes K to ``2K - KSK``. With ``U = I - B``, row j of K is ``K[j, j] * U[j]``, so
    ``KSK`` comes from the covariances ``U S U'`` of the regressions' residuals.
    """
    p = len(S)
    space, roots = squares(3, p), np.empty(p)
    residuals, transposed, product = space[0], space[1], space[2]
    for j in range(p):
        explained = 0.0
        for k in range(p):
            explained += np.float64(B[j, k]) * W[j, k]
            residuals[j, k], transposed[k, j] = S[j, k], (j == k) - B[j, k]
        roots[j] = 1.0 / math.sqrt(1.0 - explained)
    multiply(product, residuals, transposed, p, False)
    multiply(residuals, transposed, product, p, False)

    edges, edge = np.empty((2, p * (p - 1) // 2)), 0
    for j in range(p):
        for k in range(j + 1, p):
            both = np.float64(B[j, k]) * B[k, j]
            lasso = math.copysign(math.sqrt(both), B[j, k]) if both > 0.0 else 0.0
            variances = residuals[j, j] * roots[j] ** 2 + residuals[k, k] * roots[k] ** 2
            edges[0, edge] = lasso
            edges[1, edge] = lasso * (1.0 + 0.5 * variances) + residuals[j, k] * roots[j] * roots[k]
            edge += 1
    return edges


@kernel
def select_network(
    correlations: Floats, unrepaired: Floats, n: float, gamma: float
) -> tuple[Floats, float, bool]:
    """The partial correlations with the lowest EBIC, their penalty, and whether they converged.

    `correlations` must be positive definite. The partial correlations are (2, edge): as the lasso
    gives them, then debiased towards the `unrepaired` correlations.
    """
    p = len(correlations)
    edge_cost = (math.log(n) + 4.0 * gamma * math.log(p)) / n
    # A grid point's W lies at its `slot` and its B next. Slots are taken in the order visited, so
    # most of this memory is never touched.
    solutions = workspace(2 * PENALTIES + 2, p, (p + 1) // 2).view(F)
    slot, listed = np.empty(PENALTIES, np.int64), np.empty(p + 3, np.uint32)
    gradient, square = solutions[2 * PENALTIES + 1, 0], squares(1, p)[0]
    S, top, slot[0] = solutions[2 * PENALTIES], 0.0, 0
    for j in range(p):
        for k in range(S.shape[1]):
            S[j, k] = correlations[j, k] if k < p else 0.0
            solutions[0, j, k], solutions[1, j, k] = j == k, 0.0
            top = max(top, abs(correlations[j, k]) if j != k < p else 0.0)
    penalties = np.empty(PENALTIES)
    for point in range(PENALTIES):
        penalties[point] = top * _GRID[point]
    ebic = _search(S, solutions, slot, square, gradient, listed, penalties, edge_cost)

    # A rough solution can be an edge out, so the close contenders are settled before choosing.
    bar = np.inf
    for point in range(PENALTIES):
        bar = min(bar, ebic[point] + 1.5 * edge_cost)
    best, lowest = 0, ebic[0]
    for point in range(1, PENALTIES):
        if ebic[point] <= bar:
            W, B = solutions[slot[point]], solutions[slot[point] + 1]
            _solve(S, W, B, gradient, listed, penalties[point], _CLOSE_TOLERANCE * penalties[point])
            settled = _misfit(S, W, B, square) + edge_cost * _common_edges(B, B)
            if settled < lowest:
                best, lowest = point, settled

    W, B = solutions[slot[best]], solutions[slot[best] + 1]
    converged = _solve(S, W, B, gradient, listed, penalties[best], _FINAL_TOLERANCE)
    return _partial_correlations(unrepaired, W, B), penalties[best], converged
