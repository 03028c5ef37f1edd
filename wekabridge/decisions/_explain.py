"""explain: finding a model's tree, and held-out rows to shuffle."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np
import pandas as pd

from wekabridge._arrays import Ints
from wekabridge._errors import InputError, shown, whole_number
from wekabridge._files import PathLike
from wekabridge._types import ColumnLike, CostsLike, DataLike, Label, MetricLike, ModelLike
from wekabridge.data import (
    Dataset,
    align,
    class_attribute,
    class_index,
    column_cells,
    column_names,
    feature_columns,
    find_column,
    has_numeric_class,
    select_columns,
    with_columns,
    with_nominal_class,
    with_target,
)
from wekabridge.decisions._explanation import Explanation
from wekabridge.decisions._importances import permutation_importances
from wekabridge.decisions._reasons import FEWEST_ROWS, Reasoner
from wekabridge.decisions._trees import tree_of
from wekabridge.estimators import estimator_of, is_fitted, load_model, model_in
from wekabridge.evaluation import FittedModel, Task, learner_for, only_regresses, own_positive
from wekabridge.io import load_like
from wekabridge.jvm import Model, as_text
from wekabridge.metrics import METRICS, Metric, as_metric, check_fits_class
from wekabridge.report import class_sentence
from wekabridge.splits import DesignRequest

_FOLDS = 5
_MOST_COLUMNS = 500
#: A few new rows equal a training row by chance. So few hardly move an importance.
_MOST_SEEN = 0.05
_FLAGGED_ROWS, _REASONS = 10, 3


def explain(
    model: ModelLike | PathLike,
    data: DataLike | None = None,
    *,
    row: int | None = None,
    metric: MetricLike | None = None,
    costs: CostsLike | None = None,
    positive: Label | None = None,
    groups: ColumnLike | None = None,
    time: ColumnLike | None = None,
    seed: int = 1,
    as_is: bool = False,
) -> Explanation:
    """Show a model's tree and how much it relies on each column, or the reasons for one row.

    Importances are always measured on held-out rows. A model of ours knows its training rows
    again. If ``data`` may hold more than a few, copies of the model are trained and tested in five
    folds. A row's reasons are always those of the model itself.

    Parameters
    ----------
    model : estimator, path or str
        Any fitted model, or a model file. A Weka scheme or a classifier that is not yet
        fitted is first trained on ``data``.
    data : Dataset, or anything that :func:`load` takes, optional
        Rows with their classes. Without them, only a tree can be shown.
    row : int, optional
        Give the reasons for this row, counted from 0, in place of importances. The rows then need
        no class. A table of one row implies it.
    metric : str or callable, optional
        What an importance is a loss of. By default it is "roc_auc", or "rmse" for a numeric class.
    costs : dict, str or matrix, optional
        For ``metric="total_cost"``, in the forms that :func:`evaluate` takes. By default they are
        those that the model was trained for.
    positive : label, optional
        The class of interest. By default it is the one that the model was trained for.
    groups : str or array-like, optional
        Each row's group, for the folds, as for :func:`evaluate`.
    time : str or array-like, optional
        Each row's time, for the folds, as for :func:`evaluate`.
    seed : int, default=1
        The seed of the folds and the shuffles.
    as_is : bool, default=False
        Take the table as Weka would, as for :func:`evaluate`.

    Returns
    -------
    Explanation
        The ``importances`` and the ``tree``, with a plot for each. For a row, its ``reasons`` and
        its ``path``.

    Examples
    --------
    >>> explain("NaiveBayes", "iris").importances.index[0]
    'petallength'
    >>> explain("J48", "iris", row=0).path
    ['petalwidth <= 0.6']
    """
    measure, estimator = as_metric(metric or "roc_auc"), _estimator(model)
    is_trained, in_weka = is_fitted(estimator), model_in(estimator)
    by_name = in_weka if in_weka is not None and in_weka.has_column_names else None
    if data is not None and by_name is not None:
        data = load_like(data, by_name.header)
    if row is None and is_trained and isinstance(data, Dataset | pd.DataFrame) and len(data) == 1:
        row = 0
    if row is not None:
        if data is None or any(given is not None for given in (metric, costs, groups, time)):
            raise InputError("A row's reasons need the data, and no metric, costs, groups or time.")
        return _for_row(estimator, data, whole_number(row, "row"), positive, as_is=as_is)
    if costs is None and measure.needs_costs and in_weka and in_weka.trained_for:
        costs = in_weka.trained_for.costs
    if measure.needs_costs != (costs is not None):
        raise InputError("Costs and the metric total_cost go together. Give both, or neither.")
    if data is None and not is_trained:
        raise InputError("This model is not trained. Give the data to train it on.")
    if data is None or getattr(estimator, "n_features_in_", 0) > _MOST_COLUMNS:
        return _tree_alone(in_weka, measure)

    request = DesignRequest(groups=groups, time=time, seed=seed if time is None else None)
    given = data if by_name is None else _rows_for(by_name, cast(Dataset, data))
    rows = request.load(given, as_is=as_is)
    is_new = by_name is not None and by_name.share_seen(rows) <= _MOST_SEEN
    task = _task_for(estimator, rows, request, costs, positive, is_tested=not is_new)
    measure = METRICS["rmse"] if metric is None and task.is_numeric else measure
    check_fits_class(measure, is_numeric=task.is_numeric)
    if not is_trained:
        in_weka = learner_for(task, estimator).fit(task).in_weka()
    if len(feature_columns(task.data)) > _MOST_COLUMNS:
        return _tree_alone(in_weka, measure)
    trained: list[tuple[FittedModel | Model, Ints]]
    if by_name is None or not is_new:
        learner = learner_for(task, estimator)
        trained = [(learner.fit(task, train), test) for train, test in task.design.all_splits()]
        account = (
            "The model may have been trained on these rows, so copies of it were trained and "
            f"tested in {task.design.summary.name}."
        )
    else:
        trained = [(by_name, np.arange(len(task.data)))]
        account = f"The model was tested on {len(task.data):,} rows that are new to it"
        seen = by_name.share_seen(rows)
        account += f", but for about {seen:.1%} that equal a training row." if seen else "."
    if not task.is_numeric:
        account += f" The positive class is {task.label}."
    return Explanation(
        None if in_weka is None else tree_of(in_weka),
        permutation_importances(trained, task, measure, seed),
        measure.title,
        account + class_sentence(task.data.target),
        task.label,
        task.notes,
        _flagged(estimator, rows, task) if by_name is not None else None,
        source=rows.relation,
    )


def has_importances(model: Model) -> bool:
    return len(feature_columns(model.header)) <= _MOST_COLUMNS


def _flagged(estimator: Any, rows: Dataset, task: Task) -> pd.DataFrame | None:
    if task.is_numeric or len(rows) < FEWEST_ROWS:
        return None
    return Reasoner.of(estimator, rows, task.label).flagged(_FLAGGED_ROWS, _REASONS)


def _for_row(estimator: Any, data: Any, row: int, positive: Any, *, as_is: bool) -> Explanation:
    notes: Sequence[str] = ()
    if not is_fitted(estimator):
        rows = DesignRequest().load(data, as_is=as_is)
        task = _task_for(estimator, rows, DesignRequest(), None, positive, is_tested=False)
        if (model := learner_for(task, estimator).fit(task).in_weka()) is None:
            raise InputError("For a row's reasons, fit this model first.")
        estimator, data, positive, notes = estimator_of(model), rows, task.label, task.notes
    reasoner = Reasoner.of(estimator, data, positive)
    reasons, source = reasoner.of_row(row), reasoner.rows.relation
    return Explanation(None, None, "", "", reasoner.label, notes, row=reasons, source=source)


def _tree_alone(model: Model | None, metric: Metric) -> Explanation:
    limit = f"Importances need data, and a model of at most {_MOST_COLUMNS} columns."
    if model is None or (root := tree_of(model)) is None:
        raise InputError(f"This model is no single tree. {limit}")
    return Explanation(root, None, metric.title, limit, source=model.header.relation)


def _task_for(
    estimator: Any,
    rows: Dataset,
    request: DesignRequest,
    costs: Any,
    positive: Any,
    *,
    is_tested: bool,
) -> Task:
    """The model's own task, on these rows, with only the columns that it was trained on."""
    model = model_in(estimator)
    own = None if model is None else model.trained_for
    if own is not None and request.groups is None and request.time is None:
        groups, time = (n if n in column_names(rows) else None for n in (own.groups, own.time))
        request = replace(request, groups=groups, time=time, seed=None if time else request.seed)
    request = replace(request, folds=_folds_for(rows, request) if is_tested else None)
    if positive is None:
        positive = own_positive(estimator)
    if positive is None and own is not None and not has_numeric_class(rows):
        positive = cast(Model, model).header.classes[own.positive]
    wanted = column_names(rows) if is_fitted(estimator) else ()  # it needs all that it had
    task = Task.of(
        rows,
        request,
        costs,
        positive,
        is_tested=is_tested,
        wanted=wanted,
        for_regressor=only_regresses(estimator),
    )
    if model is not None and model.has_column_names:
        return task.with_tables(lambda _: align(rows, model.header, with_class=True))
    if (names := getattr(estimator, "feature_names_in_", None)) is None:
        return task
    kept = [find_column(name, column_names(rows)) for name in (*names, task.data.target)]
    return task.with_tables(lambda _: select_columns(rows, kept))


