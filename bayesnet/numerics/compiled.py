"""How kernels are compiled."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import event

from bayesnet.numerics.sources import fingerprint

_OPTIONS: dict[str, Any] = {
    # Everything that lets loops vectorise, but NaN and infinity keep their meaning.
    "fastmath": {"reassoc", "contract", "arcp", "nsz"},
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
_HELPER_OPTIONS: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first use, cache on disk and release the GIL, so that threads run in parallel.

    Beside a read-only install, Numba caches in the user's cache folder or in NUMBA_CACHE_DIR.
    """
    # Numba watches only the kernel's own file, yet compiles in callees and constants from others.
    # It files a kernel under its qualified name, so a change to any of them now misses the cache.
    version = fingerprint(Path(function.__code__.co_filename))
    function.__qualname__ += f"_{version}"
    try:
        return numba.njit(cache=version is not None, nogil=True, **_OPTIONS)(function)
    except RuntimeError:
        _CompileNotice.outlook = "No folder can keep them: set NUMBA_CACHE_DIR to a writable one."
        return numba.njit(nogil=True, **_OPTIONS)(function)


def helper(function: Callable[..., Any]) -> Callable[..., Any]:
    """Like `kernel`, for a function that only kernels call. It compiles in about half the time."""
    return numba.njit(**_HELPER_OPTIONS)(function)


class _CompileNotice(event.Listener):
    """Says once why a first run is slow. Numba raises the event only when its cache misses."""

    said = False
    outlook = "They are kept, so later runs start at once."

    def on_start(self, compiling: event.Event) -> None:
        if not self.said and str(compiling.data["dispatcher"].__module__).startswith("bayesnet."):
            self.said = True
            logging.getLogger("bayesnet").warning(
                "bayesnet is compiling its kernels for this machine, which takes about half a "
                "minute. %s",
                self.outlook,
            )

    def on_end(self, compiling: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())
