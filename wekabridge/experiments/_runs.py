"""One learner on one set of splits: the step that evaluate and compare share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekabridge._arrays import Floats
from wekabridge._errors import InputError, shown
from wekabridge.data import Dataset, check_classifiable, class_codes, class_counts, find_label
from wekabridge.experiments._learners import Learner, SharedTables
from wekabridge.jvm import Split, ThreadPool
from wekabridge.metrics import Predictions, cost_matrix, default_positive
from wekabridge.schemes import TrainingRows
from wekabridge.splits import Design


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
    #: How the columns reached the model: "declared" or "one-hot". Empty if it was not recorded.
    encoding: str = ""
    #: The training rows of all splits together. 0 if it was not recorded, as only k-fold did.
    training_rows: int = 0

    @property
    def test_to_training(self) -> float:
        """The ratio by which the corrected t-test widens its variance."""
        if not self.training_rows:
            return 1 / (len(self.training_sizes) - 1)
        return len(self.predictions) / self.training_rows


@dataclass(frozen=True)
class Experiment:
    """One model under one design with one seed: all that is needed to run it again."""

    learner: Learner
    design: Design
    seed: int
    #: As the user stated them.
    costs: Any = None

    def run(self, tables: SharedTables, pool: ThreadPool) -> Run:
        return run_splits(self.learner, tables, self.design.splits(self.seed), pool)


def run_splits(
    learner: Learner, tables: SharedTables, splits: Sequence[Split], pool: ThreadPool
) -> Run:
    output = learner.run(tables, splits, pool)
    tested, sizes, training_rows = [], [], 0
    for split in splits:
        tested.append(split.test)
        sizes.append(TrainingRows(tables.data, split.train).sizes)
        training_rows += len(split.train)
    rows = np.concatenate(tested)
    predictions = Predictions(
        tuple(tables.data.classes),
        class_codes(tables.test)[rows],
        output.scores,
        output.predicted,
        tables.test.weights[rows],
        np.repeat(np.arange(len(tested), dtype=np.int32), list(map(len, tested))),
        rows,
    )
    return Run(
        predictions,
        np.array(sizes),
        output.schemes,
        output.versions,
        output.remarks,
        output.boosting_rounds,
        "one-hot" if tables.design.is_one_hot else output.encoding,
        training_rows,
    )


def positive_index(data: Dataset, positive: Any, fewest: int) -> int:
    """The positive class: the one named, or the smallest that has the ``fewest`` rows."""
    check_classifiable(data)
    counts = class_counts(data)
    if positive is None:
        return default_positive(counts, fewest)
    index = find_label(positive, data.classes)
    if not counts[index]:
        raise InputError(
            f"The class {shown(positive)} has no rows, so it cannot be the positive one."
        )
    return index


def stated_matrix(costs: Any, data: Dataset) -> Floats | None:
    return None if costs is None else cost_matrix(costs, data.classes, TrainingRows(data).sizes)
