"""Standard output and error, made safe to write any text to."""

from __future__ import annotations

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

# A reader that has seen enough, such as head, is no failure. Windows reports it as EINVAL.
_READER_LEFT = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)


class GuardedStream:
    """Notes a failure to write and goes on, so that the command still saves its files."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream or io.StringIO()  # Python has None for one that was closed
        self.failure = ""
        if isinstance(stream, io.TextIOWrapper):
            # Windows would redirect in a legacy code page, which cannot hold every label.
            keep = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if keep else "utf-8", errors="backslashreplace")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._noting_failure():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._noting_failure():
            self._stream.flush()

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.errno not in _READER_LEFT:
                self.failure = error.strerror or str(error)
            # Python flushes once more at exit, and would complain again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())


@contextmanager
def guarded_streams() -> Iterator[GuardedStream]:
    """Guard both streams, and yield standard output."""
    with (
        redirect_stdout(GuardedStream(sys.stdout)) as output,
        redirect_stderr(GuardedStream(sys.stderr)),
    ):
        yield output
