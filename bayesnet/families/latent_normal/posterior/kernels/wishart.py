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
from bayesnet.numerics.compiled import allocating_helper
from bayesnet.numerics.matrices import divide_rows, factorise, invert, multiply, squares

# The network and the latent values follow each other closely, unless one of them overshoots.
_RELAXATION = -0.7


@allocating_helper
def draw_network(
    parts: Floats, g: int, cuts: Floats, starts: Ints, partials: Floats, gram: Floats,
    df: float, affine: Floats, sds: Floats, rng: Generator,
) -> None:  # fmt: skip
    """Redraw group g's edges, and rescale its cuts and `affine` to keep the unit diagonal.

    Also fills the latent values' `sds`.
    """
    p = len(partials)
    space = squares(4, p)
    root, bartlett, matrix, lower = space[0], space[1], space[2], space[3]
    for j in range(p):
        own = cuts[starts[j] : starts[j + 1]]
        # The cuts' prior and Jacobian are absorbed in the working scale.
        working = 2 * rng.standard_gamma(0.5 * (df - len(own)))
        root[j, j] = gram[j, j] + prior_squares(own) + working
        for k in range(j + 1, p):
            root[j, k] = gram[j, k]
        for k in range(p):
            bartlett[j, k] = (j == k) - partials[j, k]
    factorise(root, p)
    for j in range(p):
        for k in range(j + 1):
            root[j, k], lower[j, k] = root[j, k] * (j == k), root[k, j]
    # The present network's Bartlett factor has standard normals above its diagonal.
    multiply(matrix, bartlett, lower, p, False)
    multiply(bartlett, lower, matrix, p, False)
    factorise(bartlett, p)
    fresh = math.sqrt(1 - _RELAXATION**2)
    for j in range(p):
        bartlett[j, j] = math.sqrt(2 * rng.standard_gamma(0.5 * (gram[p, p] + df - j)))
        for k in range(j + 1, p):
            bartlett[j, k] = _RELAXATION * bartlett[j, k] + fresh * rng.standard_normal()
    divide_rows(bartlett, root, p, False)
    multiply(matrix, root, root, p, False)  # the covariance
    for j in range(p):
        sds[j] = math.sqrt(matrix[j, j])
    invert(matrix, p, root)
    scales = root[0]
    for j in range(p):
        scales[j] = scale = math.sqrt(matrix[j, j])
        for k in range(starts[j], starts[j + 1]):
            cuts[k] *= scale
        sds[j] *= scale
        affine[j, 0] *= scale
        affine[j, 1] *= scale
    e = 0
    for j in range(p):
        for k in range(j + 1, p):
            value = -matrix[j, k] / (scales[j] * scales[k])
            parts[e, OWN + 2 * g] = partials[j, k] = partials[k, j] = value
            e += 1
