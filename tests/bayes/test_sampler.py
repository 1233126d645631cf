"""The transitions against things that do not share their code."""

import numba
import numpy as np
import pytest
from scipy import stats
from scipy.special import softmax

from bayesnet.bayes.chains import DirectChain, run_chains
from bayesnet.bayes.convergence import rhat_and_ess
from bayesnet.bayes.edge_prior import EdgePrior
from bayesnet.bayes.priors import Beta, LogNormal, Priors
from bayesnet.bayes.unobserved import NoLikelihood
from bayesnet.families.ising.posterior.exact import IsingLikelihood
from bayesnet.families.ising.simulator import ising_answers
from bayesnet.families.latent_normal.posterior.dense import DenseNetworks
from bayesnet.families.latent_normal.posterior.kernels.partials import (
    fill_covariances,
    update_partials,
)
from bayesnet.families.latent_normal.posterior.latent import LatentLikelihood, PositiveDefinite
from bayesnet.families.latent_normal.posterior.latent_answers import LatentAnswers
from bayesnet.families.posterior.edge_prior import DIFFERS, learn, weight
from bayesnet.families.posterior.errors import log_density, scores, structured_errors
from bayesnet.families.posterior.normal import NormalLikelihood
from bayesnet.numerics.arrays import to_edges, to_matrices
from bayesnet.numerics.matrices import squares
from bayesnet.numerics.parallel import Running
from bayesnet.simulation.scenario import Scenario
from bayesnet.simulation.study import draw_study
from benchmarks.sampler_checks import agreement, calibration


def draws_of(edge_prior, likelihood, draws, sweeps=1):
    chains = [DirectChain(edge_prior, likelihood, rng) for rng in np.random.default_rng(0).spawn(2)]
    return run_chains(chains, 100, draws, sweeps, Running(1), "")


def mean_and_error(values):
    values = values.reshape(*values.shape[:2], -1).astype(float)
    return values.mean(axis=(0, 1)), np.sqrt(values.var(axis=(0, 1)) / rhat_and_ess(values)[:, 1])


@pytest.mark.parametrize("design", ["two groups", "three groups", "ising"])
@pytest.mark.slow
def test_simulation_based_calibration(design):
    p_values = calibration(design, studies=120)
    assert p_values.min() > 0.01 / (3 * len(p_values))


@pytest.mark.filterwarnings("ignore:The effective number of rows")
@pytest.mark.slow
def test_agrees_with_nuts_and_binary_gibbs_on_the_same_model():
    errors = agreement("ordinal", draws=700)
    assert np.abs(errors).max() < 4.5
    assert np.sqrt(np.mean(errors**2)) < 1.6


def test_normal_likelihood_matches_enumeration_with_correlated_groups():
    estimates, covariance = np.array([0.22, 0.05]), np.array([[0.006, 0.002], [0.002, 0.004]])
    priors = Priors("shared", 0.6, 0.3, 0.2, 0.1, 0.05, 0.0)
    draws = np.tile(estimates[:, None], 45) + np.array([-1, 1]).reshape(1, 2, 1, 1)
    unrelated = np.tile(np.eye(10), (2, 1, 1))
    likelihood = NormalLikelihood(draws, np.tile(covariance, (45, 1, 1)), unrelated, "")
    weights = draws_of(EdgePrior(priors, 2, 45), likelihood, 1000)["edge_weight"]
    total, mean, differs = 0, 0, 0
    for present, apart in np.ndindex(2, 2):
        centre = np.full(2, 0.05 * present)
        spread = present * 0.2**2 + apart * 0.1**2 * np.eye(2)
        mass = (0.6 if present else 0.4) * (0.3 if apart else 0.7)
        mass *= stats.multivariate_normal(centre, spread + covariance).pdf(estimates)
        mean += mass * (centre + spread @ np.linalg.solve(spread + covariance, estimates - centre))
        total, differs = total + mass, differs + mass * apart
    assert weights.mean(axis=(0, 1, 3)) == pytest.approx(mean / total, abs=0.0015)
    assert (weights[:, :, 0] != weights[:, :, 1]).mean() == pytest.approx(
        differs / total, abs=0.008
    )


def sample_networks(precision, size, count, rng):
    found = np.linalg.inv(stats.wishart(size, np.linalg.inv(precision)).rvs(count, rng))
    scale = np.sqrt(found.diagonal(0, 1, 2))
    return -to_edges(found / scale[:, :, None] / scale[:, None])


