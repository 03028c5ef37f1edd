"""A progress bar on stderr, with the time left."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn


@contextmanager
def progress_bar(sizes: list[int], show: bool | None) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with each finished cell's size, by which the time is estimated."""
    console = Console(stderr=True)
    if not (console.is_terminal if show is None else show):
        yield lambda size: None
        return
    columns = (
        BarColumn(),
        TextColumn("{task.fields[done]}/" + f"{len(sizes)} cells,"),
        TimeRemainingColumn(),
        "left",
    )
    with Progress(
        *columns, console=console, transient=console.is_terminal, speed_estimate_period=3600
    ) as bar:
        task = bar.add_task("", total=sum(sizes), done=0)
        yield lambda size: bar.update(task, advance=size, done=bar.tasks[0].fields["done"] + 1)
