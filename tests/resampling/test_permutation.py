import pickle
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from bayesnet.errors import InputError
from bayesnet.families.estimator import fit_groups
from bayesnet.measures.statistics import global_differences
from bayesnet.numerics.arrays import edge_ends, to_edges, to_matrices
from bayesnet.numerics.parallel import Running
from bayesnet.resampling.permutation import choose_scheme, permutation_test
from bayesnet.resampling.quantities import quantities
from bayesnet.settings import Settings
from bayesnet.simulation.scenario import Scenario
from bayesnet.simulation.study import draw_study
from bayesnet.survey import prepare

DESIGNS = {
    "simple": {},
    "mixed": {"categories": [0, 2, 5, 11, 4, 4]},
    "paired": {"paired": True, "seen_once": 0.2},
    "three groups": {"sizes": [200, 400, 600]},
    "weights": {"selection": 1},
    "clusters": {"clusters": 60, "strata": 4},
    "covariates": {"confounding": 0.5},
}


def study(rng=0, **options):
    return draw_study(Scenario(**{"items": 6, **options}), np.random.default_rng(rng))


def fits(sample, **options):
    return fit_groups(sample, Settings("mixed", **options).estimator(sample))


def networks(sample, **options):
    return np.array([fit.edges for fit in fits(sample, **options)])


def run(sample, permutations, rng=1, n_jobs=1, nodes=False, **options):
    settings = Settings("mixed", gamma=0.5, permutations=permutations, **options)
    rng, running = np.random.default_rng(rng), Running(n_jobs)
    return permutation_test(sample, settings, fits(sample), rng, running, nodes=nodes)


def false_alarms(options, repeats, scheme="aligned"):
    """Rejection rates at 10%: each global test, then non-zero edges, then any discovery."""
    rng, alarms = np.random.default_rng(2), []
    for _ in range(repeats):
        drawn = study(rng, **options)
        result = run(drawn.sample(), 19, rng, scheme=scheme)
        edges = np.mean(result.edge_p[:, drawn.edges[0] != 0] <= 0.1)
        alarms.append([*(result.omnibus_p <= 0.1), edges, result.edge_adjusted.min() <= 0.1])
    return np.mean(alarms, axis=0)


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.slow
def test_one_network_at_different_answer_levels_raises_no_more_alarms_than_stated(design):
    rates = false_alarms({"shift": 1.0, **DESIGNS[design]}, 80)
    assert np.all(rates < 0.1 + 3 * np.sqrt(0.1 * 0.9 / 80))
    assert 0.05 < rates[-2] < 0.15


@pytest.mark.parametrize("selection", [0, 0.3], ids=["unweighted", "weighted"])
@pytest.mark.slow
def test_the_noise_of_a_group_at_the_ceiling_is_not_taken_for_strength(selection):
    options = dict(items=14, sizes=[1000, 1000], categories=3, shift=1.7, selection=selection)
    assert np.all(false_alarms(options, 100) < 0.1 + 3 * np.sqrt(0.1 * 0.9 / 100))


def test_the_plain_scheme_mistakes_answer_levels_for_a_network_difference():
    assert false_alarms({"shift": 2.0, "sizes": [200, 800]}, 40, "plain")[1] > 0.3


@pytest.mark.parametrize("design", DESIGNS)
def test_a_planted_difference_is_found(design):
    options = dict(DESIGNS[design], differences=1, difference=0.4, shift=0.5)
    drawn = study(**options | {"sizes": 3 * np.array(options.get("sizes", [500, 500]))})
    result = run(drawn.sample(), 99)
    planted = drawn.edges[0] != drawn.edges[-1]
    assert result.omnibus_p[0] <= 0.05
    assert result.edge_adjusted[-1, planted] <= 0.05


@pytest.mark.slow
def test_shrinkage_does_not_turn_the_neighbours_of_a_difference_into_discoveries():
    rng, shares = np.random.default_rng(3), []
    for _ in range(100):
        drawn = study(rng, items=18, sizes=[200, 200], differences=5, difference=0.35)
        found = run(drawn.sample(), 39, rng).edge_adjusted[0] <= 0.05
        shares.append(found[drawn.edges[0] == drawn.edges[1]].sum() / max(found.sum(), 1))
    assert np.mean(shares) < 0.05 + 2.5 * np.std(shares) / 10


@pytest.mark.parametrize("design", ["simple", "weights"])
def test_selective_skipping_in_one_group_is_no_difference(design):
    sample = study(
        sizes=[8000, 8000], items=3, network=0.4 - 0.4 * np.eye(3), **DESIGNS[design]
    ).sample()
    first = sample.answers[sample.rows(0)]
    first[(first[:, 0] > 1) & (np.arange(8000) % 10 > 0), 1:] = np.nan
    observed = np.subtract(*networks(sample))
    null = run(sample, 60).null.edges
    assert np.abs(np.subtract(*networks(sample, pairwise=True)) / null.std(axis=0)).max() > 4
    assert np.abs(observed / null.std(axis=0)).max() < 4
    assert np.abs(null.mean(axis=0) / null.std(axis=0)).max() < 1


