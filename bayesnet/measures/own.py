"""The user's own functions of a network, from ``statistics=``."""

import numbers
import pkgutil
import runpy
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bayesnet.errors import InputError
from bayesnet.measures.statistics import Statistic
from bayesnet.messages import Option
from bayesnet.numerics.arrays import Floats, to_matrices
from bayesnet.options import Functions
from bayesnet.survey.sample import Sample

_OPTION = Option("statistics")


def own_statistics(given: Functions | None, taken: Collection[str]) -> list[Statistic]:
    """Their names must differ from each other, and from those that are `taken`."""
    if given is None:
        return []
    if isinstance(given, str) or not isinstance(given, Iterable):
        given = [given]
    entries = given.items() if isinstance(given, Mapping) else ((None, x) for x in given)
    found: dict[str, Statistic] = {}
    for name, source in entries:
        function = _imported(source) if isinstance(source, str) else source
        if not callable(function):
            raise InputError(_OPTION, f" takes functions of a network, and {source!r} is not one.")
        name = getattr(function, "__name__", None) if name is None else name
        if not isinstance(name, str) or name.strip() in ("", "<lambda>"):
            raise InputError(
                "A function in ", _OPTION, ' needs a name. Give a dict, as in {"balance": ...}.'
            )  # fmt: skip
        if name in taken or name in found:
            raise InputError(_OPTION, f" names {name!r}, which is taken. Choose another name.")
        label = name[0].upper() + name[1:].replace("_", " ")
        found[name] = Statistic(
            name, label, "the analyst's own function", partial(_each, name, function), kind="own"
        )
    return list(found.values())


def _imported(source: str) -> Any:
    """From ``module:function`` or ``file.py:function``."""
    home, _, name = source.rpartition(":")
    if not home:
        raise InputError(
            _OPTION, f" cannot find {source!r}. Write file.py:function or module:function."
        )
    try:
        if home.endswith(".py"):
            return runpy.run_path(str(Path(home).expanduser()))[name]
        return pkgutil.resolve_name(source)
    except Exception as error:  # The user's own code ran, and may raise anything.
        raise InputError(
            _OPTION, f" could not load {name!r} from {home} ({type(error).__name__}: {error}). "
            "Check both names, and that it runs.",
        ) from error  # fmt: skip


def _each(name: str, function: Callable[..., Any], edges: Floats, sample: Sample) -> Floats:
    items = pd.Index([item.name for item in sample.focus_items])
    shown, values = edges[..., sample.focus_edges], np.empty(edges.shape[:-1])
    for place in np.ndindex(values.shape):
        matrix = to_matrices(shown[place].astype(float), len(items))
        try:
            value = function(pd.DataFrame(matrix, items.view(), items.view(), copy=False))
        except Exception as error:
            raise InputError(
                f"The statistic {name!r} failed ({type(error).__name__}: {error}). It must take "
                "any network, as a DataFrame of edge weights with the items on both axes."
            ) from error
        if not (isinstance(value, numbers.Real | np.bool_) and np.isfinite(float(value))):
            got = value if isinstance(value, numbers.Real) else f"a {type(value).__name__}"
            raise InputError(
                f"The statistic {name!r} returned {got}. It must return one finite number for "
                "any network."
            )
        values[place] = value
    return values
