import numpy as np
import pytest
from numpy.testing import assert_allclose

from bayesnet.families import family_of
from bayesnet.families.latent_normal.estimation.repair import SMALLEST_EIGENVALUE, repair
from bayesnet.numerics.arrays import to_matrices
from bayesnet.simulation.scenario import Scenario
from bayesnet.simulation.study import draw_study


@pytest.fixture(params=["mixed", "pearson"])
def case(request):
    scenario = Scenario([400], items=8, categories=[2, 4, 0, 7] * 2, missing_rate=0.1)
    study = draw_study(scenario, np.random.default_rng(0))
    return family_of(request.param).estimator(study.categories, 0.5), study.answers


def test_the_sample_size_is_the_mean_pairwise_count(case):
    estimator, answers = case
    answered = 1.0 - np.isnan(answers)
    expected = (answered.T @ answered)[np.triu_indices(8, 1)].mean()
    assert estimator.fit(answers).effective_n == pytest.approx(expected)


def test_only_the_ratios_of_weights_matter(case):
    estimator, answers = case
    weights = np.random.default_rng(1).lognormal(size=400)
    assert_allclose(estimator.fit(answers, np.full(400, 37.0)).edges, estimator.fit(answers).edges)
    assert_allclose(
        estimator.fit(answers, weights * 1e-9).edges, estimator.fit(answers, weights).edges
    )
    complete = np.nan_to_num(answers)
    kish = weights.sum() ** 2 / (weights**2).sum()
    assert estimator.fit(complete, weights).effective_n == pytest.approx(kish)


def test_multiplicities_give_the_fit_of_the_resampled_rows(case):
    estimator, answers = case
    rows = np.random.default_rng(2).integers(400, size=400)
    expected = estimator.fit(answers[rows])
    counts = np.bincount(rows, minlength=400)
    found = estimator.fit(answers, counts, effective_n=expected.effective_n)
    assert expected.edges.any()
    assert_allclose(found.edges, expected.edges, atol=1e-8)


@pytest.mark.parametrize("item", [0, 1, 2])
@pytest.mark.parametrize("value", [1.0, np.nan])
def test_a_constant_or_empty_item_is_isolated_and_flagged(case, item, value):
    estimator, answers = case
    answers[:, item] = value
    fit = estimator.fit(answers)
    assert fit.degenerate and fit.edges.any() and np.isfinite(fit.edges).all()
    assert np.isnan(np.delete(fit.correlations[item], item)).all()
    assert not to_matrices(fit.edges, 8)[item].any()


def test_awkward_small_samples_give_valid_networks():
    rng = np.random.default_rng(3)
    for _ in range(200):
        n, p = rng.integers(2, 40), rng.integers(2, 14)
        categories = rng.choice([0, 2, 3, 7], p)
        latent = rng.normal(size=(n, 1)) + rng.normal(size=(n, p)) * rng.choice([0, 0.1, 1], p)
        answers = np.where(categories, np.clip(np.round(latent), 0, categories - 1), latent)
        answers[rng.random((n, p)) < rng.choice([0, 0.4])] = np.nan
        weights = rng.lognormal(size=n) if rng.random() < 0.5 else None
        covariates = rng.normal(size=(n, 2)) if rng.random() < 0.3 else None
        fit = family_of("mixed").estimator(categories, 0.5).fit(answers, weights, covariates)
        assert fit.converged and np.all(np.abs(fit.edges) < 1) and np.isfinite(fit.debiased).all()


def test_a_sound_matrix_is_not_repaired():
    matrix = 0.1 * np.eye(4) + 0.9
    assert repair(matrix) == (matrix, 0)


@pytest.mark.parametrize("rho", [-0.4999, -0.5, -0.55, -0.9])
def test_repair_shrinks_a_matrix_that_is_singular_or_nearly_so(rho):
    matrix = (1 - rho) * np.eye(3) + rho
    repaired, size = repair(matrix)
    assert_allclose(repaired.diagonal(), 1)
    assert np.linalg.eigvalsh(repaired)[0] > SMALLEST_EIGENVALUE
    assert size == pytest.approx(repaired[0, 1] - rho) and size > 0


def test_repair_does_not_inflate_the_network():
    truth = 0.5 * np.eye(20) + 0.5
    noise = np.triu(np.random.default_rng(4).normal(0, 0.08, (20, 20)), 1)
    matrix = truth + noise + noise.T
    assert np.linalg.eigvalsh(matrix)[0] < 0
    # The true partial correlations are 0.05. In the nearest valid matrix, they reach 1.
    fit = family_of("polychoric").estimator(np.full(20, 2), 0.5).select(matrix, 300)
    assert fit.repair > 0 and 0 < np.abs(fit.edges).max() < 0.4
