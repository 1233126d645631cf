"""How much of each item the others explain, from the items' correlations."""

import numpy as np

from bayesnet.numerics.arrays import Floats, to_matrices
from bayesnet.numerics.compiled import kernel
from bayesnet.numerics.matrices import factorise, invert, squares


def explained(correlations: Floats, n_items: int, floor: float) -> Floats:
    """(..., edge) to each item's R-squared, (..., item).

    Noise can leave a matrix singular or worse, so no eigenvalue counts as less than `floor`.
    """
    matrices = to_matrices(correlations.astype(float), n_items).reshape(-1, n_items, n_items)
    matrices += np.eye(n_items)
    precisions = np.full(matrices.shape[:2], np.nan)
    _fill_precisions(matrices, floor, precisions)
    if (unsound := np.isnan(precisions[:, 0])).any():
        values, vectors = np.linalg.eigh(matrices[unsound])
        precisions[unsound] = np.matvec(vectors**2, 1 / np.maximum(values, floor))
    return (1 - 1 / precisions).reshape(*correlations.shape[:-1], n_items)


@kernel
def _fill_precisions(matrices: Floats, floor: float, precisions: Floats) -> None:
    """The diagonal of the inverse of each matrix that has no eigenvalue below the floor."""
    p = matrices.shape[1]
    space = squares(2, p)
    lowered, inverse = space[0], space[1]
    for m in range(len(matrices)):
        for j in range(p):
            for k in range(p):
                lowered[j, k] = inverse[j, k] = matrices[m, j, k]
            lowered[j, j] -= floor
        if factorise(lowered, p) and invert(inverse, p, lowered):
            for j in range(p):
                precisions[m, j] = inverse[j, j]
