import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import cho_factor, cho_solve

from bayesnet.families import family_of
from bayesnet.families.latent_normal.estimation.repair import repair
from bayesnet.numerics.arrays import to_edges, to_matrices


def sample_correlations(rng, p, n):
    loadings = rng.normal(size=(3, p)) * (rng.random((3, p)) < 0.5)
    return np.corrcoef((rng.normal(size=(n, 3)) @ loadings + rng.normal(size=(n, p))).T)


def select(S, n, gamma=0.5):
    return family_of("pearson").estimator(np.zeros(len(S), int), gamma).select(S, n)


def precision_of(fit, p):
    """The diagonal is not penalised, so the implied variances are 1."""
    scaled = np.eye(p) - to_matrices(fit.edges, p)
    spread = np.sqrt(np.linalg.inv(scaled).diagonal())
    return scaled * np.outer(spread, spread)


def exhaustive_path(S):
    """Every penalty's precision matrix by ADMM, which shares nothing with the code under test."""
    off = 1 - np.eye(len(S))
    penalties = np.abs(S * off).max() * np.geomspace(1, 0.01, 100)
    sparse, dual = np.zeros((2, 100, *S.shape))
    step = 2 * penalties[:, None] ** 0.5 / 4
    for _ in range(5000):
        values, vectors = np.linalg.eigh(step[..., None] * (sparse - dual) - S)
        values = (values + np.sqrt(values**2 + 4 * step)) / (2 * step)
        dense = (vectors * values[:, None]) @ vectors.mT
        limit = (penalties[:, None] / step)[..., None] * off
        dual, target = np.clip(dense + dual, -limit, limit), dense + dual
        sparse, previous = target - dual, sparse
        if max(np.abs(sparse - dense).max(), np.abs(sparse - previous).max()) < 1e-8:
            return penalties, sparse
    raise AssertionError("ADMM did not converge")


def one_factor(rng, p, n, noise):
    return np.corrcoef((rng.normal(size=(n, 1)) + noise * rng.normal(size=(n, p))).T)


def ebic_in_edges(S, path, n, gamma):
    misfit = (path * S).sum(axis=(1, 2)) - np.linalg.slogdet(path)[1]
    edges = (np.abs(to_edges(path)) > 1e-6).sum(axis=1)
    return n * misfit / (np.log(n) + 4 * gamma * np.log(len(S))) + edges


@pytest.mark.parametrize("p", [2, 3, 8, 9, 31, 64, 65, 135])
def test_the_network_meets_the_optimality_conditions(p):
    S = sample_correlations(np.random.default_rng(p), p, 2000) if p > 3 else 0.6 * np.eye(p) + 0.4
    assert_optimal(S, select(S, 2000))


@pytest.mark.parametrize("seed", range(3))
def test_it_does_so_where_all_items_are_near_copies(seed):
    S, _ = repair(one_factor(np.random.default_rng(seed), 30, 1000, 0.1))
    assert_optimal(S, select(S, 1000))


def assert_optimal(S, fit):
    p = len(S)
    assert fit.converged and fit.edges.any() and not fit.repair
    slack = to_edges(S - cho_solve(cho_factor(precision_of(fit, p)), np.eye(p)))
    present = fit.edges != 0
    assert_allclose(slack[present], fit.penalty * np.sign(fit.edges[present]), atol=1e-4)
    assert np.all(np.abs(slack) < fit.penalty + 1e-4)


@pytest.mark.parametrize("seed", range(6))
def test_the_search_selects_what_the_whole_path_selects(seed):
    rng = np.random.default_rng(seed)
    p = int(rng.integers(5, 12))
    S = sample_correlations(rng, p, 300)
    penalties, path = exhaustive_path(S)
    for n in 30, 100, 300, 1000, 10_000:
        for gamma in 0, 0.5:
            best = penalties[ebic_in_edges(S, path, n, gamma).argmin()]
            assert select(S, n, gamma).penalty == pytest.approx(best)


@pytest.mark.parametrize("seed", range(3))
def test_the_search_passes_the_hump_that_a_general_factor_gives_the_ebic(seed):
    S = one_factor(np.random.default_rng(seed), 14, 40, 0.6)
    penalties, path = exhaustive_path(S)
    for n in range(20, 60):
        ebic = ebic_in_edges(S, path, n, 0.5)
        chosen = np.abs(penalties - select(S, n).penalty).argmin()
        assert ebic[chosen] < ebic.min() + 1  # A near tie may go either way.


def test_uncorrelated_items_give_an_empty_network():
    fit = select(np.eye(5), 100)
    assert fit.degenerate and fit.converged
    assert not fit.edges.any() and not fit.debiased.any()


def test_debiasing_is_one_newton_step_towards_the_unpenalised_estimate():
    S = sample_correlations(np.random.default_rng(0), 11, 600)
    fit = select(S, 600)
    K = precision_of(fit, 11)

    def partial_correlations(precision):
        return to_edges(-precision / np.sqrt(np.outer(*[precision.diagonal()] * 2)))

    slope = (partial_correlations(K + 1e-6 * (K - K @ S @ K)) - fit.edges) / 1e-6
    assert_allclose(fit.debiased, fit.edges + slope, atol=1e-4)
    unpenalised = partial_correlations(np.linalg.inv(S))
    assert np.std(fit.debiased - unpenalised) < np.std(fit.edges - unpenalised) / 2
