"""The default null for Ising networks: common couplings, and each group's own endorsement rates."""

from collections.abc import Iterator

import numpy as np
from scipy.special import log_softmax

from bayesnet.families.estimator import Fit
from bayesnet.families.ising.bootstrap import ScoreBootstrap
from bayesnet.families.ising.lasso import IsingEstimator
from bayesnet.families.ising.missing import impute
from bayesnet.families.scheme import NullScheme
from bayesnet.numerics.arrays import Floats, Ints
from bayesnet.survey.sample import Sample

_PRECISION = 1 / 1.5**2  # Of the normal prior on a difference between groups' intercepts.
_BURN_IN, _ROUNDS = 30, 8
_LEAST_OVERLAP = 0.5


def ising_scheme(sample: Sample, estimator: IsingEstimator) -> NullScheme:
    """Permute where rows are exchangeable given their answers, and bootstrap otherwise.

    When the answers all but give the group away, as symptoms do a diagnosis, few labels can move
    and permutations have little power, so those samples are bootstrapped too. So are those with a
    skip pattern, which makes the odds of a label far from linear in the answers.
    """
    if sample.design.simple and estimator.skipping is None:
        permutations = ConditionalPermutations(sample, estimator)
        if permutations.overlap >= _LEAST_OVERLAP:
            return permutations
    return ScoreBootstrap(sample, estimator)


class ConditionalPermutations:
    """Shuffles that favour the labels which a person's answers make likely.

    Groups share their couplings exactly when the log odds of belonging to one are linear in the
    answers. Drawing the labels from that regression, with the groups' sizes fixed, keeps each
    group's endorsement rates and removes every difference in couplings. Without level differences
    it is the plain shuffle.
    """

    description = "conditional permutations that keep each group's endorsement rates"

    def __init__(self, sample: Sample, estimator: IsingEstimator) -> None:
        self._answers, self._group, self._estimator = sample.answers, sample.group, estimator
        self._log_chances = group_log_chances(sample.answers, sample.group)

    @property
    def overlap(self) -> float:
        """How often two groups trade rows, relative to a plain shuffle; for the worst pair."""
        chances = np.exp(self._log_chances)
        totals = chances.sum(0)
        return float((chances.T @ chances * len(chances) / np.outer(totals, totals)).min())

    def draw(self, rng: np.random.Generator, count: int) -> Iterator[list[Fit]]:
        group = self._group.copy()
        self.shuffle(group, _BURN_IN, rng)
        for _ in range(count):
            self.shuffle(group, _ROUNDS, rng)
            members = (group == g for g in range(self._log_chances.shape[1]))
            yield [self._estimator.fit(self._answers[rows]) for rows in members]

    def shuffle(self, group: Ints, rounds: int, rng: np.random.Generator) -> None:
        """Pair the rows at random, and let each pair swap labels by its odds. In place."""
        chances, half = self._log_chances, len(group) // 2
        for _ in range(rounds):
            i, j = rng.permutation(len(group))[: 2 * half].reshape(2, half)
            a, b = group[i], group[j]
            gain = chances[i, b] + chances[j, a] - chances[i, a] - chances[j, b]
            swap = gain > rng.logistic(size=half)
            group[i], group[j] = np.where(swap, b, a), np.where(swap, a, b)


def group_log_chances(answers: Floats, group: Ints) -> Floats:
    """(row, group): a ridge multinomial regression on the answers and on which are missing."""
    from scipy.optimize import minimize

    n, missing = len(answers), np.isnan(answers)
    rows = impute(answers, np.ones(n), np.ones((n, 1)))
    expected = np.zeros(answers.shape)
    np.add.at(expected, rows.source, rows.answers * rows.weights[:, None])
    features = np.column_stack([expected, missing[:, missing.any(0)]])
    features = np.column_stack([np.ones(n), features - features.mean(0)])
    labels = np.eye(group.max() + 1)[group]
    # Each group's coefficients carry half the variance of a difference between two.
    precisions = np.r_[0.0, np.full(features.shape[1] - 1, 2 * _PRECISION)][:, None]

    def loss(flat: Floats) -> tuple[float, Floats]:
        coefficients = flat.reshape(len(precisions), -1)
        log_chances = log_softmax(features @ coefficients, axis=1)
        value = (precisions * coefficients**2).sum() / 2 - (labels * log_chances).sum()
        gradient = precisions * coefficients - features.T @ (labels - np.exp(log_chances))
        return value, gradient.ravel()

    start = np.zeros(len(precisions) * labels.shape[1])
    best = minimize(loss, start, jac=True, method="L-BFGS-B").x
    return log_softmax(features @ best.reshape(len(precisions), -1), axis=1)
