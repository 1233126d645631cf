"""Missing yes/no answers: chained imputation from lightly ridged nodewise regressions."""

import math
from dataclasses import dataclass

import numpy as np

from bayesnet.families.ising.loss import predict
from bayesnet.families.ising.ridge import Ridge
from bayesnet.numerics.arrays import Flags, Floats, Ints, padded_transpose
from bayesnet.numerics.compiled import kernel
from bayesnet.numerics.weighted import endorsement_rates

_COPIES = 4
_LEFT_OVER = 0.03  # The share of the starting error that may remain after the last round.
_MAX_ROUNDS = 25


@dataclass(frozen=True, eq=False)
class Imputed:
    """Complete rows. One that had missing answers appears several times, sharing its weight.

    `source` is each row's position in the input, and `observed` marks the real answers.
    """

    answers: Floats
    observed: Flags
    weights: Floats
    source: Ints


def impute(answers: Floats, weights: Floats, free: Floats) -> Imputed:
    """Draw each missing answer given the person's other answers and the predictors in `free`.

    This is right when answers are missing at random, also where that depends on other answers.
    The draws come from a fixed stream in a fixed order of rows, so the data decide the result.
    `weights` should sum to the effective sample size.
    """
    missing = np.isnan(answers)
    if not missing.any():
        return Imputed(answers, ~missing, weights, np.arange(len(answers)))
    p = answers.shape[1]
    codes = np.where(missing, 2, answers).astype(np.int8)
    whole, partial = np.flatnonzero(~missing.any(1)), np.flatnonzero(missing.any(1))
    partial = partial[np.lexsort([weights[partial].astype(np.float32), *codes[partial].T])]
    source = np.r_[whole, np.tile(partial, _COPIES)]
    shares = weights[source] / np.where(np.arange(len(source)) < len(whole), 1, _COPIES)
    # Items by rows, which is how the kernels read them.
    observed, rates = ~missing.T.take(source, axis=1), endorsement_rates(answers, weights)
    start = np.vstack([free.T, np.where(missing, rates, answers).T], dtype=np.float32)
    x = padded_transpose(np.take(start, source, axis=1).T)
    ridge = Ridge(x, padded_transpose((observed * shares.astype(np.float32)).T))
    ridge.coefficients[:, 0] = np.log(rates / (1 - rates))
    # The curvature is most of the work. It only steers, so one copy, now and then, will do.
    one_copy = padded_transpose((weights[source] / shares)[: len(answers), None])[0]

    rng, (item, person) = np.random.default_rng(0), np.nonzero(missing[partial].T)
    copies = np.arange(_COPIES)
    rows = len(whole) + person[:, None] + len(partial) * copies
    for done in range(_rounds(~missing * weights[:, None], missing)):
        ridge.step(one_copy if done < 3 or done % 3 == 0 else one_copy[:0])
        # The copies of a cell share one random number, and spread it evenly over (0, 1). That
        # removes most of their noise.
        uniforms = rng.random((len(item), 1)) + copies / _COPIES
        uniforms -= uniforms >= 1
        _redraw(x, ridge.coefficients, item.copy(), rows, np.log(uniforms / (1 - uniforms)))
    return Imputed(x[-p:, : len(source)].T, observed.T, shares, source)


@kernel
def _redraw(x: Floats, coefficients: Floats, items: Ints, rows: Ints, bars: Floats) -> None:
    """Item after item, each cell's copies in `rows` become yes where their log odds pass `bars`."""
    log_odds, first = np.empty(x.shape[1], np.float32), len(x) - len(coefficients)
    for cell in range(len(items)):
        if cell == 0 or items[cell] != items[cell - 1]:
            predict(x, coefficients[items[cell]], log_odds)
        for copy in range(rows.shape[1]):
            x[first + items[cell], rows[cell, copy]] = log_odds[rows[cell, copy]] > bars[cell, copy]


@kernel
def fill_missing(
    rows: Floats, missing: Ints, coefficients: Floats, uniforms: Floats, first: int = 0
) -> None:
    """Redraw each (row, item) of `missing` in turn, from its logistic regression on the row.

    Item j is in column ``first + j``, where its own coefficient counts as an intercept.
    """
    for cell in range(len(missing)):
        i, j = missing[cell, 0], missing[cell, 1]
        field = coefficients[j, first + j] * (1 - rows[i, first + j])
        for k in range(rows.shape[1]):
            field += coefficients[j, k] * rows[i, k]
        rows[i, first + j] = uniforms[cell] * (1 + math.exp(-field)) < 1


def _rounds(answered: Floats, missing: Flags) -> int:
    """A round shrinks an edge's error by about the share of its information that is missing."""
    lost = (answered.T @ missing) / np.maximum(answered.sum(0), 1e-12)[:, None]
    rate = np.clip(np.minimum(lost, lost.T).max(), 1e-3, 0.99)
    return min(2 + int(np.ceil(np.log(_LEFT_OVER) / np.log(rate))), _MAX_ROUNDS)
