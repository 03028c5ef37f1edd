"""Importing slow libraries while Java trains, so that no core waits for them."""

from __future__ import annotations

import importlib
import threading
from contextlib import suppress
from typing import Self


class BackgroundImport:
    """Modules that are needed after the ``with`` block, which ends only once they are whole.

    They get a thread of their own, since Ctrl-C in an import would leave a library half made.
    """

    def __init__(self, *modules: str) -> None:
        self._modules = modules
        self._thread = threading.Thread(target=self._import)

    def __enter__(self) -> Self:
        return self

    def start(self) -> None:
        """Call it once Java has work, as an import slows down every other thread of Python."""
        if self._thread.ident is None:
            self._thread.start()

    def __exit__(self, *_: object) -> None:
        if self._thread.is_alive():
            self._thread.join()

    def _import(self) -> None:
        with suppress(Exception):  # the import that needs the module will raise it again
            for name in self._modules:
                importlib.import_module(name)
