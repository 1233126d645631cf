"""From a user's options to a checked sample and the settings of its analysis."""

import numbers
import sys
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from bayesnet.declaring import About, impossible
from bayesnet.errors import InputError
from bayesnet.families import choose_family, family_of
from bayesnet.families.estimator import Estimator, row_data
from bayesnet.families.family import Family
from bayesnet.measures.contrasts import contrasts_of
from bayesnet.messages import Option
from bayesnet.numerics.parallel import Running
from bayesnet.options import MethodOptions, RunOptions, Seed
from bayesnet.survey.sample import Sample

MAX_KEPT_NUMBERS = 1_000_000_000  # per array of resamples or draws: 4 GB in single precision


@dataclass(frozen=True)
class Settings(MethodOptions):
    """The method's options, with the model's defaults filled in. `seed` reproduces the run."""

    model: str
    seed: int = 0
    if TYPE_CHECKING:  # They are never None here.
        _: KW_ONLY
        gamma: float = 0.0
        rope: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, default in (("gamma", self.family.gamma), ("rope", 0.05 * self.family.unit)):
            if getattr(self, name) is None:
                object.__setattr__(self, name, default)
        About("", 0, self.family.unit, "[)").checked("rope", self.rope, whole=False)

    @property
    def family(self) -> Family:
        return family_of(self.model)

    def estimator(self, sample: Sample) -> Estimator:
        """Its corrections are decided here, on the observed answers, for every resample alike."""
        plain = self.family.estimator(sample.categories, self.gamma, self.rule)
        if self.pairwise or sample.from_matrix:
            return plain
        return plain.suited_to([row_data(sample, rows) for rows in sample.group_rows])


def make_settings(sample: Sample, rng: Seed = None, **options: Any) -> Settings:
    """`options` are any of `MethodOptions`."""
    kinds = {str(item.kind) for item in sample.items if not sample.from_matrix}
    family = choose_family(kinds, options.get("correlation", MethodOptions.correlation))
    settings = Settings(family.model, seed_from(rng), **options)
    _refuse_past_memory(sample, settings)
    return settings


def make_running(given: RunOptions) -> Running:
    if given.n_jobs == 0:
        raise impossible("n_jobs", 0, "Give a count, or -1 for all cores.")
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    return Running(given.n_jobs or -1, watched if given.progress is None else bool(given.progress))


def seed_from(rng: Seed) -> int:
    """A whole number that reproduces the run when passed as `rng`."""
    if isinstance(rng, numbers.Number | str):
        return int(About("", 0).checked("rng", rng, whole=True))
    return int(np.random.default_rng(rng).integers(2**53))


def _refuse_past_memory(sample: Sample, settings: Settings) -> None:
    too_many = f"would keep more than {MAX_KEPT_NUMBERS:,} numbers."
    tests = max(len(contrasts_of(sample)), len(sample.group_labels)) * int(sample.tested.sum())
    if settings.method != "bayes" and settings.permutations * tests > MAX_KEPT_NUMBERS:
        raise InputError(
            Option("permutations", settings.permutations), f" of {tests:,} edge tests {too_many} "
            f"Use at most {MAX_KEPT_NUMBERS // tests:,}, or name fewer items in ", Option("focus"),
            ".",
        )  # fmt: skip
    weights = len(sample.group_labels) * len(sample.tested)
    draws = settings.chains * (settings.draws or 1000)
    if settings.method != "permutation" and draws * weights > MAX_KEPT_NUMBERS:
        raise InputError(
            f"{draws:,} posterior draws of {weights:,} edge weights {too_many} Use fewer ",
            Option("draws"), ", ", Option("chains"), ", items or groups.",
        )  # fmt: skip
