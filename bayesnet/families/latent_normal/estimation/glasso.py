"""The graphical lasso, with its penalty selected by the extended BIC.

For a correlation matrix S, the lasso maximises ``log det K - tr(SK) - penalty * sum |K_ij|`` over
precision matrices K, the sum leaving out the diagonal. It is solved one column at a time, as a
regression of that item on the others. A solution is kept as W, the inverse of K, and the
regression slopes B, with ``B[j, k] = -K[j, k] / K[j, j]``.
"""

import math

import numpy as np

from bayesnet.families.latent_normal.estimation.repair import log_determinant
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.compiled import allocating_helper, helper, kernel
from bayesnet.numerics.lanes import (
    WIDTH,
    bits_above,
    load,
    lowest_bit,
    magnitude,
    store,
    total,
    workspace,
    zeros,
)

PENALTIES = 100
_GRID = np.geomspace(1, 0.01, PENALTIES)  # as shares of the largest correlation
_STRIDE = 8
# The first two tolerances are shares of the penalty.
_SEARCH_TOLERANCE = 1e-2
_CLOSE_TOLERANCE = 1e-4
_FINAL_TOLERANCE = 1e-6
_MAX_SWEEPS = 500
_MAX_PASSES = 200


@helper
def _solve(
    S: Floats, W: Floats, B: Floats, scratch: Floats, moving: Ints, penalty: float, tolerance: float
) -> bool:
    """Improve W and B in place until no slope moves by `tolerance`. Says whether that happened."""
    p, padded = S.shape
    gradient = scratch[0]
    # A column may be left rough while the others still move, but not so rough that W leaves the
    # positive definite matrices.
    rough = max(tolerance, 0.02 * penalty)
    for _ in range(_MAX_SWEEPS):
        largest = 0.0
        for j in range(p):
            count = 0
            for start in range(0, padded, 64):
                bits = 0
                for c in range(start, min(start + 64, padded), WIDTH):
                    bits |= bits_above(magnitude(load(B, (j, c))), 0.0) << (c - start)
                while bits:
                    moving[count] = start + lowest_bit(bits)
                    bits &= bits - 1
                    count += 1
            for c in range(0, padded, WIDTH):
                fitted = zeros()
                for position in range(count):
                    k = moving[position]
                    fitted += B[j, k] * load(W, (k, c))
                store(gradient, (c,), fitted - load(S, (j, c)))

            for _ in range(_MAX_PASSES):
                moved = 0.0
                for start in range(0, padded, 64):
                    bits = 0
                    for c in range(start, min(start + 64, padded), WIDTH):
                        present = bits_above(magnitude(load(B, (j, c))), 0.0)
                        entering = bits_above(magnitude(load(gradient, (c,))), penalty)
                        bits |= (present | entering) << (c - start)
                    if start <= j < start + 64:
                        bits &= ~(1 << (j - start))
                    while bits:
                        k = np.uint64(start + lowest_bit(bits))
                        bits &= bits - 1
                        step = min(max(B[j, k], gradient[k] - penalty), gradient[k] + penalty)
                        B[j, k] -= step
                        moved = max(moved, abs(step))
                        for c in range(0, padded, WIDTH):
                            store(gradient, (c,), load(gradient, (c,)) - step * load(W, (k, c)))
                largest = max(largest, moved)
                if moved < rough:
                    break

            for c in range(0, padded, WIDTH):
                store(W, (j, c), load(gradient, (c,)) + load(S, (j, c)))
            for i in range(p):
                W[i, j] = W[j, i]
            W[j, j] = 1.0
        if largest < tolerance:
            return True
        rough = max(tolerance, min(rough, 0.9 * largest))
    return False


@helper
def _misfit(S: Floats, W: Floats, B: Floats, scratch: Floats) -> float:
    """``tr(SK) - log det K``."""
    p, padded = S.shape
    misfit = log_determinant(W, scratch)
    for j in range(p):
        observed, fitted = zeros(), zeros()
        for c in range(0, padded, WIDTH):
            observed += load(B, (j, c)) * load(S, (j, c))
            fitted += load(B, (j, c)) * load(W, (j, c))
        misfit += (1.0 - total(observed)) / (1.0 - total(fitted))
    return misfit


@helper
def _common_edges(first: Floats, second: Floats) -> float:
    count = 0
    for j in range(first.shape[0]):
        for k in range(first.shape[1]):
            count += first[j, k] * second[j, k] > 0.0
    return 0.5 * count


@helper
def _blend(out: Floats, first: Floats, second: Floats, share: float) -> None:
    for j in range(out.shape[0]):
        for c in range(0, out.shape[1], WIDTH):
            store(out, (j, c), share * load(first, (j, c)) + (1.0 - share) * load(second, (j, c)))


