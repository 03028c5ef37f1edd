"""Telling the user, on stderr, what is running and how long is left."""

from __future__ import annotations

import datetime
import math
import sys
import threading
import time
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from wekabridge.metrics import METRICS, headline_among
from wekabridge.report import metric_text, printable

#: A job says nothing for this long, and then speaks this often: on a terminal, and elsewhere.
_TERMINAL_SECONDS = (1.0, 0.25)
_LOG_SECONDS = (30.0, 30.0)


@dataclass(eq=False)
class ProgressItem:
    """One scheme's folds on one data set. It is the watcher of those folds."""

    scheme: str
    dataset: str
    folds: int
    #: The size of the data times the scheme's effort: all that is known before a fold has run.
    weight: float
    #: Items take their turns in this order, so that they finish one after another.
    order: int
    #: Whether its first fold goes ahead of all others, so that its scheme's pace is known early.
    runs_ahead: bool = True
    seconds: list[float] = field(default_factory=list)
    is_finished: bool = False

    def rank(self, fold: int) -> int:
        return 0 if self.runs_ahead and fold == 0 else 1 + self.order

    def fold_done(self, seconds: float) -> None:
        self.seconds.append(seconds)

    @property
    def folds_done(self) -> int:
        return self.folds if self.is_finished else min(self.folds, len(self.seconds))


def seconds_left(items: Sequence[ProgressItem], elapsed: float, threads: int) -> float | None:
    """An item goes at the pace of its own folds, or else its scheme's, or else the whole job's."""
    timed = [(item, item.seconds[:]) for item in items if item.seconds]
    if all(item.is_finished for item in items):
        return 0.0
    if not timed:
        return None
    seconds: dict[tuple[str, ...], float] = defaultdict(float)
    weights: dict[tuple[str, ...], float] = defaultdict(float)
    for item, own in timed:
        for key in _pace_keys(item):
            seconds[key] += sum(own)
            weights[key] += item.weight * len(own)

    def per_fold(item: ProgressItem) -> float:
        key = next(key for key in _pace_keys(item) if key in weights)
        return item.weight * seconds[key] / weights[key]

    left = [(item.folds - item.folds_done, per_fold(item)) for item in items]
    longest = max((each for folds, each in left if folds), default=0.0)
    # Time goes by outside the folds too. The folds under way have had their share of it.
    pace = max(1 / threads, elapsed / (seconds[()] + threads * longest or 1))
    # At the very end, there are fewer folds than threads.
    return max(pace * sum(folds * each for folds, each in left), 0.75 * longest)


def _pace_keys(item: ProgressItem) -> list[tuple[str, ...]]:
    return [(item.scheme, item.dataset), (item.scheme,), ()]


class Progress:
    """``show`` forces a bar, or silence. By default only a terminal gets a bar, and a log lines."""

    def __init__(self, items: Sequence[ProgressItem], threads: int, show: bool | None) -> None:
        self._items, self._threads, self._show = items, threads, show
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

    def finish(self, item: ProgressItem, row: str) -> None:
        """``row`` is the item's result in a line."""
        item.is_finished = True
        self._rows.append(f"{self._name_of(item)}: {row}")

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
            line, is_over = bar.add_task("", total=sum(item.folds for item in self._items)), False
            while not is_over:
                is_over = self._over.wait(pause)
                for row in self._new_rows():
                    console.print(row)
                done = sum(item.folds_done for item in self._items)
                bar.update(line, completed=done, description=printable(self.status()), refresh=True)

    def _new_rows(self) -> list[str]:
        return [printable(self._rows.popleft()) for _ in range(len(self._rows))]

    def status(self) -> str:
        items = self._items
        unfinished = [item for item in items if item.folds_done < item.folds] or items[-1:]
        # First folds run ahead of the rest, so only a second fold shows what is running now.
        current = next((item for item in unfinished if item.folds_done > 1), unfinished[0])
        parts = [f"{sum(t.folds_done for t in items)}/{sum(t.folds for t in items)} folds"]
        if len(items) > 1:
            parts.append(f"{sum(item.is_finished for item in items)}/{len(items)} cells")
        left = seconds_left(items, time.monotonic() - self._start, self._threads)
        if left is not None:
            parts.append(f"{datetime.timedelta(seconds=math.ceil(left))} left")
        return f"{self._name_of(current)[:40]}: {', '.join(parts)}"

    def _name_of(self, item: ProgressItem) -> str:
        is_only_data = item.dataset == self._items[0].dataset == self._items[-1].dataset
        return item.scheme if is_only_data else f"{item.scheme} on {item.dataset}"


def row_of(values: Mapping[str, float]) -> str:
    """A result in a line. ``values`` has a total cost only if there are costs."""
    shown = headline_among(values)
    return ", ".join(f"{METRICS[name].title} {metric_text(name, values[name])}" for name in shown)
