"""explain: finding a model's tree, and held-out rows to shuffle."""

from __future__ import annotations

import os
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from wekabridge._errors import InputError, shown
from wekabridge._files import PathLike
from wekabridge._types import ColumnLike, CostsLike, DataLike, Label, MetricLike, ModelLike
from wekabridge.data import (
    Dataset,
    align,
    class_attribute,
    class_index,
    column_cells,
    column_names,
    find_column,
    select_columns,
    with_class_column,
    with_nominal_class,
    with_target,
    without_columns,
)
from wekabridge.decisions._explanation import Explanation
from wekabridge.decisions._importances import fitted_on, permutation_importances, trained_in_folds
from wekabridge.decisions._trees import tree_of
from wekabridge.estimators import WekaClassifier, load_model, model_in
from wekabridge.evaluation import positive_index, priced
from wekabridge.io import load_like
from wekabridge.jvm import Model, as_text
from wekabridge.metrics import as_metric
from wekabridge.report import class_sentence
from wekabridge.splits import DesignRequest

_FOLDS = 5
_MOST_COLUMNS = 500


def explain(
    model: ModelLike | PathLike,
    data: DataLike | None = None,
    *,
    metric: MetricLike = "roc_auc",
    costs: CostsLike | None = None,
    positive: Label | None = None,
    groups: ColumnLike | None = None,
    time: ColumnLike | None = None,
    seed: int = 1,
) -> Explanation:
    """Show a model's tree, and how much it relies on each column.

    Importances are always measured on held-out rows. A model of ours knows its training rows
    again. If ``data`` may hold any, copies of the model are trained and tested in five folds.

    Parameters
    ----------
    model : estimator, path or str
        Any fitted classifier, or a model file. A Weka scheme or a classifier that is not yet
        fitted is first trained on ``data``.
    data : Dataset, or anything that :func:`load` takes, optional
        Rows with their classes. Without them, only a tree can be shown.
    metric : str or callable, default="roc_auc"
        What an importance is a loss of.
    costs : dict, str or matrix, optional
        For ``metric="total_cost"``, in the forms that :func:`evaluate` takes.
    positive : label, optional
        The class of interest. By default it is the smallest.
    groups : str or array-like, optional
        Each row's group, for the folds, as for :func:`evaluate`.
    time : str or array-like, optional
        Each row's time, for the folds, as for :func:`evaluate`.
    seed : int, default=1
        The seed of the folds and the shuffles.

    Returns
    -------
    Explanation
        The ``importances`` and the ``tree``, with a plot for each.

    Examples
    --------
    >>> explain("NaiveBayes", "iris").importances.index[0]
    'petallength'
    """
    measure, request = as_metric(metric), DesignRequest(_FOLDS, groups=groups, time=time)
    if measure.needs_costs != (costs is not None):
        raise InputError("Costs and the metric total_cost go together. Give both, or neither.")
    estimator = _estimator(model)
    if not _is_fitted(estimator):
        if data is None:
            raise InputError("This model is not trained. Give the data to train it on.")
        data = request.load(data)
        estimator = fitted_on(estimator, without_columns(data, [str(c) for c in request.columns]))
    in_weka = model_in(estimator)
    root = None if in_weka is None else tree_of(in_weka)
    if data is None or getattr(estimator, "n_features_in_", 0) > _MOST_COLUMNS:
        limit = f"Importances need data, and a model of at most {_MOST_COLUMNS} columns."
        if root is None:
            raise InputError(f"This model is no single tree. {limit}")
        return Explanation(root, None, measure.title, limit)
    by_name = in_weka if in_weka is not None and in_weka.has_column_names else None
    rows = request.load(data) if by_name is None else _rows_for(by_name, data)
    table = _columns_for(estimator, by_name, rows)
    design = request.design_for(rows if request.columns else table, seed)
    matrix = priced(replace(design, data=table, training=table, test=table), rows, costs).matrix
    if by_name is None or by_name.may_have_seen(table):
        trained = trained_in_folds(estimator, table, design.splits(seed))
        account = (
            "The model may have been trained on these rows, so copies of it were trained and "
            f"tested in {design.summary.name}."
        )
    else:
        trained = [(estimator, np.arange(len(table)))]
        account = f"The model was tested on {len(table):,} rows that are new to it."
    importances = permutation_importances(
        trained, table, measure, matrix, positive_index(table, positive, 1), seed
    )
    return Explanation(root, importances, measure.title, account + class_sentence(table.target))


def _estimator(model: Any) -> Any:
    model = as_text(model)
    if isinstance(model, str | os.PathLike):
        is_file = (
            not isinstance(model, str)
            or os.path.exists(model)
            or model.lower().endswith((".wbm", ".model"))
        )
        return load_model(model) if is_file else WekaClassifier(str(model))
    if not hasattr(model, "predict"):
        raise InputError(f"Cannot explain {shown(model)}. Give a classifier, or a model file.")
    return model


def _is_fitted(estimator: Any) -> bool:
    try:
        check_is_fitted(estimator)
    except NotFittedError:
        return False
    return True


def _rows_for(model: Model, data: Any) -> Dataset:
    """Read as the training file was, and with the model's class column if they have it."""
    rows, target = load_like(data, model.header), model.header.target
    if target.casefold() not in map(str.casefold, column_names(rows)):
        if rows.target_index is None:
            raise InputError(
                f"Importances need the true classes, and the data has no column {shown(target)}."
            )
        target = rows.target
    return with_nominal_class(with_target(rows, target))


def _columns_for(estimator: Any, model: Model | None, rows: Dataset) -> Dataset:
    """Only the columns that the model was trained on, and the class."""
    if model is not None:
        features = align(rows, model.header, with_class=False)
        return with_class_column(
            features, class_attribute(rows), column_cells(rows, class_index(rows))
        )
    if (wanted := getattr(estimator, "feature_names_in_", None)) is None:
        return rows
    return select_columns(
        rows, [find_column(name, column_names(rows)) for name in (*wanted, rows.target)]
    )
