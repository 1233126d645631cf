from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from bayesnet.checks.stability import stability
from bayesnet.checks.stability_tables import cs_coefficient
from bayesnet.comparison.networks import labelled_networks
from bayesnet.errors import InputError
from bayesnet.families import family_of
from bayesnet.families.estimator import fit_groups
from bayesnet.numerics.arrays import to_edges, to_matrices
from bayesnet.options import StabilityCall
from bayesnet.settings import Settings
from bayesnet.simulation.scenario import Scenario
from bayesnet.simulation.study import draw_study

STAR = to_matrices(np.array([0.5, 0.35, 0.2, 0.1, 0, 0, 0, 0, 0, 0]), 5)
RING = to_matrices(np.array([0.25, 0, 0, 0.25, 0.25, 0, 0, 0.25, 0, 0.25]), 5)


def draw(network, sizes=(1000,), seed=0, **options):
    scenario = Scenario(sizes, network=network, **options)
    return draw_study(scenario, np.random.default_rng(seed)).sample()


def check(sample, model="polychoric", resamples=200, n_jobs=1, **options):
    settings = Settings(model, gamma=0.5)
    networks = labelled_networks(sample, settings, fit_groups(sample, settings.estimator(sample)))
    return stability(sample, networks, StabilityCall(resamples, n_jobs=n_jobs, **options), 0)


@pytest.mark.parametrize(
    ("model", "design"),
    [
        ("polychoric", {}),
        ("polychoric", {"selection": 2.0}),
        ("polychoric", {"clusters": 50, "strata": 5, "cluster_share": 0.6}),
        ("ising", {"model": "ising"}),
    ],
)
def test_the_bootstrap_has_the_spread_of_repeated_surveys(model, design):
    samples = [draw(STAR * (4 if model == "ising" else 1), seed=s, **design) for s in range(120)]
    estimator = family_of(model).estimator(samples[0].categories, 0.5)
    real = np.array([fit_groups(sample, estimator)[0].edges[:2] for sample in samples])
    kept = [check(sample, model, 40).arrays["bootstrap"][:, 0, :2] for sample in samples[:5]]
    spread = np.sqrt(np.var(kept, axis=1, ddof=1).mean(0))
    np.testing.assert_allclose(spread, real.std(0), rtol=0.25)
    np.testing.assert_allclose(np.mean(kept, axis=(0, 1)), real.mean(0), atol=1.5 * spread.max())


def test_a_real_order_is_stable_and_a_chance_one_is_not():
    star, ring = (check(draw(network)) for network in (STAR, RING))
    star_cs, ring_cs = (
        found.tables["coefficients"].set_index("measure")["cs"]["strength"]
        for found in (star, ring)
    )
    assert star_cs == 0.75 and "is stable" in star.summary
    assert ring_cs < 0.5 and "is stable" not in ring.summary


def test_intervals_inclusion_and_difference_tests():
    found = check(draw(STAR, (1000, 1500)))
    edges = found.tables["edges"].query("group == 'g2'")
    assert (edges["inclusion"][:3] == 1).all() and edges["inclusion"][4:].mean() < 0.7
    draws = np.sort(found.arrays["bootstrap"][:, 1, 0])
    assert draws[3] <= edges["low"].iloc[0] <= draws[5]
    nodes = found.tables["node_differences"].query("group == 'g2' and measure == 'strength'")
    hub = nodes[nodes["first"] == "q1"]
    assert len(nodes) == 10 and hub["differs"].all() and (hub["low"] > 0).all()
    top = found.tables["edge_differences"].iloc[0]
    assert top["differs"] and top["difference"] == pytest.approx(0.15, abs=0.08)


def test_cs_needs_every_smaller_share_to_pass():
    dropping = {"dropped": np.array([0.1, 0.2, 0.3]), "share_above": np.array([1, 0.9, 1])}
    assert cs_coefficient(dropping) == 0.1


def test_another_centrality_needs_no_rerun_and_jobs_change_nothing():
    sample = draw(STAR)
    later = check(sample).with_measures("closeness")
    direct = check(sample, measures="closeness", n_jobs=2)
    for name, table in direct.tables.items():
        pd.testing.assert_frame_equal(later.tables[name], table)


def test_focus_and_communities():
    sample, focus = draw(STAR), np.array([True, True, False, True, False])
    items = tuple(replace(item, community="ab"[i > 0]) for i, item in enumerate(sample.items))
    sample = replace(sample, items=items, focus=focus, tested=to_edges(np.outer(focus, focus)))
    tables = check(sample, resamples=20).tables
    assert tables["edges"]["item_b"].tolist() == ["q2", "q4", "q4"]
    assert "bridge_strength" in set(tables["nodes"]["measure"])


def test_failed_resamples_are_counted_and_kept():
    sample = draw(4 * STAR, model="ising")
    sample.answers[:, 4] = np.arange(1000) < 2
    found = check(sample, "ising", 50)
    assert found.details["failed"]["g1"] > 25 and len(found.arrays["bootstrap"]) == 50
    assert "did not vary" in found.summary


def test_an_empty_network():
    found = check(draw(0 * STAR), resamples=20)
    assert "no edge" in found.summary and found.tables["edge_differences"].empty
    assert not found.tables["coefficients"]["cs"].any()


@pytest.mark.parametrize("options", [{"resamples": 5}, {"resamples": 10**9}, {"measures": ["x"]}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        check(draw(STAR), **options)
