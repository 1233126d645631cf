"""Between the DataTree that we work with and the type that the installed ArviZ takes."""

import warnings
from typing import Any, TypeAlias

import xarray as xr

# PyMC imports ArviZ too, so import this module before PyMC.
with warnings.catch_warnings():
    warnings.filterwarnings("ignore", r"\s*ArviZ is undergoing a major refactor", FutureWarning)
    import arviz

Idata: TypeAlias = Any  # an InferenceData before ArviZ 1, and a DataTree since


def as_idata(tree: xr.DataTree) -> Idata:
    """The same draws, not copied, as ``pm.sample`` would return them."""
    if not arviz.__version__.startswith("0."):
        return tree
    groups: dict[str, Any] = {name: node.to_dataset() for name, node in tree.children.items()}
    return arviz.InferenceData(**groups)


def as_tree(idata: Idata) -> xr.DataTree:
    """A new tree of the same draws, whose groups can be replaced without touching `idata`."""
    if isinstance(idata, xr.DataTree):
        return idata.copy()
    return xr.DataTree.from_dict({name: idata[name] for name in idata.groups()})
