"""What keeps long fits short."""

from itertools import pairwise

import numpy as np
import pytest

import bayesnet as bn
from bayesnet.bayes.convergence import sample_until_converged
from bayesnet.bayes.fit import edge_prior_for, fit_separately
from bayesnet.bayes.priors import resolve_priors
from bayesnet.bayes.transition import advance, start_point
from bayesnet.bayes.wide import fit_wide
from bayesnet.families.posterior import STATE
from bayesnet.numerics.parallel import Running
from bayesnet.settings import make_settings
from bayesnet.survey import prepare


class Autoregression:
    """Its draws carry the number of the sweep that made them."""

    cost = 1000.0

    def __init__(self, memory, rng):
        self.memory, self.rng, self.value, self.sweep = memory, rng, 0.0, 0

    def run(self, recorder):
        for noise in self.rng.standard_normal(recorder.tune + recorder.count):
            kept = self.memory**recorder.sweeps
            self.value = kept * self.value + np.sqrt(1 - kept**2) * noise
            self.sweep += recorder.sweeps
            recorder.add({"x": np.array([self.value]), "sweep": np.array(self.sweep)})


@pytest.mark.parametrize(
    ("memory", "converges"), [(0.0, True), (0.85, True), (0.98, True), (0.9999, False)]
)
def test_an_extended_run_keeps_evenly_spaced_draws_from_its_whole_length(memory, converges):
    chains = [Autoregression(memory, rng) for rng in np.random.default_rng(0).spawn(4)]
    draws, convergence = sample_until_converged(
        chains, chains[0], lambda x: [(["x"], x["x"])], None, Running(1), ""
    )
    spacing = (chains[0].sweep - 150) / 1000
    assert convergence.converged == converges
    assert (spacing == 1) == (memory == 0) and spacing < 65
    assert np.abs(draws["sweep"] - 150 - spacing * np.arange(1, 1001)).max() <= 3 * spacing


@pytest.mark.slow
def test_only_the_default_rate_is_held_and_only_if_it_mixes_slowly(monkeypatch):
    monkeypatch.setattr("bayesnet.bayes.present_rate._MOST_EDGES", 100)
    data, _ = bn.simulate([400], items=16, rng=0)

    def fit(priors=None):
        result = bn.posterior(data, items="q*", priors=priors, chains=2, rng=0)
        return result.idata["posterior"]["present_rate"].values, result.sampling.corrections

    free, words = fit()
    assert "held" not in words
    monkeypatch.setattr("bayesnet.bayes.present_rate._SLOWEST", 0)
    assert "held" not in fit({"present_rate": bn.Beta(1, 1)})[1]
    held, words = fit()
    assert abs(float(words.split("held near ")[1][:4]) - free.mean()) < free.std() / 2
    assert held.std() < free.std() and abs(held.mean() - free.mean()) < free.std() / 2


@pytest.fixture
def few_are_many(monkeypatch):
    monkeypatch.setattr("bayesnet.bayes.closed_form._MANY_ANSWERS", 0)


def wide_fit(data, by="group", fit=fit_separately, **options):
    sample = prepare(data, by, items="q*", **options)
    return fit(sample, make_settings(sample, 0), np.random.default_rng(0), Running(1))


@pytest.mark.parametrize("design", [{}, {"by": None}, {"weights": "weight"}])
@pytest.mark.slow
def test_the_wide_fit_of_very_many_people_agrees_with_its_chain(few_are_many, design):
    data, _ = bn.simulate([1500, 1500], items=6, differences=2, missing_rate=0.02, rng=0)
    data["weight"] = np.random.default_rng(0).uniform(0.5, 1.5, len(data))
    closed, chain = (wide_fit(data, fit=fit, **design) for fit in (fit_separately, fit_wide))
    assert closed.group_df is not None and chain.group_df is None
    assert closed.likelihood.description == chain.likelihood.description
    for name, draws in chain.draws.items():
        spread, other = draws.std(axis=(0, 1)), closed.draws[name]
        assert np.abs((other.mean(axis=(0, 1)) - draws.mean(axis=(0, 1))) / spread).mean() < 0.2
        assert (other.std(axis=(0, 1)) / spread).mean() == pytest.approx(1, abs=0.07)


@pytest.mark.parametrize("trouble", ["few people an item", "selective answers"])
@pytest.mark.slow
def test_a_chain_still_runs_where_the_closed_form_could_be_wrong(few_are_many, trouble):
    data, _ = bn.simulate([5000, 250 if trouble == "few people an item" else 5000], items=3, rng=0)
    if trouble == "selective answers":  # and too few for a skip pattern to be corrected
        data.loc[data.index[data["q1"] == data["q1"].max()][::5], "q2"] = np.nan
    assert wide_fit(data).group_df is None


def test_passes_between_latent_updates_see_the_latents_own_cross_products(monkeypatch):
    monkeypatch.setattr("bayesnet.families.latent_normal.posterior.latent._DEAR", 0)
    sample = prepare(bn.simulate([400, 300], items=4, rng=0).data, "group", items="q*")
    settings, rng = make_settings(sample, 0), np.random.default_rng(0)
    likelihood = settings.family.posterior(sample).exact_likelihood()
    prior = edge_prior_for(sample, settings, resolve_priors(None, sample, settings.model))
    point, latents = start_point(prior, likelihood, rng), []
    for _ in range(7):
        point, _ = advance(prior, likelihood, point, {}, 1, rng)
        state = point[STATE]
        first = likelihood.answers.latents(state)[:5, :400].astype(float)  # with the row of ones
        np.testing.assert_allclose(state.gram[0, :5, :5], first @ first.T, atol=0.01)
        latents.append(first[0].copy())
    moved = [np.corrcoef(a, b)[0, 1] < 0.999 for a, b in pairwise(latents)]
    assert moved == [True, False, False] * 2
