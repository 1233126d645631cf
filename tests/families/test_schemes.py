from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from bayesnet.families.latent_normal.nulls.latent import Margins, redraw, starting_scores
from bayesnet.simulation.scenario import Scenario
from bayesnet.simulation.study import draw_study


def simulated(**options):
    return draw_study(Scenario(items=4, **options), np.random.default_rng(0)).sample()


@pytest.mark.parametrize("sizes", [(60, 80), (60, 80, 70)])
def test_paired_rows_stay_with_their_person(sizes):
    sample = simulated(sizes=sizes, paired=True, seen_once=0.3)
    source = np.concatenate(sample.design.deal(np.random.default_rng(1)))
    repeated = np.bincount(sample.person)[sample.person] > 1
    assert_array_equal(np.sort(source), np.arange(sum(sizes)))
    assert_array_equal(sample.person[source][repeated], sample.person[repeated])
    for rows in repeated, ~repeated:
        assert 0.2 < np.mean(sample.group[source][rows] != sample.group[rows]) < 0.9


def test_replicates_give_the_textbook_variance_of_a_stratified_cluster_total():
    sample = simulated(clusters=12, strata=4)
    values = sample.answers[:, 0] + 3 * sample.unit_stratum[sample.unit]
    totals = np.bincount(sample.unit, values)
    expected = sum(3 * totals[sample.unit_stratum == h].var(ddof=1) for h in range(4))
    replicates, rng = sample.design, np.random.default_rng(2)
    drawn = np.array([replicates.replicate(rng) @ values for _ in range(5000)])
    assert drawn.mean() == pytest.approx(values.sum(), abs=4 * np.sqrt(expected / 5000))
    assert drawn.var() == pytest.approx(expected, rel=4 * np.sqrt(2 / 5000))


def test_parallel_backends_without_rows_take_part_in_the_draw():
    sample = simulated(clusters=6)
    replicates = replace(sample, unit_stratum=np.zeros(12, int)).design
    rng = np.random.default_rng(3)
    factors = np.array([replicates.replicate(rng) for _ in range(2000)])
    assert factors.mean() == pytest.approx(1, abs=0.03)
    assert factors.mean(axis=1).std() > 0.2


@pytest.fixture(scope="module")
def trio():
    """Two ordinal items and a continuous one, all of whose latent correlations are 0.6."""
    correlations = 0.4 * np.eye(3) + 0.6
    answers = np.random.default_rng(4).multivariate_normal(np.zeros(3), correlations, 20_000)
    answers[:, :2] = np.searchsorted([-0.8, 0.1, 1.0], answers[:, :2])
    answers[:, 2] = 50 + 10 * answers[:, 2]
    return answers, np.array([4, 4, 0]), correlations


def test_latent_scores_give_back_the_answers_and_have_the_model_distribution(trio):
    answers, categories, correlations = trio
    rng = np.random.default_rng(5)
    answers = np.where(rng.random(answers.shape) < 0.2, np.nan, answers)
    margins = Margins.of(answers, categories)
    bounds = margins.bounds(answers)
    scores = redraw(starting_scores(*bounds), *bounds, np.linalg.inv(correlations), rng, 20)
    seen = ~np.isnan(answers)
    assert_allclose(margins.answers(scores)[seen], answers[seen])
    assert_allclose(np.cov(scores), correlations, atol=0.04)
