"""Compare groups' attitude networks by permutation test and by posterior."""

import time
from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.3.1"
_IMPORTED_AT = time.time()  # source files written later may differ from the code in memory

if TYPE_CHECKING:
    from bayesnet import bayes
    from bayesnet.api import compare, estimate, overview, polychoric, posterior, power
    from bayesnet.bayes.priors import Beta, LogNormal, Priors
    from bayesnet.errors import BayesnetWarning, InputError
    from bayesnet.results import Check, Communities, Comparison, Network, Overview, Posterior
    from bayesnet.simulation import simulate, simulated_poll
    from bayesnet.storage.netcdf import load
    from bayesnet.survey import inspect, read_correlations, read_survey

__all__ = [
    "BayesnetWarning",
    "Beta",
    "Check",
    "Communities",
    "Comparison",
    "InputError",
    "LogNormal",
    "Network",
    "Overview",
    "Posterior",
    "Priors",
    "bayes",
    "compare",
    "estimate",
    "inspect",
    "load",
    "overview",
    "polychoric",
    "posterior",
    "power",
    "read_correlations",
    "read_survey",
    "simulate",
    "simulated_poll",
]

# Searched in order, lightest first, so that importing the package imports nothing.
_HOMES = ("errors", "survey", "bayes.priors", "simulation", "results", "api", "storage.netcdf")


def __getattr__(name: str) -> Any:
    if name == "bayes":
        return import_module("bayesnet.bayes")
    if name in __all__:
        for home in _HOMES:
            if hasattr(module := import_module(f"bayesnet.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module 'bayesnet' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
