"""Draws as an ArviZ DataTree."""

import numpy as np
import xarray as xr

from bayesnet import __version__
from bayesnet.bayes.chains import Draws
from bayesnet.bayes.coordinates import coordinates
from bayesnet.bayes.fit import PosteriorFit
from bayesnet.survey.sample import Sample

_DIMS = {"edge_weight": ("group", "edge"), "thresholds": ("group", "threshold")}


def to_tree(sample: Sample, model: str, fit: PosteriorFit) -> xr.DataTree:
    labels = coordinates(sample, model)
    stats = {name: values for name, values in fit.sparse.items() if name == "diverging"}
    posterior = {name: values for name, values in fit.sparse.items() if name not in stats}
    groups = {
        "posterior": posterior,
        "wide_posterior": fit.wide,
        "prior": fit.prior,
        "sample_stats": stats,
    }
    return xr.DataTree.from_dict(
        {name: _dataset(draws, labels, _DIMS | fit.dims) for name, draws in groups.items() if draws}
    )


def _dataset(
    draws: Draws, labels: dict[str, list[str]], known: dict[str, tuple[str, ...]]
) -> xr.Dataset:
    variables = {}
    for name, values in draws.items():
        dims = known.get(name) or [f"{name}_dim_{axis}" for axis in range(values.ndim - 2)]
        if values.size:
            variables[name] = (("chain", "draw", *dims), values)
    dataset = xr.Dataset(variables, attrs={"inference_library": f"bayesnet {__version__}"})
    return dataset.assign_coords(
        {dim: labels.get(str(dim), np.arange(size)) for dim, size in dataset.sizes.items()}
    )
