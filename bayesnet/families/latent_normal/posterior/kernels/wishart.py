"""A whole dense network in one draw, given the latent values' cross-products.

Under a Wishart prior with `df` degrees of freedom, every partial correlation has variance
``1 / df``. Giving each item a random working scale (parameter expansion) makes the precision
matrix conditionally Wishart, although its diagonal is fixed at 1.
"""

import math

from numpy.random import Generator

from bayesnet.families.latent_normal.posterior.kernels.cuts import prior_squares
from bayesnet.families.posterior.edge_prior import OWN
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.compiled import allocating_helper, helper
from bayesnet.numerics.lanes import WIDTH, load, store, total, workspace, zeros
from bayesnet.numerics.matrices import cholesky


@helper
def _row_product(matrix: Floats, j: int, k: int) -> float:
    sums = zeros()
    for c in range(0, matrix.shape[1], WIDTH):
        sums += load(matrix, (j, c)) * load(matrix, (k, c))
    return total(sums)


@allocating_helper
def draw_network(
    parts: Floats, g: int, cuts: Floats, starts: Ints, partials: Floats, gram: Floats,
    df: float, affine: Floats, rng: Generator,
) -> None:  # fmt: skip
    """Redraw group g's edges, and rescale its cuts and `affine` to keep the unit diagonal."""
    p = len(partials)
    space = workspace(2, p, p)
    lower, root, padded = space[0], space[1], space.shape[2]
    for j in range(p):
        own = cuts[starts[j] : starts[j + 1]]
        # The cuts' prior and Jacobian are absorbed in the working scale.
        working = 2 * rng.standard_gamma(0.5 * (df - len(own)))
        for k in range(j):
            lower[j, k] = gram[j, k]
        lower[j, j] = gram[j, j] + prior_squares(own) + working
    cholesky(lower, p)
    for j in range(p - 1, -1, -1):  # Bartlett's factor, then back-substitution
        for k in range(padded):
            root[j, k] = rng.standard_normal() if k < j else 0.0
        root[j, j] = math.sqrt(2 * rng.standard_gamma(0.5 * (gram[p, p] + df - j)))
        for k in range(j + 1, p):
            lower[j, k] = lower[k, j]
        for c in range(0, padded, WIDTH):
            row = load(root, (j, c))
            for k in range(j + 1, p):
                row -= lower[j, k] * load(root, (k, c))
            store(root, (j, c), row / lower[j, j])
    for j in range(p):
        scale = math.sqrt(_row_product(root, j, j))
        for c in range(0, padded, WIDTH):
            store(root, (j, c), load(root, (j, c)) / scale)
        for k in range(starts[j], starts[j + 1]):
            cuts[k] *= scale
        affine[j, 0] *= scale
        affine[j, 1] *= scale
    e = 0
    for j in range(p):
        for k in range(j + 1, p):
            parts[e, OWN + 2 * g] = partials[j, k] = partials[k, j] = -_row_product(root, j, k)
            e += 1
