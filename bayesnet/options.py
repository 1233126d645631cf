"""Users' options, checked before any long work and turned into `Settings`."""

import numbers
import os
import sys
import warnings
from collections.abc import Iterable
from typing import Any, TypedDict, get_args

import numpy as np
import pandas as pd

from bayesnet.errors import BayesnetWarning, InputError
from bayesnet.families import choose_family
from bayesnet.families.family import Family
from bayesnet.measures.contrasts import contrasts_of
from bayesnet.numerics.parallel import Running
from bayesnet.records import SamplingRecord
from bayesnet.settings import (
    Adjust,
    Method,
    Rule,
    Scheme,
    Settings,
)
from bayesnet.survey.sample import Note, Sample

Data = pd.DataFrame | str | os.PathLike[str]
Seed = int | np.random.Generator | np.random.SeedSequence | None
MAX_KEPT_NUMBERS = 1_000_000_000  # per array of resamples or draws: 4 GB in single precision


class SurveyOptions(TypedDict, total=False):
    """Which answers are used and how they were sampled. `bayesnet.compare` describes each."""

    groups: Any
    items: Any
    focus: Any
    missing: Any
    levels: Any
    types: Any
    weights: str | None
    pair_by: str | None
    cluster: str | None
    strata: str | None
    covariates: Any
    communities: Any
    edges: Any


class MethodOptions(TypedDict, total=False):
    """The arguments of `make_settings`."""

    method: str
    correlation: str
    gamma: float | None
    rule: str
    permutations: int
    scheme: str
    adjust: str
    draws: int | None
    chains: int
    alpha: float
    rope: float | None
    ci_prob: float
    rng: Seed


def warn_of(notes: Iterable[Note], sampling: SamplingRecord | None = None) -> None:
    """One warning, at the caller of a public function, for all that was changed or is doubtful."""
    messages = [note.message for note in notes if note.kind not in ("read", "design")]
    if sampling and not sampling.converged:
        messages.insert(0, "The posterior has not converged; see the result's `sampling`.")
    if messages:
        warnings.warn(" ".join(messages), BayesnetWarning, stacklevel=3)


def make_settings(
    sample: Sample,
    *,
    method: str = "both",
    correlation: str = "auto",
    gamma: float | None = None,
    rule: str = "and",
    permutations: int = 1000,
    scheme: str = "aligned",
    adjust: str = "fdr",
    draws: int | None = None,
    chains: int = 4,
    alpha: float = 0.05,
    rope: float | None = None,
    ci_prob: float = 0.95,
    rng: Seed = None,
) -> Settings:
    correlation = one_of("correlation", correlation, ("auto", "pearson"))
    family = choose_family({item.kind for item in sample.items}, correlation)
    rope = 0.05 * family.unit if rope is None else rope
    settings = Settings(
        model=family.model,
        gamma=checked_gamma(gamma, family),
        rule=one_of("rule", rule, get_args(Rule)),
        method=one_of("method", method, get_args(Method)),
        permutations=whole("permutations", permutations, 1),
        scheme=one_of("scheme", scheme, get_args(Scheme)),
        adjust=one_of("adjust", adjust, get_args(Adjust)),
        alpha=between("alpha", alpha, 0, 0.5),
        rope=between("rope", rope, 0, family.unit, closed=True),
        ci_prob=between("ci_prob", ci_prob, 0, 1),
        draws=None if draws is None else whole("draws", draws, 10),
        chains=whole("chains", chains, 2),
        seed=seed_from(rng),
    )
    _refuse_past_memory(sample, settings)
    return settings


def checked_gamma(gamma: float | None, family: Family) -> float:
    if gamma is None:
        return family.gamma
    return between("gamma", gamma, 0, np.inf, closed=True)


def make_running(n_jobs: int | None, progress: bool | None) -> Running:
    """By default, all cores, and a progress bar in a terminal or a notebook."""
    if n_jobs is not None and (not isinstance(n_jobs, numbers.Integral) or n_jobs == 0):
        raise InputError(f"n_jobs={n_jobs!r} is not possible. Give a count, or -1 for all cores.")
    if progress is None:
        progress = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    return Running(-1 if n_jobs is None else int(n_jobs), bool(progress))


def seed_from(rng: Seed) -> int:
    """A whole number that reproduces the run when passed as `rng`."""
    if isinstance(rng, numbers.Number | str):
        return whole("rng", rng, 0)
    return int(np.random.default_rng(rng).integers(2**53))


def one_of(name: str, value: Any, choices: tuple[str, ...]) -> Any:
    if not isinstance(value, str) or value.strip().lower() not in choices:
        raise InputError(
            f"{name}={value!r} is unknown. Choose from {', '.join(map(repr, choices))}."
        )
    return value.strip().lower()


def whole(name: str, value: Any, least: int) -> int:
    if not isinstance(value, numbers.Integral) or isinstance(value, bool) or int(value) < least:
        raise InputError(f"{name}={value!r} is not possible. Give a whole number from {least} up.")
    return int(value)


def between(name: str, value: Any, low: float, high: float, closed: bool = False) -> float:
    """A number below `high`, and above `low` or, if `closed`, equal to it."""
    number = float(value) if isinstance(value, numbers.Real) else np.nan
    if not (low < number < high or (closed and number == low)):
        start = f"{low:g} or more" if closed else f"above {low:g}"
        end = f" and below {high:g}" if high < np.inf else ""
        raise InputError(f"{name}={value!r} is not possible. Give a number {start}{end}.")
    return number


def _refuse_past_memory(sample: Sample, settings: Settings) -> None:
    tests = len(contrasts_of(sample)) * int(sample.tested.sum())
    if settings.method != "bayes" and settings.permutations * tests > MAX_KEPT_NUMBERS:
        raise InputError(
            f"permutations={settings.permutations:,} of {tests:,} edge tests would keep more than "
            f"{MAX_KEPT_NUMBERS:,} numbers. Use at most {MAX_KEPT_NUMBERS // tests:,}, or focus=."
        )
    weights = len(sample.group_labels) * len(sample.tested)
    draws = settings.chains * (settings.draws or 1000)
    if settings.method != "permutation" and draws * weights > MAX_KEPT_NUMBERS:
        raise InputError(
            f"{draws:,} posterior draws of {weights:,} edge weights would keep more than "
            f"{MAX_KEPT_NUMBERS:,} numbers. Use fewer draws=, chains=, items or groups."
        )
