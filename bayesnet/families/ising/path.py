"""Lasso logistic regression along a path of penalties, selected by EBIC.

A pass over the rows is the cost, so each penalty usually gets one. A quadratic model predicts the
solution, the pass gives the exact gradient there, and the model corrects the prediction. Its
curvature starts from the predictors' covariance, learns from each pass by a BFGS update, and is
computed from the rows only when that fails. Rows are float32, which doubles the vector width and
is far finer than the solver's tolerance.
"""

import numpy as np

from bayesnet.families.ising.loss import evaluate, project
from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.compiled import helper, kernel

_PENALTIES = 100
_MAX_PASSES, _MAX_SWEEPS, _MAX_HALVINGS = 40, 500, 30
# The path ends, as glmnet's does, once the share of deviance explained stalls or nears 1.
_STALLED, _SATURATED = 1e-5, 0.999
# Deviance falls at least as fast as the penalty, so a step's gain bounds all that is left.
_GAIN_ALLOWANCE = 1.1
# A penalty that keeps out slopes worth this many times their EBIC cost is far from the best,
# and two in three of those are skipped. That normal approximation fails for a rare answer.
_FAR, _COMMON = 3.0, 25.0
_QUASI_NEWTON_PASSES = 3
_f32 = np.float32


@kernel
def select_regressions(
    x: Floats,
    gram: Floats,
    y: Floats,
    weights: Floats,
    offsets: Floats,
    sizes: Floats,
    edge_costs: Floats,
    smallest: float,
    tolerance: float,
    exhaustive: bool,
    selected: Floats,
    residuals: Floats,
    penalties: Floats,
) -> bool:
    """Fill `selected` (item, predictor) and `penalties`; return whether every fit converged.

    `x` is (predictor, row): a row of ones, other unpenalised predictors, then the standardised
    items, and `gram` holds their mean products. `y` and `weights` are (item, row), and each
    item's weights sum to 1. Item j minimises
    ``-mean log likelihood - offsets[j] @ b + penalty * sum(abs(b[items]))``, and its EBIC is
    ``sizes[j] * mean deviance + edge_costs[j] * non-zero slopes``. `selected` arrives holding
    starting values. Unless `exhaustive`, a path ends once its EBIC cannot recover. `residuals`
    gets the gradient at the selected fit, over the mean variance of the answer there.
    """
    q, n = x.shape
    free = q - len(y)
    ratio = smallest ** (1 / (_PENALTIES - 1))
    base, gradient = np.empty(q), np.empty(q)  # The last point evaluated.
    b, slope = np.empty(q), np.empty(q)  # The model's solution, and its gradient there.
    curvature, fresh = np.empty((q, q)), np.empty(q)
    work, variance = np.empty(n, _f32), np.empty(n, _f32)
    converged = True
    for item in range(len(y)):
        outcome, w, offset, own = y[item], weights[item], offsets[item], free + item
        size, cost = sizes[item], edge_costs[item]
        for k in range(q):
            b[k] = selected[item, k]
        loss = best = null = previous = np.inf
        penalty, limit, spread = 1e30, tolerance * 1e-2, 0.0
        for step in range(_PENALTIES):
            far = size * penalty**2 > _FAR * cost * spread and not exhaustive
            far &= size * spread > _COMMON
            if far and step % 3:
                penalty *= ratio
                continue
            settled = False
            for attempt in range(_MAX_PASSES):
                before = loss
                if loss < np.inf:
                    _descend(curvature, b, slope, free, own, penalty, limit)
                    before += penalty * _norm(base, free)
                    change = 0.0
                    for k in range(q):
                        change = max(change, curvature[k, k] * (b[k] - base[k]) ** 2)
                    if attempt > 0 and change < (100 * limit if far else limit):
                        settled = True
                        break
                # Halve a move that overshoots, as the first one for a rare answer does.
                for _ in range(_MAX_HALVINGS):
                    loss = evaluate(x, outcome, w, offset, b, work, variance, fresh)
                    if loss + penalty * _norm(b, free) <= before + 1e-5:
                        break
                    for k in range(q):
                        b[k] = (b[k] + base[k]) / 2
                total = _f32(0)
                for i in range(n):
                    total += variance[i]
                if attempt >= _QUASI_NEWTON_PASSES:
                    for k in range(q):
                        for i in range(n):
                            work[i] = variance[i] * x[k, i]
                        project(x, work, curvature[k])
                        curvature[k, k] += 1e-9
                elif before == np.inf:
                    for k in range(q):
                        for other in range(q):
                            curvature[k, other] = total * gram[k, other]
                else:
                    for k in range(q):
                        base[k], gradient[k] = b[k] - base[k], gradient[k] - fresh[k]
                    _learn(curvature, total / spread, base, gradient, slope)
                spread = float(total)
                for k in range(q):
                    base[k], gradient[k], slope[k] = b[k], fresh[k], fresh[k]
            if not settled:
                converged = False
                break

            deviance, slopes = 2 * loss, 0
            for k in range(q):
                deviance -= (gradient[k] + slope[k]) * (b[k] - base[k])
                slopes += (k >= free) & (b[k] != 0)
            if step == 0:
                null, penalty, limit = deviance, 0.0, tolerance * abs(deviance)
                for k in range(free, q):
                    if k != own:
                        penalty = max(penalty, abs(slope[k]))
            ebic = size * deviance + cost * slopes
            if ebic < best:
                best, penalties[item] = ebic, penalty
                for k in range(q):
                    selected[item, k], residuals[item, k] = b[k], slope[k] / spread
            gain = previous - deviance
            if step >= 4 and (gain < _STALLED * null or deviance < (1 - _SATURATED) * null):
                break
            left = _GAIN_ALLOWANCE * size * gain * ratio / (1 - ratio)
            # One slope may yet leave the model, and give back its cost.
            if penalty < 1e-7 or (ebic - left - cost > best and not exhaustive):
                break
            previous, penalty = deviance, penalty * ratio
    return converged


