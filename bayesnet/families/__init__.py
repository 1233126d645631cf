"""All that is particular to a model of the answers. Nothing outside asks which one it has."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bayesnet.families.family import Family

# Each has a family.py that lists its `MODELS`. The first model that suits the items is used.
_FOLDERS = ("ising", "latent_normal")


@cache
def all_families() -> dict[str, Family]:
    modules = (import_module(f"{__name__}.{folder}.family") for folder in _FOLDERS)
    return {family.model: family for module in modules for family in module.MODELS}


def family_of(model: str) -> Family:
    return all_families()[model]


def choose_family(kinds: set[str], correlation: str) -> Family:
    """From the kinds of item in the pooled data, and the option `correlation`."""
    return next(family for family in all_families().values() if family.suits(kinds, correlation))
