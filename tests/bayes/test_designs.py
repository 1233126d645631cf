"""Short simulations with a known truth. The calibration study runs them at length."""

from dataclasses import replace

import numpy as np
import pytest

from bayesnet.bayes.design_effects import edge_design_effects
from bayesnet.bayes.wide import fit_wide
from bayesnet.numerics.parallel import Running
from bayesnet.settings import make_settings
from bayesnet.simulation.scenario import Scenario
from bayesnet.simulation.study import draw_study

CLUSTERS = dict(clusters=60, strata=4, cluster_share=0.5)


def wide_draws(scenario, seed):
    rng = np.random.default_rng(seed)
    study = draw_study(scenario, rng)
    sample = study.sample()
    settings = make_settings(sample, draws=100, chains=2)
    return fit_wide(sample, settings, rng, Running(1)).draws["edge_weight"], study.edges


@pytest.mark.parametrize(
    "options",
    [
        dict(selection=1.0),
        CLUSTERS,
        dict(paired=True, pair_share=0.85),
        dict(confounding=0.7),
        dict(categories=(2, 2, 5, 11, 0, 0, 3, 4), missing_rate=0.2, missingness="answers"),
        dict(model="ising", items=14),
        dict(model="ising", **CLUSTERS),
    ],
    ids=["weights", "clusters", "pairs", "covariates", "mixed", "many yes/no", "yes/no clusters"],
)
def test_differences_are_neither_more_nor_less_sure_than_their_errors_warrant(options):
    scenario = Scenario(**dict(sizes=(400, 400), items=8, differences=2, shift=0.5) | options)
    errors = []
    for seed in range(12):
        draws, truth = wide_draws(scenario, seed)
        difference = draws[:, :, 0] - draws[:, :, 1]
        errors += list((difference.mean((0, 1)) - truth[0] + truth[1]) / difference.std((0, 1)))
    assert np.sqrt(np.mean(np.square(errors))) == pytest.approx(1, abs=0.17)


def test_a_small_groups_network_is_not_made_to_look_weaker():
    slopes = []
    for seed in range(4):
        draws, truth = wide_draws(Scenario((100, 400), items=36), seed)
        slopes.append((draws.mean((0, 1)) * truth).sum(axis=1) / (truth**2).sum(axis=1))
    assert np.mean(slopes, axis=0) == pytest.approx([1, 1], abs=0.12)


def test_design_effects_of_duplicated_people_have_their_closed_form():
    sample = draw_study(Scenario((600, 600), items=5), np.random.default_rng(0)).sample()
    answers = np.tile(np.repeat(sample.answers[:300], 2, axis=0), (2, 1))
    unit = np.tile(np.repeat(np.arange(300), 2), 2)
    doubled = replace(
        sample, answers=answers, unit=unit, unit_stratum=np.zeros(300, int), clustered=True
    )
    effects = edge_design_effects(doubled, np.empty((1200, 0)))
    np.testing.assert_allclose(effects, 2, rtol=0.02)
