"""assess: testing a model as it is, on rows that now have their classes."""

from __future__ import annotations

import os
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from wekabridge._errors import InputError, shown
from wekabridge._files import PathLike
from wekabridge._types import ColumnLike, CostsLike, DataLike, Label
from wekabridge.data import (
    Attribute,
    Dataset,
    align,
    class_codes,
    class_counts,
    class_index,
    column_names,
    feature_columns,
    find_column,
    has_numeric_class,
    nominal,
    select_columns,
    take_rows,
    with_target,
)
from wekabridge.estimators import Card, decided_classes, is_fitted, model_in
from wekabridge.evaluation import (
    FLATTERED,
    Evaluation,
    Run,
    Task,
    answers_as_it_is,
    evaluation_of,
    name_of,
    subgroups_in,
    versions_of,
    warn_of,
    weka_versions,
    with_expected,
    with_subgroups,
)
from wekabridge.io import load, load_like
from wekabridge.jvm import Model, Split, read_model
from wekabridge.metrics import NumericPredictions, positive_class
from wekabridge.splits import Design, DesignSummary

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

_NO_PRIORS = (
    "The model does not record its training classes, so the relative errors are measured against "
    "those of these rows."
)


def assess(
    model: BaseEstimator | PathLike,
    data: DataLike,
    *,
    by: ColumnLike | None = None,
    costs: CostsLike | None = None,
    positive: Label | None = None,
) -> Evaluation:
    """Test a fitted model as it is, with its own rule and no training, on labelled rows.

    Parameters
    ----------
    model : estimator or path
        A model file, or any fitted classifier or regressor.
    data : Dataset, or anything that :func:`load` takes
        Rows with their classes. They are read as the training file was, and meet the model's
        columns by name.
    by : str or array-like, optional
        Also give the metrics for each subgroup, as :func:`evaluate` does. The column need not be
        one that the model learned from.
    costs : dict, str or matrix, optional
        For ``total_cost``. By default they are those that the model was trained for. Other costs
        do not change its decisions.
    positive : label, optional
        The class that the metrics are for. By default it is the model's own.

    Returns
    -------
    Evaluation or RegressionEvaluation
        As from :func:`evaluate`. Its ``expected`` has the values from the model's card, and its
        ``notes`` name the columns that have changed since training.

    Examples
    --------
    >>> import wekabridge as wb
    >>> loans = wb.load("credit-g").to_frame()
    >>> model = wb.ThresholdClassifier("NaiveBayes", costs={"bad": 5})
    >>> model = model.fit(loans[:800].drop(columns="class"), loans["class"][:800])
    >>> result = assess(model, loans[800:], by="own_telephone")
    >>> result.ok, result.positive, int(result.subgroups.rows.sum())
    (True, 'bad', 200)
    """
    in_weka = _in_weka(model)
    if in_weka is None:
        given = load(data)
        header = _header_for(model, given)
    else:
        header = in_weka.header
        given = load_like(data, header) if in_weka.has_column_names else load(data)
    subgroups = None if by is None else subgroups_in(given, by)
    is_named = in_weka is None or in_weka.has_column_names
    names = column_names(given)
    given = _with_class_of(header, given) if is_named else _named_as(header, given)
    rows = align(given, header, with_class=True)
    if not (class_codes(rows) >= 0).any():
        raise InputError(f"No row has a value of {shown(rows.target)}. To label rows, use predict.")

    own = decided_classes(model)[1] if in_weka is None else in_weka.trained_for
    if has_numeric_class(rows) or (own is not None and positive is None):
        index = 0 if own is None else own.positive
    else:
        index = positive_class(positive, rows.classes, class_counts(rows))
    notes: tuple[str, ...] = () if in_weka is None else _notes_on(in_weka, given, rows)
    if is_named and given.target not in names:
        notes += (f"Column {shown(names[class_index(given)])} is taken as the class.",)
    task = Task(_design_for(rows), index, header, notes=notes)
    if positive is not None:
        task.require_labels("A positive class")
    task = task.with_costs(own.costs if costs is None and own is not None else costs)

    run = _run_of(in_weka or model, task).checked()
    warn_of(run)
    result = with_subgroups(evaluation_of(run, task), subgroups)
    is_same_class = own is not None and own.positive == index
    expected = Card(in_weka).tested if in_weka is not None and is_same_class else {}
    kept = {name: v for name, v in expected.items() if costs is None or "cost" not in name}
    return cast(Evaluation, with_expected(result, kept, None if own is None else own.metric))


