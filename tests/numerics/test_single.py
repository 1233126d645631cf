import numba
import numpy as np
from numpy.testing import assert_allclose
from scipy.stats import chisquare

from bayesnet.numerics import single


@numba.njit
def uniforms(count, rng):
    words = single.random_bits(count, rng).ravel()
    return np.array([single.uniform(word) for word in words]).reshape(2, count)


def test_uniforms_are_independent_across_rows_neighbours_and_calls():
    rng = np.random.default_rng(0)
    first, second = uniforms(100_001, rng), uniforms(100_001, rng)
    for pair in first, (first[0, 1::2], first[0, :-1:2]), (first[1], second[1]):
        counts = np.histogram2d(*pair, bins=20, range=[(0, 1)] * 2)[0]
        assert chisquare(counts.ravel()).pvalue > 0.001


def test_the_logarithm_of_any_uniform_is_finite_and_accurate():
    both = numba.njit(lambda bits: (single.uniform(bits), single.log(single.uniform(bits))))
    words = np.array([0, 1, -1, -(2**31), 2**31 - 1, *3 ** np.arange(1, 20)], np.int32)
    values, logs = np.transpose([both(word) for word in words])
    assert values.min() > 0 and values.max() <= 1
    assert_allclose(logs, np.log(values), rtol=1e-6, atol=1e-7)
