"""Run: what one learner gave on one task. Every metric is derived from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge._pickling import pickled
from wekabridge.evaluation._agreement import Agreement, agreement_with_weka, numeric_agreement
from wekabridge.evaluation._task import Task, TaskSummary
from wekabridge.jvm import FitRecord, Split
from wekabridge.metrics import (
    Measures,
    NumericMeasures,
    NumericPredictions,
    Predictions,
    mean_class,
    with_repeats,
)
from wekabridge.schemes import rebalances

if TYPE_CHECKING:
    import pandas as pd


@pickled
@dataclass(frozen=True, eq=False)
class Run:
    task: TaskSummary
    #: The seed of each repeat.
    seeds: tuple[int, ...]
    predictions: Predictions
    #: The weight of each class in each fold's training rows.
    training_sizes: Floats
    #: What ran in each fold.
    schemes: list[str]
    versions: dict[str, str]
    #: What the learner had to say.
    notes: Sequence[str] = ()
    boosting_rounds: Sequence[int] = ()
    #: How the columns reached the model: "declared" or "one-hot". None if that is not known.
    encoding: str | None = "declared"
    #: The training rows of all folds together.
    training_rows: int = 0
    fits: Sequence[FitRecord] = ()
    #: Whether a model outside Weka resampled or reweighted the classes, with no calibration.
    rebalanced_in_python: bool = False
    #: The outcome of ``checked``.
    agreement: Agreement = field(default_factory=Agreement)

    @classmethod
    def of(
        cls,
        task: Task,
        splits: Sequence[Split],
        scores: Floats,
        predicted: Ints | None = None,
        **about: Any,
    ) -> Run:
        """From the answers for the test rows of one split after another, and the other fields."""
        tested, sizes, means, training_rows = [], [], [], 0
        for train, test in splits:
            tested.append(test)
            sizes.append(task.training_rows(train).sizes)
            means += [mean_class(task.design.training, train)] if task.is_numeric else []
            training_rows += len(train)
        if task.is_one_hot:
            about["encoding"] = "one-hot"
        predictions = task.predictions(tested, scores, predicted, means)
        about["training_rows"] = training_rows
        return run_type(task.summary)(
            task.summary, task.design.seeds, predictions, np.array(sizes), **about
        )

    @property
    def repeats(self) -> int:
        return len(self.seeds) * self.task.design.repeats

    @cached_property
    def measures(self) -> Measures:
        predictions = with_repeats(self.predictions, self.repeats)
        return Measures(predictions, self.task.costs, self.task.positive)

    @property
    def has_inflated_scores(self) -> bool:
        """If so, a threshold from costs needs a calibration first."""
        if "scikit-learn" in self.versions:
            return self.rebalanced_in_python
        return any(map(rebalances, set(self.schemes)))

    @property
    def test_mode(self) -> str:
        return self.task.design.describe(*self.seeds)

    @property
    def test_to_training(self) -> float:
        """The ratio by which the corrected t-test widens its variance."""
        return len(self.predictions) / self.training_rows

    def checked(self) -> Run:
        """With Weka's verdict on how its predictions are scored."""
        per_fold = not self.task.design.untestable
        found = agreement_with_weka(self.measures, self.training_sizes, per_fold=per_fold)
        return replace(self, agreement=found)


@pickled
@dataclass(frozen=True, eq=False)
class NumericRun(Run):
    """The run of a task with a numeric class."""

    predictions: NumericPredictions

    @cached_property
    def measures(self) -> NumericMeasures:  # type: ignore[override]
        return NumericMeasures(with_repeats(self.predictions, self.repeats))

    def checked(self) -> Run:
        folds = 0 if self.task.design.untestable else len(self.training_sizes)
        return replace(self, agreement=numeric_agreement(self.measures, folds))


def run_type(task: TaskSummary) -> type[Run]:
    return NumericRun if task.is_numeric else Run


def fits_table(fits: Sequence[FitRecord], classes: Sequence[Any]) -> pd.DataFrame:
    import pandas as pd

    rows = [
        fit._replace(class_counts=cast(Any, dict(zip(classes, fit.class_counts, strict=False))))
        for fit in fits
    ]
    return pd.DataFrame(rows, columns=FitRecord._fields).rename_axis("fold")
