"""Finished results, each declared once.

The layers that make, word, draw and save results import this package. So, as a DataFrame's do, a
result's methods import those layers only when they are called.
"""

from bayesnet.results.base import Census, Check, Result, Sampling, warn_of
from bayesnet.results.communities import Communities
from bayesnet.results.comparison import Comparison, Null
from bayesnet.results.network import Network, Posterior
from bayesnet.results.splits import Overview

__all__ = [
    "Census", "Check", "Communities", "Comparison", "Network", "Null", "Overview", "Posterior",
    "Result", "Sampling", "warn_of",
]  # fmt: skip
