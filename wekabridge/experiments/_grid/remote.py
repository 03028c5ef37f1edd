"""Running a cell in another process, and bringing its warnings home."""

from __future__ import annotations

import threading
import warnings
from dataclasses import replace
from functools import cache
from typing import Any

from wekabridge.experiments._grid.cells import Cell, CellResult, attempt
from wekabridge.experiments._learners import SharedTables
from wekabridge.jvm import ThreadPool

_listening = threading.local()


def attempt_remotely(
    cell: Cell, tables: SharedTables, pool: ThreadPool, *, keyed: bool
) -> CellResult:
    """As ``attempt``, in a process whose warnings the user would never see."""
    _listen_to_warnings()
    with warnings.catch_warnings():
        pass  # Python forgets which warnings it has shown, so each cell hears them afresh
    _listening.heard = {}
    try:
        result = attempt(cell, tables, pool, keyed=keyed)
        return replace(result, warned=tuple(_listening.heard))
    finally:
        del _listening.heard


@cache
def _listen_to_warnings() -> None:
    """Cells may run in several threads, which ``catch_warnings`` cannot tell apart."""
    show = warnings.showwarning

    def hear(message: Warning | str, category: type[Warning], *where: Any) -> None:
        if hasattr(_listening, "heard"):
            _listening.heard[str(message), category] = None
        else:
            show(message, category, *where)

    warnings.showwarning = hear  # type: ignore[assignment]
