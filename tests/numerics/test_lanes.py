import numba
import numpy as np
import pytest

from bayesnet.numerics import lanes
from bayesnet.numerics.lanes import WIDTH, load, store


@numba.njit
def operations(values, start, out):
    a, b = load(values, (0, start)), load(values, (1, start))
    running = lanes.zeros()
    running += a
    running -= 3
    results = (
        a + b, 2.5 - a, a * b, a / b, 1 / b, running, lanes.magnitude(a),
        lanes.if_above(a, b, a, 7.0), lanes.if_above(0.0, a, 1.0, b),
    )  # fmt: skip
    for row in range(len(results)):
        store(out, (row, 1), results[row])
    return lanes.total(b), lanes.lane(b, 5), lanes.bits_above(a, b), lanes.bits_above(0.0, a)


@pytest.mark.parametrize("start", [0, 3])
def test_each_operation_matches_numpy_at_any_alignment(start):
    values = np.random.default_rng(0).normal(size=(2, WIDTH + 3))
    values[0, 4:7] = np.nan, -np.inf, values[1, 6]
    a, b = values[:, start : start + WIDTH]
    out = np.full((9, WIDTH + 2), 99.0)
    total, sixth, above, negative = operations(values, start, out)

    expected = [a + b, 2.5 - a, a * b, a / b, 1 / b, a - 3, abs(a)]
    expected += [np.where(a > b, a, 7), np.where(a < 0, 1, b)]
    np.testing.assert_array_equal(out[:, 1:-1], expected)
    assert (out[:, [0, -1]] == 99).all()
    assert (total, sixth) == (pytest.approx(b.sum()), b[5])
    assert [above, negative] == list(np.array([a > b, a < 0]) @ 2 ** np.arange(WIDTH))


def test_the_lowest_bit_is_found_at_every_position():
    lowest = numba.njit(lambda bits: lanes.lowest_bit(bits))
    assert [lowest(-1 << position) for position in range(64)] == list(range(64))


def test_a_workspace_is_padded_and_starts_a_cache_line():
    allocate = numba.njit(lambda columns: lanes.workspace(2, 3, columns))
    for columns, padded in (1, 8), (8, 8), (9, 16):
        space = allocate(columns)
        assert (space.shape, space.ctypes.data % 64) == ((2, 3, padded), 0)
