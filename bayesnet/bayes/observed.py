"""The answers as an observed variable, with a density and a way to draw them."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pymc as pm
import pytensor
import pytensor.tensor as pt
from pymc.logprob.abstract import _logprob  # PyMC's documented hook for new distributions
from pytensor.graph.replace import graph_replace
from pytensor.raise_op import Assert
from pytensor.tensor.random.op import RandomVariable

from bayesnet.errors import BayesnetWarning
from bayesnet.families.posterior.model import PosteriorModel
from bayesnet.numerics.arrays import Floats

_NOT_DEFINITE = (
    "Some draws of edge_weight are not positive definite networks, so their answers are NaN. "
    "PyMC's forward sampling cannot keep to that restriction: drop those draws. For prior draws "
    "that keep to it, see 'Predicting answers' in the manual."
)


@dataclass(frozen=True, eq=False, repr=False)
class _Source:
    model: PosteriorModel
    inputs: dict[str, Any]  # the model's variables that `density` is a function of
    density: Any


class _AnswersRV(RandomVariable):
    """The whole table is one observation, so that no one takes terms with latent values in them
    for each respondent's likelihood.

    ``pm.CustomDist`` would register a new class for each model, and so never free its data.
    """

    __props__ = (*RandomVariable.__props__, "source")  # type: ignore[assignment]

    def __init__(self, source: _Source, **properties: Any) -> None:
        self.source = source
        super().__init__(**properties)

    def __str__(self) -> str:
        return "answers"

    def rng_fn(self, rng: np.random.Generator, *args: Any, **kwargs: Any) -> Floats:
        model, given = self.source.model, dict(zip(self.source.inputs, args, strict=False))
        weights = np.array(given["edge_weight"], float)
        if not all(map(model.exists, weights)):
            warnings.warn(_NOT_DEFINITE, BayesnetWarning, stacklevel=1)
            return np.full(model.sample.answers.shape, np.nan)
        thresholds = given.get("thresholds", [None] * len(weights))
        drawn = [model.draw_answers(g, weights[g], thresholds[g], rng) for g in range(len(weights))]
        return np.ascontiguousarray(np.vstack(drawn), float)


@_logprob.register(_AnswersRV)
def _log_density(op: _AnswersRV, values: Any, rng: Any, size: Any, *inputs: Any, **_: Any) -> Any:
    source, answers = op.source, pt.as_tensor(op.source.model.sample.answers)
    renamed = dict(zip(source.inputs.values(), inputs, strict=True))
    same = (pt.eq(values[0], answers) | (pt.isnan(values[0]) & pt.isnan(answers))).all()
    check = Assert("This density holds only for the answers that the model was built with.")
    return check(graph_replace(source.density, renamed, strict=False), same)


def observe_answers(model: pm.Model, source: PosteriorModel, density: Any, reads: list[Any]) -> Any:
    """Add ``answers`` to `model`. `reads` lists the variables that the likelihood declared."""
    inputs = {variable.name: variable for variable in reads}
    rows, items = source.sample.answers.shape
    axes = (",".join(f"{name}{axis}" for axis in range(v.ndim)) for name, v in inputs.items())
    signature = f"({'),('.join(axes)})->({rows},{items})"
    op = _AnswersRV(
        _Source(source, inputs, density), name="answers", signature=signature, dtype="float64"
    )
    rv = op.make_node(pytensor.shared(np.random.default_rng()), None, *reads).default_output()
    # As a tensor, so that PyMC does not impute the missing answers, which the density sums over.
    observed = pt.as_tensor(source.sample.answers)
    return model.register_rv(rv, "answers", observed=observed, dims=("respondent", "item"))
