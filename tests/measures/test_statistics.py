import numpy as np

from bayesnet.measures.contrasts import Contrast


def test_a_contrast_weighs_groups_along_any_axis():
    values = np.random.default_rng(0).normal(size=(2, 3, 4))
    rest = Contrast(("a", "the rest"), np.array([[1, 0, 0], [0, 0.25, 0.75]]))
    expected = np.einsum("igj,g->ij", values, [1, -0.25, -0.75])
    np.testing.assert_allclose(rest.of(values, 1), expected)
