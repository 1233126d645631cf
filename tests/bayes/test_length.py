"""What keeps long fits short."""

import numpy as np
import pytest

import bayesnet as bn
from bayesnet.bayes.convergence import sample_until_converged
from bayesnet.numerics.parallel import Running


class Autoregression:
    """Its draws carry the number of the sweep that made them."""

    cost = 1000.0

    def __init__(self, memory, rng):
        self.memory, self.rng, self.value, self.sweep = memory, rng, 0.0, 0

    def run(self, sweeps, recorder):
        kept = self.memory**sweeps
        for noise in self.rng.normal(0, np.sqrt(1 - kept**2), recorder.tune + recorder.count):
            self.value, self.sweep = kept * self.value + noise, self.sweep + sweeps
            recorder.add({"x": np.array([self.value]), "sweep": np.array(self.sweep)})


@pytest.mark.parametrize(("memory", "converges"), [(0.0, True), (0.98, True), (0.9999, False)])
def test_an_extended_run_keeps_evenly_spaced_draws_from_its_whole_length(memory, converges):
    chains = [Autoregression(memory, rng) for rng in np.random.default_rng(0).spawn(4)]
    draws, convergence = sample_until_converged(
        chains, chains[0], lambda x: [(["x"], x["x"])], None, Running(1), ""
    )
    spacing = (chains[0].sweep - 150) / 1000
    assert convergence.converged == converges
    assert (spacing == 1) == (memory == 0) and spacing < 65
    assert np.abs(draws["sweep"] - 150 - spacing * np.arange(1, 1001)).max() <= 3 * spacing


@pytest.mark.filterwarnings("ignore:The posterior has not converged")
@pytest.mark.slow
def test_only_the_default_rate_is_held_and_only_after_a_first_run_fails(monkeypatch):
    monkeypatch.setattr("bayesnet.bayes.present_rate._MOST_EDGES", 100)
    data, _ = bn.simulate([400], items=16, rng=0)

    def fit(priors=None):
        result = bn.posterior(data, items="q*", priors=priors, chains=2, rng=0)
        return result.idata["posterior"]["present_rate"].values, result.sampling.corrections

    monkeypatch.setattr("bayesnet.bayes.convergence._LONGEST", 1)
    monkeypatch.setattr("bayesnet.bayes.convergence.MAX_RHAT", 2.0)
    monkeypatch.setattr("bayesnet.bayes.convergence.MIN_ESS", 1)
    free, words = fit()
    assert "held" not in words
    monkeypatch.setattr("bayesnet.bayes.convergence.MIN_ESS", 10**9)
    assert "held" not in fit({"present_rate": bn.Beta(1, 1)})[1]
    held, words = fit()
    assert f"held near {free[:, 500:].mean():.2f}" in words
    assert held.std() < free.std() and abs(held.mean() - free.mean()) < free.std() / 2
