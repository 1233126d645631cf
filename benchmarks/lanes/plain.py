"""The helpers that use lanes, as ordinary loops that Numba is free to vectorise."""

import math

import numpy as np

from bayesnet.families.latent_normal.estimation import glasso, polychoric
from bayesnet.numerics.compiled import allocating_helper, helper


@helper
def solve_lasso(S, W, B, gradient, moving, penalty, tolerance):
    p, padded = S.shape
    tolerance, penalty = max(tolerance, glasso._FINAL_TOLERANCE), np.float32(penalty)
    rough = max(min(tolerance, 0.05 * penalty), 0.02 * penalty, glasso._FINAL_TOLERANCE)
    for _ in range(glasso._MAX_SWEEPS):
        largest = 0.0
        for j in range(p):
            for c in range(padded):
                gradient[c] = -S[j, c]
            for k in range(p):
                slope = B[j, k]
                if slope != 0.0:
                    for c in range(padded):
                        gradient[c] += slope * W[k, c]
            for _ in range(glasso._MAX_PASSES):
                moved, count = 0.0, 0
                for k in range(p):
                    moving[count] = k
                    count += ((B[j, k] != 0.0) | (abs(gradient[k]) > penalty)) & (k != j)
                for position in range(count):
                    k = moving[position]
                    step = min(max(B[j, k], gradient[k] - penalty), gradient[k] + penalty)
                    B[j, k] -= step
                    moved = max(moved, abs(step))
                    for c in range(padded):
                        gradient[c] -= step * W[k, c]
                largest = max(largest, moved)
                if moved < rough:
                    break
            for c in range(padded):
                W[j, c] = gradient[c] + S[j, c]
            for i in range(p):
                W[i, j] = W[j, i]
            W[j, j] = 1.0
        if largest < tolerance:
            return True
        rough = min(rough, max(tolerance, 0.1 * largest))
    return False


@helper
def factorise(matrix, size):
    for j in range(size):
        row = matrix[j, j:size]
        for k in range(j):
            factor, earlier = matrix[k, j], matrix[k, j:size]
            for c in range(len(row)):
                row[c] -= factor * earlier[c]
        if not row[0] > 0:
            return False
        scale = 1 / math.sqrt(row[0])
        for c in range(len(row)):
            row[c] *= scale
    return True


@allocating_helper
def solve_by_series(tables, series, i, j, out):
    """The same Newton steps on the same eight pairs, with the pairs as the innermost loop."""
    most, width, failed = len(series) - 1, polychoric.WIDTH, 0
    rho, (cell, slope, half_bend, score, information) = out[0, 0], np.empty((5, width))
    for k in range(width):
        own_spread = spread = cross = people = used = occupied = 0.0
        for b in range(most):
            share, moment = series[b, 0, j + k], series[b, 1, j + k]
            mean = moment / share if share > 0.0 else 0.0
            spread += mean * moment
            used += (share > 0.0) + (series[b, 0, i] > 0.0)
            for a in range(most):
                if series[a, 0, i] > 0.0:
                    count = tables[a, b, j + k]
                    cross += count * mean * (series[a, 1, i] / series[a, 0, i])
                    people, occupied = people + count, occupied + (count > 0.0)
            if series[b, 0, i] > 0.0:
                own_spread += series[b, 1, i] ** 2 / series[b, 0, i]
        failed |= (used > occupied) << k
        start = cross / (people * spread * own_spread)
        rho[k] = 0.0 if used > occupied else min(max(start, -0.8), 0.8)
    for _ in range(10):
        largest, unsettled = 0.05, 0
        for k in range(width):
            largest, score[k], information[k] = max(largest, abs(rho[k])), 0.0, 0.0
        terms = min(int(polychoric._LOG_ERROR / math.log(largest)) + 1, polychoric._TERMS)
        for a in range(most):
            for b in range(most):
                for k in range(width):
                    cell[k] = slope[k] = half_bend[k] = 0.0
                for m in range(terms - 1, -1, -1):
                    own, others = series[a, m, i], series[b, m, j:]
                    for k in range(len(cell)):
                        half_bend[k] = half_bend[k] * rho[k] + slope[k]
                        slope[k] = slope[k] * rho[k] + cell[k]
                        cell[k] = cell[k] * rho[k] + own * others[k]
                for k in range(width):
                    count = tables[a, b, j + k]
                    if count > 0.0:
                        failed |= (cell[k] <= polychoric._SMALLEST_SERIES_CELL) << k
                        ratio = slope[k] / cell[k]
                        score[k] += count * ratio
                        information[k] += count * (ratio * ratio - 2.0 * half_bend[k] / cell[k])
        for k in range(width):
            move = score[k] / information[k]
            rho[k] += move
            if failed >> k & 1 or not (information[k] > 0.0 and abs(rho[k]) <= 0.85):
                failed, rho[k] = failed | 1 << k, 0.0
            else:
                unsettled |= (abs(move) > 3e-4) << k
        if not unsettled:
            break
    return failed | unsettled
