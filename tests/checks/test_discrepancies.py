import numpy as np
import pytest
from scipy.special import ndtri, xlogy
from scipy.stats import multivariate_normal

from bayesnet.families.latent_normal.deviances import table_deviances
from bayesnet.families.latent_normal.estimation.correlations import correlate
from bayesnet.numerics.arrays import edge_ends
from bayesnet.numerics.weighted import kish_scaled
from bayesnet.simulation import simulate


def slow_deviance(pair, shape, weights, rho):
    both, table = ~np.isnan(pair).any(axis=1), np.zeros(shape)
    np.add.at(table, tuple(pair[both].astype(int).T), weights[both])
    shares = (np.r_[0, table.sum(axis=axis).cumsum()] / table.sum() for axis in (1, 0))
    cuts = [np.clip(ndtri(np.minimum(each, 1)), -9, 9) for each in shares]
    corners = np.stack(np.meshgrid(*cuts, indexing="ij"), axis=-1)
    below = multivariate_normal([0, 0], [[1, rho], [rho, 1]]).cdf(corners)
    expected = np.maximum(table.sum() * np.diff(np.diff(below, axis=0), axis=1), 0.01)
    return 2 * (xlogy(table, table / expected) - table + expected).sum()


@pytest.mark.parametrize("weighted", [False, True])
def test_deviances_match_tables_built_one_by_one(weighted):
    used = [2, 5, 3, 7, 4, 5, 5, 3, 4, 6, 2]
    data, _ = simulate([300], items=11, categories=used, missing_rate=0.2, latent="skewed", rng=0)
    answers, rng = data.filter(like="q").to_numpy() - 1, np.random.default_rng(0)
    categories = np.array(used) + (np.arange(11) == 2)  # one item's top answer is never given
    weights = kish_scaled(rng.gamma(3, size=300) if weighted else np.ones(300))
    pairs, rho = rng.random(55) < 0.7, correlate(answers, categories, weights)
    expected = [
        slow_deviance(answers[:, [j, k]], categories[[j, k]], weights, rho[j, k])
        for j, k in np.transpose(edge_ends(11))[pairs]
    ]
    assert table_deviances(answers, categories, weights, pairs) == pytest.approx(expected, abs=1e-6)
