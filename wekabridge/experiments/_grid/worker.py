"""A child process that runs cells, and can be killed without harm.

Only a process can be stopped at a deadline whatever it is running, or survive a full heap for
certain. It is started as a plain module, so the user's script needs no ``__main__`` guard.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
from typing import IO, Any

import cloudpickle

from wekabridge.experiments._grid.cells import Cell, CellResult
from wekabridge.experiments._grid.remote import attempt_remotely
from wekabridge.experiments._learners import SharedTables
from wekabridge.jvm import ThreadPool, describe_runtime, heap_error, start_java
from wekabridge.splits import Design

_OUT_OF_MEMORY = 3  # the exit code of -XX:+ExitOnOutOfMemoryError
_GONE = object()


class Worker:
    """The parent's end. The process starts at first use, and again after it dies."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._replies: queue.Queue[Any] = queue.Queue()
        self._design: Design | None = None
        self._heap = ""
        self._closed = False

    def run(self, cell: Cell, design: Design, timeout: float | None, *, keyed: bool) -> CellResult:
        try:
            request = cloudpickle.dumps((cell, keyed))
        except Exception as error:
            return CellResult("failed", f"The model cannot be sent to a worker process: {error}")
        try:
            if self._process is None:
                self._start()
            if self._design != design:
                self._exchange(cloudpickle.dumps(design), None)
                self._design = design
            self._exchange(request, None)  # the imports that unpickling needs are not timed
            result: CellResult = self._exchange(None, timeout)
        except queue.Empty:
            self._stop()
            return CellResult("failed", f"It was stopped after the timeout of {timeout:g} s.")
        except (EOFError, OSError):
            code = self._stop(grace=5)
            if code == _OUT_OF_MEMORY:
                return CellResult("failed", str(heap_error(self._heap)))
            return CellResult("failed", f"Its worker process died, with exit code {code}.")
        if result.ran_out_of_memory:
            self._stop()
        return result

    def _start(self) -> None:
        if self._closed:
            raise EOFError
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        command = [sys.executable, "-m", __name__]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        )
        self._replies, self._design = queue.Queue(), None
        threading.Thread(
            target=_relay, args=(self._process.stdout, self._replies), daemon=True
        ).start()
        self._heap = self._exchange(None, None)

    def _exchange(self, request: bytes | None, timeout: float | None) -> Any:
        process = self._process
        if process is None or process.stdin is None:
            raise EOFError
        if request is not None:
            pickle.dump(request, process.stdin)
            process.stdin.flush()
        reply = self._replies.get(timeout=timeout)
        if reply is _GONE:
            raise EOFError
        return reply

    def _stop(self, grace: float = 0) -> int | None:
        process, self._process = self._process, None
        if process is None:
            return None
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(grace)
        process.kill()
        with contextlib.suppress(OSError):
            if process.stdin is not None:
                process.stdin.close()
        return process.wait()

    def close(self) -> None:
        self._closed = True
        self._stop()


def _relay(stream: IO[bytes], messages: queue.Queue[Any]) -> None:
    with stream, contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            messages.put(pickle.load(stream))
    messages.put(_GONE)


def _serve() -> None:
    """The child's end."""
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # nothing printed may get among the replies
    requests: queue.Queue[Any] = queue.Queue()

    def listen() -> None:
        _relay(sys.stdin.buffer, requests)
        os._exit(0)  # the parent is gone, perhaps in mid-cell

    def reply(value: Any) -> None:
        replies.write(cloudpickle.dumps(value))
        replies.flush()

    threading.Thread(target=listen, daemon=True).start()
    start_java("-XX:+ExitOnOutOfMemoryError")
    reply(describe_runtime()["heap"])
    with ThreadPool() as pool:
        while (content := requests.get()) is not _GONE:
            request = pickle.loads(content)
            reply(None)
            if isinstance(request, Design):
                tables = SharedTables(request)
            else:
                reply(attempt_remotely(request[0], tables, pool, keyed=request[1]))


if __name__ == "__main__":
    _serve()
