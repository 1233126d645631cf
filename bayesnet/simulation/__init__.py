"""Survey answers drawn from known networks."""

from bayesnet.simulation.frames import Simulation, Truth, simulate
from bayesnet.simulation.poll import POLL_WORDING, simulated_poll

__all__ = ["POLL_WORDING", "Simulation", "Truth", "simulate", "simulated_poll"]
