"""What keeps long fits short."""

import numpy as np
import pytest

from bayesnet.bayes.convergence import sample_until_converged
from bayesnet.bayes.present_rate import expected_rate, with_settled_rate
from bayesnet.bayes.priors import ANY_RATE, Beta, LogNormal, Priors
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


@pytest.mark.parametrize("rate", [0.05, 0.6])
def test_the_share_of_present_edges_is_recovered(rate):
    rng = np.random.default_rng(0)
    edges = 0.08 * rng.standard_t(2, 2500) * (np.arange(2500) < 2500 * rate)
    errors = rng.uniform(0.01, 0.03, 2500)
    found = expected_rate(rng.normal(edges, errors), errors**2, LogNormal(0.12, 0.7), 2.0)
    assert found == pytest.approx(rate, rel=0.1, abs=0.015)


def test_a_stated_rate_and_a_small_network_are_left_alone():
    wide = np.random.default_rng(0).normal(0, 0.02, (2, 20, 1, 2001))
    usual = dict(shared_sd=LogNormal(0.12, 0.7), shared_mean=0.0, shared_df=2.0)
    default, stated = (Priors(present_rate=rate, **usual) for rate in (ANY_RATE, Beta(1, 1)))
    assert with_settled_rate(stated, wide) == (stated, "")
    assert with_settled_rate(default, wide[..., 1:]) == (default, "")
    settled, how = with_settled_rate(default, wide)
    assert settled.present_rate.a < 0.1 * settled.present_rate.b and "2,001 edges" in how
