"""The saved format: results as a JSON manifest beside named arrays and trees of draws."""

import dataclasses
import io
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from bayesnet import results
from bayesnet.bayes.priors import Beta, LogNormal, NotSaved, Priors, described
from bayesnet.checks.kinds import CHECKS
from bayesnet.messages import Message, Option
from bayesnet.settings import Settings
from bayesnet.survey.handling import Handling
from bayesnet.survey.sample import Item, Note, Sample

FORMAT_VERSION = 3
# Only these are ever built from a file. Their names and those of their fields are in the format.
RECORDS: dict[str, Any] = {
    kind.__name__: kind
    for kind in (
        results.Comparison, results.Overview, results.Network, results.Posterior, results.Census,
        results.Null, results.Sampling, results.Communities, *CHECKS.values(), Settings, Sample,
        Handling, Item, Note, Option, Priors, Beta, LogNormal, NotSaved,
    )
}  # fmt: skip
_UNSAVED = ("source", "index")
# A variable with any other dimension might have a value for each respondent.
_SUMMARY_DIMS = {"chain", "draw", "group", "item", "edge", "threshold"}


class Packer:
    """Turns a result into JSON data, and collects its `arrays` and `trees` by name."""

    def __init__(self, answers: bool) -> None:
        self._answers = answers
        self.arrays: dict[str, Any] = {}
        self.trees: dict[str, Any] = {}
        self._names: dict[int, str] = {}

    def pack(self, value: Any, name: str = "") -> Any:
        match value:
            case np.generic():
                return self.pack(value.item(), name)
            case Message():
                return {"message": self.pack(list(value.parts), name)}
            case None | bool() | int() | float() | str():
                return value
            case np.ndarray():
                # Every group's network shares its sample's arrays, and variables are slow to write.
                name = self._names.setdefault(id(value), name)
                self.arrays[name] = value
                return {"array": name}
            case pd.DataFrame():
                self.arrays[name] = np.frombuffer(value.to_parquet(), np.uint8)
                return {"table": name}
            case list() | tuple():
                members = [self.pack(member, f"{name}.{i}") for i, member in enumerate(value)]
                return members if isinstance(value, list) else {"tuple": members}
            case dict():
                # Keys are users' labels, which netCDF might not accept as names.
                return {"dict": self.pack([list(entry) for entry in value.items()], name)}
            case Sample() if not self._answers and len(value.answers):
                value = value.without_rows()
            case _ if name.rpartition(".")[2] == "idata":
                self.trees[name] = self._tree(value)
                return {"draws": name}
            case _ if callable(value):
                value = NotSaved(described(value))
        if RECORDS.get(tag := type(value).__name__) is not type(value):
            raise TypeError(f"{name} is a {tag}, which the saved format cannot hold")
        keys = [field.name for field in dataclasses.fields(value) if field.name not in _UNSAVED]
        fields = {key: self.pack(getattr(value, key), f"{name}.{key}".lstrip(".")) for key in keys}
        return {"record": tag, "fields": fields}

    def _tree(self, idata: Any) -> Any:
        from bayesnet.bayes.idata import as_tree

        tree = as_tree(idata)
        if self._answers:
            return tree
        groups = {name: node.to_dataset() for name, node in tree.children.items()}
        groups = {name: x.drop_dims(set(x.dims) - _SUMMARY_DIMS) for name, x in groups.items()}
        return tree.from_dict({name: x for name, x in groups.items() if x.data_vars})


def build(tag: str, fields: dict[str, Any]) -> Any:
    """A field that the file lacks takes its default."""
    return RECORDS[tag](**fields)


def unpack(data: Any, parts: Mapping[str, Any], make: Callable[[str, dict[str, Any]], Any]) -> Any:
    """Reverse `Packer.pack`, given its arrays and draws. `make` builds each record."""
    match data:
        case list():
            return [unpack(member, parts, make) for member in data]
        case {"tuple": members}:
            return tuple(unpack(members, parts, make))
        case {"dict": entries}:
            return dict(unpack(entries, parts, make))
        case {"message": members}:
            return Message(*unpack(members, parts, make))
        case {"array": name} | {"draws": name}:
            return parts[name]
        case {"table": name}:
            return pd.read_parquet(io.BytesIO(parts[name].tobytes()))
        case {"record": tag, "fields": fields}:
            return make(tag, {key: unpack(value, parts, make) for key, value in fields.items()})
        case dict():
            raise ValueError(f"unknown manifest entry with keys {sorted(data)}")
    return data