@pytest.mark.parametrize(
    ("design", "scheme"), [("paired", "aligned"), ("paired", "plain"), ("weights", "aligned")]
)
def test_the_numbers_do_not_depend_on_who_computes_them(design, scheme):
    sample = study(missing_rate=0.1, **DESIGNS[design]).sample()
    alone, together = (run(sample, 120, n_jobs=n, nodes=True, scheme=scheme) for n in (1, 2))
    assert_array_equal(alone.null.edges, together.null.edges)
    assert_array_equal(alone.node_adjusted, together.node_adjusted)

    here = choose_scheme(
        sample,
        Settings("mixed", gamma=0.5, scheme=scheme),
        fits(sample),
        np.random.default_rng(0),
        Running(1),
    )
    copies = here, pickle.loads(pickle.dumps(here))
    assert_array_equal(*(next(one.draw(np.random.default_rng(1), 1))[0].edges for one in copies))


@pytest.mark.parametrize(
    ("design", "scheme"), [("simple", "aligned"), ("simple", "plain"), ("weights", "aligned")]
)
def test_resamples_with_a_constant_item_are_kept_and_counted(design, scheme):
    sample = study(**DESIGNS[design]).sample()
    sample.answers[:, 0] = np.isin(np.arange(1000), [0, 999])
    result = run(sample, 100, nodes=True, scheme=scheme)
    assert 0 < result.null.degenerate < 100
    assert f"In {result.null.degenerate} of 100 resamples" in result.notes[0].message
    for p in result.omnibus_p, result.edge_adjusted, result.node_adjusted:
        assert np.all((p > 0) & (p <= 1))


def test_empty_networks_differ_in_nothing():
    result = run(study(sizes=[60, 60], network=np.zeros((6, 6))).sample(), 30, nodes=True)
    assert_array_equal(result.omnibus_p[:2], 1)
    assert_array_equal(result.edge_adjusted, 1)
    assert_array_equal(result.node_adjusted, 1)


def test_statistics_cover_the_tested_edges_and_the_focus_items():
    first, second = edge_ends(6)
    tested = (first == 0) & (second < 3)
    sample = replace(study(sizes=[50] * 3).sample(), focus=np.arange(6) < 4, tested=tested)
    edges = np.random.default_rng(4).normal(size=(3, 15))
    made = [SimpleNamespace(edges=own, debiased=own, correlations=None) for own in edges]
    overall, own, _, _, nodes = (x[0] for x in quantities(sample, [made], nodes=True))
    assert_allclose(own, edges[:, :2])
    assert_allclose(overall[:, 0], abs(edges[:, :2]).sum(axis=1))
    strength = np.abs(to_matrices(edges, 6)[:, :4, :4]).sum(axis=2)
    assert_allclose(nodes[:, 0], strength)


def test_too_few_permutations_for_holm_get_a_caution():
    sample = study().sample()
    (note,) = run(sample, 50, adjust="holm").notes
    assert note.kind == "caution" and "permutations=299" in note.message
    assert not run(sample, 50).notes


def test_plain_shuffling_of_a_clustered_sample_is_refused():
    with pytest.raises(InputError, match="Leave it out"):
        run(study(clusters=20).sample(), 10, scheme="plain")


def test_plain_p_values_match_the_network_comparison_test(outside_file):
    sample = prepare(outside_file("data/boredom.csv"), "language", groups=["en", "fr"])
    for found, name in zip(networks(sample), "12", strict=True):
        expected = pd.read_csv(outside_file(f"reference/boredom_network_{name}.csv"), index_col=0)
        assert_allclose(found, to_edges(expected.to_numpy()), atol=2e-3)
    result = run(sample, 2000, scheme="plain")
    tests = pd.read_csv(outside_file("reference/boredom_tests.csv"))
    statistics = global_differences(sample, networks(sample))[:2, 0]
    assert_allclose(statistics, tests["statistic"], atol=2e-3)
    edges = pd.read_csv(outside_file("reference/boredom_edge_tests.csv"), index_col=[0, 1])
    pairs = [(sample.names[a], sample.names[b]) for a, b in zip(*edge_ends(8), strict=True)]
    expected = np.r_[tests["p_value"], edges.loc[pairs, "p_value"]]
    found = np.r_[result.omnibus_p[:2], result.edge_p[0]]
    middle = (found + expected) / 2
    assert np.all(np.abs(found - expected) <= 4 * np.sqrt(2 * middle * (1 - middle) / 2000))


@pytest.mark.parametrize("seed", range(3))
def test_the_parties_differ_on_the_military_and_god(outside_file, seed):
    path = outside_file("data/nonvoters.csv")
    sample = prepare(path, "strong_party", items=["Q2_*", "Q8_*"], missing=[-1])
    adjusted = to_matrices(run(sample, 400, seed).edge_adjusted[0], 19)
    assert adjusted[sample.names.index("Q2_7"), sample.names.index("Q2_9")] <= 0.05


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("categories", [5, 0, [0, 5] * 3])
def test_a_replicate_that_draws_no_cluster_of_a_group_is_counted(categories):
    sample = study(confounding=0.5, categories=categories).sample()
    unit = np.where(sample.group, 2 + np.arange(1000) % 30, np.arange(1000) % 2)
    result = run(replace(sample, clustered=True, unit=unit, unit_stratum=np.zeros(32, int)), 50)
    assert result.null.degenerate > 0 and np.isfinite(result.null.edges).all()
