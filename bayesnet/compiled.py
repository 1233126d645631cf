"""How kernels are compiled."""

from collections.abc import Callable
from typing import Any

import numba

# Everything that lets loops vectorise, but NaN and infinity keep their meaning.
_FAST_MATH = {"reassoc", "contract", "arcp", "nsz"}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first use, cache on disk and release the GIL, so that threads run in parallel."""
    return numba.njit(
        cache=True, nogil=True, fastmath=_FAST_MATH, error_model="numpy", no_cfunc_wrapper=True
    )(function)


def helper(function: Callable[..., Any]) -> Callable[..., Any]:
    """Like `kernel`, for a function that only kernels call. It compiles in about half the time."""
    return numba.njit(
        fastmath=_FAST_MATH, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True
    )(function)
