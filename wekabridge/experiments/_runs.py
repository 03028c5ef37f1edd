"""One learner on one set of splits: the step that evaluate and compare share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekabridge._arrays import Floats
from wekabridge._errors import InputError, listed, shown
from wekabridge.data import Dataset, class_codes, class_counts, find_label
from wekabridge.experiments._learners import Learner, SharedTables
from wekabridge.jvm import Split, ThreadPool
from wekabridge.metrics import Predictions, default_positive
from wekabridge.schemes import TrainingRows


@dataclass(frozen=True)
class Run:
    """Everything that was computed. Metrics are derived from it."""

    predictions: Predictions
    #: The weight of each class in each fold's training rows.
    training_sizes: Floats
    schemes: list[str]
    versions: dict[str, str]
    remarks: list[str]
    boosting_rounds: list[int]


def run_splits(
    learner: Learner, tables: SharedTables, splits: Sequence[Split], pool: ThreadPool
) -> Run:
    output = learner.run(tables, splits, pool)
    rows = np.concatenate([split.test for split in splits])
    folds = np.repeat(np.arange(len(splits), dtype=np.int32), [len(split.test) for split in splits])
    predictions = Predictions(
        tuple(tables.data.classes),
        class_codes(tables.test)[rows],
        output.scores,
        output.predicted,
        tables.test.weights[rows],
        folds,
        rows,
    )
    sizes = np.array([TrainingRows(tables.data, split.train).sizes for split in splits])
    return Run(
        predictions, sizes, output.schemes, output.versions, output.remarks, output.boosting_rounds
    )


def positive_index(data: Dataset, positive: Any, folds: int) -> int:
    """Check that there is something to classify, and choose the positive class."""
    counts = class_counts(data)
    present = [label for label, count in zip(data.classes, counts, strict=True) if count]
    if len(present) < 2:
        found = f"only one class, {listed(present)}" if present else "no row with a class"
        raise InputError(
            f"Column {shown(data.target)} has {found}. Classification needs two or more."
        )
    if len(data.attributes) < 2:
        raise InputError(
            f"There is no column to learn from besides the class, {shown(data.target)}."
        )
    if positive is None:
        return default_positive(counts, folds)
    index = find_label(positive, data.classes)
    if not counts[index]:
        raise InputError(
            f"The class {shown(positive)} has no rows, so it cannot be the positive one."
        )
    return index
