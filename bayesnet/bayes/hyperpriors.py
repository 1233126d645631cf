"""PyMC's samplers for the variables of a user's priors."""

from typing import Any

import pymc as pm
from pymc.step_methods.compound import Competence, CompoundStep
from pytensor.gradient import NullTypeGradError

from bayesnet.bayes.model import NetworkModel
from bayesnet.bayes.step import NetworkStep
from bayesnet.families.posterior import Point


def with_hyperprior_steps(step: NetworkStep, model: NetworkModel) -> Any:
    """`step`, followed by a sampler for any variable that it leaves.

    The likelihood is constant for those, so they see only the prior, and their cost does not grow
    with the respondents.
    """
    by_method: dict[Any, list[Any]] = {}
    for rv in model.prior.free_RVs:
        if rv not in model.own_variables:
            by_method.setdefault(_method(model.prior, rv), []).append(rv)
    others = [method(variables, model=model.prior) for method, variables in by_method.items()]
    return _ThenOnPrior([step, *others], model.prior) if others else step


def _method(prior: pm.Model, rv: Any) -> Any:
    if not rv.dtype.startswith("float"):
        gibbs = (pm.BinaryGibbsMetropolis, pm.CategoricalGibbsMetropolis)
        return next((m for m in gibbs if m.competence(rv) == Competence.IDEAL), pm.Metropolis)
    try:
        prior.dlogp([rv])
    except (NotImplementedError, NullTypeGradError):
        return pm.Slice
    return pm.NUTS


class _ThenOnPrior(CompoundStep):
    """All methods but the first are given only the prior's part of the point."""

    def __init__(self, methods: list[Any], prior: pm.Model) -> None:
        super().__init__(methods)
        self._names = [variable.name for variable in prior.value_vars]

    def step(self, point: Point) -> tuple[Point, list[dict[str, Any]]]:
        point, stats = self.methods[0].step(point)
        for method in self.methods[1:]:
            moved, more = method.step({name: point[name] for name in self._names})
            point, stats = point | moved, stats + more
        return point, stats
