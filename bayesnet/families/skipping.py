"""Finding the items that people skip, or are not asked, according to their other answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy.special import ndtri

from bayesnet.numerics.arrays import Flags, Floats
from bayesnet.numerics.weighted import kish_scaled, standard_scores, standardise
from bayesnet.phrases import joined

Rows = tuple[Floats, Floats | None, Floats | None]

_FEWEST_SKIPS, _LEAST_SHARE = 10, 0.03
_FALSE_ALARMS = 0.01
# Selection that changes a variance by v biases a moderate correlation by about v / 4 in Fisher's z,
# whose standard error is 1 / sqrt(n). This distortion is thus a bias of half a standard error.
_MATERIAL = 2.0
_STEPS = np.linspace(-2, 2, 9)


@dataclass(frozen=True, eq=False)
class Skipping:
    """Whether a follow-up is answered depends on the answers to its gates, or on covariates.

    Both attributes are (item,), and hold what was found in any group.
    """

    follow_ups: Flags
    gates: Flags

    def phrase(self, names: Sequence[str]) -> str:
        follow_ups, gates = (
            joined(compress(names, x), 12) if x.any() else "the covariates"
            for x in (self.follow_ups, self.gates)
        )
        source = "the answers to " * bool(self.gates.any())
        return f"Who answered {follow_ups} depended on {source}{gates}"


def find_skipping(groups: Sequence[Rows]) -> Skipping | None:
    """From each group's answers, weights and covariates. None if no skipping would bias much."""
    p = groups[0][0].shape[1]
    follow_ups, gates = np.zeros((2, p), bool)
    for rows in groups:
        for item, causes in _selective_items(*rows, _FALSE_ALARMS / len(groups)):
            follow_ups[item] = True
            gates[[cause for cause in causes if cause < p]] = True
    return Skipping(follow_ups, gates) if follow_ups.any() else None


def is_selective(answers: Floats, weights: Floats) -> bool:
    """Whether, for some item, those who answered seem unlike everybody by enough to matter."""
    answered = ~np.isnan(answers)
    counts = answered[:, ~answered.all(axis=0)].T * weights
    return bool((_distortions(standardise(answers, weights), counts) >= _MATERIAL).any())


def _selective_items(
    answers: Floats, weights: Floats | None, covariates: Floats | None, false_alarms: float
) -> Iterator[tuple[int, list[int]]]:
    """Each item whose answerers differ, beyond chance and enough to matter, and on what columns."""
    missing = np.isnan(answers)
    (skipped,) = np.nonzero(missing.sum(axis=0) >= max(_FEWEST_SKIPS, _LEAST_SHARE * len(missing)))
    if not len(skipped):
        return
    weights = np.ones(len(answers)) if weights is None else kish_scaled(weights)
    columns = answers if covariates is None else np.hstack([answers, covariates])
    levels = standardise(columns, weights)
    # Levels show one-sided selection, and extremities show selection of the middle or the ends.
    features = np.hstack([np.nan_to_num(levels), standard_scores(np.abs(levels), weights)])
    features *= np.sqrt(weights)[:, None]
    bar = -ndtri(false_alarms / (2 * len(skipped) * features.shape[1]))
    material = _distortions(levels, ~missing[:, skipped].T * weights) >= _MATERIAL
    for item in skipped[material]:
        if causes := _causes(~missing[:, item], levels, features, np.sqrt(weights), bar):
            yield int(item), causes


def _distortions(levels: Floats, weights: Floats) -> Floats:
    """For each set of `weights`, the most that it moves a standard column's moments, by root n."""
    totals = np.maximum(weights @ ~np.isnan(levels), 1e-12)
    levels = np.nan_to_num(levels)
    mean, square = weights @ levels / totals, weights @ levels**2 / totals
    return np.max((np.abs(square - mean**2 - 1) + mean**2) * np.sqrt(totals), axis=1)


def _causes(
    answered: Flags, levels: Floats, features: Floats, roots: Floats, bar: float
) -> list[int]:
    """Forward selection of the columns that predict `answered`, until no score passes `bar`.

    `features` are already multiplied by `roots`, those of the weights.
    """
    causes: list[int] = []
    width, target, explained = levels.shape[1], answered * roots, roots[:, None]
    # A column that the skippers left out too is a fellow follow-up, and no cause.
    eligible = (~np.isnan(levels[~answered])).sum(axis=0) >= _FEWEST_SKIPS
    squares = np.einsum("ij,ij->j", features, features)
    while True:
        sizes, axes = np.linalg.eigh(explained.T @ explained)
        basis = explained @ (axes[:, sizes > 1e-6] / np.sqrt(sizes[sizes > 1e-6]))
        residual = target - basis @ (target @ basis)
        spreads = np.maximum(squares - ((basis.T @ features) ** 2).sum(axis=0), 0.0)
        errors = np.sqrt(spreads * (residual @ residual) / (roots @ roots) + 1e-6)
        z = (np.abs(residual @ features) / errors).reshape(2, width).max(axis=0) * eligible
        if z.max() < bar:
            return causes
        causes.append(cause := int(z.argmax()))
        eligible[cause] = False
        # Steps let a rule such as "4 or more" be explained whole, so that its correlates are not.
        own = levels[:, cause, None]
        steps = np.hstack([np.isnan(own), own > _STEPS]) * roots[:, None]
        explained = np.hstack([explained, steps, features[:, cause::width]])
