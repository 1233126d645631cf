"""The PyMC model: an edge prior and a likelihood, with named dimensions."""

import inspect
import threading
import traceback
import warnings
from typing import Any

import pymc as pm
import pytensor.tensor as pt
from pytensor.graph.traversal import ancestors
from pytensor.tensor.sharedvar import TensorSharedVariable

from bayesnet.bayes.coordinates import coordinates
from bayesnet.bayes.edge_prior import EdgePrior
from bayesnet.bayes.observed import observe_answers
from bayesnet.errors import BayesnetWarning
from bayesnet.families.family import Family
from bayesnet.families.posterior import Likelihood
from bayesnet.survey.sample import Sample

# PyTensor sets and restores process-wide flags as it builds or compiles a graph, so two threads
# doing that at once would restore each other's. Stepping needs no such care.
GRAPH_WORK = threading.RLock()


class NetworkModel(pm.Model):
    """An ordinary ``pm.Model`` that remembers its parts, so that `NetworkStep` can sample it.

    `build_model` makes it. Its observed variable is ``answers``.

    Attributes
    ----------
    survey : Sample
        The coded answers. ``survey.items`` has each item's name, wording and community, and
        ``survey.group`` each respondent's group.

    Examples
    --------
    >>> import bayesnet as bn
    >>> model = bn.bayes.build_model(bn.simulate([50, 50], items=3, rng=1).data, "group")
    >>> model.coords["edge"]
    ('q1 -- q2', 'q1 -- q3', 'q2 -- q3')
    """

    survey: Sample
    edge_prior: EdgePrior
    likelihood: Likelihood
    prior: pm.Model  # the edge prior and the user's hyperpriors, without the likelihood
    custom_parameters: dict[str, Any]  # prior parameters that are tensors of the user's
    own_variables: list[Any]  # the free variables that the step samples
    own_answers: Any = None
    _built_logp: tuple[Any, Any] = (None, None)

    @property
    def basic_RVs(self) -> list[Any]:
        """The free and observed variables."""
        variables = super().basic_RVs
        # Predicting from a trace, PyMC redraws from the prior each of these that the trace lacks,
        # and all that follows from it. Results keep edge_weight and thresholds but not their many
        # parts, so the kept draws would silently give way to prior ones.
        callers = (frame.f_code for frame, _ in traceback.walk_stack(inspect.currentframe()))
        if self.own_answers is None or pm.sample_posterior_predictive.__code__ not in callers:
            return variables
        parts = set(ancestors(self.own_answers.owner.inputs))
        if any(isinstance(part, TensorSharedVariable) for part in parts):
            warnings.warn(_MUTABLE_PRIOR, BayesnetWarning, stacklevel=1)
        return [variable for variable in variables if variable not in parts]

    def logp(self, *args: Any, **kwargs: Any) -> Any:
        """The log density, as for any ``pm.Model``."""
        if args or kwargs:
            return super().logp(*args, **kwargs)
        # pm.sample builds the whole graph on every call, which would cost more than a short chain.
        terms = (*self.basic_RVs, *self.potentials, *self.rvs_to_transforms.values())
        if self._built_logp[0] != tuple(map(id, terms)):
            self._built_logp = tuple(map(id, terms)), super().logp()
        return self._built_logp[1]


_MUTABLE_PRIOR = (
    "A custom prior reads pm.Data or a dimension of your own. Unless the trace holds the same "
    "values, PyMC predicts from the prior instead. Use plain arrays and shapes in that prior."
)


def assemble_model(
    sample: Sample, family: Family, edge_prior: EdgePrior, likelihood: Likelihood
) -> NetworkModel:
    with GRAPH_WORK, NetworkModel() as model:
        sizes = {"respondent": len(sample.answers), **likelihood.sizes}
        labels = coordinates(sample, family.model) | {name: range(n) for name, n in sizes.items()}
        for name, values in labels.items():
            # PyMC redraws what has a dimension that can be resized and that a trace lacks.
            model.add_coord(name, values, length=pt.constant(len(values), dtype="int64"))
        with NetworkModel() as prior:
            prior.survey = sample
            weights, model.custom_parameters = edge_prior.declare(prior)
        weights = pm.Deterministic("edge_weight", weights, dims=("group", "edge"))
        density = likelihood.declare(weights)
        declared = [v for v in model.unobserved_RVs if v.name not in prior.named_vars]
        if density is not None:
            model.own_answers = observe_answers(model, family.posterior(sample), density, declared)
    model.survey, model.edge_prior, model.likelihood = sample, edge_prior, likelihood
    model.prior = prior
    model.own_variables = [
        rv for rv in model.free_RVs if rv.name in edge_prior.names or rv in declared
    ]
    return model
