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


@numba.njit
def single_operations(values, out):
    a, b = load(values, (0, 1)), load(values, (1, 1))
    store(out, (0,), lanes.root(lanes.magnitude(a)) * 2.0 - b)
    return lanes.bits_above(a, b)


def test_single_precision_has_twice_the_lanes():
    values = np.random.default_rng(0).normal(size=(2, lanes.SINGLE_WIDTH + 1)).astype(np.float32)
    (a, b), out = values[:, 1:], np.zeros(len(values[0]), np.float32)
    assert single_operations(values, out) == (a > b) @ 2 ** np.arange(lanes.SINGLE_WIDTH)
    np.testing.assert_allclose(out, [*(2 * np.sqrt(abs(a)) - b), 0], atol=1e-6)


@numba.njit
def count_twice(words, word, out):
    counts = lanes.no_counts()
    for _ in range(2):
        counts = lanes.add_common_bits(counts, load(words, (0,)), word)
    store(out, (0,), lanes.as_floats(counts))


def test_common_bits_are_counted_in_each_lane():
    words, out = np.random.default_rng(0).integers(-(2**63), 2**63, WIDTH), np.empty(WIDTH)
    for word in -1, 0, words[0]:
        count_twice(words, word, out)
        assert list(out) == [2 * int(x).bit_count() for x in (words & word).view(np.uint64)]


def test_the_lowest_bit_is_found_at_every_position():
    lowest = numba.njit(lambda bits: lanes.lowest_bit(bits))
    assert [lowest(-1 << position) for position in range(64)] == list(range(64))


def test_a_workspace_is_padded_and_starts_a_cache_line():
    allocate = numba.njit(lambda columns: lanes.workspace(2, 3, columns))
    for columns, padded in (1, 8), (8, 8), (9, 16):
        space = allocate(columns)
        assert (space.shape, space.ctypes.data % 64) == ((2, 3, padded), 0)
