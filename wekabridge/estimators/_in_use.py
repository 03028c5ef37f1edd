"""What a model in use does that the model of a fold does not."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from wekabridge.data import Dataset
from wekabridge.jvm import History, Model

_is_in_fold = ContextVar("is_in_fold", default=False)


@contextmanager
def in_fold() -> Iterator[None]:
    """Within it, a fit makes no card, and no rows are checked against one."""
    token = _is_in_fold.set(True)
    try:
        yield
    finally:
        _is_in_fold.reset(token)


def record_training(model: Model, data: Dataset) -> None:
    if not _is_in_fold.get():
        model.history = History.of(data)
