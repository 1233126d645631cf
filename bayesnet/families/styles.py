"""What the allowance for careless answers and response styles asks of a model."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtri

from bayesnet.families.estimator import Estimator, Fit, defined_mean, row_data
from bayesnet.numerics.arrays import Flags, Floats, Ints
from bayesnet.numerics.parallel import Running, in_threads
from bayesnet.survey.sample import Sample

_REPLICATES = 12


@dataclass(frozen=True, eq=False)
class Attention:
    """One group's respondents, as a mixture of kinds.

    Attributes
    ----------
    straight, random : (row,)
        The probability of giving one answer throughout, and of answering at random, carelessly.
    extremity : (scale,)
        Of attentive respondents, the share at each of the model's `scales`.
    """

    straight: Floats
    random: Floats
    extremity: Floats

    @property
    def attentive(self) -> Floats:
        return np.maximum(1 - self.straight - self.random, 0)


class Styles(ABC):
    """Attentive respondents, and the habits in which they differ.

    `scales` are the factors by which a person may stretch answers away from the middle. The first
    is 1. `habits` names the styles for the methods paragraph. A method that evens out a habit gives
    None if the groups show no difference in it.
    """

    habits: str
    scales: tuple[float, ...] = (1.0,)

    def __init__(self, sample: Sample, estimator: Estimator, running: Running) -> None:
        self.sample, self.estimator, self.running = sample, estimator, running

    def modelled_items(self) -> Flags:
        """(item,): those that `log_likelihood` can be fitted to."""
        return np.ones(len(self.sample.items), bool)

    @abstractmethod
    def log_likelihood(
        self, codes: Floats, categories: Ints, weights: Floats, extremity: Floats
    ) -> Floats:
        """(row, scale): of each row of `codes`, under the model fitted to the weighted rows."""

    def refit(self, group: int, fit: Fit, factors: Floats) -> Fit:
        """With each row's weight multiplied. The sample size that sets the penalty stays."""
        answers, _, covariates = row_data(self.sample, self.sample.rows(group))
        weights = self.sample.group_weights(group) * factors
        return self.estimator.fit(answers, weights, covariates, effective_n=fit.effective_n)

    def among_kept(self, fits: list[Fit], chances: list[Floats]) -> list[Fit]:
        """The networks of the rows that are kept, given each row's chance of that."""

        def kept(g: int) -> tuple[Fit, float]:
            if chances[g].min() >= 1:
                return fits[g], 1.0
            return self.refit(g, fits[g], chances[g]), self._information_kept(
                g, fits[g], chances[g]
            )

        refits, information = zip(*in_threads(kept, range(len(fits)), self.running), strict=True)
        # Resamples mix the careless rows into every group, and so are too quiet for all of them.
        others = (sum(information) - np.array(information)) / (len(fits) - 1)
        return drawn_together(list(refits), np.minimum(information, others))

    def _information_kept(self, group: int, fit: Fit, chances: Floats) -> float:
        """The edges' bootstrap variance with all rows, over that with rows kept by their chances.

        It can be far below the share of rows kept: the odd answers that look careless are also
        the ones that say most about a strong edge.
        """
        rng, replicates = np.random.default_rng(0), []
        for _ in range(_REPLICATES):
            drawn = self.sample.design.replicate(rng)[self.sample.rows(group)]
            kept = drawn * (rng.random(len(drawn)) < chances)
            if kept.any():
                replicates.append([self.refit(group, fit, x).debiased for x in (drawn, kept)])
        whole, rest = np.log(np.var(replicates, axis=0) + 1e-12).mean(axis=1)
        return float(min(np.exp(whole - rest), chances.mean()))

    def equally_extreme(self, fits: list[Fit], groups: list[Attention]) -> list[Fit] | None:
        """The networks if extreme responding were as common in every group."""
        return None

    @abstractmethod
    def equally_agreeable(self, fits: list[Fit], groups: list[Attention]) -> list[Fit] | None:
        """The networks if yea-saying varied as much in every group."""


def are_unequal(values: Floats, precisions: Floats) -> bool:
    """Cochran's test, at 5%, of independent estimates."""
    spread = precisions @ (values - np.average(values, weights=precisions)) ** 2
    return bool(spread > chdtri(len(values) - 1, 0.05))


def drawn_together(fits: list[Fit], information: Floats) -> list[Fit]:
    """Fits that kept these shares of their information, made as noisy as the resamples again."""
    sizes, moved = np.array([fit.effective_n for fit in fits]), list(fits)
    for name in ("edges", "debiased", "correlations"):
        if getattr(fits[0], name) is not None:
            values = np.array([getattr(fit, name) for fit in fits])
            pooled = defined_mean(values, sizes)
            moved = [
                replace(fit, **{name: pooled + factor * (own - pooled)})
                for fit, factor, own in zip(moved, np.sqrt(information), values, strict=True)
            ]
    return moved
