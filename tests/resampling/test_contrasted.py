"""The tests of many groups, on normal values whose truth is known."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import bayesnet as bn
from bayesnet.families.estimator import fit_groups
from bayesnet.numerics.parallel import Running
from bayesnet.resampling.contrasted import Contrasted
from bayesnet.resampling.heterogeneity import HeterogeneityTest
from bayesnet.resampling.overall import OverallTest, overall_tests
from bayesnet.resampling.permutation import choose_scheme
from bayesnet.resampling.pvalues import p_values
from bayesnet.resampling.rest import Rest
from bayesnet.settings import make_settings
from bayesnet.simulation.study import Study
from bayesnet.survey import prepare

COLUMNS = 2000  # Each is a study of its own.
LEVEL = 0.05 + 3 * np.sqrt(0.05 * 0.95 / COLUMNS)


def groups(sizes, contrast, scores=()):
    """A sample of these sizes, and each group's standard error."""
    group = np.repeat(np.arange(len(sizes)), sizes)
    answers = np.random.default_rng(0).normal(size=(len(group), 2))
    study = Study(np.zeros((len(sizes), 2, 2)), np.zeros(2, int), answers, group)
    return study.sample().contrasted_by(contrast, scores), np.array(sizes)[:, None] ** -0.5


def noise(errors, columns, resamples=99):
    values = errors * np.random.default_rng(1).normal(size=(1 + resamples, len(errors), columns))
    return values[0], values[1:]


def rejected(sample, observed, resamples):
    test = Contrasted(sample, observed, resamples, 0)
    return (p_values(test.tested(observed), test.null) <= 0.05).mean(axis=1)


@pytest.mark.parametrize("sizes", [(50, 100, 200), (50, 400, 100, 100, 200, 300, 20)])
def test_one_odd_group_does_not_make_the_others_differ_from_their_rest(sizes):
    sample, errors = groups(sizes, "rest")
    observed, resamples = noise(errors, COLUMNS)
    assert_allclose(rejected(sample, observed, resamples), 0.05, atol=LEVEL - 0.05)
    observed[0] += 3
    odd, *others = rejected(sample, observed, resamples)
    assert odd == 1 and max(others) < LEVEL


def overall(sample, observed, resamples):
    test = Contrasted(sample, observed, resamples, 0)
    tests = [OverallTest(null, null, None) for null in test.null.swapaxes(0, 1)]
    return overall_tests(tests, *[test.of(observed)] * 2, Rest(sample))


def test_one_of_more_groups_than_resamples_can_be_found_and_stands_alone():
    sample, errors = groups([20] * 100, "rest")
    observed, resamples = noise(errors, 10)
    observed[7] += 100
    assert np.flatnonzero(overall(sample, observed, resamples).adjusted <= 0.05).tolist() == [7]


def test_groups_that_all_differ_a_little_decide_the_headline_together():
    sample, errors = groups([20] * 40, "rest")
    observed, resamples = noise(errors, 30)
    assert overall(sample, 1.15 * observed, resamples).omnibus_p <= 0.05


def test_scores_hold_their_level_where_groups_scatter_and_small_ones_are_biased():
    sizes, scores = np.geomspace(30, 600, 20).astype(int), np.geomspace(1, 10, 20)
    sample, errors = groups(sizes, "scores", scores)
    observed, resamples = noise(errors, COLUMNS, 199)
    observed += np.random.default_rng(2).normal(0, 0.2, observed.shape) + 3 * errors
    resamples += 3 * errors
    assert rejected(sample, observed, resamples) < LEVEL
    assert rejected(sample.contrasted_by("trend", scores), observed, resamples) > 0.1
    assert rejected(sample, observed - 0.1 * scores[:, None], resamples) > 0.9


def test_heterogeneity_is_cochrans_q_and_recovers_the_spread():
    errors = np.geomspace(0.03, 0.1, 12)[:, None]
    observed, resamples = noise(errors, 100, 999)
    observed[:, 50:] += np.random.default_rng(2).normal(0, 0.1, (12, 50))
    found = HeterogeneityTest(observed, resamples, False).judge(observed, "fdr")
    mean = np.average(observed, axis=0, weights=errors[:, 0] ** -2)
    exact = stats.chi2.sf((((observed - mean) / errors) ** 2).sum(axis=0), 11)
    assert_allclose(found.p_value, exact, atol=0.08)
    assert_allclose(np.mean(found.sd[50:] ** 2), 0.01, rtol=0.25)
    assert (found.p_adjusted[:50] <= 0.05).sum() < 5 < 35 < (found.p_adjusted[50:] <= 0.05).sum()


def test_mixed_replicates_have_the_spread_of_the_correlations():
    data, rng = bn.simulate([300] * 10, items=3, categories=0, rng=1).data, np.random.default_rng(0)
    sample = prepare(data.assign(w=np.arange(3000) % 3 + 1), "group", items="q*", weights="w")
    settings = make_settings(sample)
    fits = fit_groups(sample, settings.estimator(sample))
    scheme = choose_scheme(sample, settings, fits, rng, Running(1))
    assert "mixtures" in scheme.description
    z = np.arctanh([[fit.correlations[0, 1:] for fit in own] for own in scheme.draw(rng, 100)])
    assert_allclose(z.var(axis=0).mean(), 0.9 / sample.effective_size(0), rtol=0.15)
