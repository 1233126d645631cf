"""The public functions. Each checks its input, calls the layers below and wraps the result."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Unpack

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bayesnet import storage
from bayesnet.bayes.priors import PriorsLike, resolve_priors
from bayesnet.checks.power import stated_power
from bayesnet.comparison.networks import estimate_network
from bayesnet.comparison.overview import overview_samples, overview_table
from bayesnet.comparison.run import run_comparison
from bayesnet.comparison.single import single_posterior
from bayesnet.errors import InputError
from bayesnet.families.latent_normal.estimation.correlations import correlate
from bayesnet.options import (
    Data,
    MethodOptions,
    Seed,
    SurveyOptions,
    make_running,
    make_settings,
    seed_from,
    warn_of,
)
from bayesnet.results import Check, Comparison, Network, Overview, Posterior, wrap
from bayesnet.survey import prepare


class _CompareOptions(SurveyOptions, MethodOptions):
    pass


def compare(
    data: Data,
    by: str,
    *,
    groups: Any = None,
    items: Any = None,
    focus: Any = None,
    missing: Any = None,
    levels: Any = None,
    types: Any = None,
    weights: str | None = None,
    pair_by: str | None = None,
    cluster: str | None = None,
    strata: str | None = None,
    covariates: Any = None,
    communities: Any = None,
    edges: Any = None,
    method: str = "both",
    correlation: str = "auto",
    gamma: float | None = None,
    rule: str = "and",
    permutations: int = 1000,
    scheme: str = "aligned",
    adjust: str = "fdr",
    priors: PriorsLike = None,
    draws: int | None = None,
    chains: int = 4,
    alpha: float = 0.05,
    rope: float | None = None,
    ci_prob: float = 0.95,
    rng: Seed = None,
    n_jobs: int | None = -1,
    progress: bool | None = None,
) -> Comparison:
    """Test whether groups' networks differ, and where, by permutation and by posterior.

    The null hypothesis is that the groups share one network; their answer levels may differ.

    Parameters
    ----------
    data : DataFrame or path
        A row per respondent.
    by : str
        The column that holds the groups.
    groups : list or dict, optional
        The values to compare, or ``{label: values}`` to pool some. Differences are first minus
        second. Default: every value.
    items, focus : names or glob patterns, optional
        The nodes; and those of them to test and show, conditioning on all.
    missing, levels, types : for all items, or a dict by item or pattern
        Codes that are no answer; answers from low to high; "binary", "ordinal" or "continuous".
    weights, pair_by, cluster, strata : str, optional
        Columns of survey weights, of ids that match people across groups, and of the design.
    covariates : names, optional
        Columns to hold fixed.
    communities : dict, optional
        ``{label: items}``, for bridge centralities and colours.
    edges : pairs of names, optional
        Test only these edges.
    method : "both", "permutation" or "bayes"
    correlation : "auto" or "pearson"
    gamma : float, optional
        The EBIC's weight on sparsity: 0.5, or 0.25 for an Ising model. 0 gives the BIC.
    rule : "and" or "or"
        Whether an Ising edge needs both of its regressions, or either.
    permutations : int
    scheme : "aligned" or "plain"
        "plain" is the published label shuffle, which errs when answer levels differ.
    adjust : "fdr", "holm" or "bh"
    priors : Priors, dict or "independent", optional
    draws : int, optional
        A fixed number per chain. Default: 1,000, from a run that extends itself to convergence.
    chains : int
    alpha : float
        The false-discovery rate that both engines aim at.
    rope : float, optional
        A difference no larger than this is negligible: 0.05, or 0.2 log odds for an Ising model.
    ci_prob : float
    rng : int or Generator, optional
    n_jobs : int
        Changes the time taken and no number.
    progress : bool, optional
        Default: show bars in a terminal or a notebook.

    Examples
    --------
    >>> import bayesnet as bn
    >>> data, truth = bn.simulate([300, 300], items=6, differences=1, rng=1)
    >>> bn.compare(data, by="group", items="q*", rng=1).edges.shape
    (15, 17)
    """
    if by is None:
        raise InputError("by= must name the column of groups. For one network, use bn.estimate.")
    sample = prepare(
        data, by, groups=groups, items=items, focus=focus, missing=missing, levels=levels,
        types=types, weights=weights, pair_by=pair_by, cluster=cluster, strata=strata,
        covariates=covariates, communities=communities, edges=edges,
    )  # fmt: skip
    settings = make_settings(
        sample, method=method, correlation=correlation, gamma=gamma, rule=rule,
        permutations=permutations, scheme=scheme, adjust=adjust, draws=draws, chains=chains,
        alpha=alpha, rope=rope, ci_prob=ci_prob, rng=rng,
    )  # fmt: skip
    resolved = resolve_priors(priors, sample, settings.model)
    record = run_comparison(sample, settings, resolved, make_running(n_jobs, progress))
    warn_of(record.notes, record.sampling)
    return Comparison.of(record, resolved)


def overview(
    data: Data,
    by: str | Sequence[str],
    *,
    priors: PriorsLike = None,
    n_jobs: int | None = -1,
    progress: bool | None = None,
    **options: Unpack[_CompareOptions],
) -> Overview:
    """One comparison for each grouping column in `by`, and the table that sums them up.

    The options are those of `compare`, except that `groups` is ``{column: groups}``. A covariate
    is left out of the comparison in which it is the grouping column.
    """
    given: Mapping[str, Any] = options
    method = {name: given[name] for name in given if name in MethodOptions.__annotations__}
    survey = {name: given[name] for name in given if name not in method}
    plans = {}
    for column, sample in overview_samples(data, by, survey).items():
        settings = make_settings(sample, **method)
        plans[column] = sample, settings, resolve_priors(priors, sample, settings.model)
    running, comparisons = make_running(n_jobs, progress), {}
    for column, (sample, settings, resolved) in plans.items():
        record = run_comparison(sample, settings, resolved, running)
        warn_of(record.notes, record.sampling)
        comparisons[column] = Comparison.of(record, resolved)
    return Overview(overview_table(comparisons), comparisons)


def estimate(
    data: Data,
    *,
    correlation: str = "auto",
    gamma: float | None = None,
    rule: str = "and",
    **survey: Unpack[SurveyOptions],
) -> Network:
    """One lasso network, selected by EBIC, from all rows. The options are those of `compare`."""
    sample = prepare(data, **survey)
    settings = make_settings(
        sample, method="permutation", correlation=correlation, gamma=gamma, rule=rule, rng=0
    )
    network = estimate_network(sample, settings)
    notes = (*sample.notes, *network.notes)
    warn_of(notes)
    return wrap(Network, network, notes=notes, source=(sample, settings))


def posterior(
    data: Data,
    *,
    correlation: str = "auto",
    priors: PriorsLike = None,
    draws: int | None = None,
    chains: int = 4,
    rope: float | None = None,
    ci_prob: float = 0.95,
    rng: Seed = None,
    n_jobs: int | None = -1,
    progress: bool | None = None,
    **survey: Unpack[SurveyOptions],
) -> Posterior:
    """The posterior of one network, from all rows. The options are those of `compare`."""
    sample = prepare(data, **survey)
    settings = make_settings(
        sample, method="bayes", correlation=correlation, draws=draws, chains=chains,
        rope=rope, ci_prob=ci_prob, rng=rng,
    )  # fmt: skip
    resolved = resolve_priors(priors, sample, settings.model)
    record = single_posterior(sample, settings, resolved, make_running(n_jobs, progress))
    warn_of(record.notes, record.sampling)
    return wrap(Posterior, record)


def polychoric(
    data: Data,
    *,
    items: Any = None,
    missing: Any = None,
    levels: Any = None,
    types: Any = None,
    weights: str | None = None,
) -> pd.DataFrame:
    """Pairwise latent correlations: polychoric, or polyserial or Pearson as a pair needs.

    The matrix is not repaired, so it may not be positive definite.
    """
    sample = prepare(
        data, items=items, missing=missing, levels=levels, types=types, weights=weights
    )
    warn_of(sample.notes)
    matrix = correlate(sample.answers, sample.categories, sample.weights)
    return pd.DataFrame(matrix, sample.names, sample.names)


def load(path: str | os.PathLike[str]) -> Comparison:
    """Open a file written by `Comparison.save`."""
    return Comparison.of(storage.load(path))


def power(
    network: ArrayLike,
    *,
    sizes: int | Sequence[int],
    difference: float | Sequence[float] | None = None,
    edge: Sequence[str | int] | None = None,
    model: str = "ordinal",
    categories: int | Sequence[int] = 5,
    ceiling: float = 0.0,
    gamma: float | None = None,
    alpha: float = 0.05,
    target: float = 0.8,
    simulations: int = 200,
    rng: Seed = None,
    n_jobs: int | None = -1,
    progress: bool | None = None,
) -> Check:
    """Plan a study of two groups that share a stated network, but for one edge.

    Parameters
    ----------
    network
        Partial correlations, or log odds for ``model="ising"``, items by items.
    sizes
        The people in each group: one number or two. The sizes needed keep their ratio.
    difference
        One or more differences of interest. By default 0.2, or 1 in log odds.
    edge
        The two items of the edge that differs: a DataFrame's labels, or an array's positions.
        By default, power is averaged over all edges.
    categories, ceiling
        The answer scale, as in `simulate`.
    target, simulations
        The power wanted, and the simulated studies behind each point of a curve.
    """
    record = stated_power(
        network, sizes=sizes, difference=difference, edge=edge, model=model, categories=categories,
        ceiling=ceiling, gamma=gamma, alpha=alpha, target=target, simulations=simulations,
        rng=np.random.default_rng(seed_from(rng)), running=make_running(n_jobs, progress),
    )  # fmt: skip
    return wrap(Check, record)
