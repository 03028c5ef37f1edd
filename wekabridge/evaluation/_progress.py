"""Telling the user, on stderr, what is running and how long is left."""

from __future__ import annotations

import datetime
import math
import sys
import threading
import time
from collections import deque
from collections.abc import Mapping, Sequence
from typing import Self

from wekabridge.evaluation._forecast import Task, seconds_left
from wekabridge.metrics import HEADLINE, METRICS
from wekabridge.report import metric_text, printable

#: A job says nothing for this long, and then speaks this often: on a terminal, and elsewhere.
_TERMINAL_SECONDS = (1.0, 0.25)
_LOG_SECONDS = (30.0, 30.0)


class Progress:
    """``show`` forces a bar, or silence. By default only a terminal gets a bar, and a log lines."""

    def __init__(self, tasks: Sequence[Task], threads: int, show: bool | None) -> None:
        self._tasks, self._threads, self._show = tasks, threads, show
        self._start = time.monotonic()
        self._rows: deque[str] = deque()
        self._over = threading.Event()
        self._teller = threading.Thread(target=self._tell, daemon=True)

    def __enter__(self) -> Self:
        if self._show is not False:
            self._teller.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        if self._teller.is_alive():
            self._teller.join()

    def finish(self, task: Task, row: str) -> None:
        """``row`` is the task's result in a line."""
        task.is_finished = True
        self._rows.append(f"{self._name_of(task)}: {row}")

    def _tell(self) -> None:
        has_bar = self._show or (sys.stderr is not None and sys.stderr.isatty())
        patience, pause = _TERMINAL_SECONDS if has_bar else _LOG_SECONDS
        if not self._show and self._over.wait(patience):
            return
        if has_bar:
            self._draw(pause)
            return
        while True:
            print(
                *self._new_rows(), printable(self.status()), sep="\n", file=sys.stderr, flush=True
            )
            if self._over.wait(pause):
                return

    def _draw(self, pause: float) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress as Bar, TextColumn

        console = Console(stderr=True, markup=False, highlight=False)
        columns = BarColumn(bar_width=12), TextColumn("{task.description}", markup=False)
        with Bar(
            *columns, console=console, transient=console.is_terminal, auto_refresh=False
        ) as bar:
            line, is_over = bar.add_task("", total=sum(task.folds for task in self._tasks)), False
            while not is_over:
                is_over = self._over.wait(pause)
                for row in self._new_rows():
                    console.print(row)
                done = sum(task.folds_done for task in self._tasks)
                bar.update(line, completed=done, description=printable(self.status()), refresh=True)

    def _new_rows(self) -> list[str]:
        return [printable(self._rows.popleft()) for _ in range(len(self._rows))]

    def status(self) -> str:
        tasks = self._tasks
        unfinished = [task for task in tasks if task.folds_done < task.folds] or tasks[-1:]
        # The earliest that is past its first fold is the one whose turn it is.
        current = next((task for task in unfinished if task.folds_done > 1), unfinished[0])
        parts = [f"{sum(t.folds_done for t in tasks)}/{sum(t.folds for t in tasks)} folds"]
        if len(tasks) > 1:
            parts.append(f"{sum(task.is_finished for task in tasks)}/{len(tasks)} cells")
        left = seconds_left(tasks, time.monotonic() - self._start, self._threads)
        if left is not None:
            parts.append(f"{datetime.timedelta(seconds=math.ceil(left))} left")
        return f"{self._name_of(current)[:40]}: {', '.join(parts)}"

    def _name_of(self, task: Task) -> str:
        is_only_data = task.dataset == self._tasks[0].dataset == self._tasks[-1].dataset
        return task.scheme if is_only_data else f"{task.scheme} on {task.dataset}"


def row_of(values: Mapping[str, float], *, has_costs: bool) -> str:
    shown = [*HEADLINE, *(["total_cost"] if has_costs else [])]
    return ", ".join(f"{METRICS[name].title} {metric_text(name, values[name])}" for name in shown)
