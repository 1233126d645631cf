"""Items whose answers say little, and keeping their noisy correlations from making edges.

The lasso and its EBIC take every correlation to be as precise as a Pearson correlation of n people.
That of an item which nearly everybody answers alike is far less so, and its noise reads as edges.
"""

import numpy as np
from scipy.special import ndtr

from bayesnet.families.latent_normal.estimation.correlations import category_means
from bayesnet.families.latent_normal.estimation.repair import repair
from bayesnet.families.latent_normal.estimation.tables import code_answers
from bayesnet.numerics.arrays import Flags, Floats, Ints
from bayesnet.numerics.compiled import kernel

_UNEVEN = 0.6  # An evenly split yes/no item keeps a little more of its latent variance: 2 / pi.
_RARE = 0.2  # What a yes/no item keeps if one in 25 says yes.
_NEGLIGIBLE = 0.05
_ERRORS = 1.5  # Fewer leave false edges, and more shrink the true ones.
_SWEEPS, _PASSES, _TOLERANCE = 20, 50, 1e-3


def excess_errors(answers: Floats, categories: Ints, counts: Floats) -> tuple[Floats, Floats]:
    """How far each correlation's standard error passes Pearson's, and what each item keeps.

    An item keeps the share h of its latent variance that lies between its categories. Near zero, a
    latent correlation from n people has the variance 1 / (n h h').
    """
    items = np.arange(len(categories))
    answers = np.ascontiguousarray(answers, float)
    cuts = code_answers(answers, counts, items, max(int(categories.max()), 1))[1]
    kept = (np.diff(ndtr(cuts)) * category_means(cuts) ** 2).sum(axis=1)
    kept = np.where(categories == 0, 1.0, np.maximum(kept, 1e-9))
    seen = ~np.isnan(answers)
    joint = counts.sum() if seen.all() else (seen.T * counts) @ seen
    excess = (np.outer(kept, kept) ** -0.5 - 1) / np.sqrt(np.maximum(joint, 1e-9))
    np.fill_diagonal(excess, 0.0)
    return np.minimum(excess, 1.0), kept


def sparse_items(answers: Floats, categories: Ints, counts: Floats) -> Flags:
    """Rare items, and uneven ones whose typical excess error is not negligible."""
    excess, kept = excess_errors(answers, categories, counts)
    typical = np.median(np.sort(excess, axis=1)[:, 1:], axis=1)
    return (kept < _RARE) | (kept < _UNEVEN) & (typical > _NEGLIGIBLE)


def leeway(answers: Floats, categories: Ints, counts: Floats, sparse: Flags) -> Floats:
    """(item, item): how far each correlation may be moved. Only those of `sparse` items may."""
    return _ERRORS * excess_errors(answers, categories, counts)[0] * (sparse | sparse[:, None])


def expected_errors(room: Floats | None, size: float) -> Floats | float:
    """The standard errors of the correlations that have `room`, and 0 for the others."""
    return 0.0 if room is None else np.where(room > 0, room / _ERRORS + size**-0.5, 0.0)


def settle(matrix: Floats, room: Floats, sparse: Flags) -> Floats:
    """The matrix of greatest determinant within `room` of each entry of `matrix`.

    That is the dual of a graphical lasso whose penalties are `room`. An uncertain correlation moves
    to where it needs no edge, or as far that way as it may, and the others stay where they are.
    """
    # The sparse items start unrelated to all others, which is valid if those are.
    start = np.where(sparse | sparse[:, None], np.eye(len(matrix)), matrix)
    settled = repair(start)[0].copy()
    _fill_columns(np.ascontiguousarray(matrix), room, np.flatnonzero(sparse), settled)
    return np.where(sparse | sparse[:, None], settled, matrix)


@kernel
def _fill_columns(S: Floats, room: Floats, items: Ints, W: Floats) -> None:
    """Each of `items` in turn takes the correlations fitted by its lasso regression on the rest."""
    p = len(S)
    B, fitted = np.zeros((len(items), p)), np.empty(p)
    for _ in range(_SWEEPS):
        largest = 0.0
        for place in range(len(items)):
            j, slopes = items[place], B[place]
            for c in range(p):
                fitted[c] = 0.0
            for k in range(p):
                if slopes[k] != 0.0:
                    for c in range(p):
                        fitted[c] += slopes[k] * W[k, c]
            for _ in range(_PASSES):
                moved = 0.0
                for k in range(p):
                    gradient = fitted[k] - S[j, k]
                    step = min(max(slopes[k], gradient - room[j, k]), gradient + room[j, k])
                    if k != j and step != 0.0:
                        slopes[k] -= step
                        moved = max(moved, abs(step))
                        for c in range(p):
                            fitted[c] -= step * W[k, c]
                if moved < _TOLERANCE:
                    break
            explained = 0.0
            for k in range(p):
                explained += slopes[k] * fitted[k]
            # If no valid matrix lies within reach, the column is shrunk until it gives one.
            scale = (0.95 / explained) ** 0.5 if explained > 0.95 else 1.0
            for k in range(p):
                if k != j:
                    largest = max(largest, abs(W[j, k] - scale * fitted[k]))
                    W[j, k] = W[k, j] = scale * fitted[k]
        if largest < _TOLERANCE:
            break
