"""Each measure against an independent calculation, and its correction against a known truth."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from bayesnet.bayes.measures import _likeness
from bayesnet.families import family_of
from bayesnet.families.ising.simulator import ising_states
from bayesnet.measures.catalogue import measures_of
from bayesnet.measures.multiplicity import step_down
from bayesnet.measures.noise import corrected
from bayesnet.measures.predictability import explained
from bayesnet.measures.topology import clustering, path_length
from bayesnet.numerics.arrays import to_edges, to_matrices
from bayesnet.numerics.parallel import Running
from bayesnet.simulation.scenario import Scenario
from bayesnet.simulation.study import Study, draw_study

ITEMS, EDGES = 12, 66


@pytest.fixture(scope="module")
def sample():
    return draw_study(Scenario((60, 60), items=ITEMS), np.random.default_rng(0)).sample()


def test_path_length_is_the_mean_among_connected_items():
    edges = np.random.default_rng(0).normal(0, 0.2, EDGES)
    edges[: ITEMS - 1] = 0
    graph = nx.from_numpy_array(to_matrices(1 / np.abs(edges[ITEMS - 1 :]), ITEMS - 1))
    expected = nx.average_shortest_path_length(graph, "weight")
    assert path_length(edges, ITEMS) == pytest.approx(expected)


def test_clustering_is_transitivity_where_edges_are_all_alike():
    edges = np.random.default_rng(0).choice([-0.3, 0, 0.3], EDGES)
    expected = 0.3 * nx.transitivity(nx.from_numpy_array(to_matrices(edges, ITEMS)))
    assert clustering(edges, ITEMS) == pytest.approx(expected, rel=1e-6)


def test_predictability_is_a_regressions_and_stays_finite_for_an_impossible_matrix():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(200, 4)) + rng.normal(size=(200, 1))
    design = np.column_stack([np.ones(200), values[:, 1:]])
    expected = 1 - np.linalg.lstsq(design, values[:, 0])[1][0] / 200 / values[:, 0].var()
    assert explained(to_edges(np.corrcoef(values.T)), 4, 0.1)[0] == pytest.approx(expected)
    impossible = explained(np.array([0.9, 0.9, -0.9]), 3, 0.1)
    assert ((impossible > 0.5) & (impossible < 0.9)).all()


def test_independent_tests_are_adjusted_as_holm_and_sidak_would_and_copies_cost_nothing():
    null, p = np.random.default_rng(0).random((100_000, 3)), np.array([0.3, 0.01, 0.02])
    assert step_down(1 - p, null) == pytest.approx(1 - (1 - p) ** [1, 3, 2], rel=0.06)
    assert step_down(1 - p, null[:, [0, 0, 0]]) == pytest.approx(p, rel=0.1)


def test_a_noisier_group_does_not_look_different(sample):
    rng, measures = np.random.default_rng(0), measures_of(sample, 0.05).of_kind(False)
    truth, spreads = rng.normal(0, 0.1, EDGES) * (rng.random(EDGES) < 0.5), [[0.03], [0.07]]
    raw, mended = [], []
    for _ in range(60):
        errors = rng.normal(0, spreads, (61, 2, EDGES))
        raw.append(np.subtract(*measures.linked(truth + errors[0])))
        mended.append(
            np.subtract(*corrected(measures, truth + errors[0], errors[1:], Running(1)).values)
        )
    before, after = (np.abs(np.mean(x, 0)) / np.std(x, 0) for x in (raw, mended))
    assert before.max() > 2 and (after < 3 / 60**0.5).all()


@pytest.mark.parametrize("moved", [0, 0.08])
@pytest.mark.slow
def test_similarity_and_distance_are_those_of_the_true_networks(sample, moved):
    rng, spreads = np.random.default_rng(0), [[0.03], [0.06]]
    truth = rng.normal(0, 0.15, EDGES) + rng.normal(0, moved / 2**0.5, (2, EDGES))
    true = [np.corrcoef(truth)[0, 1].round(12), np.sqrt(np.mean(np.subtract(*truth) ** 2))]
    found = []
    for _ in range(100):
        errors = rng.normal(0, spreads, (201, 2, EDGES))
        found.append(_likeness(sample, truth + errors[0], errors[1:], 0.95, rng)[0][..., 0])
    estimate, low, high = np.swapaxes(found, 0, 1)
    assert (((low <= true) & (true <= high)).mean(axis=0) > 0.9).all()
    assert np.median(estimate, axis=0) == pytest.approx(true, abs=0.015)
    # The noise alone is 0.067, and data that agree by luck do not rule out every difference.
    assert high[:, 1].min() > 0.02 and np.median(high[:, 1]) < true[1] + 0.06


@pytest.mark.parametrize("count", [1, 3])
def test_the_bound_on_a_few_edges_holds_however_far_they_differ(sample, count):
    rng, few = np.random.default_rng(0), replace(sample, tested=np.arange(EDGES) < count)
    for size in (0.05, 0.1, 0.3):
        truth, highs = np.array([[size], [0]]) * np.ones(EDGES), []
        for _ in range(60):
            errors = rng.normal(0, 0.05, (101, 2, EDGES))
            highs.append(_likeness(few, truth + errors[0], errors[1:], 0.95, rng)[0][2, 0, 0])
        assert np.mean(np.less(highs, size)) < 0.1 and np.median(highs) < size + 0.2


def test_yes_no_correlations_do_not_move_with_endorsement_rates():
    couplings = to_matrices(np.array([1.5, 1.0, -0.5, 0.0, 1.0, 2.0]), 4)
    (states, first), (_, second) = (ising_states(couplings, np.full(4, x)) for x in (-1.0, -3.0))
    study = Study(
        np.zeros((2, 4, 4)), np.full(4, 2), np.tile(states, (2, 1)), np.repeat([0, 1], 16)
    )
    sample, family = replace(study.sample(), weights=16 * np.r_[first, second]), family_of("ising")
    raked = family.correlations(sample, family.estimator(sample.categories, 0.25))
    found = [raked.of_rows(g, 1e6 * mass) for g, mass in enumerate((first, second))]
    plain = [np.cov(states.T, aweights=mass) for mass in (first, second)]
    plain = [to_edges(x / np.sqrt(np.outer(x.diagonal(), x.diagonal()))) for x in plain]
    assert np.abs(np.subtract(*plain)).max() > 0.05
    np.testing.assert_allclose(*found, atol=0.005)
