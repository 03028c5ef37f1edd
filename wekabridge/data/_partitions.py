"""The folds that a Dataset was loaded with."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from wekabridge._arrays import Ints
from wekabridge.data._dataset import Dataset, Partitions
from wekabridge.data._subsets import stack_rows, take_rows


def partitions_of(data: Dataset) -> Partitions | None:
    """The folds that ``data`` was loaded with. A Dataset derived from it has none."""
    return data._partitions


def changed_with_partitions(data: Dataset, change: Callable[[Dataset], Dataset]) -> Dataset:
    """Change the columns of a data set and of its folds at once, so that they keep one header."""
    partitions = partitions_of(data)
    if partitions is None:
        return change(data)
    parts = [data, partitions.training, partitions.test]
    changed = change(stack_rows(parts))
    whole, training, test = (take_rows(changed, rows) for rows in stacked_rows(parts))
    return with_partitions(whole, replace(partitions, training=training, test=test))


def with_partitions(data: Dataset, partitions: Partitions) -> Dataset:
    data = replace(data)
    object.__setattr__(data, "_partitions", partitions)
    return data


def stacked_rows(parts: Sequence[Dataset]) -> list[Ints]:
    """The rows that each part has once they are stacked."""
    ends = np.cumsum([0, *map(len, parts)])
    return [np.arange(start, end) for start, end in pairwise(ends)]
