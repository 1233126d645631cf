"""How kernels are compiled.

In a kernel ``math.sqrt`` is a library call, so the hottest loops write ``x**0.5``, an instruction.
"""

import gc
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numba
from numba import types
from numba.core import codegen, compiler, event

from bayesnet.numerics.sources import fingerprint

_OPTIONS: dict[str, Any] = {
    # Everything that lets loops vectorise, but NaN and infinity keep their meaning.
    "fastmath": {"reassoc", "contract", "arcp", "nsz"},
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
_MOST_INLINED = 40  # basic blocks


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first use, cache on disk and release the GIL, so that threads run in parallel.

    Beside a read-only install, Numba caches in the user's cache folder or in NUMBA_CACHE_DIR.
    """
    # Numba watches only the kernel's own file, yet compiles in callees and constants from others.
    # It files a kernel under its qualified name, so a change to any of them now misses the cache.
    version = fingerprint(Path(function.__code__.co_filename))
    function.__qualname__ += f"_{version}"
    compile_ = partial(numba.njit, nogil=True, pipeline_class=_KernelCompiler, **_OPTIONS)
    try:
        return compile_(cache=version is not None)(function)
    except RuntimeError:
        _CompileNotice.outlook = "No folder can keep them: set NUMBA_CACHE_DIR to a writable one."
        return compile_()(function)


def helper(function: Callable[..., Any]) -> Callable[..., Any]:
    """Like `kernel`, for a function that only kernels call, where it need not be an
    `allocating_helper`.

    It then counts no references to its arguments, which would cost more than a short helper's work.
    """
    return _helper(function, counts_references=False)


def allocating_helper(function: Callable[..., Any]) -> Callable[..., Any]:
    """A `helper` that makes or returns an array, or gets one back from a call."""
    return _helper(function, counts_references=True)


def _helper(function: Callable[..., Any], counts_references: bool) -> Callable[..., Any]:
    options = {"no_cpython_wrapper": True, "_nrt": counts_references}
    compiled = numba.njit(pipeline_class=_HelperCompiler, **_OPTIONS, **options)(function)
    # Numba would compile it again for each constant that a caller passes.
    template = compiled.get_call_template
    compiled.get_call_template = lambda args, kws: template([*map(types.unliteral, args)], kws)
    return compiled


class _KernelLibrary(codegen.JITCodeLibrary):
    """Helpers that are too large to inline join after optimisation, as they have had their own."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._late: dict[_HelperLibrary, None] = {}

    def add_linking_library(self, library: Any) -> None:
        if isinstance(library, _HelperLibrary) and library.blocks > _MOST_INLINED:
            self._late[library] = None
        else:
            super().add_linking_library(library)

    def _optimize_final_module(self) -> None:
        super()._optimize_final_module()
        for library in self._late:
            self._final_module.link_in(library._get_module_for_linking(), preserve=True)


class _HelperLibrary(_KernelLibrary):
    """Every kernel links its own copy of a helper, so the helper needs no machine code itself."""

    blocks = 0

    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # the copy that kernels take, which keeps the code
        for function in self.get_defined_functions():
            self.blocks += len(list(function.blocks))
            function.linkage = "available_externally"
        super()._finalize_final_module()


class _KernelCompiler(compiler.Compiler):
    library: type = _KernelLibrary

    def compile_extra(self, func: Any) -> Any:
        self.state.library = self.library(self.state.targetctx.codegen(), func.__qualname__)
        self.state.library.enable_object_caching()
        with collection_paused():
            return super().compile_extra(func)


class _HelperCompiler(_KernelCompiler):
    library = _HelperLibrary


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


@contextmanager
def collection_paused() -> Iterator[None]:
    """Looking for cycles would take a seventh of the time of compiling, or of a large import."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


event.register("numba:compile", _CompileNotice())
