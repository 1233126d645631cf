from itertools import product

import numpy as np
import pytest
from scipy import stats

import bayesnet as bn
from bayesnet.families.latent_normal.posterior.kernels.rows import box_log_likelihood

pytestmark = pytest.mark.filterwarnings("ignore:The posterior has not converged")


def fitted(simulated, **options):
    data, _ = bn.simulate([25, 30], items=4, missing_rate=0.1, shift=0.5, rng=0, **simulated)
    options |= dict(items="q*", method="bayes", draws=60, chains=2, rng=0, n_jobs=1)
    result = bn.compare(data, "group", **options)
    return result, result.with_log_likelihood(n_jobs=2).idata


def symmetric(edges):
    matrix = np.zeros((4, 4))
    matrix[np.triu_indices(4, 1)] = edges
    return matrix + matrix.T


def by_scipy(row, mean, covariance, cuts):
    """The density of the continuous answers, times the mass of the others' box given them."""
    coded = np.array([len(own) > 0 for own in cuts])
    seen, boxed = ~np.isnan(row) & ~coded, ~np.isnan(row) & coded
    total, centre, spread = 0.0, np.zeros(boxed.sum()), covariance[boxed][:, boxed]
    if seen.any():
        total = stats.multivariate_normal(mean[seen], covariance[seen][:, seen]).logpdf(row[seen])
        slopes = covariance[boxed][:, seen] @ np.linalg.inv(covariance[seen][:, seen])
        centre, spread = slopes @ (row - mean)[seen], spread - slopes @ covariance[seen][:, boxed]
    if boxed.any():
        low, high = np.transpose(
            [np.r_[-12, cuts[j], 12][int(row[j]) :][:2] for j in np.flatnonzero(boxed)]
        )
        total += np.log(
            stats.multivariate_normal(centre, spread, seed=0).cdf(high, lower_limit=low)
        )
    return total


@pytest.mark.parametrize(
    ("categories", "tolerance"),
    # With at most one coded item nothing is approximated. The manual gives the errors otherwise.
    [([0, 0, 0, 0], 1e-9), ([0, 4, 0, 0], 1e-6), ([4, 2, 0, 3], 0.05), ([4, 4, 4, 4], 0.05)],
)
def test_latent_rows_match_scipys_multivariate_normal(categories, tolerance):
    result, idata = fitted(dict(categories=categories))
    found = idata["log_likelihood"]["answers"]
    assert found.sizes == {"chain": 2, "draw": 60, "respondent": 55}
    draw = {name: values.values[1, 55] for name, values in idata["posterior"].data_vars.items()}
    expected = []
    for g, answers in enumerate(np.split(result.sample.answers, [25])):
        covariance = np.linalg.inv(np.eye(4) - symmetric(draw["edge_weight"][g]))
        scale = np.where(categories, 1, np.nanstd(answers, axis=0)) / np.sqrt(covariance.diagonal())
        thresholds = draw["thresholds"][g] if any(categories) else []
        cuts = np.split(thresholds, np.maximum(np.array(categories) - 1, 0).cumsum()[:-1])
        normal = np.nanmean(answers, axis=0), covariance * np.outer(scale, scale)
        expected += [by_scipy(row, *normal, cuts) for row in answers]
    np.testing.assert_allclose(found[1, 55], expected, rtol=0, atol=tolerance)


def test_ising_rows_match_a_sum_over_patterns():
    result, idata = fitted(dict(model="ising"))
    patterns, expected = np.array(list(product([0, 1], repeat=4))), []
    for g, answers in enumerate(np.split(result.sample.answers, [25])):
        edges, intercepts = (
            idata["posterior"][v].values[0, 7, g] for v in ("edge_weight", "thresholds")
        )
        mass = np.exp([x @ intercepts + x @ symmetric(edges) @ x / 2 for x in patterns])
        for row in answers:
            agrees = ((patterns == row) | np.isnan(row)).all(axis=1)
            expected.append(np.log(mass[agrees].sum() / mass.sum()))
    np.testing.assert_allclose(idata["log_likelihood"]["answers"][0, 7], expected, atol=1e-9)


@pytest.mark.parametrize("cut", [0.0, 9.0, -9.0, 45.0])
def test_an_answer_far_in_a_tail_keeps_its_probability(cut):
    found = box_log_likelihood(
        np.array([[0.0], [1.0], [np.nan]]), np.array([2]), np.eye(1), np.array([cut])
    )
    expected = [stats.norm.logcdf(cut), stats.norm.logsf(cut), 0]
    np.testing.assert_allclose(found, expected, rtol=1e-6, atol=1e-12)


def test_an_approximate_posterior_has_no_term_for_each_respondent():
    with pytest.raises(bn.InputError, match="no term for each respondent"):
        fitted(dict(selection=1), weights="weight")
