"""How kernels are compiled.

In a kernel ``math.sqrt`` is a library call, so the hottest loops write ``x**0.5``, an instruction.
"""

import gc
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import codegen, compiler, event

from bayesnet.numerics.sources import fingerprint

_OPTIONS: dict[str, Any] = {
    # Everything that lets loops vectorise, but NaN and infinity keep their meaning.
    "fastmath": {"reassoc", "contract", "arcp", "nsz"},
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}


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
    """Like `kernel`, for a function that only kernels call, and that makes and returns no array.

    It then counts no references to its arguments, which would cost more than a short helper's work.
    """
    return _helper(function, counts_references=False)


def allocating_helper(function: Callable[..., Any]) -> Callable[..., Any]:
    """A `helper` that makes or returns an array."""
    return _helper(function, counts_references=True)


def _helper(function: Callable[..., Any], counts_references: bool) -> Callable[..., Any]:
    options = {"no_cpython_wrapper": True, "_nrt": counts_references}
    return numba.njit(pipeline_class=_HelperCompiler, **_OPTIONS, **options)(function)


class _HelperLibrary(codegen.JITCodeLibrary):
    """Every kernel links its own copy of a helper, so the helper needs no machine code itself."""

    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # the copy that kernels take, which keeps the code
        for function in self.get_defined_functions():
            function.linkage = "available_externally"
        super()._finalize_final_module()


class _HelperCompiler(compiler.Compiler):
    def compile_extra(self, func: Any) -> Any:
        self.state.library = _HelperLibrary(self.state.targetctx.codegen(), func.__qualname__)
        return super().compile_extra(func)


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


class _CollectionPause(event.Listener):
    """Looking for cycles among the compiler's objects would take a seventh of its time."""

    def __init__(self) -> None:
        self._collecting: list[bool] = []  # Compilations nest, and run in one thread at a time.

    def on_start(self, compiling: event.Event) -> None:
        self._collecting.append(gc.isenabled())
        gc.disable()

    def on_end(self, compiling: event.Event) -> None:
        if self._collecting and self._collecting.pop():
            gc.enable()


event.register("numba:compile", _CompileNotice())
event.register("numba:compile", _CollectionPause())