@helper
def _norm(b: Floats, free: int) -> float:
    total = 0.0
    for k in range(free, len(b)):
        total += abs(b[k])
    return total


@helper
def _learn(curvature: Floats, scale: float, move: Floats, fall: Floats, expected: Floats) -> None:
    """Rescale the curvature, then make it explain the gradient's `fall` over `move` (BFGS)."""
    q = len(move)
    seen = foreseen = 0.0
    for k in range(q):
        total = 0.0
        for other in range(q):
            total += curvature[k, other] * move[other]
        expected[k] = total
        seen += fall[k] * move[k]
        foreseen += total * move[k]
    if min(seen, foreseen) > 1e-9:  # A smaller move shows only rounding.
        for k in range(q):
            gained, lost = fall[k] / seen, scale * expected[k] / foreseen
            for other in range(q):
                kept = scale * curvature[k, other] - lost * expected[other]
                curvature[k, other] = kept + gained * fall[other]


@helper
def _descend(
    curvature: Floats, b: Floats, slope: Floats, free: int, own: int, penalty: float, limit: float
) -> None:
    """Coordinate descent on the quadratic model, whose gradient at `b` is `slope`."""
    q = len(b)
    for _ in range(_MAX_SWEEPS):
        largest = 0.0
        for k in range(q):
            threshold = penalty if k >= free else 0.0
            if k == own or (b[k] == 0 and abs(slope[k]) <= threshold):
                continue
            pull = slope[k] + curvature[k, k] * b[k]
            shrunk = (pull - max(-threshold, min(threshold, pull))) / curvature[k, k]
            move, b[k] = shrunk - b[k], shrunk
            largest = max(largest, curvature[k, k] * move * move)
            for other in range(q):
                slope[other] -= curvature[k, other] * move
        if largest < 0.1 * limit:
            break
