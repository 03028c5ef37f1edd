"""Where cells run: in threads, in worker processes, or on a Dask cluster.

Each runner yields results as they finish, and keeps only a few cells under way at a time.
"""

from __future__ import annotations

import math
import pickle
import queue
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any
from weakref import WeakValueDictionary

import cloudpickle

from wekabridge._errors import InputError, WekaBridgeError, warn
from wekabridge.comparison._cells import Cell, CellResult, attempt
from wekabridge.comparison._worker import Worker
from wekabridge.evaluation import SharedTables, Task, WekaLearner
from wekabridge.jvm import ThreadPool
from wekabridge.splits import Design

Finished = Generator[tuple[Cell, CellResult], None, None]

_MOST_SCOUTS = 12
_SILENT_SECONDS = 5  # a cluster replaces a lost worker in less


@dataclass(frozen=True)
class Work:
    cells: Sequence[Cell]
    designs: Mapping[str, Design]
    timeout: float | None
    #: Whether a store wants each result's key.
    keyed: bool
    #: By the id of each cell.
    tasks: Mapping[int, Task]

    @classmethod
    def of(
        cls,
        cells: Sequence[Cell],
        designs: Mapping[str, Design],
        timeout: float | None,
        *,
        keyed: bool,
    ) -> Work:
        """The largest data goes first, which keeps the cores busy and the forecast sound."""
        sizes = {name: design.training.values.size for name, design in designs.items()}
        ordered = sorted(cells, key=lambda c: (-sizes[c.subject.name], c.subject.name, c.seed))
        tasks, seen = {}, set()
        for order, cell in enumerate(ordered):
            name, weight = cell.subject.name, sizes[cell.subject.name] * cell.effort
            scouts = cell.scheme not in seen
            tasks[id(cell)] = Task(cell.scheme, name, cell.subject.folds, weight, order, scouts)
            seen.add(cell.scheme)
        return cls(ordered, designs, timeout, keyed, tasks)


def _spread(cells: Sequence[Cell], hands: Sequence[Callable[[Cell], CellResult]]) -> Finished:
    """Give each hand a thread, and the next cell whenever it is free."""
    # Unlike Queue, SimpleQueue stays sound when Ctrl-C lands in one of its calls.
    offered: queue.SimpleQueue[Cell | None] = queue.SimpleQueue()
    finished: queue.SimpleQueue[tuple[Cell, CellResult]] = queue.SimpleQueue()
    waiting = iter(cells)
    stopped = False

    def serve(hand: Callable[[Cell], CellResult]) -> None:
        while (cell := offered.get()) is not None and not stopped:
            try:
                result = hand(cell)
            except BaseException as error:  # even sys.exit must not leave the caller waiting
                result = CellResult("failed", f"{type(error).__name__}: {error}")
            finished.put((cell, result))

    try:
        for cell in islice(waiting, 2 * len(hands)):
            offered.put(cell)
        for hand in hands:
            threading.Thread(target=serve, args=(hand,), daemon=True).start()
        for _ in cells:
            yield _next_from(finished)
            offered.put(next(waiting, None))
    finally:
        stopped = True
        for _ in hands:
            offered.put(None)


def _next_from(finished: queue.SimpleQueue[tuple[Cell, CellResult]]) -> tuple[Cell, CellResult]:
    while True:
        try:
            return finished.get(timeout=0.2)  # on Windows, an endless wait would not see Ctrl-C
        except queue.Empty:
            pass


def in_threads(work: Work, threads: int) -> Finished:
    tables: WeakValueDictionary[str, SharedTables] = WeakValueDictionary()
    lock, starved = threading.Lock(), []
    latest = None

    def tables_for(name: str) -> SharedTables:
        """They last while a cell uses them, or may be the next to."""
        nonlocal latest
        with lock:
            latest = tables.setdefault(name, SharedTables(work.designs[name]))
            return latest

    with ThreadPool(threads) as pool:

        def hand(cell: Cell) -> CellResult:
            watched = pool.watched_by(work.tasks[id(cell)])
            return attempt(cell, tables_for(cell.subject.name), watched, keyed=work.keyed)

        for cell, result in _spread(work.cells, [hand] * _cells_at_once(work.cells, threads)):
            if result.ran_out_of_memory:
                starved.append(cell)
            else:
                yield cell, result
    if starved:
        # A neighbour may have filled the heap, so each gets one more try with a heap to itself.
        yield from in_processes(replace(work, cells=starved, timeout=None), 1)


