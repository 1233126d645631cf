"""How stable the pooled communities are, and whether the groups' own communities differ."""

import math
from functools import partial

import numpy as np
import pandas as pd

from bayesnet.communities import STARTS, Pooling, with_communities
from bayesnet.families.estimator import Fit, fit_groups, row_data
from bayesnet.families.scheme import NullScheme
from bayesnet.measures.communities import (
    community_names,
    excess_within,
    louvain,
    matched,
    modularity,
)
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.numerics.parallel import Running, run_blocks
from bayesnet.resampling.permutation import choose_scheme
from bayesnet.resampling.pvalues import p_values, resamples_needed
from bayesnet.results import Communities
from bayesnet.settings import Settings
from bayesnet.survey.sample import Sample

_RESAMPLES, _BLOCK = 200, 20


def find_communities(
    sample: Sample, settings: Settings, running: Running, observed: list[Fit] | None = None
) -> tuple[Sample, Communities]:
    """The sample with its items' communities filled in, and the evidence on them."""
    pooling = Pooling(sample, settings, settings.estimator(sample))
    observed = observed or fit_groups(sample, pooling.estimator)
    members, names = pooling.communities(observed), [item.name for item in sample.focus_items]
    # The engines' streams are those of the seed alone, so this moves none of their numbers.
    rng = np.random.default_rng([settings.seed, 2])
    wanted = max(_RESAMPLES, 5 * (resamples_needed(1, settings.alpha) + 1))
    count = 0 if sample.from_matrix else min(settings.permutations, wanted)
    stability, p_value = np.full(len(names), np.nan), math.nan
    if count:
        work = partial(_kept, pooling, observed, members)
        stability[:] = sum(run_blocks(work, count, _BLOCK, rng, running, "Communities")) / count
    if len(observed) > 1:
        p_value = difference_p_value(pooling, observed, count, rng, running)
    own = [matched(louvain(pooling.among_focus(x.edges), STARTS), members) for x in observed]
    return with_communities(sample, members), Communities(
        items=pd.DataFrame(
            {"item": names, "community": community_names(members), "stability": stability}
        ),
        groups=pd.DataFrame({
            "group": np.repeat(sample.group_labels, len(names)),
            "item": names * len(own),
            "community": community_names(np.concatenate(own)),
        }),
        modularity=modularity(pooling.network(observed), members),
        resamples=count,
        p_value=p_value,
        differ=p_value <= settings.alpha,
    )  # fmt: skip


def difference_p_value(
    pooling: Pooling, observed: list[Fit], count: int, rng: np.random.Generator, running: Running
) -> float:
    """Against `count` resamples in which groups of these sizes and levels share one network."""
    if not (gain := _gain(pooling, observed)):
        return 1.0
    scheme = choose_scheme(pooling.sample, pooling.settings, observed, rng, running)
    null = run_blocks(partial(_gains, pooling, scheme), count, _BLOCK, rng, running, "Communities")
    return float(p_values(np.array(gain), np.concatenate(list(null))))


def _kept(
    pooling: Pooling, observed: list[Fit], members: Ints, rng: np.random.Generator, count: int
) -> Floats:
    """(item,): in how many bootstrap samples of the design it stays in its community."""
    sample, kept = pooling.sample, np.zeros(len(members))
    for _ in range(count):
        factors, fits = sample.design.replicate(rng), list(observed)
        for g, (rows, fit) in enumerate(zip(sample.group_rows, observed, strict=True)):
            answers, _, covariates = row_data(sample, rows)
            if (weights := sample.group_weights(g) * factors[rows]).any():
                size = fit.effective_n
                fits[g] = pooling.estimator.fit(answers, weights, covariates, effective_n=size)
        kept += matched(louvain(pooling.network(fits)), members) == members
    return kept


def _gain(pooling: Pooling, fits: list[Fit]) -> float:
    """How much better the groups' own communities fit their networks than the pooled ones do.

    It is 0 where they are the same, however the edges differ. It is in edge weight and not in
    modularity, which would make much of the few edges that the lasso leaves a weak network.
    """
    pooled, total = louvain(pooling.network(fits)), 0.0
    for fit in fits:
        network = pooling.among_focus(fit.edges)
        gain = excess_within(network, louvain(network)) - excess_within(network, pooled)
        total += math.sqrt(fit.effective_n) * max(round(gain, 9), 0)
    return total


def _gains(pooling: Pooling, scheme: NullScheme, rng: np.random.Generator, count: int) -> Floats:
    return np.array([_gain(pooling, fits) for fits in scheme.draw(rng, count)])