def _folds_for(rows: Dataset, request: DesignRequest) -> int | None:
    """Five, unless there are too few groups or times. The design then takes as many as it can."""
    if request.groups is None and request.time is None:
        return min(_FOLDS, len(rows))
    design = request.for_training(rows)
    most = cast(Ints, design.times).max() if design.groups is None else design.groups.max() + 1
    return _FOLDS if most >= _FOLDS else None


def _estimator(model: Any) -> Any:
    model = as_text(model)
    if isinstance(model, str | os.PathLike):
        is_file = (
            not isinstance(model, str)
            or os.path.exists(model)
            or model.lower().endswith((".wbm", ".model"))
        )
        return load_model(model) if is_file else model
    if not hasattr(model, "predict"):
        raise InputError(f"Cannot explain {shown(model)}. Give a classifier, or a model file.")
    return model


def _rows_for(model: Model, rows: Dataset) -> Dataset:
    """With the model's class column, if they have it."""
    target = model.header.target
    if target.casefold() not in map(str.casefold, column_names(rows)):
        if rows.target_index is None:
            raise InputError(
                f"Importances need the true classes, and the data has no column {shown(target)}."
            )
        target = rows.target
    rows = with_target(rows, target)
    rows = rows if has_numeric_class(model.header) else with_nominal_class(rows)
    # The class gets the model's name for it, and its order of the labels.
    index, wanted = class_index(rows), class_attribute(model.header)
    named = replace(rows.attributes[index], name=wanted.name)
    rows = with_columns(rows, {index: (named, column_cells(rows, index))})
    header = select_columns(model.header, [class_index(model.header)])
    labels = align(select_columns(rows, [index]), header, with_class=True)
    return with_columns(rows, {index: (wanted, column_cells(labels, 0))})
