"""Where cells run: in threads, in worker processes, or on a Dask cluster.

Each way yields results as they finish, and keeps only a few cells under way at a time.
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
from wekabridge.comparison._cells import Cell, CellResult, run_cell
from wekabridge.comparison._worker import Worker
from wekabridge.evaluation import ProgressItem, SharedTables, Task, WekaLearner
from wekabridge.jvm import ThreadPool

Finished = Generator[tuple[Cell, CellResult], None, None]

_MOST_SCHEMES_AT_ONCE = 12
_SILENT_SECONDS = 5  # a cluster replaces a lost worker in less


@dataclass(frozen=True)
class Work:
    cells: Sequence[Cell]
    #: By data set.
    tasks: Mapping[str, Task]
    timeout: float | None
    #: Whether a store wants each result's key.
    keyed: bool
    progress: Mapping[Cell, ProgressItem]

    @classmethod
    def of(
        cls, cells: Sequence[Cell], tasks: Mapping[str, Task], timeout: float | None, *, keyed: bool
    ) -> Work:
        """The largest data goes first, which keeps the cores busy and the forecast sound."""
        sizes = {name: task.design.training.values.size for name, task in tasks.items()}
        ordered = sorted(cells, key=lambda cell: (-sizes[cell.dataset], cell.dataset, cell.seed))
        progress, seen = {}, set()
        for order, cell in enumerate(ordered):
            weight, is_first = sizes[cell.dataset] * cell.effort, cell.scheme not in seen
            progress[cell] = ProgressItem(
                cell.scheme, cell.dataset, cell.folds, weight, order, is_first
            )
            seen.add(cell.scheme)
        return cls(ordered, tasks, timeout, keyed, progress)


def _spread(cells: Sequence[Cell], runners: Sequence[Callable[[Cell], CellResult]]) -> Finished:
    """Each function gets a thread, and takes the next cell whenever it is free."""
    # Unlike Queue, SimpleQueue stays sound when Ctrl-C lands in one of its calls.
    offered: queue.SimpleQueue[Cell | None] = queue.SimpleQueue()
    finished: queue.SimpleQueue[tuple[Cell, CellResult]] = queue.SimpleQueue()
    waiting = iter(cells)
    stopped = False

    def serve(runner: Callable[[Cell], CellResult]) -> None:
        while (cell := offered.get()) is not None and not stopped:
            try:
                result = runner(cell)
            except BaseException as error:  # even sys.exit must not leave the caller waiting
                result = cell.failure(error)
            finished.put((cell, result))

    try:
        for cell in islice(waiting, 2 * len(runners)):
            offered.put(cell)
        for runner in runners:
            threading.Thread(target=serve, args=(runner,), daemon=True).start()
        for _ in cells:
            yield _next_from(finished)
            offered.put(next(waiting, None))
    finally:
        stopped = True
        for _ in runners:
            offered.put(None)


def _next_from(finished: queue.SimpleQueue[tuple[Cell, CellResult]]) -> tuple[Cell, CellResult]:
    while True:
        try:
            return finished.get(timeout=0.2)  # on Windows, an endless wait would not see Ctrl-C
        except queue.Empty:
            pass


def in_threads(work: Work, threads: int) -> Finished:
    tables: WeakValueDictionary[str, SharedTables] = WeakValueDictionary()
    lock, out_of_memory = threading.Lock(), []
    latest = None

    def tables_for(name: str) -> SharedTables:
        """They last while a cell uses them, or may be the next to."""
        nonlocal latest
        with lock:
            latest = tables.setdefault(name, SharedTables(work.tasks[name]))
            return latest

    with ThreadPool(threads) as pool:

        def runner(cell: Cell) -> CellResult:
            watched = pool.watched_by(work.progress[cell])
            return run_cell(cell, tables_for(cell.dataset), watched, keyed=work.keyed)

        for cell, result in _spread(work.cells, [runner] * _cells_at_once(work.cells, threads)):
            if result.ran_out_of_memory:
                out_of_memory.append(cell)
            else:
                yield cell, result
    if out_of_memory:
        # A neighbour may have filled the heap, so each gets one more try with a heap to itself.
        yield from in_processes(replace(work, cells=out_of_memory, timeout=None), 1)


def _cells_at_once(cells: Sequence[Cell], threads: int) -> int:
    """A spare cell keeps the threads busy while another is being scored."""
    needed = 2 + threads // cells[0].folds
    if not all(isinstance(cell.learner, WekaLearner) for cell in cells):
        return 1 if threads == 1 else needed  # these train in threads of their own
    # Weka's schemes share the pool, so all can be under way, each with its first fold ahead.
    return max(needed, min(_MOST_SCHEMES_AT_ONCE, len({cell.scheme for cell in cells})))


def in_processes(work: Work, processes: int) -> Finished:
    with ExitStack() as stack:

        def runner() -> Callable[[Cell], CellResult]:
            worker = stack.enter_context(closing(Worker()))
            return lambda cell: worker.run(
                cell,
                work.tasks[cell.dataset],
                work.timeout,
                work.progress[cell].fold_done,
                keyed=work.keyed,
            )

        yield from _spread(work.cells, [runner() for _ in range(min(processes, len(work.cells)))])


def on_dask(work: Work, client: Any) -> Finished:
    needed = {cell.dataset for cell in work.cells}
    # A submitted call, unlike scattered data, can be run again if the only worker that has it dies.
    shipped = {
        name: client.submit(_ship, cloudpickle.dumps(task), pure=False)
        for name, task in work.tasks.items()
        if name in needed
    }
    waiting, by_id = deque(work.cells), {id(cell): cell for cell in work.cells}
    running: dict[Any, Cell] = {}
    finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
    cluster = _Cluster(client)
    topic = f"wekabridge-{uuid.uuid4()}"

    def hear_of_fold(event: tuple[float, tuple[int, float]]) -> None:
        _, (cell_id, seconds) = event
        work.progress[by_id[cell_id]].fold_done(seconds)

    client.subscribe_topic(topic, hear_of_fold)
    try:
        while waiting or running:
            room = 2 * max(2, cluster.threads())
            while waiting and len(running) < room:
                cell = waiting.popleft()
                arguments = (_Parcel(cell), shipped[cell.dataset], work.timeout, work.keyed)
                future = client.submit(_run_shipped, *arguments, topic, id(cell), pure=False)
                running[future] = cell
                future.add_done_callback(finished.put)
            try:
                future = finished.get(timeout=1)
            except queue.Empty:
                continue
            cell = running.pop(future)
            try:
                result = future.result()
            except Exception as error:
                result = cell.failure(error)
            yield cell, result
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
    """Left to itself, Dask would pickle large data several times over."""
    return _Parcel(pickle.loads(pickled))


_own_thread = threading.local()


def _run_shipped(
    cell: _Parcel, task: _Parcel, timeout: float | None, keyed: bool, topic: str, cell_id: int
) -> CellResult:
    """Run a cell in a child of Dask's worker, as Dask blames a crash on all that a worker holds."""
    from distributed import get_worker

    def fold_done(seconds: float) -> None:
        get_worker().log_event(topic, (cell_id, seconds))

    if not hasattr(_own_thread, "worker") or _own_thread.worker.start_failure:
        _own_thread.worker = Worker()
    worker: Worker = _own_thread.worker
    return worker.run(cell.content, task.content, timeout, fold_done, keyed=keyed)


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


def run_cells(work: Work, threads: int, *, processes: bool, client: Any) -> Finished:
    """Run the cells where the arguments of ``compare`` say."""
    if client is not None:
        with ExitStack() as stack:
            yield from on_dask(work, _connected(client, stack))
    elif processes or work.timeout is not None:
        yield from in_processes(work, threads)
    else:
        yield from in_threads(work, threads)
