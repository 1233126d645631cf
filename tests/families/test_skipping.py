"""Skip patterns and rare answers, against known truths."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import ndtri

import bayesnet as bn
from bayesnet.families import family_of
from bayesnet.families.estimator import fit_groups
from bayesnet.families.latent_normal.estimation.leeway import settle
from bayesnet.families.missingness import Missingness
from bayesnet.families.skipping import find_skipping
from bayesnet.numerics.arrays import to_edges
from bayesnet.numerics.parallel import Running
from bayesnet.reporting.methods import methods
from bayesnet.resampling.permutation import choose_scheme
from bayesnet.settings import make_settings
from bayesnet.simulation.study import Study

pytestmark = pytest.mark.filterwarnings("ignore::bayesnet.BayesnetWarning")

CHAIN = 0.6 ** np.abs(np.subtract.outer(range(6), range(6)))
FIVE = np.full(6, 5)
# Each gives the rows that skip, and the items that they skip.
PATTERNS = {
    "top": lambda x: [(x[:, 1] < 3, [2])],
    "block": lambda x: [(x[:, 1] < 2, [2, 3, 4])],
    "ends": lambda x: [(np.abs(x[:, 1] - 2) < 2, [2, 3])],
    "nested": lambda x: [(x[:, 1] < 2, [2, 3]), (x[:, 2] < 2, [3])],
    "sum": lambda x: [(x[:, :3].sum(axis=1) < 6, [3, 4])],
    "two": lambda x: [(x[:, 1] < 2, [2]), (x[:, 4] > 2, [3])],
}


def latent(rng, n):
    return rng.multivariate_normal(np.zeros(6), CHAIN, n)


def cut(scores):
    return np.digitize(scores, ndtri([0.2, 0.4, 0.6, 0.8])).astype(float)


def skipped(answers, pattern, codes=None):
    gappy = answers.copy()
    for rows, items in PATTERNS[pattern](answers if codes is None else codes):
        gappy[np.ix_(rows, items)] = np.nan
    return gappy


def framed(answers):
    return pd.DataFrame(answers, columns=[f"q{j + 1}" for j in range(answers.shape[1])])


@pytest.fixture(scope="module")
def scores():
    """So many that no corrected correlation has a standard error above 0.008."""
    return latent(np.random.default_rng(0), 120_000)


@pytest.mark.parametrize(
    ("pattern", "model", "continuous"),
    [(pattern, "polychoric", []) for pattern in PATTERNS]
    + [("block", "pearson", []), ("nested", "mixed", [2, 4])],
)
def test_skipping_leaves_the_correlations_of_complete_answers(scores, pattern, model, continuous):
    answers, categories = cut(scores), FIVE.copy()
    codes = answers.copy()
    answers[:, continuous], categories[continuous] = 7 + 3 * scores[:, continuous], 0
    gappy, plain = skipped(answers, pattern, codes), family_of(model).estimator(categories, 0.5)
    expected = plain.fit(answers).correlations
    assert np.abs(plain.fit(gappy).correlations - expected).max() > 0.1
    found = plain.suited_to([(gappy[:3000], None, None)]).fit(gappy).correlations
    assert_allclose(found, expected, atol=0.025)


def test_weights_undo_an_unequal_sample_under_skipping(scores):
    rng, answers = np.random.default_rng(1), skipped(cut(scores), "block")
    chance = np.where(scores[:, 0] * scores[:, 2] > 0.3, 0.4, 1.0)
    taken = rng.random(len(chance)) < chance
    rows = answers[taken], 1 / chance[taken], None
    estimator = family_of("polychoric").estimator(FIVE, 0.5).suited_to([rows])
    assert np.abs(estimator.fit(rows[0]).correlations - CHAIN).max() > 0.1
    assert_allclose(estimator.fit(*rows).correlations, CHAIN, atol=0.025)


def test_a_covariate_can_be_the_gate(scores):
    age = np.random.default_rng(2).normal(size=(40_000, 1))
    answers = cut(scores[:40_000] + 0.7 * age)
    answers[age[:, 0] < 0, 2:4] = np.nan
    estimator = family_of("polychoric").estimator(FIVE, 0.5).suited_to([(answers, None, age)])
    assert "c and d depended on the covariates" in estimator.corrections("abcdef")[0]
    assert_allclose(estimator.fit(answers, None, age).correlations, CHAIN, atol=0.025)


def test_gates_are_found_and_gaps_unrelated_to_answers_are_left_alone(scores):
    answers, rng = cut(scores[:2000]), np.random.default_rng(3)
    found = find_skipping([(answers, None, None), (skipped(answers, "two"), None, None)])
    assert_array_equal([found.follow_ups.nonzero()[0], found.gates.nonzero()[0]], [[2, 3], [1, 4]])
    ballots = np.arange(6) % 3 == rng.integers(3, size=(2000, 1))
    for gaps in ballots, rng.random(answers.shape) < 0.3:
        assert find_skipping([(np.where(gaps, np.nan, answers), None, None)]) is None


@pytest.mark.slow
def test_null_resamples_have_the_spread_of_real_samples():
    rng = np.random.default_rng(4)

    def draw():
        answers = np.vstack([cut(latent(rng, 800)), skipped(cut(latent(rng, 800)), "top")])
        return Study(np.zeros((2, 6, 6)), FIVE, answers, np.repeat([0, 1], 800)).sample()

    def contrast(fits):
        return np.subtract(*(np.arctanh(to_edges(fit.correlations)) for fit in fits))

    real, null = [], []
    for sample in (draw() for _ in range(8)):
        settings = make_settings(sample, 0, method="permutation")
        estimator = settings.estimator(sample)
        scheme = choose_scheme(sample, settings, fit_groups(sample, estimator), rng, Running(1))
        null += map(contrast, scheme.draw(rng, 40))
        real += [contrast(fit_groups(draw(), estimator)) for _ in range(40)]
    # Each of 320 draws gives an SD to 4%. Random skips would leave the gate's pair at 60%.
    assert_allclose(np.std(null, axis=0) / np.std(real, axis=0), 1, atol=0.2)
    assert np.abs(np.mean(real, axis=0) / np.std(real, axis=0)).max() < 0.3


def test_corrections_are_told_once_and_can_be_turned_off(scores, tmp_path):
    answers = cut(scores[:3000])
    answers[1500:] = skipped(answers[1500:], "top")
    data = framed(answers).assign(g=np.repeat(["a", "b"], 1500))
    run = {"method": "permutation", "permutations": 39, "n_jobs": 1, "rng": 1}
    bn.compare(data, "g", **run).save(tmp_path / "result.nc", answers=False)
    result, told = bn.load(tmp_path / "result.nc"), "Who answered q3 depended on the answers to q2"
    assert sum(told in note.message for note in result.notes) == 1 and told in " ".join(
        methods(result)
    )
    assert "bootstrap" in result.null.scheme

    asked = data[1500:]
    with pytest.warns(bn.BayesnetWarning, match=told):
        corrected = bn.polychoric(asked, items="q*")
    assert_allclose(corrected, result.networks["b"].correlations)
    assert corrected.loc["q2", "q3"] == pytest.approx(0.6, abs=0.15)
    assert bn.polychoric(asked, items="q*", pairwise=True).loc["q2", "q3"] < 0.3
    plain = bn.estimate(asked, items="q*", pairwise=True)
    assert not plain.corrections and any("uncorrected" in note.message for note in plain.notes)


def test_yes_no_items_with_a_skip_pattern_are_bootstrapped(scores):
    answers = (scores[:1200] > 0).astype(float)
    answers[(np.arange(1200) >= 600) & (answers[:, :2].sum(axis=1) == 0), 2] = np.nan
    data = framed(answers).assign(g=np.repeat(["a", "b"], 600))
    result = bn.compare(data, "g", method="permutation", permutations=19, n_jobs=1, rng=1)
    assert "bootstrap" in result.null.scheme and "answers to q1 and q2" in " ".join(methods(result))


def test_planned_studies_skip_as_the_pilot_did(scores):
    pilot, planned = skipped(cut(scores[:500]), "top"), cut(scores[500:1500])
    Missingness(pilot, find_skipping([(pilot, None, None)])).impose(
        planned, np.random.default_rng(5)
    )
    assert_array_equal(np.isnan(planned[:, 2]), planned[:, 1] < 3)


def one_factor(rng, n, p, r, cuts):
    """Every true edge is positive."""
    scores = np.sqrt(r) * rng.normal(size=(n, 1)) + np.sqrt(1 - r) * rng.normal(size=(n, p))
    return np.digitize(scores, cuts).astype(float)


def test_a_rare_item_is_no_hub_and_leaves_the_other_edges():
    rng, plain_hubs = np.random.default_rng(6), 0
    for _ in range(5):
        data = framed(one_factor(rng, 400, 15, 0.35, [-1.2, -0.4, 0.4, 1.2]))
        without = bn.estimate(data).matrix
        data["q16"] = (np.arange(400) < 2) * 1
        network = bn.estimate(data)
        assert network.hub != "q16" and "to q16 for" in network.corrections[0]
        assert_allclose(network.matrix.iloc[:15, :15], without, atol=0.05)
        plain_hubs += bn.estimate(data, pairwise=True).hub == "q16"
    assert plain_hubs >= 2


def test_items_at_the_floor_get_few_false_edges_and_keep_their_strength():
    rng, plain = np.random.default_rng(7), family_of("polychoric").estimator(np.full(20, 4), 0.5)
    samples = [one_factor(rng, 300, 20, 0.45, [1.0, 1.7, 2.2]) for _ in range(10)]
    edges = np.array([plain.suited_to([(x, None, None)]).fit(x).edges for x in samples])
    assert (edges < 0).sum() <= 10 < 50 < sum((plain.fit(x).edges < 0).sum() for x in samples)
    assert edges.mean() == pytest.approx(0.45 / (1 + 18 * 0.45), rel=0.2)


def test_settling_meets_the_conditions_of_the_greatest_determinant():
    noise = np.triu(np.random.default_rng(8).normal(0, 0.12, (6, 6)), 1)
    sparse = np.arange(6) % 3 == 0
    room = 0.1 * (sparse | sparse[:, None]) * (1 - np.eye(6))
    matrix = CHAIN + (noise + noise.T) * (room > 0)
    settled = settle(matrix, room, sparse)
    precision, moved = np.linalg.inv(settled), settled - matrix
    edge = (np.abs(precision) > 0.02) & (room > 0)
    assert np.all(np.abs(moved) <= room + 2e-3) and 0 < edge.sum() < (room > 0).sum()
    assert_allclose(moved[edge], 0.1 * np.sign(precision[edge]), atol=2e-3)


@pytest.mark.slow
def test_two_people_with_a_rare_answer_make_no_difference_under_weights():
    rng, alarms = np.random.default_rng(9), 0
    for _ in range(20):
        data = framed(one_factor(rng, 600, 7, 0.35, [-1.2, -0.4, 0.4, 1.2]))
        data = data.assign(
            q8=(np.arange(600) < 4) * 1, g=np.arange(600) % 2, w=rng.uniform(1, 3, 600)
        )
        run = {"method": "permutation", "permutations": 19, "n_jobs": 1, "rng": rng}
        alarms += bn.compare(data, "g", items="q*", weights="w", **run).differs
    assert alarms <= 4  # At 5%, more come once in 400 runs. Replicates alone give about 12.
