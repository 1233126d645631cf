"""Version 1 of the saved format: records as a JSON manifest beside a set of named arrays."""

import dataclasses
import io
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayesnet.records import (
    CheckRecord,
    ComparisonRecord,
    NetworkRecord,
    NullRecord,
    SamplingRecord,
)
from bayesnet.settings import Settings
from bayesnet.survey.sample import Item, Note, Sample

FORMAT_VERSION = 1

# The keys are spelt out because they belong to files that already exist, not to the classes.
# A change to a record stops `pack` until this table, and so the format, is revised on purpose.
RECORDS: dict[str, tuple[type, str]] = {
    "comparison": (
        ComparisonRecord,
        "sample settings networks tests contrasts edges nodes centralities hubs thresholds null "
        "idata sampling notes versions checks",
    ),
    "sample": (
        Sample,
        "items answers group group_labels focus tested unit unit_stratum by weights person "
        "clustered stratified covariates covariate_names notes",
    ),
    "settings": (
        Settings,
        "model gamma rule method permutations scheme adjust alpha rope ci_prob draws chains seed",
    ),
    "network": (
        NetworkRecord,
        "label model items matrix full_matrix centralities correlations n effective_n gamma "
        "penalty repair notes",
    ),
    "null": (NullRecord, "scheme statistics edges nodes degenerate repaired"),
    "sampling": (
        SamplingRecord,
        "likelihood priors chains draws converged max_rhat min_ess worst_rhat worst_ess",
    ),
    "check": (CheckRecord, "kind summary tables arrays details"),
    "item": (Item, "name kind levels wording community"),
    "note": (Note, "kind message"),
}

Arrays = dict[str, NDArray[Any]]


def pack(value: Any, arrays: Arrays, name: str = "") -> Any:
    """Return `value` as JSON data, and add its arrays and tables to `arrays` under `name`."""
    match value:
        case np.generic():
            return pack(value.item(), arrays, name)
        case None | bool() | int() | float() | str():
            return value
        case np.ndarray():
            arrays[name] = value
            return {"array": name}
        case pd.DataFrame():
            arrays[name] = np.frombuffer(value.to_parquet(), np.uint8)
            return {"table": name}
        case list() | tuple():
            members = [pack(member, arrays, f"{name}.{i}") for i, member in enumerate(value)]
            return members if isinstance(value, list) else {"tuple": members}
        case dict():
            # Keys are users' labels, which netCDF might not accept as names, so positions are used.
            entries = enumerate(value.items())
            return {
                "dict": [[pack(k, arrays), pack(v, arrays, f"{name}.{i}")] for i, (k, v) in entries]
            }
    return _pack_record(value, arrays, name)


def _pack_record(record: Any, arrays: Arrays, name: str) -> dict[str, Any]:
    for tag, (kind, listed) in RECORDS.items():
        if isinstance(record, kind):
            keys = listed.split()
            if changed := set(keys) ^ {field.name for field in dataclasses.fields(kind)} - {
                "source"
            }:
                raise TypeError(f"{kind.__name__} and the saved format differ in {sorted(changed)}")
            prefix = f"{name}." if name else ""
            fields = {key: pack(getattr(record, key), arrays, prefix + key) for key in keys}
            return {"record": tag, "fields": fields}
    raise TypeError(f"{name} is a {type(record).__name__}, which the saved format cannot hold")


def unpack(data: Any, arrays: Mapping[str, NDArray[Any]]) -> Any:
    """Reverse `pack`. Only the classes in `RECORDS` are ever built."""
    match data:
        case list():
            return [unpack(member, arrays) for member in data]
        case {"tuple": members}:
            return tuple(unpack(members, arrays))
        case {"dict": entries}:
            return dict(unpack(entries, arrays))
        case {"array": name}:
            return arrays[name]
        case {"table": name}:
            return pd.read_parquet(io.BytesIO(arrays[name].tobytes()))
        case {"record": tag, "fields": fields}:
            kind, listed = RECORDS[tag]
            if tag == "null" and "statistics" not in fields:
                names = ("structure", "global_strength")
                fields["statistics"] = {"dict": [[name, fields[name]] for name in names]}
            return kind(**{key: unpack(fields[key], arrays) for key in listed.split()})
        case dict():
            raise ValueError(f"unknown manifest entry with keys {sorted(data)}")
    return data
