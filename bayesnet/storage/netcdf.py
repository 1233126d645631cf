"""A whole result in one netCDF file, with the posterior where ArviZ looks for it."""

import io
import json
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from bayesnet.errors import InputError
from bayesnet.results.base import Written
from bayesnet.storage import layout, version_1, version_2
from bayesnet.storage.atomic import PathLike, check_writable, replacing

GROUP = "bayesnet"
_HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"
_BUILDERS = {1: version_1.build, 2: version_2.build, layout.FORMAT_VERSION: layout.build}


def save(result: Written, path: PathLike, answers: bool = True) -> None:
    source = result.source
    if source and source.is_file() and _start_of(source) == _HDF5_SIGNATURE:
        source = None  # A loaded result may be saved over its own file.
    check_writable(path, source)
    packer = layout.Packer(answers)
    manifest = json.dumps(packer.pack(result)).encode()
    variables = {
        name: ([f"{name}.dim{axis}" for axis in range(array.ndim)], array)
        for name, array in (packer.arrays | {"manifest": np.frombuffer(manifest, np.uint8)}).items()
    }
    tree = packer.trees.pop("idata", xr.DataTree()).assign(packer.trees)
    attributes = {"format_version": layout.FORMAT_VERSION}
    tree[GROUP] = xr.DataTree(xr.Dataset(variables, attrs=attributes))
    encoding = {
        node.path: {
            name: _encoding(variable)
            for name, variable in node.data_vars.items()
            if variable.dtype.kind in "biuf" and variable.size > 1
        }
        for node in tree.subtree
    }
    # HDF5 crashes the process after a failed write, so it never meets the disk.
    content = io.BytesIO()
    tree.to_netcdf(content, engine="h5netcdf", encoding=encoding)
    with replacing(path, source) as scratch:
        scratch.write_bytes(content.getbuffer())


def _encoding(variable: xr.DataArray) -> dict[str, Any]:
    """Both give a checksum. Dense draws are noise, which zlib takes long to shrink by a seventh."""
    if "draw" in variable.dims and np.count_nonzero(variable) > variable.size / 2:
        return {"fletcher32": True}
    return {"zlib": True, "complevel": 1, "shuffle": True}


def load(path: PathLike) -> Any:
    """Open a saved result, from this version of bayesnet or any earlier one.

    The whole file is read and closed. Nothing in it is run as code.

    Parameters
    ----------
    path : path
        A file written by a result's ``save``.

    Returns
    -------
    Comparison, Overview, Network or Posterior
        Whichever was saved.

    Examples
    --------
    >>> import bayesnet as bn
    >>> network = bn.estimate(bn.simulate([300], items=4, rng=1).data, items="q*")
    >>> network.save("network.nc")
    >>> bn.load("network.nc").matrix.equals(network.matrix)
    True
    """
    source = Path(path).expanduser().resolve()
    foreign = InputError(f"{path} is not a saved bayesnet result. Give a file written by .save().")
    newer = InputError(f"{path} is from a newer version. Upgrade bayesnet to open it.")
    if not _HDF5_SIGNATURE.startswith(_start_of(path)):
        raise foreign
    try:
        with xr.open_datatree(source, engine="h5netcdf", phony_dims="sort") as tree:
            if GROUP not in tree.children:
                raise foreign
            if (version := int(tree[GROUP].attrs["format_version"])) > layout.FORMAT_VERSION:
                raise newer
            parts = _parts(tree.load())

        def make(tag: str, fields: dict[str, Any]) -> Any:
            if tag.lower() == "sample":
                fields["source"] = source
            if version == 1 and "idata" in fields:  # Its manifest does not name the draws.
                fields["idata"] = parts.get("idata")
            try:
                return _BUILDERS[version](tag, fields)
            except TypeError as error:  # an option or a field that came later
                raise newer from error

        return layout.unpack(json.loads(parts["manifest"].tobytes()), parts, make)
    except InputError:
        raise
    except (OSError, RuntimeError, KeyError, ValueError) as error:
        raise InputError(
            f"{path} is cut short or damaged ({error}). Copy or save it again."
        ) from error


def _start_of(path: PathLike) -> bytes:
    try:
        with Path(path).expanduser().open("rb") as file:
            return file.read(len(_HDF5_SIGNATURE))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def _parts(tree: xr.DataTree) -> dict[str, Any]:
    """The arrays and the draws, by their names in the manifest."""
    parts: dict[str, Any] = {str(name): x.to_numpy() for name, x in tree[GROUP].data_vars.items()}
    if (draws := tree.drop_nodes(GROUP)).children:
        from bayesnet.bayes.idata import as_idata

        nested = {name: x.copy() for name, x in draws.children.items() if name.endswith(".idata")}
        for each in nested.values():
            each.name = None
        parts |= {name: as_idata(each) for name, each in (nested or {"idata": draws}).items()}
    return parts
