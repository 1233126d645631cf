"""The PyMC model: an edge prior and a likelihood, with named dimensions."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pymc as pm

from bayesnet.bayes.coordinates import coordinates
from bayesnet.bayes.edge_prior import EdgePrior
from bayesnet.families.posterior import Likelihood
from bayesnet.settings import Model
from bayesnet.survey.sample import Sample


class NetworkModel(pm.Model):
    """An ordinary ``pm.Model`` that remembers its parts, so that `NetworkStep` can sample it."""

    survey: Sample
    edge_prior: EdgePrior
    likelihood: Likelihood
    custom_parameters: dict[str, Any]  # prior parameters that are tensors of the user's
    own_variables: list[Any]  # the free variables that the step samples
    own_potentials: list[Any]
    prior_terms: list[Any]  # the edge prior's variables, and the user's hyperpriors
    _built_logp: tuple[Any, Any] = (None, None)
    _prior_only = False

    @contextmanager
    def prior_only(self) -> Iterator[None]:
        """Leave the likelihood out of `logp`. It is constant for samplers of hyperpriors."""
        self._prior_only = True
        try:
            yield
        finally:
            self._prior_only = False

    def logp(self, *args: Any, **kwargs: Any) -> Any:
        if args or kwargs:
            return super().logp(*args, **kwargs)
        if self._prior_only:
            return super().logp(self.prior_terms)
        # pm.sample builds the whole graph on every call, which would cost more than a short chain.
        terms = (*self.basic_RVs, *self.potentials, *self.rvs_to_transforms.values())
        if self._built_logp[0] != tuple(map(id, terms)):
            self._built_logp = tuple(map(id, terms)), super().logp()
        return self._built_logp[1]


def assemble_model(
    sample: Sample, kind: Model, edge_prior: EdgePrior, likelihood: Likelihood
) -> NetworkModel:
    with NetworkModel(coords=coordinates(sample, kind)) as model:
        model.survey, model.edge_prior, model.likelihood = sample, edge_prior, likelihood
        weights, model.custom_parameters = edge_prior.declare(model)
        model.prior_terms = [*model.basic_RVs, *model.potentials]
        likelihood.declare(model, pm.Deterministic("edge_weight", weights, dims=("group", "edge")))
    model.own_potentials = [term for term in model.potentials if term not in model.prior_terms]
    model.own_variables = [
        rv for rv in model.free_RVs if rv.name in edge_prior.names or rv not in model.prior_terms
    ]
    return model
