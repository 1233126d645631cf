"""The step method that PyMC calls."""

from typing import Any, ClassVar

import numpy as np
import pymc as pm
from pymc.step_methods.compound import BlockedStep
from pytensor.graph.traversal import ancestors

from bayesnet.bayes.edge_prior import Draw, Point
from bayesnet.bayes.model import NetworkModel
from bayesnet.bayes.transition import advance, sweeps_per_draw
from bayesnet.errors import InputError
from bayesnet.families.posterior import STATE
from bayesnet.messages import Option


class NetworkStep(BlockedStep):
    """Sample the edges, thresholds and latent values of a model from `build_model`.

    Variables that the user added are left to other samplers, which ``pm.sample`` assigns. A change
    that would make this step's updates wrong is refused.

    Parameters
    ----------
    vars : None
        The step picks its own variables.
    model : NetworkModel, optional
        By default, the model of the enclosing ``with`` block.
    sweeps : int, optional
        Sweeps over all variables for each recorded draw. By default from 1 to 8, the more the
        cheaper they are.
    rng : int or Generator, optional
        For stepping by hand. ``pm.sample`` gives each chain a stream of its own.
    blocked : bool
        PyMC passes it. The variables always move as one block.

    References
    ----------
    Neal, R. M. (2003). Slice sampling. Annals of Statistics, 31, 705-767.

    Examples
    --------
    >>> import bayesnet as bn
    >>> data, _ = bn.simulate([50, 50], items=3, rng=1)
    >>> model = bn.bayes.build_model(data, "group")
    >>> point, _ = bn.bayes.NetworkStep(model=model, rng=1).step(model.initial_point())
    >>> point["own"].shape
    (2, 3)
    """

    name = "network"
    stats_dtypes_shapes: ClassVar[dict[str, Any]] = {}  # type: ignore[misc]
    latest: Draw  # of the last step, to spare a caller from evaluating the model's deterministics
    # Set by a caller that records no latent value, to spare translating them all at every step.
    carried: Point | None = None

    def __init__(
        self,
        vars: Any = None,
        *,
        model: pm.Model | None = None,
        sweeps: int | None = None,
        rng: Any = None,
        blocked: bool = True,
    ) -> None:
        model = pm.modelcontext(model)
        if not isinstance(model, NetworkModel) or not hasattr(model, "own_variables"):
            raise InputError(
                "NetworkStep needs the model as bn.bayes.build_model returned it, not a copy or a "
                "transformed one. State changes through ", Option("priors"),
                ", or use PyMC's own samplers.",
            )  # fmt: skip
        if vars is not None:
            raise InputError("NetworkStep picks its own variables. Call it without a list.")
        _refuse_unknown_terms(model)
        self.vars = [model.rvs_to_values[rv] for rv in model.own_variables]
        self.rng = np.random.default_rng(rng)
        self.sweeps = sweeps or sweeps_per_draw(model.likelihood)
        self._edge_prior, self._likelihood = model.edge_prior, model.likelihood
        self._custom = _compile_custom(model) if model.custom_parameters else None

    def step(self, point: Point) -> tuple[Point, list[dict[str, Any]]]:
        """Move once. ``pm.sample`` calls this for each draw.

        Parameters
        ----------
        point : dict
            The model's value variables, by name.

        Returns
        -------
        tuple
            The next point, and PyMC's list of sampler statistics, which is empty here.
        """
        values = self._custom(point) if self._custom else ()
        custom = dict(zip(self._edge_prior.custom, values, strict=True))
        for name, value in custom.items():
            if not _is_allowed(name, value):
                raise InputError(
                    f"The custom prior {name} took a value from {value.min():g} to {value.max():g}."
                    " Keep rates between 0 and 1, scales positive and means finite."
                )
        state = self.carried or self._likelihood.from_values(point)
        point, self.latest = advance(
            self._edge_prior, self._likelihood, point | state, custom, self.sweeps, self.rng
        )
        if not self.carried:
            point |= self._likelihood.to_values(point)
        point.pop(STATE, None)
        return point, [{}]


def _is_allowed(name: str, value: Any) -> bool:
    if name.endswith("_rate"):
        return bool(((value >= 0) & (value <= 1)).all())
    return bool(np.isfinite(value).all() and (name.endswith("_mean") or (value > 0).all()))


def _compile_custom(model: NetworkModel) -> Any:
    outputs = model.replace_rvs_by_values(list(model.custom_parameters.values()))
    function = model.compile_fn(
        outputs, inputs=model.value_vars, on_unused_input="ignore", mode="FAST_COMPILE"
    )
    values = function(model.initial_point())
    edges, groups = model.edge_prior.edges, model.edge_prior.groups
    for name, value in zip(model.custom_parameters, values, strict=True):
        per_group = [(groups, edges), (groups, 1)] if name == "own_mean" else []
        if value.shape not in [(), (1,), (edges,), *per_group]:
            raise InputError(
                f"The custom prior {name} has shape {value.shape}, which NetworkStep cannot "
                f"honour. Return one number, or one for each of the {edges} edges."
            )
    return function


def _refuse_unknown_terms(model: NetworkModel) -> None:
    """The step's conditionals are right only if nothing else in the model reads its variables."""
    own = set(model.own_variables)
    if model.own_answers is not None and model.own_answers not in model.observed_RVs:
        raise InputError("NetworkStep cannot honour the removal of 'answers'. Restore it.")
    terms = {f"prior {name}": [tensor] for name, tensor in model.custom_parameters.items()}
    terms |= {
        rv.name: rv.owner.inputs for rv in model.basic_RVs if rv not in {*own, model.own_answers}
    }
    terms |= {term.name: [term] for term in model.potentials}
    for name, graph in terms.items():
        if read := own.intersection(ancestors(graph, blockers=model.basic_RVs)):
            raise InputError(
                f"{name!r} depends on {sorted(rv.name for rv in read)}, which NetworkStep samples "
                "without knowing of it. State the change through ", Option("priors"),
                ", or leave out the step and use PyMC's own samplers.",
            )  # fmt: skip
