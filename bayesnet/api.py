"""The public functions. Each checks its input and calls the layers below."""

from dataclasses import replace

import pandas as pd

from bayesnet.bayes.priors import resolve_priors
from bayesnet.checks.power import PowerCheck, stated_power
from bayesnet.comparison.networks import estimate_network, matrix_network
from bayesnet.comparison.overview import overview_samples, overview_table
from bayesnet.comparison.run import run_comparison
from bayesnet.comparison.single import single_posterior
from bayesnet.declaring import takes
from bayesnet.errors import InputError
from bayesnet.families.estimator import Fit
from bayesnet.families.latent_normal.estimation.estimator import latent_correlations, matrix_fit
from bayesnet.messages import Option
from bayesnet.numerics.parallel import Running
from bayesnet.options import (
    CompareCall,
    DataOptions,
    EstimateCall,
    MethodOptions,
    OverviewCall,
    PolychoricCall,
    PosteriorCall,
    PowerCall,
    RunOptions,
    SampleOptions,
)  # fmt: skip
from bayesnet.resampling.communities import find_communities
from bayesnet.results import Communities, Comparison, Network, Overview, Posterior, warn_of
from bayesnet.settings import Settings, make_running, make_settings
from bayesnet.survey import prepare
from bayesnet.survey.coding.focus import is_auto
from bayesnet.survey.matrices import prepare_matrix
from bayesnet.survey.sample import Sample


@takes(CompareCall)
def compare(given: CompareCall) -> Comparison:
    """Test whether groups' networks differ, and where, by permutation and by posterior.

    The null hypothesis is that the groups share one network; their answer levels may differ. The
    model follows from the item types: an Ising model if all are yes/no, and otherwise partial
    correlations between latent normal attitudes.

    Returns
    -------
    Comparison
        Print it for the answer. Its tables hold both engines' numbers, and a verdict on each edge.

    References
    ----------
    van Borkulo, C. D., et al. (2023). Comparing network structures on three aspects: A permutation
    test. Psychological Methods, 28(6), 1273-1285.

    Examples
    --------
    >>> import bayesnet as bn
    >>> data, truth = bn.simulate([600, 600], items=4, differences=1, difference=0.4, rng=1)
    >>> result = bn.compare(data, by="group", items="q*", permutations=200, rng=1)
    >>> found = result.edges.query("verdict == 'both'")
    >>> len(found), len(found.merge(truth.differences))
    (1, 1)
    """
    if given.by is None:
        raise InputError(Option("by"), " must name the groups' column. For one, use bn.estimate.")
    sample = prepare(given.data, given.by, **given.those_of(DataOptions))
    settings = make_settings(sample, given.rng, **given.those_of(MethodOptions))
    sample, found = _communities(given, sample, settings)
    priors = resolve_priors(given.priors, sample, settings.model)
    result = run_comparison(sample, settings, priors, make_running(given), given.statistics)
    warn_of(result.notes, result.sampling)
    return replace(result, communities=found)


@takes(OverviewCall)
def overview(given: OverviewCall) -> Overview:
    """One comparison for each grouping column, and the table that sums them up.

    Every column is checked before any is analysed. A covariate is left out of the comparison in
    which it is the grouping column. Nothing is corrected across the comparisons.

    Returns
    -------
    Overview

    References
    ----------
    See `compare`.

    Examples
    --------
    >>> import bayesnet as bn
    >>> poll = bn.simulated_poll().data.dropna()
    >>> found = bn.overview(
    ...     poll, ["gender", "age_group"], items="Q13*", method="permutation", permutations=20
    ... )
    >>> list(found.table["by"])
    ['gender', 'age_group']
    """
    running, plans, found, comparisons = make_running(given), {}, {}, {}
    for column, sample in overview_samples(given).items():
        settings = make_settings(sample, given.rng, **given.those_of(MethodOptions))
        sample, found[column] = _communities(given, sample, settings)
        plans[column] = sample, settings, resolve_priors(given.priors, sample, settings.model)
    for column, plan in plans.items():
        result = run_comparison(*plan, running, given.statistics)
        comparisons[column] = replace(result, communities=found[column])
        warn_of(result.notes, result.sampling)
    return Overview(overview_table(comparisons), comparisons)


