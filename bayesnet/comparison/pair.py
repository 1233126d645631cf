"""Two of a result's groups, compared on their own."""

from dataclasses import replace
from typing import Any

import numpy as np

from bayesnet.bayes.priors import NotSaved, Priors, resolve_priors
from bayesnet.comparison.run import run_comparison
from bayesnet.errors import InputError
from bayesnet.messages import Option
from bayesnet.options import PairCall
from bayesnet.resampling.communities import find_communities
from bayesnet.results import Comparison
from bayesnet.settings import make_running, seed_from
from bayesnet.survey.subset import two_groups


def compare_pair(result: Comparison, given: PairCall) -> Comparison:
    settings = result.settings
    sample = two_groups(result.sample, given.first, given.second, settings.correlation == "pearson")
    seed = settings.seed if given.rng is None else seed_from(given.rng)
    method: Any = given.method or settings.method  # The settings check it.
    settings = replace(settings, method=method, seed=seed)
    stated = None if settings.method == "permutation" else given.priors or _inherited(result)
    if any(isinstance(x, NotSaved) for x in getattr(stated, "__dict__", {}).values()):
        raise InputError(
            "The saved file does not hold all its priors. Give ", Option("priors"), "."
        )
    running, found = make_running(given), None
    if result.communities:
        sample, found = find_communities(sample, settings, running)
    priors = resolve_priors(stated, sample, settings.model)
    pair = run_comparison(sample, settings, priors, running, given.statistics)
    return replace(pair, communities=found)


def _inherited(result: Comparison) -> Priors | None:
    """Pooling leaves out the spike on shared edges, which two groups need."""
    priors = result.priors
    if priors and result.sample.is_pooled and np.array_equal(priors.present_rate, 1):
        return replace(priors, present_rate=None)
    return priors
