"""A whole comparison in one netCDF file, with the posterior where ArviZ looks for it."""

from __future__ import annotations

import dataclasses
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from bayesnet.errors import InputError
from bayesnet.records import ComparisonRecord
from bayesnet.storage.atomic import PathLike, replacing
from bayesnet.storage.layout import FORMAT_VERSION, Arrays, pack, unpack

if TYPE_CHECKING:
    import xarray as xr

GROUP = "bayesnet"
_HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"
_COMPRESSED = {"zlib": True, "complevel": 1, "shuffle": True}


def save(comparison: ComparisonRecord, path: PathLike) -> None:
    """Write everything in `comparison`, the respondents' coded answers included."""
    import xarray as xr

    fields = {f.name: getattr(comparison, f.name) for f in dataclasses.fields(ComparisonRecord)}
    fields["idata"] = None
    arrays: Arrays = {}
    manifest = pack(ComparisonRecord(**fields), arrays)
    arrays["manifest"] = np.frombuffer(json.dumps(manifest).encode(), np.uint8)
    variables = {
        name: ([f"{name}.dim{axis}" for axis in range(array.ndim)], array)
        for name, array in arrays.items()
    }
    tree = xr.DataTree() if comparison.idata is None else comparison.idata.copy()
    tree[GROUP] = xr.DataTree(xr.Dataset(variables, attrs={"format_version": FORMAT_VERSION}))
    with replacing(path) as scratch:
        tree.to_netcdf(scratch, engine="h5netcdf", encoding=_encoding(tree))


def _encoding(tree: xr.DataTree) -> dict[str, dict[Any, Any]]:
    """Compress the numbers, which also gives them a checksum."""
    return {
        node.path: {
            name: dict(_COMPRESSED)
            for name, variable in node.data_vars.items()
            if variable.dtype.kind in "biuf" and variable.size > 1
        }
        for node in tree.subtree
    }


def load(path: PathLike) -> ComparisonRecord:
    """Read a file written by `save` into memory, and close it."""
    import xarray as xr

    source = Path(path).expanduser()
    foreign = InputError(f"{path} is not a saved bayesnet result. Give a file written by .save().")
    try:
        with source.open("rb") as file:
            start = file.read(len(_HDF5_SIGNATURE))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if not _HDF5_SIGNATURE.startswith(start):
        raise foreign
    try:
        with xr.open_datatree(source, engine="h5netcdf", phony_dims="sort") as tree:
            if GROUP not in tree.children:
                raise foreign
            if (version := int(tree[GROUP].attrs["format_version"])) > FORMAT_VERSION:
                raise InputError(
                    f"{path} is in format {version}, and this bayesnet reads up to format "
                    f"{FORMAT_VERSION}. Upgrade bayesnet to open it."
                )
            return _read(tree.load())
    except InputError:
        raise
    except (OSError, RuntimeError, KeyError, ValueError) as error:
        raise InputError(
            f"{path} is cut short or damaged ({error}). Copy or save it again."
        ) from error


def _read(tree: xr.DataTree) -> ComparisonRecord:
    arrays = {str(name): variable.to_numpy() for name, variable in tree[GROUP].data_vars.items()}
    comparison = unpack(json.loads(arrays["manifest"].tobytes()), arrays)
    idata = tree.drop_nodes(GROUP)
    return dataclasses.replace(comparison, idata=idata if idata.children else None)