def _cells_at_once(cells: Sequence[Cell], threads: int) -> int:
    """A spare cell keeps the threads busy while another is being scored."""
    needed = 2 + threads // cells[0].subject.folds
    if not all(isinstance(cell.learner, WekaLearner) for cell in cells):
        return 1 if threads == 1 else needed  # these train in threads of their own
    # Weka's schemes share the pool, so all can be under way, each with its first fold ahead.
    return max(needed, min(_MOST_SCOUTS, len({cell.scheme for cell in cells})))


def in_processes(work: Work, processes: int) -> Finished:
    with ExitStack() as stack:

        def hand() -> Callable[[Cell], CellResult]:
            worker = stack.enter_context(closing(Worker()))
            return lambda cell: worker.run(
                cell,
                work.designs[cell.subject.name],
                work.timeout,
                work.tasks[id(cell)].fold_done,
                keyed=work.keyed,
            )

        yield from _spread(work.cells, [hand() for _ in range(min(processes, len(work.cells)))])


def on_dask(work: Work, client: Any) -> Finished:
    needed = {cell.subject.name for cell in work.cells}
    # A task, unlike scattered data, can be run again if the only worker that has it dies.
    shipped = {
        name: client.submit(_ship, cloudpickle.dumps(design), pure=False)
        for name, design in work.designs.items()
        if name in needed
    }
    waiting = deque(work.cells)
    running: dict[Any, Cell] = {}
    finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
    cluster = _Cluster(client)
    topic = f"wekabridge-{uuid.uuid4()}"

    def hear_of_fold(event: tuple[float, tuple[int, float]]) -> None:
        _, (cell_id, seconds) = event
        work.tasks[cell_id].fold_done(seconds)

    client.subscribe_topic(topic, hear_of_fold)
    try:
        while waiting or running:
            room = 2 * max(2, cluster.threads())
            while waiting and len(running) < room:
                cell = waiting.popleft()
                arguments = (_Parcel(cell), shipped[cell.subject.name], work.timeout, work.keyed)
                future = client.submit(_run_shipped, *arguments, topic, id(cell), pure=False)
                running[future] = cell
                future.add_done_callback(finished.put)
            try:
                future = finished.get(timeout=1)
            except queue.Empty:
                continue
            try:
                result = future.result()
            except Exception as error:
                result = CellResult("failed", f"{type(error).__name__}: {error}")
            yield running.pop(future), result
    finally:
        if client.status == "running":
            client.cancel(list(running))
            client.unsubscribe_topic(topic)


class _Cluster:
    """Watches a cluster's workers, and says so when there are none to wait for."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._address = client.scheduler.address
        self._speak_at = time.monotonic() + _SILENT_SECONDS

    def threads(self) -> int:
        try:
            count: int = sum(self._client.nthreads().values())
        except Exception as error:  # its type depends on how far the client has got in closing
            raise WekaBridgeError(
                f"The Dask scheduler at {self._address} no longer answers."
            ) from error
        if count:
            self._speak_at = time.monotonic() + _SILENT_SECONDS
        elif time.monotonic() >= self._speak_at:
            self._speak_at = math.inf
            warn(
                f"The Dask cluster at {self._address} has no workers. Waiting for one to join; "
                "Ctrl-C stops the run."
            )
        return count


class _Parcel:
    """Keeps Dask from taking a dataclass apart in search of its own objects."""

    def __init__(self, content: Any) -> None:
        self.content = content


def _ship(pickled: bytes) -> _Parcel:
    """Left to itself, Dask would pickle a large design several times over."""
    return _Parcel(pickle.loads(pickled))


_own_thread = threading.local()


def _run_shipped(
    cell: _Parcel, design: _Parcel, timeout: float | None, keyed: bool, topic: str, cell_id: int
) -> CellResult:
    """Run a cell in a child of Dask's worker, as Dask blames a crash on all that a worker holds."""
    from distributed import get_worker

    def fold_done(seconds: float) -> None:
        get_worker().log_event(topic, (cell_id, seconds))

    if not hasattr(_own_thread, "worker") or _own_thread.worker.start_failure:
        _own_thread.worker = Worker()
    worker: Worker = _own_thread.worker
    return worker.run(cell.content, design.content, timeout, fold_done, keyed=keyed)


def _connected(client: Any, stack: ExitStack) -> Any:
    if not isinstance(client, str):
        return client
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "A cluster needs Dask: install wekabridge with its [dask] extra."
        ) from None
    try:
        return stack.enter_context(Client(client, timeout=10, set_as_default=False))
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {client}: {error}") from None


def finishing(work: Work, threads: int, *, processes: bool, client: Any) -> Finished:
    """Run the cells where the arguments of ``compare`` say."""
    if client is not None:
        with ExitStack() as stack:
            yield from on_dask(work, _connected(client, stack))
    elif processes or work.timeout is not None:
        yield from in_processes(work, threads)
    else:
        yield from in_threads(work, threads)
