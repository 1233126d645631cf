"""Keeping BLAS to one thread while our own threads fill the cores."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from threadpoolctl import threadpool_limits

_COUNTING = threading.Lock()
_limit = ExitStack()
_holders = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is process-wide, so of overlapping calls only the last to leave may lift it."""
    global _holders
    with _COUNTING:
        _limit.enter_context(threadpool_limits(1))  # again, for a library that has loaded since
        _holders += 1
    try:
        yield
    finally:
        with _COUNTING:
            _holders -= 1
            if not _holders:
                _limit.close()
