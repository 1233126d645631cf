"""The PyMC model, its step method and its posterior summaries."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bayesnet.bayes.build import build_model
    from bayesnet.bayes.model import NetworkModel
    from bayesnet.bayes.step import NetworkStep

__all__ = ["NetworkModel", "NetworkStep", "build_model"]


def __getattr__(name: str) -> Any:
    # PyMC takes seconds to import, and the permutation engine runs without it.
    homes = {"NetworkModel": "model", "NetworkStep": "step", "build_model": "build"}
    if name not in homes:
        raise AttributeError(f"module 'bayesnet.bayes' has no attribute {name!r}")
    import_module("bayesnet.bayes.idata")  # before PyMC, which would let ArviZ warn
    return getattr(import_module(f"bayesnet.bayes.{homes[name]}"), name)
