"""One learner on one set of splits: the step that evaluate and compare share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from wekabridge._arrays import Floats
from wekabridge._errors import InputError, listed, shown
from wekabridge.data import (
    Dataset,
    check_classifiable,
    class_counts,
    column_names,
    find_label,
    take_rows,
    with_target,
)
from wekabridge.evaluation._learners import FoldScores, Learner, SharedTables
from wekabridge.jvm import FitRecord, Split, ThreadPool
from wekabridge.metrics import (
    Costs,
    Predictions,
    RowCosts,
    cost_matrix,
    default_positive,
    predictions_on,
)
from wekabridge.schemes import TrainingRows
from wekabridge.splits import Design

if TYPE_CHECKING:
    import pandas as pd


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
    #: One for each fold. Empty if they were not recorded.
    fits: Sequence[FitRecord] = ()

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
    return run_of(learner.run(tables, splits, pool), tables, splits)


def run_of(output: FoldScores, tables: SharedTables, splits: Sequence[Split]) -> Run:
    tested, sizes, training_rows = [], [], 0
    for split in splits:
        tested.append(split.test)
        sizes.append(TrainingRows(tables.data, split.train).sizes)
        training_rows += len(split.train)
    columns = tables.design.cost_columns
    predictions = predictions_on(tables.test, tested, output.scores, columns, output.predicted)
    return Run(
        predictions,
        np.array(sizes),
        output.schemes,
        output.versions,
        output.remarks,
        output.boosting_rounds,
        "one-hot" if tables.design.is_one_hot else output.encoding,
        training_rows,
        tuple(output.fits),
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


class Priced(NamedTuple):
    design: Design
    #: As the user stated them, but with columns by name if their positions have changed since.
    costs: Any
    matrix: Costs | None


def priced(design: Design, loaded: Dataset, costs: Any) -> Priced:
    """The costs, checked against every row. a5 is the fifth column of the data as it was loaded."""
    data = design.data
    as_loaded = loaded if loaded.target == data.target else with_target(loaded, data.target)
    design = replace(design, loaded_header=take_rows(as_loaded, np.arange(0)))
    if costs is None:
        return Priced(design, None, None)
    matrix = cost_matrix(costs, data.classes, TrainingRows(data).sizes, as_loaded)
    if not isinstance(matrix, RowCosts):
        return Priced(design, costs, matrix)
    if aside := set(matrix.columns) - set(column_names(design.training)):
        raise InputError(f"{listed(aside)} divides the rows, so it cannot give their costs too.")
    for table in {id(t): t for t in (design.training, design.test)}.values():
        matrix.values_in(table)
    has_moved = column_names(loaded) != column_names(design.training)
    return Priced(
        replace(design, cost_columns=matrix.columns), matrix if has_moved else costs, matrix
    )


def fits_table(fits: Sequence[FitRecord], classes: Sequence[Any]) -> pd.DataFrame:
    import pandas as pd

    rows = [
        fit._replace(class_counts=cast(Any, dict(zip(classes, fit.class_counts, strict=False))))
        for fit in fits
    ]
    return pd.DataFrame(rows, columns=FitRecord._fields).rename_axis("fold")
