"""The priors on edges, as users state them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from bayesnet.declaring import impossible
from bayesnet.errors import InputError
from bayesnet.families import family_of
from bayesnet.numerics.arrays import to_edges
from bayesnet.options import PriorsLike
from bayesnet.survey.sample import Sample


@dataclass(frozen=True)
class Beta:
    """A rate that is learnt from all edges together, under a beta prior.

    Parameters
    ----------
    a, b : float
        Positive shapes. The prior mean is ``a / (a + b)``.

    Examples
    --------
    >>> import bayesnet as bn
    >>> rare_differences = bn.Priors(differs_rate=bn.Beta(1, 19))
    """

    a: float
    b: float


@dataclass(frozen=True)
class LogNormal:
    """A scale that is learnt from all edges together.

    Parameters
    ----------
    median : float
        In the edges' own units.
    spread : float
        The SD of its logarithm.

    Examples
    --------
    >>> import bayesnet as bn
    >>> small_differences = bn.Priors(own_sd=bn.LogNormal(0.05, 0.4))
    """

    median: float
    spread: float


@dataclass(frozen=True)
class NotSaved:
    """In a loaded result's priors, a parameter that its file could not hold, such as a function."""

    description: str


@dataclass(frozen=True, eq=False)
class Priors:
    """The prior ``weight[group, edge] = present * shared + differs * own[group]``.

    `present` and `differs` are Bernoulli; `shared` is Student-t and `own` normal. Each parameter
    may be a number, an array with a value per edge, an items-by-items DataFrame, or a function that
    takes the PyMC model under construction and returns a tensor. A rate may also be a `Beta`, and a
    scale a `LogNormal`. Values are in the edges' own units; None is the model's default.

    Parameters
    ----------
    structure : "shared" or "independent"
        "independent" drops the shared part, so `differs_rate` and `own_sd` then describe each
        group's whole network. It shrinks a smaller group harder, which can read as a difference.
    present_rate, differs_rate
        The probabilities of the inclusion indicators `present` and `differs`.
    shared_sd, own_sd
        The scales of `shared` and `own`.
    shared_df : float
        The degrees of freedom of `shared`; ``math.inf`` makes it normal. Real networks have many
        small edges and a few large ones, which a normal slab would hand to the `differs` part.
    shared_mean, own_mean
        Their centres. `own_mean` may also have shape (group, edge).

    References
    ----------
    George, E. I., & McCulloch, R. E. (1993). Variable selection via Gibbs sampling. Journal of the
    American Statistical Association, 88(423), 881-889.

    Examples
    --------
    >>> import bayesnet as bn
    >>> bn.Priors(own_sd=0.2).describe()
    'shared-plus-differences spike-and-slab priors (own_sd 0.2)'
    """

    structure: Literal["shared", "independent"] = "shared"
    present_rate: Any = None
    differs_rate: Any = None
    shared_sd: Any = None
    own_sd: Any = None
    shared_mean: Any = None
    own_mean: Any = None
    shared_df: float | None = None

    def describe(self) -> str:
        """The priors in words, for the methods paragraph."""
        stated = ((name, getattr(self, name)) for name in (*PARAMETERS, "shared_df"))
        kind = "shared-plus-differences" if self.structure == "shared" else "independent"
        details = "; ".join(f"{name} {described(x)}" for name, x in stated if x is not None)
        return f"{kind} spike-and-slab priors ({details})"


def described(value: Any) -> str:
    """One parameter of `Priors` in words."""
    match value:
        case NotSaved(description):
            return description
        case Beta(a, b):
            return f"Beta({a:g}, {b:g})"
        case LogNormal(median, spread):
            return f"log-normal (median {median:g}, log SD {spread:g})"
        case _ if callable(value):
            return "a custom hyperprior"
    return f"{value:g}" if np.ndim(value) == 0 else "set per edge"


# In the order of the kernels' table of prior parameters.
PARAMETERS = ("present_rate", "differs_rate", "shared_sd", "own_sd", "shared_mean", "own_mean")
SHARED_PART = ("present_rate", "shared_sd", "shared_mean", "shared_df")
OWN_PART = ("differs_rate", "own_sd", "own_mean")
ANY_RATE = Beta(1, 1)  # the default itself, which a user's equal prior is not
DIFFERS_RATE, DIFFERENCE_SD = Beta(1, 4), 0.12