@takes(EstimateCall)
def estimate(given: EstimateCall) -> Network:
    """One lasso network from all rows, with its penalty selected by the extended BIC.

    With `n`, the data are a published correlation matrix: a frame, an array or a file, in any of
    the forms that `read_correlations` takes.

    Returns
    -------
    Network

    References
    ----------
    Foygel, R., & Drton, M. (2010). Extended Bayesian information criteria for Gaussian graphical
    models. Advances in Neural Information Processing Systems, 23, 604-612.

    van Borkulo, C. D., et al. (2014). A new method for constructing networks from binary data.
    Scientific Reports, 4, 5918.

    Examples
    --------
    >>> import bayesnet as bn
    >>> data, _ = bn.simulate([500], items=5, rng=1)
    >>> bn.estimate(data, items="q*").matrix.shape
    (5, 5)
    >>> bn.estimate([[1], [0.5, 1], [0.25, 0.5, 1]], n=400).hub
    'V2'
    """
    method = given.those_of(MethodOptions) | {"method": "permutation"}
    if given.n is None:
        sample = prepare(given.data, **given.those_of(DataOptions))
        settings = make_settings(sample, 0, **method)
        sample, found = _communities(given, sample, settings)
        network = estimate_network(sample, settings)
    else:
        sample, correlations = prepare_matrix(given)
        settings = make_settings(sample, 0, **method)
        fit = matrix_fit(correlations, given.n, settings.gamma)
        sample, found = _communities(given, sample, settings, [fit])
        network = matrix_network(sample, settings, fit)
    warn_of(network.notes)
    return replace(network, communities=found)


@takes(PosteriorCall)
def posterior(given: PosteriorCall) -> Posterior:
    """The posterior of one network, from all rows.

    A fit with a spike-and-slab prior says which edges are present, and one with a wide prior how
    large they are.

    Returns
    -------
    Posterior

    References
    ----------
    Vehtari, A., et al. (2021). Rank-normalization, folding, and localization: An improved R-hat for
    assessing convergence of MCMC. Bayesian Analysis, 16(2), 667-718.

    Examples
    --------
    >>> import bayesnet as bn
    >>> data, _ = bn.simulate([300], items=4, rng=1)
    >>> found = bn.posterior(data, items="q*", rng=1)
    >>> len(found.edges), found.sampling.converged
    (6, True)
    """
    sample = prepare(given.data, **given.those_of(DataOptions))
    settings = make_settings(sample, given.rng, method="bayes", **given.those_of(MethodOptions))
    sample, found = _communities(given, sample, settings)
    priors = resolve_priors(given.priors, sample, settings.model)
    result = single_posterior(sample, settings, priors, make_running(given))
    warn_of(result.notes, result.sampling)
    return replace(result, communities=found)


@takes(PolychoricCall)
def polychoric(given: PolychoricCall) -> pd.DataFrame:
    """Latent correlations: polychoric, or polyserial or Pearson as a pair needs.

    Those of an item that was asked according to other answers are corrected for that selection.

    Returns
    -------
    DataFrame
        Items by items. It is not repaired, so it may not be positive definite.

    References
    ----------
    Olsson, U. (1979). Maximum likelihood estimation of the polychoric correlation coefficient.
    Psychometrika, 44(4), 443-460.

    Examples
    --------
    >>> import bayesnet as bn
    >>> data, _ = bn.simulate([5000], network=[[0, 0.5], [0.5, 0]], rng=1)
    >>> print(bn.polychoric(data, items="q*").loc["q1", "q2"].round(1))
    0.5
    """
    sample = prepare(given.data, **given.those_of(DataOptions))
    matrix, notes = latent_correlations(sample, given.pairwise)
    warn_of([*sample.notes, *notes])
    return pd.DataFrame(matrix, sample.names, sample.names)


@takes(PowerCall)
def power(given: PowerCall) -> PowerCheck:
    """Plan a study of two groups that share a stated network, but for one edge.

    Studies are simulated, and put through the lasso and the default decision rule of the
    permutation test. `sizes` is required.

    Returns
    -------
    PowerCheck
        Power curves, the smallest difference that can be found, and the sizes needed.

    References
    ----------
    See `compare`.

    Examples
    --------
    >>> import bayesnet as bn
    >>> chain = [[0, 0.3, 0], [0.3, 0, 0.3], [0, 0.3, 0]]
    >>> list(bn.power(chain, sizes=300, difference=0.3, simulations=20, rng=1).tables)
    ['power', 'detectable', 'sizes']
    """
    return stated_power(given)


def _communities(
    given: SampleOptions, sample: Sample, settings: Settings, fits: list[Fit] | None = None
) -> tuple[Sample, Communities | None]:
    if not is_auto(given.communities):
        return sample, None
    running = make_running(given) if isinstance(given, RunOptions) else Running(1)
    return find_communities(sample, settings, running, fits)
