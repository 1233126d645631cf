"""Single-precision arithmetic without branches or library calls, so that loops vectorise."""

import numpy as np
from numpy.random import Generator

from bayesnet.numerics.arrays import Ints
from bayesnet.numerics.compiled import allocating_helper, helper

F = np.float32
ONE = F(1)
_LOG_2 = F(np.log(2))
_ROOT_HALF_BITS = np.int32(0x3F3504F3)


@helper
def log(x: np.float32) -> np.float32:
    """Natural log of a positive normal number, to rounding error."""
    bits = F(x).view(np.int32)
    exponent = np.int32(bits - _ROOT_HALF_BITS) >> 23
    mantissa = np.int32(bits - (exponent << 23)).view(np.float32)
    s = (mantissa - ONE) / (mantissa + ONE)
    t = s * s
    series = F(2) + t * (F(2 / 3) + t * (F(2 / 5) + t * (F(2 / 7) + t * F(2 / 9))))
    return F(np.int32(exponent)) * _LOG_2 + s * series


@helper
def exp(x: np.float32) -> np.float32:
    """Exponential, with the argument held within +-80."""
    x = min(max(x, F(-80)), F(80))
    exponent = np.floor(x / _LOG_2 + F(0.5))
    r = x - exponent * _LOG_2
    tail = F(1 / 24) + r * (F(1 / 120) + r * (F(1 / 720) + r * F(1 / 5040)))
    series = ONE + r * (ONE + r * (F(1 / 2) + r * (F(1 / 6) + r * tail)))
    return series * np.int32((np.int32(exponent) + 127) << 23).view(np.float32)


@allocating_helper
def random_bits(count: int, rng: Generator) -> Ints:
    """(2, count) words of 32 bits, from a SplitMix64 stream that `rng` starts.

    They are made ahead, since 64-bit arithmetic would halve the width of the loop that uses them.
    """
    words, state = np.empty(count, np.uint64), np.uint64(rng.random() * 2.0**53)
    for i in range(count):
        state += np.uint64(0x9E3779B97F4A7C15)
        bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        words[i] = bits ^ (bits >> np.uint64(31))
    return words.view(np.int32).reshape((2, count))


@helper
def uniform(bits: np.int32) -> np.float32:
    """Above 0, and at most 1."""
    return (F(np.int32(bits & 0x7FFFFFFF)) + F(0.5)) * F(2.0**-31)
