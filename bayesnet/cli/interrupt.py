"""What Ctrl-C does."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

STATUS = 130


def leaves_at_once() -> AbstractContextManager[None]:
    """For long work: PyMC would catch the exception and carry on, and threads would linger."""

    def leave(*_: object) -> None:
        os.write(2, b"\nInterrupted.\n")
        os._exit(STATUS)

    return _handled_by(leave)


def unwinds() -> AbstractContextManager[None]:
    """For writing, so that a half-written scratch file is removed."""
    return _handled_by(signal.default_int_handler)


@contextmanager
def _handled_by(handler: Callable[..., Any]) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
