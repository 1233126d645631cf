"""A whole dense network in one draw, given the latent values' cross-products.

Under a Wishart prior with `df` degrees of freedom, every partial correlation has variance
``1 / df``. Giving each item a random working scale (parameter expansion) makes the precision
matrix conditionally Wishart, although its diagonal is fixed at 1.
"""

import math

import numpy as np
from numpy.random import Generator

from bayesnet.families.latent_normal.posterior.kernels.cuts import prior_squares
from bayesnet.families.posterior.edge_prior import OWN
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.compiled import helper
from bayesnet.numerics.matrices import cholesky, dot


@helper
def draw_network(
    parts: Floats, g: int, cuts: Floats, starts: Ints, partials: Floats, gram: Floats,
    df: float, affine: Floats, rng: Generator,
) -> None:  # fmt: skip
    """Redraw group g's edges, and rescale its cuts and `affine` to keep the unit diagonal."""
    p = len(partials)
    lower, root = np.zeros((p, p)), np.zeros((p, p))
    for j in range(p):
        own = cuts[starts[j] : starts[j + 1]]
        # The cuts' prior and Jacobian are absorbed in the working scale.
        working = 2 * rng.standard_gamma(0.5 * (df - len(own)))
        for k in range(j):
            lower[j, k] = gram[j, k]
        lower[j, j] = gram[j, j] + prior_squares(own) + working
    cholesky(lower, p)
    for j in range(p - 1, -1, -1):  # Bartlett's factor, then back-substitution
        for k in range(j):
            root[j, k] = rng.standard_normal()
        root[j, j] = math.sqrt(2 * rng.standard_gamma(0.5 * (gram[p, p] + df - j)))
        for k in range(j + 1, p):
            factor = lower[k, j]
            for i in range(p):
                root[j, i] -= factor * root[k, i]
        for i in range(p):
            root[j, i] /= lower[j, j]
    for j in range(p):
        scale = math.sqrt(dot(root[j], root[j], p))
        for i in range(p):
            root[j, i] /= scale
        for k in range(starts[j], starts[j + 1]):
            cuts[k] *= scale
        affine[j, 0] *= scale
        affine[j, 1] *= scale
    e = 0
    for j in range(p):
        for k in range(j + 1, p):
            parts[e, OWN + 2 * g] = partials[j, k] = partials[k, j] = -dot(root[j], root[k], p)
            e += 1
