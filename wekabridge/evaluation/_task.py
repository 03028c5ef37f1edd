"""Task: the question that a model is to answer, settled and checked before any training."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError, listed, shown, unknown
from wekabridge._pickling import pickled
from wekabridge.data import (
    Dataset,
    class_counts,
    column_names,
    column_notes,
    find_column,
    has_numeric_class,
    one_hot,
    origin_of,
    sentences_of,
    take_rows,
    type_flag,
    with_class_as_quantity,
    with_doubt_to_settle,
    with_target,
    without_infinities,
)
from wekabridge.evaluation._guards import guarded_design
from wekabridge.jvm import TrainedFor
from wekabridge.metrics import (
    Costs,
    Measures,
    NumericMeasures,
    NumericPredictions,
    Policy,
    Predictions,
    check_costs,
    cost_columns,
    cost_matrix,
    cost_values,
    note_on_default_positive,
    positive_class,
    predictions_on,
    trivial_policies,
)
from wekabridge.schemes import TrainingRows, are_shares, with_mean_weight_1
from wekabridge.splits import Design, DesignRequest, DesignSummary, column_named

ENCODINGS = ("auto", "declared", "one-hot")


@pickled
@dataclass(frozen=True, eq=False)
class TaskSummary:
    """What results and stores keep of a task. It holds no row of the data."""

    relation: str
    #: The name of the class column, if it is known.
    target: str | None
    #: A numeric class has none.
    classes: list[Any]
    #: The number of rows in each class.
    counts: list[int]
    positive: int
    costs: Costs | None
    design: DesignSummary
    #: The number of splits for one seed.
    folds: int
    #: What was done to the table, and what could mislead in the results of any model.
    notes: tuple[str, ...] = ()
    #: The identifiers, which no model was given.
    left_out: tuple[str, ...] = ()
    as_is: bool = False

    @property
    def label(self) -> Any:
        """Of the positive class. A numeric class has none."""
        return None if self.is_numeric else self.classes[self.positive]

    @property
    def is_numeric(self) -> bool:
        return not self.classes

    @property
    def policies(self) -> list[Policy]:
        """The trivial policies, which a model has to beat."""
        return trivial_policies(self.classes, self.costs)


@dataclass(frozen=True, eq=False)
class Task:
    """The data with its class, the positive class, the costs and the test design.

    Every call that trains builds one, and nothing after it decides any of this again.
    """

    design: Design
    #: The index of the positive class.
    positive: int
    #: The columns as they were loaded, by which a cost such as a5 counts. It has no rows.
    header: Dataset
    encoding: str = "auto"
    costs: Costs | None = None
    #: The same as the user stated them, since "balanced" follows each fold's training rows.
    stated_costs: Any = None
    #: The columns that gave the rows' groups or times.
    groups: str | None = None
    time: str | None = None
    notes: tuple[str, ...] = ()
    #: The identifiers, which no model is given.
    left_out: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        source: Any,
        request: DesignRequest,
        costs: Any = None,
        positive: Any = None,
        encoding: str = "auto",
        *,
        is_tested: bool = True,
        as_is: bool = False,
        wanted: Collection[str] = (),
        for_regressor: bool = False,
    ) -> Task:
        """Load the data, guard against leaks, and refuse whatever cannot work.

        A task that is not tested holds no row out. The ``wanted`` columns are always kept.
        For a regressor, a class of whole numbers is a quantity, even if it could hold labels.
        """
        if encoding not in ENCODINGS:
            raise unknown("encoding of columns", encoding, ENCODINGS)
        loaded = without_infinities(request.load(source, as_is=as_is))
        loaded = with_class_as_quantity(loaded) if for_regressor else with_doubt_to_settle(loaded)
        origin, total = origin_of(loaded), loaded.weights.sum()
        obeys = as_is or origin.is_declared or origin.stated.as_is
        if scales := not obeys and are_shares(loaded.weights):
            loaded = with_mean_weight_1(loaded)
        groups, time = (_column_name(given, loaded) for given in (request.groups, request.time))
        request = replace(request, groups=groups or request.groups, time=time or request.time)
        design, left_out, notes = guarded_design(
            loaded, request, is_tested=is_tested, wanted=wanted, costs=costs
        )
        data, counts = design.data, class_counts(design.data)
        if encoding == "one-hot":  # for every model, Weka's schemes too
            design = replace(design.with_tables(one_hot), data=data)
        notes = [*sentences_of(column_notes(data)), *notes, *design.notes]
        if scales:
            notes.append(f"The row weights add up to {total:.3g}, and were scaled to a mean of 1.")
        if positive is None and not has_numeric_class(data):
            notes.append(note_on_default_positive(data.classes, counts))
        task = cls(
            design,
            0 if has_numeric_class(data) else positive_class(positive, data.classes, counts),
            with_target(take_rows(loaded, np.arange(0)), data.target),
            encoding,
            groups=groups,
            time=time,
            notes=tuple(filter(None, notes)),
            left_out=tuple(left_out),
        )
        if positive is not None:
            task.require_labels("A positive class")
        return task.with_costs(costs)

    @property
    def data(self) -> Dataset:
        """The rows, without the columns that divide them."""
        return self.design.data

    @property
    def label(self) -> Any:
        """Of the positive class. A numeric class has none."""
        return self.summary.label

    @property
    def is_numeric(self) -> bool:
        return has_numeric_class(self.data)

    def require_labels(self, what: str, instead: str = "") -> None:
        """Refuse a numeric class for something that needs classes."""
        if self.is_numeric:
            labels = f"read it as labels with {type_flag(self.data.target, 'nominal')}"
            raise InputError(
                f"{what} needs a class with labels, and {shown(self.data.target)} is numeric: "
                f"{instead or 'name another --target'}, or {labels}."
            )

    @property
    def is_one_hot(self) -> bool:
        return self.design.training.attributes != self.data.attributes

    @cached_property
    def summary(self) -> TaskSummary:
        data, design = self.data, self.design
        return TaskSummary(
            data.relation,
            data.target,
            [] if self.is_numeric else data.classes,
            class_counts(data).tolist(),
            self.positive,
            self.costs,
            design.summary,
            design.size,
            self.notes,
            self.left_out,
            bool(origin_of(data).stated.as_is),
        )

    @property
    def trained_for(self) -> TrainedFor:
        """What a model remembers of it."""
        return TrainedFor(self.positive, self.costs, self.groups, self.time)

    def training_rows(self, rows: Ints | None = None) -> TrainingRows:
        """Some rows of the training table, as a recipe is given them."""
        return TrainingRows(self.design.training, rows, self.positive)

    def predictions(
        self, tests: Sequence[Ints], scores: Floats, decisions: Ints | None, means: Sequence[float]
    ) -> Predictions:
        """From a model's answers for each fold's test rows. ``means`` are for a numeric class."""
        if self.is_numeric:
            return NumericPredictions.on(self.design.test, tests, scores[:, 0], means)
        return predictions_on(self.design.test, tests, scores, cost_columns(self.costs), decisions)

    def measures(self, predictions: Predictions) -> Measures | NumericMeasures:
        if isinstance(predictions, NumericPredictions):
            return NumericMeasures(predictions)
        return Measures(predictions, self.costs, self.positive)

    def with_costs(self, stated: Any, *, checked: bool = True) -> Task:
        """The costs are checked against every row that is trained or tested on.

        Only a replay takes costs that reward a mistake, as Weka does.
        """
        if stated is None:
            return replace(self, costs=None, stated_costs=None)
        self.require_labels("A cost")
        data, training, test = self.data, self.design.training, self.design.test
        costs = cost_matrix(stated, data.classes, TrainingRows(data).sizes, self.header)
        if absent := set(cost_columns(costs)) - set(column_names(training)):
            raise InputError(
                f"{listed(absent)} divides the rows or is not learned from, so it cannot give "
                "their costs."
            )
        for table, where in [(data, "")] if test is training else [(data, ""), (test, " to test")]:
            values = cost_values(costs, table)
            if checked:
                check_costs(costs, data.classes, values, where)
        if cost_columns(costs) and column_names(self.header) != column_names(training):
            stated = costs  # which has the columns by name, now that their positions have changed
        return replace(self, costs=costs, stated_costs=stated)

    def with_tables(self, change: Callable[[Dataset], Dataset]) -> Task:
        """With the same change to the columns of all its tables."""
        task = replace(self, design=self.design.with_tables(change))
        return task.with_costs(self.stated_costs, checked=False)

    def within_training(self) -> Task:
        """For inner folds, which test on rows of the training table."""
        return replace(self, design=replace(self.design, test=self.design.training))

    def on_all_rows(self) -> Task:
        """For a final model and its inner folds, whose tables are all the data."""
        design = self.design
        if design.training is design.test is self.data:
            return self
        table = one_hot(self.data) if self.is_one_hot else self.data
        return replace(self, design=replace(design, training=table, test=table))


def _column_name(given: Any, data: Dataset) -> str | None:
    """The column that is meant by a name or a position, if it is one of the data's."""
    names, name = column_names(data), column_named(given)
    is_known = isinstance(name, int) or str(name).casefold() in map(str.casefold, names)
    return names[find_column(name, names)] if name is not None and is_known else None
