"""Dense algebra on small matrices, where a library call would cost more than the work.

Matrices come from `squares`, so rows and columns are both padded. Only the leading `size` of each
count. The padding is overwritten, and never reaches them.
"""

from bayesnet.numerics.arrays import Floats
from bayesnet.numerics.compiled import allocating_helper, helper
from bayesnet.numerics.lanes import WIDTH, load, store, workspace, zeros


@allocating_helper
def squares(layers: int, size: int) -> Floats:
    """Matrices of zeros."""
    space = workspace(layers, size + -size % WIDTH, size)
    for layer in range(layers):
        clear(space[layer])
    return space


@helper
def clear(matrix: Floats) -> None:
    for j in range(matrix.shape[0]):
        for c in range(0, matrix.shape[1], WIDTH):
            store(matrix, (j, c), zeros())


@helper
def dot(first: Floats, second: Floats, count: int) -> float:
    total = 0.0
    for i in range(count):
        total += first[i] * second[i]
    return total


@helper
def _add_tile(
    out: Floats, i: int, c: int, sign: float, left: Floats, right: Floats, start: int, stop: int
) -> None:
    """Add one tile, from ``[i, c]``, of ``sign * left[start:stop].T @ right[start:stop]``."""
    r0 = r1 = r2 = r3 = r4 = r5 = r6 = r7 = zeros()
    for k in range(start, stop):
        x, f = load(right, (k, c)), left[k, i:]
        r0, r1, r2, r3 = r0 + f[0] * x, r1 + f[1] * x, r2 + f[2] * x, r3 + f[3] * x
        r4, r5, r6, r7 = r4 + f[4] * x, r5 + f[5] * x, r6 + f[6] * x, r7 + f[7] * x
    sums = r0, r1, r2, r3, r4, r5, r6, r7
    for a in range(WIDTH):
        store(out, (i + a, c), load(out, (i + a, c)) + sign * sums[a])


@helper
def _finish_row(factor: Floats, rows: Floats, j: int, start: int, stop: int, scale: float) -> None:
    """Eliminate the rows of its own tile from row j, as `_add_tile` did the earlier ones."""
    for c in range(start, stop, WIDTH):
        row = load(rows, (j, c))
        for k in range(j - j % WIDTH, j):
            row -= factor[k, j] * load(rows, (k, c))
        store(rows, (j, c), scale * row)


@helper
def factorise(matrix: Floats, size: int) -> bool:
    """Replace the upper triangle with U, where U'U is the matrix. False if there is none."""
    for i in range(0, size, WIDTH):
        for c in range(i, size if i else 0, WIDTH):
            _add_tile(matrix, i, c, -1.0, matrix, matrix, 0, i)
        for j in range(i, min(i + WIDTH, size)):
            pivot = matrix[j, j]
            for k in range(i, j):
                pivot -= matrix[k, j] ** 2
            if not pivot > 0:
                return False
            _finish_row(matrix, matrix, j, i, size, 1 / pivot**0.5)
    return True


@helper
def divide_rows(factor: Floats, rows: Floats, size: int, is_lower: bool) -> None:
    """Multiply `rows` from the left by the inverse of U', sooner if they are a lower triangle."""
    for i in range(0, size, WIDTH):
        stop = i + 1 if is_lower else size
        for c in range(0, stop, WIDTH):
            _add_tile(rows, i, c, -1.0, factor, rows, c * is_lower, i)
        for j in range(i, min(i + WIDTH, size)):
            _finish_row(factor, rows, j, 0, stop, 1 / factor[j, j])


@helper
def multiply(out: Floats, left: Floats, right: Floats, size: int, is_lower: bool) -> None:
    """Fill `out` with ``left.T @ right``, sooner if both are lower triangles."""
    clear(out)
    for i in range(0, size, WIDTH):
        for c in range(0, size, WIDTH):
            _add_tile(out, i, c, 1.0, left, right, max(i, c) * is_lower, size)


@helper
def invert(matrix: Floats, size: int, scratch: Floats) -> bool:
    """In place, from the upper triangle. False if it is not positive definite."""
    if not factorise(matrix, size):
        return False
    clear(scratch)
    for j in range(size):
        scratch[j, j] = 1.0
    divide_rows(matrix, scratch, size, True)
    multiply(matrix, scratch, scratch, size, True)
    return True


@helper
def solve_lower(factor: Floats, values: Floats, out: Floats, size: int) -> None:
    """Fill `out` with the inverse of U' times `values`, which are overwritten."""
    for j in range(size):
        out[j] = solved = values[j] * (1 / factor[j, j])
        for c in range(j - j % WIDTH, size, WIDTH):
            store(values, (c,), load(values, (c,)) - solved * load(factor, (j, c)))


@helper
def solve_upper(factor: Floats, values: Floats, out: Floats, size: int) -> None:
    """Fill `out` with the inverse of U times `values`."""
    for j in range(size - 1, -1, -1):
        out[j] = (values[j] - dot(factor[j, j + 1 :], out[j + 1 :], size - j - 1)) / factor[j, j]
