"""The unsampled model, for people who want to change it."""

from typing import Unpack

import numpy as np

from bayesnet.bayes.fit import edge_prior_for
from bayesnet.bayes.model import NetworkModel, assemble_model
from bayesnet.bayes.priors import PriorsLike, resolve_priors
from bayesnet.bayes.wide import sparse_likelihood
from bayesnet.numerics.parallel import Running
from bayesnet.options import Data, Seed, SurveyOptions, make_settings, warn_of
from bayesnet.survey import prepare


def build_model(
    data: Data,
    by: str | None = None,
    *,
    correlation: str = "auto",
    priors: PriorsLike = None,
    rng: Seed = None,
    **survey: Unpack[SurveyOptions],
) -> NetworkModel:
    """The sparse model of `bayesnet.compare` as a ``pm.Model``; of one group without `by`.

    Where the likelihood is a calibrated approximation (a complex design, or more than ten yes/no
    items), its first stage is run here, with `rng`.

    Examples
    --------
    >>> with bn.bayes.build_model(data, by="group", items="q*"):  # doctest: +SKIP
    ...     idata = pm.sample(step=bn.bayes.NetworkStep(), var_names=["edge_weight", "own_sd"])
    """
    sample = prepare(data, by, **survey)
    settings = make_settings(sample, method="bayes", correlation=correlation, rng=rng)
    resolved = resolve_priors(priors, sample, settings.model)
    warn_of(sample.notes)
    stream = np.random.default_rng(settings.seed)
    likelihood, _ = sparse_likelihood(sample, settings, stream, Running())
    return assemble_model(sample, settings.model, edge_prior_for(sample, resolved), likelihood)
