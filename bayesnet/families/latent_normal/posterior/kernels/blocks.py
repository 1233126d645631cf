"""All the edges within a cluster of similar items, moved together.

Such edges trade off, so that one at a time they barely move. The indicators stay as they are, and
the values take a Newton step with noise. Its curvature comes from the latents' cross-products, and
so is the same in both directions.
"""

import math

import numpy as np
from numpy.random import Generator

from bayesnet.families.posterior.edge_prior import (
    LOCAL,
    OWN_MEAN,
    OWN_SD,
    SHARED_MEAN,
    SHARED_SD,
    accepts,
    weight,
)
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.compiled import allocating_helper, helper
from bayesnet.numerics.lanes import WIDTH, load, store, workspace
from bayesnet.numerics.matrices import add_row, cholesky, dot, invert

CLUSTER_SIZE = WIDTH  # at most
_MOST_VALUES = 64
_FIRST, _SECOND, _EDGE, _GROUP = range(4)  # group -1 is the shared value


@helper
def _list_values(cluster: Ints, parts: Floats, p: int, values: Ints) -> int:
    count = 0
    for g in range(-1, parts.shape[1] // 2 - 1):
        for a in range(len(cluster)):
            for b in range(a + 1, len(cluster)):
                e = cluster[a] * (2 * p - cluster[a] - 3) // 2 + cluster[b] - 1
                if parts[e, 2 * g + 2] and count < len(values):
                    values[count, _FIRST], values[count, _SECOND] = a, b
                    values[count, _EDGE], values[count, _GROUP] = e, g
                    count += 1
    return count


@helper
def _whitened_gradient(
    values: Ints, count: int, residuals: Floats, precisions: Floats, covariance: Floats,
    products: Floats, sizes: Floats, lower: Floats, out: Floats,
) -> None:  # fmt: skip
    for i in range(count):
        a, b, total = values[i, _FIRST], values[i, _SECOND], -precisions[i] * residuals[i]
        for g in range(len(sizes)):
            if values[i, _GROUP] < 0 or values[i, _GROUP] == g:
                total += products[g, a, b] - sizes[g] * covariance[g, a, b]
        out[i] = (total - dot(lower[i], out, i)) / lower[i, i]


@allocating_helper
def _carry_to_all(cluster: Ints, old: Floats, inverse: Floats, new: Floats, whole: Floats) -> None:
    """Update the `whole` covariance, given the cluster's block before (and inverted) and after."""
    size, (p, padded) = len(cluster), whole.shape
    space = workspace(2, CLUSTER_SIZE, p)
    loadings, change = space[0], space[1]
    for a in range(CLUSTER_SIZE):
        for i in range(padded):
            loadings[a, i] = change[a, i] = 0.0
    for a in range(size):
        for b in range(size):
            add_row(loadings, a, inverse[a, b], whole, cluster[b])
    for a in range(size):
        for b in range(size):
            add_row(change, a, new[a, b] - old[a, b], loadings, b)
    for k in range(p):
        factors = loadings[0, k], loadings[1, k], loadings[2, k], loadings[3, k]
        more = loadings[4, k], loadings[5, k], loadings[6, k], loadings[7, k]
        for c in range(0, padded, WIDTH):
            total = load(whole, (k, c))
            for a in range(4):
                total += factors[a] * load(change, (a, c)) + more[a] * load(change, (a + 4, c))
            store(whole, (k, c), total)


@allocating_helper
def update_cluster(
    cluster: Ints, parts: Floats, table: Floats, partials: Floats, covariance: Floats, gram: Floats,
    sizes: Floats, rng: Generator,
) -> None:  # fmt: skip
    """`cluster` lists items in ascending order."""
    groups, size = len(sizes), len(cluster)
    values = np.empty((_MOST_VALUES, 4), np.int64)
    count = _list_values(cluster, parts, partials.shape[1], values)
    if count < 3:
        return
    blocks, lower = np.zeros((4 * groups, size, CLUSTER_SIZE)), np.empty((count, count))
    old, inverse = blocks[:groups], blocks[groups : 2 * groups]
    new, products = blocks[2 * groups : 3 * groups], blocks[3 * groups :]
    vectors = np.empty((5, _MOST_VALUES))
    residuals, precisions, there, back = vectors[0], vectors[1], vectors[2], vectors[3]
    step, log_ratio = vectors[4], 0.0
    for g in range(groups):
        for a in range(size):
            for b in range(size):
                old[g, a, b] = inverse[g, a, b] = covariance[g, cluster[a], cluster[b]]
                products[g, a, b] = gram[g, cluster[a], cluster[b]]
        log_ratio += 0.5 * sizes[g] * invert(inverse[g])
        for a in range(size):
            for b in range(size):
                new[g, a, b] = inverse[g, a, b]
    for i in range(count):
        a, b, e, own = values[i, _FIRST], values[i, _SECOND], values[i, _EDGE], values[i, _GROUP]
        sd = table[e, SHARED_SD] * table[e, LOCAL] if own < 0 else table[e, OWN_SD]
        residuals[i] = parts[e, 2 * own + 3] - table[e, SHARED_MEAN if own < 0 else OWN_MEAN + own]
        precisions[i] = 1 / sd**2
        for k in range(i + 1):
            c, d, other, total = values[k, _FIRST], values[k, _SECOND], values[k, _GROUP], 0.0
            for g in range(groups):
                if (own < 0 or own == g) and (other < 0 or other == g):
                    crossed = products[g, a, d] * products[g, b, c]
                    total += (products[g, a, c] * products[g, b, d] + crossed) / sizes[g]
            lower[i, k] = total
        lower[i, i] += precisions[i]
    cholesky(lower, count)

    _whitened_gradient(values, count, residuals, precisions, old, products, sizes, lower, there)
    for i in range(count):
        noise = rng.standard_normal()
        log_ratio += 0.5 * noise * noise
        step[i] = there[i] = there[i] + noise
    for i in range(count - 1, -1, -1):
        step[i] /= lower[i, i]
        for k in range(i):
            step[k] -= lower[i, k] * step[i]
        log_ratio -= precisions[i] * step[i] * (residuals[i] + 0.5 * step[i])
        residuals[i] += step[i]
        a, b = values[i, _FIRST], values[i, _SECOND]
        for g in range(groups):
            if values[i, _GROUP] < 0 or values[i, _GROUP] == g:
                new[g, a, b] = new[g, b, a] = new[g, a, b] - step[i]
                log_ratio += step[i] * products[g, a, b]
    for g in range(groups):
        log_ratio += 0.5 * sizes[g] * invert(new[g])
    _whitened_gradient(values, count, residuals, precisions, new, products, sizes, lower, back)
    for i in range(count):
        log_ratio -= 0.5 * (there[i] + back[i]) ** 2
    if math.isnan(log_ratio) or not accepts(log_ratio, rng):
        return

    for i in range(count):
        e, j, k = values[i, _EDGE], cluster[values[i, _FIRST]], cluster[values[i, _SECOND]]
        parts[e, 2 * values[i, _GROUP] + 3] += step[i]
        for g in range(groups):
            partials[g, j, k] = partials[g, k, j] = weight(parts, e, g)
    for g in range(groups):
        _carry_to_all(cluster, old[g], inverse[g], new[g], covariance[g])