@allocating_helper
def _search(
    S: Floats,
    solutions: Floats,
    slot: Ints,
    scratch: Floats,
    moving: Ints,
    penalties: Floats,
    edge_cost: float,
) -> Floats:
    """Solve roughly wherever the EBIC could be lowest. Returns it per person; infinite elsewhere.

    The search strides down the grid and bisects the gaps. Inside a gap, the misfit is no lower
    than at its smaller penalty, and all but one of the edges found at both ends are taken to stay.
    """
    p = len(S)
    saturated = log_determinant(S, scratch) + p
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
        _solve(S, W, B, scratch, moving, penalties[point], _SEARCH_TOLERANCE * penalties[point])
        misfits[point] = _misfit(S, W, B, scratch)
        ebic[point] = misfits[point] + edge_cost * _common_edges(B, B)
        lowest = min(lowest, ebic[point])
        slot[point], below[upper], below[point] = 2 * visit, point, lower
        bounds[upper] = np.inf
        if point - upper > 1:
            bounds[upper] = misfits[point] + edge_cost * _common_edges(upper_B, B)
        if lower - point > 1:
            bounds[point] = misfits[lower] + edge_cost * _common_edges(B, lower_B)
    return ebic


@allocating_helper
def _partial_correlations(S: Floats, W: Floats, B: Floats, scratch: Floats) -> Floats:
    """(2, edge): the lasso's, and the same after a Newton step that undoes the shrinkage.

    The step takes K to ``2K - KSK``. With ``U = I - B``, row j of K is ``K[j, j] * U[j]``, so
    ``KSK`` comes from the covariances ``U S U'`` of the regressions' residuals. Overwrites W.
    """
    p, padded = S.shape
    roots = scratch[p]
    for j in range(p):
        explained = 0.0
        for k in range(p):
            explained += B[j, k] * W[j, k]
        roots[j] = 1.0 / math.sqrt(1.0 - explained)
    _residuals(scratch, B, S)
    for j in range(p):
        for k in range(padded):
            S[j, k] = scratch[k, j] if k < p else 0.0
    _residuals(W, B, S)

    edges, edge = np.empty((2, p * (p - 1) // 2)), 0
    for j in range(p):
        for k in range(j + 1, p):
            product = B[j, k] * B[k, j]
            lasso = math.copysign(math.sqrt(product), B[j, k]) if product > 0.0 else 0.0
            variances = W[j, j] * roots[j] ** 2 + W[k, k] * roots[k] ** 2
            edges[0, edge] = lasso
            edges[1, edge] = lasso * (1.0 + 0.5 * variances) + W[j, k] * roots[j] * roots[k]
            edge += 1
    return edges


@helper
def _residuals(out: Floats, B: Floats, values: Floats) -> None:
    """Write ``values - B @ values`` into `out`."""
    p, padded = B.shape
    for j in range(p):
        for c in range(padded):
            out[j, c] = values[j, c]
        for k in range(p):
            slope = B[j, k]
            if slope != 0.0:
                for c in range(padded):
                    out[j, c] -= slope * values[k, c]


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
    solutions, slot = workspace(2 * PENALTIES + 1, p, p), np.empty(PENALTIES, np.int64)
    scratch, moving = workspace(1, p + 2, p)[0], np.empty(p, np.uint64)
    S, top, slot[0] = solutions[2 * PENALTIES], 0.0, 0
    for j in range(p):
        for k in range(S.shape[1]):
            S[j, k] = correlations[j, k] if k < p else 0.0
            solutions[0, j, k], solutions[1, j, k] = j == k, 0.0
            top = max(top, abs(S[j, k]) * (j != k))
    penalties = np.empty(PENALTIES)
    for point in range(PENALTIES):
        penalties[point] = top * _GRID[point]
    ebic = _search(S, solutions, slot, scratch, moving, penalties, edge_cost)

    # A rough solution can be an edge out, so the close contenders are settled before choosing.
    bar = np.inf
    for point in range(PENALTIES):
        bar = min(bar, ebic[point] + 1.5 * edge_cost)
    best, lowest = 0, ebic[0]
    for point in range(1, PENALTIES):
        if ebic[point] <= bar:
            W, B = solutions[slot[point]], solutions[slot[point] + 1]
            _solve(S, W, B, scratch, moving, penalties[point], _CLOSE_TOLERANCE * penalties[point])
            settled = _misfit(S, W, B, scratch) + edge_cost * _common_edges(B, B)
            if settled < lowest:
                best, lowest = point, settled

    W, B = solutions[slot[best]], solutions[slot[best] + 1]
    converged = _solve(S, W, B, scratch, moving, penalties[best], _FINAL_TOLERANCE)
    for j in range(p):
        for k in range(p):
            S[j, k] = unrepaired[j, k]
    return _partial_correlations(S, W, B, scratch), penalties[best], converged