def _in_weka(model: Any) -> Model | None:
    """None for a model that runs in Python."""
    if isinstance(model, Model):
        return model
    if isinstance(model, os.PathLike) or (
        isinstance(model, str) and (os.path.exists(model) or model.endswith((".wbm", ".model")))
    ):
        return read_model(model)
    if not is_fitted(model):
        raise InputError(
            f"assess needs a fitted model or its file, and {shown(model)} is neither. To train "
            "and test it, use evaluate."
        )
    return model_in(model)


def _header_for(estimator: Any, data: Dataset) -> Dataset:
    """The columns and the classes of a model that runs in Python."""
    names, columns = getattr(estimator, "feature_names_in_", None), feature_columns(data)
    if names is not None:
        columns = [find_column(name, column_names(data)) for name in names]
    if class_index(data) in columns:
        raise _no_class(data.target)
    header = select_columns(take_rows(data, slice(0)), [*columns, class_index(data)])
    classes, _ = decided_classes(estimator)
    target = nominal(data.target, classes) if classes else Attribute(data.target)
    return replace(header, attributes=(*header.attributes[:-1], target))


def _with_class_of(header: Dataset, data: Dataset) -> Dataset:
    """The class is the column of the model's name for it, or else the data's own class."""
    trained = {header.attributes[i].name.casefold() for i in feature_columns(header)}
    names = [name.casefold() for name in column_names(data)]
    if header.target.casefold() in names:
        return with_target(data, header.target)
    # A y without a name was called "class", and is usually the last column of its table.
    index = len(names) - 1 if data.target_index is None else data.target_index
    if names[index] in trained or (data.target_index is None and header.target != "class"):
        raise _no_class(header.target)
    attributes = list(data.attributes)
    attributes[index] = replace(attributes[index], name=header.target)
    return replace(data, attributes=tuple(attributes), target_index=index)


def _named_as(header: Dataset, data: Dataset) -> Dataset:
    """For a model that was fitted on an array, whose columns go by position."""
    if len(data.attributes) != len(header.attributes):
        raise InputError(
            f"The model was fitted on {len(header.attributes) - 1} columns without names, and "
            f"these rows have {len(data.attributes) - 1} besides their class."
        )
    data = select_columns(data, [*feature_columns(data), class_index(data)])
    pairs = zip(data.attributes, column_names(header), strict=True)
    return replace(data, attributes=tuple(replace(column, name=name) for column, name in pairs))


def _no_class(name: str) -> InputError:
    return InputError(
        f"assess needs each row's true {shown(name)}, in a column that the model did not learn "
        "from, and finds none. Name it with --target (target= of load in Python). To label rows, "
        "use predict."
    )


def _design_for(rows: Dataset) -> Design:
    name = f"the trained model, as it is, on {len(rows):,} rows"
    summary = DesignSummary("test-set", name, seeded=False, holds_out=False)
    everything = np.arange(len(rows))
    return Design.within(rows, summary, lambda _: [Split(everything, everything)], 1)


def _notes_on(model: Model, given: Dataset, rows: Dataset) -> tuple[str, ...]:
    drift = model.drift(given, align(rows, model.header, with_class=False))
    notes = [*drift.broken, drift.shift_note, "" if model.history else _NO_PRIORS]
    if (seen := model.share_seen(rows)) > 0.25:
        notes.append(f"About {seen:.0%} of these rows equal a training row. {FLATTERED}")
    return tuple(filter(None, notes))


def _run_of(model: Any, task: Task) -> Run:
    """Relative errors are measured against the model's own training classes, as in Weka."""
    rows, splits = task.data, task.design.all_splits()
    if not isinstance(model, Model):
        X = rows.X if hasattr(model, "feature_names_in_") else rows.X.to_numpy()
        answers = answers_as_it_is(model, X, task.summary.classes)
        return Run.of(task, splits, *answers, schemes=[name_of(model)], versions=versions_of(model))
    answers = model.answers(rows)
    run = Run.of(task, splits, *answers, schemes=[model.scheme], versions=weka_versions([]))
    if (history := model.history) is None:
        return run
    predictions = run.predictions
    if isinstance(predictions, NumericPredictions) and history.mean is not None:
        predictions = replace(predictions, means=np.full(len(rows), history.mean))
    return replace(run, predictions=predictions, training_sizes=np.array([history.weights]))
