"""Getting other threads out of Java before they or it end, or the process may hang or crash."""

from __future__ import annotations

import atexit
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import jpype  # its exit handler is registered first, and so runs after ours

_PATIENCE_SECONDS = 2

# No lock guards these two, since Ctrl-C could leave one held.
_calls_under_way: set[object] = set()
_exiting = False
_this_thread = threading.local()


class _Attachment:
    """Detaches a thread from Java when Python drops the thread's locals.

    Left until the system ends the thread, that can deadlock Java's Windows build.
    """

    def __init__(self) -> None:
        self._thread = threading.get_ident()

    def __del__(self) -> None:
        if not _exiting and self._thread == threading.get_ident() and jpype.isJVMStarted():
            jpype.JClass("java.lang.Thread").detach()


def detach_when_thread_ends() -> None:
    if threading.current_thread() is not threading.main_thread() and not vars(_this_thread):
        _this_thread.attachment = _Attachment()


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
