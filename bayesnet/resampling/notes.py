"""What a reader should know of the resamples."""

import math
from collections.abc import Sequence

import numpy as np

from bayesnet.messages import Message, Option
from bayesnet.resampling.pvalues import resamples_needed
from bayesnet.settings import Settings
from bayesnet.survey.sample import Note, Sample


def resampling_notes(
    sample: Sample, settings: Settings, edges: int, troubles: Sequence[int]
) -> tuple[Note, ...]:
    """`edges` is the number of edge tests, and `troubles` counts resamples with each kind."""
    return (
        *_trouble_notes(settings.permutations, *troubles),
        *_resolution_notes(settings, edges),
        *_unit_notes(sample, settings.alpha),
    )


def _unit_notes(sample: Sample, alpha: float) -> list[Note]:
    """A caution if the groups are the units, and so few that chance alone often lines them up."""
    if sample.contrast != "scores":
        return []
    ties = np.unique(sample.scores, return_counts=True)[1].tolist()
    orders = math.factorial(len(sample.scores)) // math.prod(map(math.factorial, ties))
    if orders >= 2 / alpha:
        return []
    message = Message(
        f"With scores the groups are the units, and {len(sample.scores)} groups are too few for "
        "the permutation tests to be sure of any slope. To ask about these very groups, label them "
        "with their scores and use ", Option("contrast", "trend"), ".",
    )  # fmt: skip
    return [Note("caution", message)]


def _trouble_notes(count: int, degenerate: int, repaired: int, unconverged: int) -> list[Note]:
    troubles = [
        (degenerate, "an item did not vary or a network was empty"),
        (repaired, "a correlation matrix was shrunk to make it positive definite"),
        (unconverged, "the lasso stopped short of its tolerance"),
    ]
    return [
        Note("repaired", f"In {times:,} of {count:,} resamples {what}. They were kept.")
        for times, what in troubles
        if times
    ]


def _resolution_notes(settings: Settings, edges: int) -> list[Note]:
    """A caution if there are too few resamples for one edge to be found on its own."""
    needed = resamples_needed(1 if settings.adjust == "fdr" else edges, settings.alpha)
    if settings.permutations >= needed:
        return []
    other = "" if settings.adjust == "fdr" else Message(", or ", Option("adjust", "fdr"))
    message = Message(
        f"With {settings.permutations:,} permutations, ", Option("adjust", settings.adjust),
        f" cannot find a lone difference among {edges:,} edge tests, however large. Use ",
        Option("permutations", needed), " or more", other, ".",
    )  # fmt: skip
    return [Note("caution", message)]
