"""Calling Java: long work on interruptible threads, and its failures as our errors."""

from __future__ import annotations

import copy
import functools
import math
import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import Any, ParamSpec, Protocol, Self, TypeVar

import jpype

from wekabridge._errors import HeapError, InputError, WekaBridgeError, warn
from wekabridge.jvm._exit import detach_when_thread_ends, holding_exit, leave_if_exiting
from wekabridge.jvm._runtime import WEKA_LOG, java, start_java

P = ParamSpec("P")
T = TypeVar("T")

_POLL_MILLISECONDS = 50
_MOST_NOTES = 5
_TASKS_AHEAD = 16
_HEAP_ADVICE = (
    "Raise it with WEKABRIDGE_HEAP=8g in the environment, or wekabridge.configure(heap='8g')."
)
#: By the words of Weka's message that call for it.
_ADVICE = {
    "string attributes": (
        " Turn text into word counts inside the scheme: "
        "FilteredClassifier -F StringToWordVector -W J48."
    ),
    "date attributes": (
        " Leave them out with --type NAME=ignore (types= in Python), or turn them into numbers: "
        "FilteredClassifier -F DateToNumeric -W NaiveBayes."
    ),
    "Model selection method not implemented": (
        ". This Weka has a fault in -R, which wekabridge repairs only in the bundled Weka, and "
        "only before Java has grown a tree. Use wekabridge first, or let it start Java."
    ),
    "names are not unique": (
        " If a word of a text is also the name of a column, give the words a prefix: "
        "StringToWordVector -P word_."
    ),
    "WeightedInstancesHandler": (
        " Drop the weights, or put it in a FilteredClassifier of its own, where Weka draws a "
        "bootstrap by unequal weights."
    ),
}

_fit_threads: ContextVar[int | None] = ContextVar("fit_threads", default=None)


def heap_error(size: str) -> HeapError:
    return HeapError(f"Java ran out of memory, with a heap of {size}. {_HEAP_ADVICE}")


@functools.cache
def _heap_facts() -> tuple[Any, str]:
    """Looked up before any work, since a full heap leaves no room to do so."""
    heap = f"{java('java.lang.Runtime').getRuntime().maxMemory() >> 20} MiB"
    return java("java.lang.OutOfMemoryError"), heap


def translate(thrown: Any) -> WekaBridgeError:
    """Java's exceptions do not pickle, so only their text goes further."""
    out_of_memory, heap = _heap_facts()
    if isinstance(thrown, out_of_memory):
        return heap_error(heap)
    name = thrown.getClass().getName()
    message = " ".join((thrown.getMessage() or "").split())[:1000]
    # Weka reports unusable data and options as plain or illegal-argument exceptions, or its own.
    if (
        name == "java.lang.Exception"
        or name.startswith("weka.")
        or isinstance(thrown, java("java.lang.IllegalArgumentException"))
    ):
        if name.endswith("NumberFormatException"):
            message = f"expected a number. {message}"
        advice = "".join(text for words, text in _ADVICE.items() if words in message)
        error: WekaBridgeError = InputError(message + advice)
    elif name == "java.lang.NoClassDefFoundError" and " " not in message:
        error = InputError(
            f"A package or jar needs the class {message.replace('/', '.')}, which is in none of "
            "the jars. Add the library that has it with WEKABRIDGE_JARS or "
            "wekabridge.configure(jars=[...]), or install the package again with its lib folder."
        )
    else:
        error = WekaBridgeError(f"Weka failed with {name}: {message}".removesuffix(": "))
    error.java_trace = str(java("Job").traceOf(thrown))[:20_000]
    return error


def reworded(error: WekaBridgeError, message: str) -> WekaBridgeError:
    """An InputError with a fuller message and the same trace."""
    fuller = InputError(message)
    fuller.java_trace = error.java_trace
    return fuller


def calls_java(function: Callable[P, T]) -> Callable[P, T]:
    """Start Java if need be, and translate what it throws."""

    @functools.wraps(function)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> T:
        with holding_exit():
            start_java()
            detach_when_thread_ends()
            _heap_facts()
            try:
                return function(*args, **kwargs)
            except jpype.JException as thrown:
                error = translate(thrown)
        raise error  # out here, so that it keeps no reference to the Java exception

    return guarded


@calls_java
def core_count() -> int:
    """Java's count honours a container's quota, and the cores that the process is bound to."""
    return int(java("java.lang.Runtime").getRuntime().availableProcessors())


@contextmanager
def fitting_on(threads: int) -> Iterator[None]:
    """In this block, and on this thread, a model is fitted on so many threads."""
    before = _fit_threads.set(threads)
    try:
        yield
    finally:
        _fit_threads.reset(before)


def fit_threads() -> int:
    """By default every core, or OMP_NUM_THREADS, by which joblib gives each worker its share."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return _fit_threads.get() or (limit.isdecimal() and int(limit)) or core_count()


class Watcher(Protocol):
    """Follows one scheme's folds, and says how urgent each is."""

    def rank(self, fold: int) -> int: ...

    def fold_done(self, seconds: float) -> None: ...


class ThreadPool:
    """Java threads that run tasks. Leaving the ``with`` block cancels those still running."""

    watcher: Watcher | None = None
    #: By time.monotonic. Tasks that are not done by then raise TimeoutError.
    deadline = math.inf

    @calls_java
    def __init__(self, size: int = 1) -> None:
        self.size = size
        self._pool = java("ThreadPool")(size)

    def watched_by(self, watcher: Watcher | None, deadline: float = math.inf) -> Self:
        """The same threads, for tasks that are the folds of one scheme."""
        view = copy.copy(self)
        view.watcher, view.deadline = watcher, deadline
        return view

    def __enter__(self) -> Self:
        return self

    @calls_java
    def __exit__(self, *_: object) -> None:
        self._pool.close()

    @calls_java
    def run(self, tasks: Iterable[Any]) -> tuple[list[Any], list[str]]:
        """Return the tasks' results in order, and the distinct complaints that Weka printed."""
        waiting = enumerate(tasks)
        jobs: deque[Any] = deque()
        results: list[Any] = []
        notes: dict[str, None] = {}
        try:
            while True:
                # Only a few are made ahead, since each task holds its row numbers.
                for number, task in islice(waiting, _TASKS_AHEAD * self.size - len(jobs)):
                    rank = self.watcher.rank(number) if self.watcher else 0
                    jobs.append(self._pool.submit(task, rank))
                if jobs and time.monotonic() > self.deadline:
                    raise TimeoutError
                if not jobs:
                    return results, list(notes)[:_MOST_NOTES]
                notes.update(dict.fromkeys(_complaints_once_done(jobs[0], self.deadline)))
                if self.watcher:
                    self.watcher.fold_done(jobs[0].seconds())
                results.append(jobs.popleft().result())
        except BaseException:
            for job in jobs:
                job.cancel()
            raise


def _complaints_once_done(job: Any, deadline: float) -> list[str]:
    while not job.await_(_POLL_MILLISECONDS):
        leave_if_exiting()  # back in Python, where Ctrl-C is noticed too
        if time.monotonic() > deadline:
            raise TimeoutError
    if (thrown := job.failure()) is not None:
        raise translate(thrown)
    if printed := job.output():
        WEKA_LOG.info("%s", printed.rstrip())
    return [line for line in job.complaints().splitlines() if line[:1].strip()]


def run(task: Any, threads: int = 1) -> Any:
    """Run one task. What Weka complains of becomes a warning."""
    with ThreadPool(threads) as pool:
        (result,), notes = pool.run([task])
    for note in notes:
        warn(note)
    return result
