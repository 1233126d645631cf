"""The blocked products of a latent sweep against NumPy, at sizes on each side of every block."""

import numba
import numpy as np
import pytest
from numpy.testing import assert_allclose

from bayesnet.families.latent_normal.posterior.kernels.means import PANEL, conditional_mean
from bayesnet.numerics.arrays import to_matrices
from bayesnet.numerics.products import cross_products

START = 32
# Only compiled code can call these.
mean_of = numba.njit(lambda *arguments: conditional_mean(*arguments))
products_of = numba.njit(lambda *arguments: cross_products(*arguments))


def latents(items, people, rng):
    z = rng.standard_normal((items + 1, START + people + 32), np.float32)
    z[-1] = 1
    return z, np.full((PANEL, z.shape[1]), np.nan, np.float32)


@pytest.mark.parametrize("density", [0, 0.15, 1])
@pytest.mark.parametrize(("items", "people"), [(2, 32), (7, 96), (8, 1024), (21, 2080)])
def test_each_mean_sees_the_items_that_moved_before_it(items, people, density):
    rng = np.random.default_rng(items)
    edges = items * (items - 1) // 2
    partials = to_matrices(rng.normal(0, 0.2, edges) * (rng.random(edges) < density), items)
    z, scratch = latents(items, people, rng)
    own = z[:-1, START : START + people]
    for j in range(items):
        found = mean_of(partials, j, z, START, START + people, scratch)[:people]
        assert_allclose(found, partials[j] @ own, atol=1e-5)
        own[j] = rng.standard_normal(people)


@pytest.mark.parametrize(("items", "people"), [(2, 0), (3, 32), (4, 1024), (20, 2080)])
def test_weighted_cross_products(items, people):
    rng = np.random.default_rng(items)
    z, scratch = latents(items, people, rng)
    weights, gram = rng.random(z.shape[1], np.float32), np.full((items + 3, items + 3), np.nan)
    products_of(z, weights, START, START + people, scratch, gram)
    own = z[:, START : START + people].astype(float)
    expected = (own * weights[START : START + people]) @ own.T
    assert_allclose(gram[: items + 1, : items + 1], expected, atol=1e-6 * people)