def resolve_priors(priors: PriorsLike, sample: Sample, model: str) -> Priors:
    """Check the priors and fill in defaults. A part that the model lacks is left as None."""
    priors = _as_priors(priors)
    unit, independent = family_of(model).unit, priors.structure == "independent"
    edges, differences = LogNormal(0.12 * unit, 0.7), LogNormal(DIFFERENCE_SD * unit, 0.4)
    defaults = {
        # Pooled groups together pin the shared edges down, and a spike there only slows the chains.
        "present_rate": 1.0 if sample.is_pooled else ANY_RATE,
        "differs_rate": Beta(1, 1) if independent else DIFFERS_RATE,
        "shared_sd": edges,
        "own_sd": edges if independent else differences,
        "shared_mean": 0.0,
        "own_mean": 0.0,
        "shared_df": 2.0,
    }
    absent = SHARED_PART if independent else OWN_PART if len(sample.group_labels) == 1 else ()
    values: dict[str, Any] = {}
    for name, default in defaults.items():
        value = getattr(priors, name)
        if name not in absent:
            values[name] = default if value is None else _checked(name, value, sample)
        elif value is not None:
            reason = "independent priors have no shared part" if independent else "one group"
            raise InputError(f"The prior {name} would have no effect here ({reason}). Remove it.")
    return replace(priors, **values)


def _as_priors(priors: PriorsLike) -> Priors:
    if priors is None or isinstance(priors, str):
        priors = {"structure": priors or "shared"}
    if isinstance(priors, Mapping):
        known = [field.name for field in fields(Priors)]
        if unknown := [name for name in priors if name not in known]:
            raise InputError(f"There is no prior called {unknown[0]!r}. Choose from {known}.")
        priors = Priors(**priors)
    if not isinstance(priors, Priors):
        raise impossible("priors", priors, "Pass a bn.Priors or a dictionary.")
    if priors.structure not in ("shared", "independent"):
        raise impossible("priors", priors.structure, "Use 'shared' or 'independent'.")
    return priors


def _checked(name: str, value: Any, sample: Sample) -> Any:
    if name == "shared_df":
        if not (isinstance(value, int | float) and value >= 1):
            raise InputError(f"The prior shared_df={value!r} must be one number, 1 or more.")
        return float(value)
    if callable(value):
        return value
    if isinstance(value, Beta | LogNormal):
        fits = name.endswith("_rate" if isinstance(value, Beta) else "_sd")
        if not (fits and all(0 < number < np.inf for number in vars(value).values())):
            raise InputError(
                f"The prior {name}={value} is not possible. Use Beta for a rate and LogNormal for "
                "a scale, with positive parameters."
            )
        return value
    if isinstance(value, pd.DataFrame):
        if lacking := [n for n in sample.names if n not in value.index or n not in value.columns]:
            raise InputError(f"The prior {name} lacks item {lacking[0]!r}. Add its row and column.")
        value = to_edges(value.loc[sample.names, sample.names].to_numpy())
    shapes: list[tuple[int, ...]] = [(), sample.tested.shape]
    if name == "own_mean":
        shapes.append((len(sample.group_labels), len(sample.tested)))
    values = np.asarray(value)
    if values.dtype.kind not in "iuf" or values.shape not in shapes:
        raise InputError(
            f"The prior {name} has type {values.dtype} and shape {values.shape}. Give one number, "
            f"or one for each of the {len(sample.tested)} edges."
        )
    allowed, rule = np.isfinite(values), "finite"
    if name.endswith("_rate"):
        allowed, rule = (values >= 0) & (values <= 1), "between 0 and 1"
    elif name.endswith("_sd"):
        allowed, rule = allowed & (values > 0), "positive"
    if not allowed.all():
        raise InputError(f"The prior {name} has the value {values[~allowed][0]}. Make it {rule}.")
    return values.astype(float) if values.ndim else float(values)
