"""The unsampled model, for people who want to change it."""

import numpy as np

from bayesnet.bayes.fit import edge_prior_for
from bayesnet.bayes.model import NetworkModel, assemble_model
from bayesnet.bayes.priors import resolve_priors
from bayesnet.bayes.wide import sparse_likelihood
from bayesnet.declaring import takes
from bayesnet.numerics.parallel import Running
from bayesnet.options import ModelCall, SurveyOptions
from bayesnet.results import warn_of
from bayesnet.settings import make_settings
from bayesnet.survey import prepare


@takes(ModelCall)
def build_model(given: ModelCall) -> NetworkModel:
    """The sparse model of `bayesnet.compare` as a ``pm.Model``; of one group without `by`.

    Where the likelihood is a calibrated approximation (a complex design, or more than ten yes/no
    items), its first stage is run here, with `rng`.

    Returns
    -------
    NetworkModel

    Examples
    --------
    >>> with bn.bayes.build_model(data, by="group", items="q*"):  # doctest: +SKIP
    ...     idata = pm.sample(step=bn.bayes.NetworkStep(), var_names=["edge_weight", "own_sd"])
    """
    sample = prepare(given.data, given.by, **given.those_of(SurveyOptions))
    settings = make_settings(sample, given.rng, method="bayes", correlation=given.correlation)
    resolved = resolve_priors(given.priors, sample, settings.model)
    warn_of(sample.notes)
    stream = np.random.default_rng(settings.seed)
    likelihood, _ = sparse_likelihood(sample, settings, stream, Running())
    return assemble_model(sample, settings.model, edge_prior_for(sample, resolved), likelihood)
