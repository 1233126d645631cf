"""Missing yes/no answers: chained imputation from lightly ridged nodewise regressions."""

import math
from dataclasses import dataclass

import numpy as np

from bayesnet.families.ising.ridge import information, ridge_step
from bayesnet.numerics.arrays import Flags, Floats, Ints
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
    observed = ~missing[source]

    answered = ~missing * weights[:, None]
    rates = endorsement_rates(answers, weights)
    design = np.column_stack([free[source], np.where(observed, answers[source], rates)])
    design = design.astype(np.float32)
    item_weights = (observed * shares[:, None]).astype(np.float32)
    coefficients = np.zeros((p, design.shape[1]))
    coefficients[:, 0] = np.log(rates / (1 - rates))

    rng = np.random.default_rng(0)
    item, row = np.nonzero(~observed.T)
    missing_cells, free_count = np.column_stack([row, item]), design.shape[1] - p
    # The copies of a cell share one random number, and spread it evenly over (0, 1). That removes
    # most of their noise.
    copy, person = np.divmod(row - len(whole), len(partial))
    draw = (missing[partial].T.cumsum() - 1)[item * len(partial) + person]
    one_copy = answered[source[: len(answers)]].astype(np.float32)
    for done in range(_rounds(answered, missing)):
        # The curvature is most of the work. It only steers, so one copy, now and then, will do.
        if done < 3 or done % 3 == 0:
            curvature = information(design[: len(answers)], one_copy, coefficients)
        coefficients += ridge_step(design, item_weights, coefficients, curvature)
        uniforms = rng.random(len(missing_cells) // _COPIES)[draw] + copy / _COPIES
        fill_missing(design, missing_cells, coefficients, uniforms - (uniforms >= 1), free_count)
    return Imputed(design[:, -p:].astype(float), observed, shares, source)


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
