"""A child process that runs cells, and can be killed without harm.

Only a process can be stopped at a deadline whatever it is running, or survive a full heap for
certain. It is started as a plain module, so the user's script needs no ``__main__`` guard.

The libraries' pools each lack something that is needed here. Pebble spawns through
multiprocessing, which runs a script without that guard again, and fails. loky has no timeout for
one task, and its workers go on computing after their parent is killed.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import IO, Any

import cloudpickle

from wekabridge._errors import WekaBridgeError
from wekabridge.comparison._cells import Cell, CellResult, run_cell
from wekabridge.evaluation import SharedTables, Task
from wekabridge.jvm import ThreadPool, configure, describe_runtime, heap_error, start_java
from wekabridge.splits import Design

_OUT_OF_MEMORY = 3  # the exit code of -XX:+ExitOnOutOfMemoryError
_START_SECONDS = 180  # generous, for a busy machine that imports from a network drive
_GONE = object()


class Worker:
    """The parent's end. The process starts at first use, and again after it dies."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._replies: queue.Queue[Any] = queue.Queue()
        self._design: Design | None = None
        self._heap = ""
        self._closed = False
        #: Why the process did not start. It is not tried again, which could take as long.
        self.start_failure = ""

    def run(
        self,
        cell: Cell,
        task: Task,
        timeout: float | None,
        fold_done: Callable[[float], None],
        *,
        keyed: bool,
    ) -> CellResult:
        try:
            request = cloudpickle.dumps((cell, keyed))
        except Exception as error:
            return cell.result("failed", f"The model cannot be sent to a worker process: {error}")
        try:
            if self._process is None:
                self._start()
            if self._design != task.design:
                self._exchange(cloudpickle.dumps(task), None)
                self._design = task.design
            self._exchange(request, None)  # the imports that unpickling needs are not timed
            result: CellResult = self._exchange(None, timeout, fold_done)
        except WekaBridgeError as error:
            return cell.result("failed", str(error))
        except queue.Empty:
            self._stop()
            return cell.result("failed", f"It was stopped after the timeout of {timeout:g} s.")
        except (EOFError, OSError):
            code = self._stop(grace=5)
            if code == _OUT_OF_MEMORY:
                return cell.result("failed", str(heap_error(self._heap)))
            return cell.result("failed", f"Its worker process died, with exit code {code}.")
        if result.ran_out_of_memory:
            self._stop()
        return result

    def _start(self) -> None:
        if self._closed:
            raise EOFError
        if not self.start_failure:
            try:
                self._launch()
                self._heap = self._exchange(None, _START_SECONDS)
                return
            except queue.Empty:
                self._stop()
                self.start_failure = f"it gave no answer in {_START_SECONDS:g} s"
            except EOFError:
                self.start_failure = f"it ended with exit code {self._stop(grace=5)}"
            except OSError as error:
                self.start_failure = f"{sys.executable} cannot be run ({error.strerror})"
        raise WekaBridgeError(f"Its worker process did not start: {self.start_failure}.")

    def _launch(self) -> None:
        # With -P, the child finds the same modules as we do, and no others in the current folder.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )
        self._replies, self._design = queue.Queue(), None
        threading.Thread(
            target=_relay, args=(self._process.stdout, self._replies), daemon=True
        ).start()

    def _exchange(
        self,
        request: bytes | None,
        timeout: float | None,
        fold_done: Callable[[float], None] = lambda seconds: None,
    ) -> Any:
        """The next reply. A fold's seconds may come before any, even after its cell has failed."""
        process = self._process
        if process is None or process.stdin is None:
            raise EOFError
        if request is not None:
            pickle.dump(request, process.stdin)
            process.stdin.flush()
        start = time.monotonic()
        while True:
            left = None if timeout is None else max(0, start + timeout - time.monotonic())
            if (reply := self._replies.get(timeout=left)) is _GONE:
                raise EOFError
            if not isinstance(reply, float):
                return reply
            fold_done(reply)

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

    def __del__(self) -> None:
        self.close()


def _relay(stream: IO[bytes], messages: queue.Queue[Any]) -> None:
    # However the reading ends, whoever waits for a message must hear of it.
    with contextlib.suppress(Exception), stream:
        while True:
            messages.put(pickle.load(stream))
    messages.put(_GONE)


def _taken_over(descriptor: int, mode: str) -> IO[bytes]:
    """A standard stream for our use alone. Everyone else finds the null device in its place.

    Nothing printed may get among the replies. On Windows, a library that is being loaded inspects
    standard input, and would wait for ever behind the thread that reads it.
    """
    own = os.fdopen(os.dup(descriptor), mode)
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, descriptor)
    os.close(null)
    return own


def _run_with_warnings(
    cell: Cell, keyed: bool, tables: SharedTables, pool: ThreadPool
) -> CellResult:
    configure(stock=cell.stock)
    with warnings.catch_warnings(record=True) as heard:
        result = run_cell(cell, tables, pool, keyed=keyed)
    distinct = dict.fromkeys((str(warning.message), warning.category) for warning in heard)
    return replace(result, warned=tuple(distinct))


@dataclass(frozen=True)
class _Reporter:
    """The watcher of folds in the child, which runs one cell at a time."""

    reply: Callable[[float], None]

    def rank(self, fold: int) -> int:
        return 0

    def fold_done(self, seconds: float) -> None:
        self.reply(float(seconds))


def _serve() -> None:
    """The child's end."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    incoming, replies = _taken_over(0, "rb"), _taken_over(1, "wb")
    requests: queue.Queue[Any] = queue.Queue()

    def listen() -> None:
        _relay(incoming, requests)
        os._exit(0)  # the parent is gone, perhaps in mid-cell

    def reply(value: Any) -> None:
        replies.write(cloudpickle.dumps(value))  # in one call, since folds report from threads
        replies.flush()

    threading.Thread(target=listen, daemon=True).start()
    start_java("-XX:+ExitOnOutOfMemoryError")
    reply(describe_runtime()["heap"])
    with ThreadPool().watched_by(_Reporter(reply)) as pool:
        while (content := requests.get()) is not _GONE:
            request = pickle.loads(content)
            reply(None)
            if isinstance(request, Task):
                tables = SharedTables(request)
            else:
                cell, keyed = request
                reply(_run_with_warnings(cell, keyed, tables, pool))


if __name__ == "__main__":
    try:
        _serve()
    except BaseException:
        traceback.print_exc()
        os._exit(1)  # an orderly exit could wait for threads, and the parent for us