def test_normal_likelihood_keeps_the_covariance_of_sample_partial_correlations():
    """Under a normal prior the posterior has a closed form, here from the simulated covariance."""
    rng, precision = np.random.default_rng(0), 1.3 * np.eye(4) - 0.3
    networks = sample_networks(precision, 2000, 40_000, rng).reshape(1, -1, 2, 6)
    effects = np.array([[1, 0.4], [0.4, 1]])
    likelihood = NormalLikelihood(
        networks, np.tile(effects, (6, 1, 1)), np.array([precision] * 2), ""
    )
    priors = Priors("shared", 1.0, 1.0, 0.02, 0.01, 0.28, 0.0)
    weights = draws_of(EdgePrior(priors, 2, 6), likelihood, 3000, sweeps=8)["edge_weight"]
    information = np.linalg.inv(np.kron(effects, np.cov(networks[0, :, 0].T)))
    spread = np.kron(0.02**2 + 0.01**2 * np.eye(2), np.eye(6))
    covariance = np.linalg.inv(information + np.linalg.inv(spread))
    mean = 0.28 + covariance @ information @ (networks.mean(axis=(0, 1)).ravel() - 0.28)
    whitened = np.linalg.solve(np.linalg.cholesky(covariance), (weights.reshape(-1, 12) - mean).T)
    np.testing.assert_allclose(whitened.mean(axis=1), 0, atol=0.1)
    np.testing.assert_allclose(np.cov(whitened), np.eye(12), atol=0.1)

    errors = structured_errors(precision[None], networks[0, :, :1].var(axis=0), [networks[0, :, 0]])
    error = networks[0, :2000, 0] - 0.3
    densities = np.array([log_density(errors, 0, each) for each in error])
    np.testing.assert_allclose(densities, -0.5 * np.vecdot(error, scores(errors, 0, error)))
    assert densities.mean() == pytest.approx(-3, abs=0.15)


def test_whole_network_draws_match_edge_by_edge_draws_under_a_flat_prior():
    scenario = Scenario((40, 30), items=4, categories=(3, 2, 4, 0), density=1, missing_rate=0.1)
    sample = draw_study(scenario, np.random.default_rng(0)).sample()
    flat = EdgePrior(Priors(differs_rate=1.0, own_sd=50.0), 2, 6, linked=True)
    found = []
    answers = LatentAnswers(sample.answers, sample.categories, sample.row_starts)
    for likelihood in (DenseNetworks(answers), LatentLikelihood(answers)):
        draws = draws_of(flat, likelihood, 2500, sweeps=5)
        values = np.concatenate([draws["edge_weight"], draws["thresholds"]], axis=-1)
        found.append(mean_and_error(np.concatenate([values, values**2], axis=-1)))
    (first, first_error), (second, second_error) = found
    assert np.abs((first - second) / np.hypot(first_error, second_error)).max() < 4.5


@pytest.mark.slow
def test_prior_run_matches_rejection_sampling_where_the_restriction_matters():
    p, edges, rng = 8, 28, np.random.default_rng(1)
    rate, sd = rng.beta(1, 1, (40_000, 1)), rng.lognormal(np.log(0.3), 0.3, (40_000, 1))
    free = (rng.random((40_000, edges)) < rate) * rng.normal(0, sd, (40_000, edges))
    allowed = free[np.linalg.eigvalsh(to_matrices(free, p))[:, -1] < 1]
    edge_prior = EdgePrior(Priors("shared", Beta(1, 1), None, LogNormal(0.3, 0.3)), 1, edges)
    weights = draws_of(
        edge_prior, NoLikelihood(edge_prior, PositiveDefinite(p, edge_prior.groups)), 10_000
    )["edge_weight"]
    (mean,), (error,) = mean_and_error((weights != 0).mean(axis=-1))
    assert mean == pytest.approx((allowed != 0).mean(), abs=4 * error + 0.004)
    assert mean < 0.4  # it would be a half without the restriction


def test_a_chain_started_at_zero_reaches_very_strong_edges():
    rng = np.random.default_rng(0)
    scores = rng.multivariate_normal([0, 0], [[1, 0.95], [0.95, 1]], 3000)
    likelihood = LatentLikelihood(
        LatentAnswers(np.digitize(scores, [-1, 0, 1]) * 1.0, np.array([4, 4]), np.array([0, 3000]))
    )
    chain = DirectChain(EdgePrior(Priors("shared", 0.5, None, 0.5), 1, 1), likelihood, rng)
    chain._point |= {"present": np.array([0])}
    weights = run_chains([chain], 150, 200, 4, Running(1), "")["edge_weight"]
    assert weights.mean() == pytest.approx(0.95, abs=0.01)


