import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import kstest, wishart

import bayesnet as bn
from bayesnet.numerics.arrays import edge_ends, to_edges, to_matrices
from bayesnet.resampling.conditional import ConditionalScores
from bayesnet.resampling.covariance import EdgeCovariance, Remainder
from bayesnet.resampling.discoveries import Discoveries
from bayesnet.resampling.overall import OverallTest
from bayesnet.resampling.pvalues import p_values

ITEMS, EDGES, SIZE = 10, 45, 1000
LOADINGS = np.linspace(0.5, 0.8, ITEMS)
TRUTH = np.outer(LOADINGS, LOADINGS) + np.diag(1 - LOADINGS**2)


def partials(covariance):
    precision = np.linalg.inv(covariance)
    roots = np.sqrt(np.einsum("...ii->...i", precision))
    return -to_edges(precision / roots[..., None] / roots[..., None, :])


def correlations(edges):
    covariance = np.linalg.inv(np.eye(ITEMS) - to_matrices(edges, ITEMS))
    return covariance / np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal()))


@pytest.fixture(scope="module")
def errors():
    """Of the partial correlations of normal samples, as a difference between two groups."""
    first, second = partials(wishart.rvs(SIZE, TRUTH, (2, 3000), np.random.default_rng(0)))
    return first - second


@pytest.fixture(scope="module")
def covariance(errors):
    return EdgeCovariance.among(TRUTH, np.ones(EDGES, bool), errors)


def test_the_information_inverts_the_covariance_of_sampled_partial_correlations(errors, covariance):
    information = covariance.information(0.0)
    matrix = information.times(np.eye(EDGES))
    assert_allclose(information.diagonal, matrix.diagonal())
    # Sampling 3,000 alone spreads these from 0.77 to 1.26; ignoring the covariance gives 0.1.
    values = np.linalg.eigvals(matrix @ np.cov((errors / covariance.scale).T)).real
    assert values.min() > 0.7 and values.max() < 1.35


def test_setting_edges_free_leaves_the_schur_complement(errors, covariance):
    information, free = covariance.information(0.0), [7, 2, 11]
    matrix, left = information.times(np.eye(EDGES)), Remainder(information, errors[0])
    for edge in free:
        left.set_free(edge)
    expected = matrix - matrix[:, free] @ np.linalg.solve(matrix[np.ix_(free, free)], matrix[free])
    assert_allclose(left.lessened(np.eye(EDGES), matrix), expected, atol=1e-8)
    assert_allclose(
        [left.scores, left.diagonal], [expected @ errors[0], expected.diagonal()], 0, 1e-8
    )


def test_implied_correlations_are_the_derivative(covariance):
    step, edges = np.random.default_rng(1).normal(0, 1e-6, EDGES), partials(TRUTH)
    moved = to_edges(correlations(edges + step) - correlations(edges))
    assert_allclose(covariance.in_correlations(step * covariance.scale), moved, atol=1e-9)


def test_overall_p_values_are_uniform_whatever_the_nulls_centre_and_gaps():
    rng, found = np.random.default_rng(2), []
    for _ in range(400):
        z = rng.standard_t(5, (40, 12)) * np.arange(12) + rng.normal(size=(40, 1)) + 3
        z[rng.random(z.shape) < 0.02] = np.nan
        statistics = OverallTest(z[1:], z[1:], None).statistics(z[0], z[0])
        found.append(p_values(statistics[0], statistics[1:]) - rng.random() / 40)
    assert kstest(found, "uniform").pvalue > 0.001


@pytest.mark.parametrize("shift", [np.eye(200)[0] * 6, np.full(200, 0.9)])
def test_one_large_difference_and_many_small_ones_are_both_seen(shift):
    z = np.random.default_rng(3).normal(size=(400, 200))
    statistics = OverallTest(z[1:], z[1:], None).statistics(z[0] + shift, z[0])
    assert p_values(statistics[0], statistics[1:]) <= 0.05


@pytest.mark.parametrize("spread", [0, 0.03])
def test_conditioning_keeps_the_false_discovery_rate(errors, covariance, spread):
    rng, scorer = np.random.default_rng(4), ConditionalScores(covariance, errors[:199], 0.05, 0)
    false = []
    for error in errors[200:320]:
        truth = rng.normal(0, spread, EDGES) + 0.2 * (rng.permutation(EDGES) < 2)
        found = Discoveries([scorer], (truth + error)[None]).adjusted[0] <= 0.05
        false.append((found & (abs(truth) < 0.05)).sum() / max(found.sum(), 1))
        assert found[truth.argmax()] or abs(truth + error)[truth.argmax()] < 0.25
    assert np.mean(false) < 0.05 + 3 * np.std(false) / np.sqrt(len(false))


def test_conditioning_sharpens_a_lone_difference(errors, covariance):
    scorer = ConditionalScores(covariance, errors[:199], 0.05, 0)
    seen = errors[200:260] + 0.15 * np.eye(EDGES)[44]
    sharp = np.mean([Discoveries([scorer], row[None]).z[0, 44] for row in seen])
    assert sharp > 1.1 * seen[:, 44].mean() / errors[:, 44].std()


def test_a_difference_that_is_not_named_is_placed_in_a_set(errors, covariance):
    scorer, none = ConditionalScores(covariance, errors[:199], 0.05, 0), np.zeros((1, EDGES), bool)
    found = Discoveries([scorer], errors[200:201] + 0.3 * np.eye(EDGES)[44])
    (small,) = found.sets(none, np.array([0.01]), 0.05)
    assert 44 in small.edges and 1 < len(small.edges) <= 6
    assert not found.sets(none, np.array([0.2]), 0.05)


def test_many_small_differences_at_one_item_are_placed_there(errors, covariance):
    scorer, at_item = ConditionalScores(covariance, errors[:199], 0.05, 0), edge_ends(ITEMS)[0] == 0
    found = Discoveries([scorer], 0.07 * at_item[None])
    assert found.adjusted.min() > 0.05
    (whole,) = found.sets(np.zeros((1, EDGES), bool), np.array([0.01]), 0.05)
    assert_allclose(whole.edges, np.flatnonzero(at_item))


@pytest.mark.parametrize(
    ("chosen", "differs"),
    [
        ({}, True),
        ({"focus": [0, 1, 2]}, True),
        ({"focus": [2, 3, 4, 5]}, False),
        ({"edges": [(0, 1)]}, True),
        ({"edges": [(1, 2), (3, 4)]}, False),
    ],
)
def test_the_overall_test_answers_for_the_chosen_edges_only(chosen, differs):
    """Both groups have the same sampling error, so any other difference would be a leak."""
    noise, edges = np.random.default_rng(5).normal(size=(3000, ITEMS)), partials(TRUTH)
    roots = [np.linalg.cholesky(correlations(edges - x * np.eye(EDGES)[0])) for x in (0, 0.3)]
    data = pd.DataFrame(np.vstack([noise @ root.T for root in roots])).add_prefix("q")
    named = {key: np.char.add("q", np.array(x, str)).tolist() for key, x in chosen.items()}
    result = bn.compare(
        data.assign(group=np.repeat(["a", "b"], 3000)), "group", method="permutation",
        permutations=39, rng=0, n_jobs=1, **named,
    )  # fmt: skip
    assert result.differs is differs
    assert list(result.tests.index[:3]) == ["structure", "global_strength", "overall"]
