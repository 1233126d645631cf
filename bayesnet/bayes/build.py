"""The unsampled model, for people who want to change it."""

import numpy as np

from bayesnet.bayes.fit import edge_prior_for, sparse_likelihood
from bayesnet.bayes.model import NetworkModel, assemble_model
from bayesnet.bayes.priors import resolve_priors
from bayesnet.communities import with_pooled_communities
from bayesnet.declaring import takes
from bayesnet.numerics.parallel import Running
from bayesnet.options import DataOptions, ModelCall
from bayesnet.results import warn_of
from bayesnet.settings import make_settings
from bayesnet.survey import prepare
from bayesnet.survey.coding.focus import is_auto


@takes(ModelCall)
def build_model(given: ModelCall) -> NetworkModel:
    """The sparse model of `bayesnet.compare` as a ``pm.Model``; of one group without `by`.

    Under a complex design, or with more than ten yes/no items, the likelihood is the calibrated
    approximation, whose density any sampler can use. Its first stage is run here, with `rng`.

    Returns
    -------
    NetworkModel
        Unsampled, with the observed variable ``answers``. PyMC's predictive functions draw it.

    References
    ----------
    Mitchell, T. J., & Beauchamp, J. J. (1988). Bayesian variable selection in linear regression.
    Journal of the American Statistical Association, 83, 1023-1032.

    Albert, J. H., & Chib, S. (1993). Bayesian analysis of binary and polychotomous response data.
    Journal of the American Statistical Association, 88, 669-679.

    Examples
    --------
    >>> import pymc as pm
    >>> import bayesnet as bn
    >>> data, _ = bn.simulate([50, 50], items=3, rng=1)
    >>> with bn.bayes.build_model(data, "group"):
    ...     idata = pm.sample(
    ...         100, tune=100, chains=2, cores=1, step=bn.bayes.NetworkStep(), quiet=True,
    ...         var_names=["edge_weight", "thresholds", "own_sd"], random_seed=1,
    ...     )
    >>> idata["posterior"]["edge_weight"].shape
    (2, 100, 2, 3)
    """
    sample = prepare(given.data, given.by, **given.those_of(DataOptions))
    settings = make_settings(sample, given.rng, method="bayes", correlation=given.correlation)
    if is_auto(given.communities):
        sample = with_pooled_communities(sample, settings)
    resolved = resolve_priors(given.priors, sample, settings.model)
    warn_of(sample.notes)
    stream = np.random.default_rng(settings.seed)
    likelihood, _ = sparse_likelihood(sample, settings, stream, Running(), tempered=False)
    edge_prior = edge_prior_for(sample, settings, resolved)
    return assemble_model(sample, settings.family, edge_prior, likelihood)
