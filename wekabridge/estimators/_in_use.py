"""What a model in use does that the model of a fold does not."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import warn
from wekabridge.data import Dataset, align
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


def record_decisions(model: Model, decisions: Ints) -> None:
    """Remember which share of some usual rows it calls positive."""
    if model.history is not None and model.trained_for is not None:
        flagged = float(np.mean(decisions == model.trained_for.positive))
        model.history = replace(model.history, flagged=flagged)


def checked_scores(model: Model, rows: Dataset) -> Floats:
    """Broken input only gets a warning, so that a pipeline keeps working."""
    if _is_in_fold.get():
        return model.scores(rows)
    features = align(rows, model.header, with_class=False)
    if broken := model.drift(rows, features).broken:
        warn(
            " ".join(["These rows are unlike the training rows, so distrust the result.", *broken])
        )
    return model.scores(features)
