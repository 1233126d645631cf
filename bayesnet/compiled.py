"""How kernels are compiled."""

import logging
from collections.abc import Callable
from typing import Any

import numba
from numba.core import event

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


class _CompileNotice(event.Listener):
    """Says once why a first run is slow. Numba raises the event only when its cache misses."""

    said = False

    def on_start(self, compiling: event.Event) -> None:
        if not self.said and compiling.data["dispatcher"].__module__.startswith("bayesnet."):
            self.said = True
            logging.getLogger("bayesnet").warning(
                "bayesnet is compiling its kernels for this machine, which takes about half a "
                "minute. They are kept, so later runs start at once."
            )

    def on_end(self, compiling: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())
