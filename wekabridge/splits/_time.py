"""Designs that train on the past and test on what follows. Equal times are never parted."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge.data import Dataset
from wekabridge.jvm import Split
from wekabridge.splits._columns import RowValues
from wekabridge.splits._design import Design
from wekabridge.splits._given import fixed_design
from wekabridge.splits._weka_modes import checked_folds, training_size


def forward_folds(times: Ints, folds: int) -> list[Split]:
    """Cut the rows into one more period than folds, and test each period but the first."""
    folds = checked_folds(folds, int(times.max()), "times after the first")
    return _forward(times, np.arange(1, folds + 1) * len(times) / (folds + 1))


def _forward(times: Ints, wanted_cuts: Floats) -> list[Split]:
    """``times`` are ranks. Each cut moves to the nearest free place where the time changes."""
    order, changes = np.argsort(times, kind="stable"), np.cumsum(np.bincount(times))[:-1]
    cuts, first_free = [], 0
    for left, wanted in zip(range(len(wanted_cuts) - 1, -1, -1), wanted_cuts, strict=True):
        free = changes[first_free : len(changes) - left]
        first_free += 1 + int(np.argmin(np.abs(free - wanted)))
        cuts.append(changes[first_free - 1])
    return [Split(order[:start], order[start:end]) for start, end in pairwise([*cuts, len(times)])]


def forward_in_time(data: Dataset, times: RowValues, folds: int | None) -> Design:
    if folds is None and times.count == 2:
        return split_in_time(data, times, 100 * float(np.mean(times.ranks == 0)))
    splits = forward_folds(times.ranks, min(10, times.count - 1) if folds is None else folds)
    name = f"{len(splits)} folds forward in time{times.origin(' by')}"
    return fixed_design(data, "time", name, splits)


def split_in_time(data: Dataset, times: RowValues, percent: float) -> Design:
    splits = _forward(times.ranks, np.array([float(training_size(len(data), percent))]))
    share = 100 * len(splits[0].train) / len(data)
    name = f"split {share:.3g}% train, remainder test, forward in time{times.origin(' by')}"
    return fixed_design(data, "time", name, splits)
