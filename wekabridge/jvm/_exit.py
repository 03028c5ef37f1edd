"""Getting other threads out of Java before JPype shuts it down, or the process may crash."""

from __future__ import annotations

import atexit
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import jpype  # noqa: F401  (its exit handler is registered first, and so runs after ours)

_PATIENCE_SECONDS = 2

# No lock guards these two, since Ctrl-C could leave one held.
_calls_under_way: set[object] = set()
_exiting = False


def leave_if_exiting() -> None:
    """End this thread quietly if Python is on its way out."""
    if _exiting and threading.current_thread() is not threading.main_thread():
        raise SystemExit("Python is exiting.")


@contextmanager
def holding_exit() -> Iterator[None]:
    """Keep Java running until the block ends."""
    call = object()
    try:
        _calls_under_way.add(call)
        leave_if_exiting()
        yield
    finally:
        _calls_under_way.discard(call)


@atexit.register
def _wait_for_calls() -> None:
    global _exiting
    _exiting = True
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while _calls_under_way and time.monotonic() < deadline:
        time.sleep(0.005)