@pytest.mark.parametrize("from_zero", [False, True])
def test_ising_chains_reach_strongly_tied_items(from_zero):
    rng = np.random.default_rng(0)
    couplings = 1.6 * (1 - np.eye(7))
    answers = ising_answers(couplings, -couplings.sum(axis=0) / 2 - 0.2, 20_000, rng)
    answers = np.where(rng.random(answers.shape) < 0.04, 1 - answers, answers)
    likelihood = IsingLikelihood(answers, np.array([0, len(answers)]))
    if from_zero:
        likelihood._pilots *= 0
    wide = EdgePrior(Priors(differs_rate=1.0, own_sd=1.5), 1, 21, linked=True)
    weights = draws_of(wide, likelihood, 400, sweeps=4)["edge_weight"][:, :, 0]
    assert rhat_and_ess(weights)[:, 0].max() < 1.05
    # By symmetry all true couplings are equal.
    assert weights.mean(axis=(0, 1)).std() < 2 * weights.std(axis=(0, 1)).mean()


def test_weighted_chains_start_with_latents_that_match_the_answers():
    rng = np.random.default_rng(0)
    answers = np.column_stack([rng.integers(4, size=200), rng.normal(size=200)])
    weights = np.exp(answers.sum(axis=1))
    laid_out = LatentAnswers(answers, np.array([4, 0]), np.array([0, 200]), weights)
    _, (cuts,), z = laid_out.start(rng)
    bounds, codes = np.r_[-np.inf, cuts[:3], np.inf], answers[:, 0].astype(int)
    assert z[0, :200] == pytest.approx(z[0, :200].clip(bounds[codes], bounds[codes + 1]), abs=1e-6)
    scores = (z[1, :200] - cuts[3]) / (cuts[4] - cuts[3])
    assert np.average([scores, scores**2], 1, weights) == pytest.approx([0, 1], abs=1e-5)


@pytest.mark.slow
def test_passes_with_block_moves_match_importance_sampling():
    """Three strongly tied items, in two groups with shared and own values."""
    rng, n = np.random.default_rng(0), 40
    scores = rng.multivariate_normal(np.zeros(3), 0.25 * np.eye(3) + 0.75, 2 * n)
    products = np.array([own.T @ own * 2.5 for own in np.split(scores, 2)])
    edge_prior = EdgePrior(Priors("shared", 1.0, 1.0, 0.4, 0.2, 0.3, 0.0), 2, 3)
    parts, prior = edge_prior.from_point(edge_prior.start(np.full((2, 3), 0.4), rng), {})
    parts[:, DIFFERS::2] = 1
    weights = passes_over_edges(parts, prior, products, np.full(2, float(n)), 30_000, rng)

    tried = rng.normal(weights.mean(axis=0), 2 * weights.std(axis=0), (400_000, 2, 3))
    logs = -stats.norm(weights.mean(axis=0), 2 * weights.std(axis=0)).logpdf(tried).sum(axis=(1, 2))
    logs += stats.multivariate_normal([0.3] * 2, 0.16 + 0.04 * np.eye(2)).logpdf(tried.mT).sum(1)
    values = np.linalg.eigvalsh(np.eye(3) - to_matrices(tried, 3))
    logs += n / 2 * np.log(np.maximum(values, 1e-300)).sum(axis=(1, 2))
    logs += (tried * to_edges(products)).sum(axis=(1, 2))
    shares = softmax(logs)
    mean = np.tensordot(shares, tried, 1)
    spread = np.sqrt(np.tensordot(shares, (tried - mean) ** 2, 1))
    error = np.sqrt(shares @ shares + 3 / len(weights))
    assert np.abs((weights.mean(axis=0) - mean) / spread).max() < 4.5 * error
    np.testing.assert_allclose(weights.std(axis=0), spread, rtol=0.06)


@numba.njit
def passes_over_edges(parts, prior, products, sizes, count, rng):
    covariance, weights = squares(3, 3), np.empty((count, 2, 3))
    for draw in range(count):
        fill_covariances(parts, 3, covariance)
        learn(parts, prior, rng)
        update_partials(parts, prior, 3, covariance, products, sizes, rng)
        for g, e in np.ndindex(2, 3):
            weights[draw, g, e] = weight(parts, e, g)
    return weights
