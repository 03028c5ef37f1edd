"""From a trained Weka model to the estimator that stands for it, and back."""

from __future__ import annotations

from typing import Any, cast

import numpy as np
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from wekabridge._files import PathLike
from wekabridge._types import DataLike
from wekabridge.data import class_attribute, feature_columns, has_numeric_class
from wekabridge.estimators._classifiers import WekaClassifier
from wekabridge.estimators._predictor import WekaPredictor
from wekabridge.estimators._regressor import WekaRegressor
from wekabridge.estimators._threshold import ThresholdClassifier
from wekabridge.io import load
from wekabridge.jvm import Model, TrainedFor, read_model
from wekabridge.metrics import RowCosts


def load_model(
    path: PathLike, data: DataLike | None = None, *, as_is: bool = False
) -> WekaClassifier | ThresholdClassifier | WekaRegressor:
    """Load a file from ``save`` or ``wekabridge train``, or a ``.model`` file from Weka.

    Only classes on an allow-list are loaded, but that does not make a stranger's model safe.

    Parameters
    ----------
    path : path
        The model file.
    data : anything that :func:`load` takes, optional
        Rows with the training columns, for a ``.model`` file that was saved without its header.
    as_is : bool, default=False
        If such a model keeps no order of columns and labels inside, take that of ``data`` even
        though it declares none, as a CSV file does not.

    Returns
    -------
    WekaClassifier, ThresholdClassifier or WekaRegressor
        The fitted model. It is a ThresholdClassifier if it has a threshold or a calibration.

    Examples
    --------
    >>> import tempfile
    >>> import wekabridge as wb
    >>> data = wb.load("iris")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     wb.WekaClassifier("J48").fit(data.X, data.y).save(f"{folder}/iris.wbm")
    ...     model = wb.load_model(f"{folder}/iris.wbm")
    >>> model.score(data.X, data.y)
    0.98
    """
    model = read_model(path, None if data is None else load(data, as_is=as_is or None))
    return cast("WekaClassifier | ThresholdClassifier | WekaRegressor", estimator_of(model))


def estimator_of(model: Model) -> Any:
    if has_numeric_class(model.header):
        regressor = WekaRegressor(model.scheme)
        regressor._model, regressor._command_line = model, model.scheme
        return _with_columns_of(model, regressor)
    member, rule = _classifier_of(model.with_rule(None)), model.rule
    if rule is None:
        return member
    classes = model.header.classes
    wrapper = ThresholdClassifier(
        clone(member),
        rule.threshold,
        costs=rule.costs if isinstance(rule.costs, RowCosts | None) else rule.costs.tolist(),
        positive=classes[rule.positive],
        calibrate=rule.calibration is not None,
        classes=classes,
    )
    wrapper._attribute, wrapper._positions = class_attribute(model.header), member._positions
    wrapper.classes_ = member.classes_
    wrapper._adopt(member, rule)
    return wrapper


def model_in(estimator: Any) -> Model | None:
    """The Weka model of a fitted estimator, with its rule."""
    if isinstance(estimator, ThresholdClassifier) and hasattr(estimator, "estimator_"):
        inner = model_in(estimator.estimator_)
        return inner and inner.with_rule(estimator._rule)
    return getattr(estimator, "_model", None) if isinstance(estimator, WekaPredictor) else None


def is_fitted(estimator: Any) -> bool:
    try:
        check_is_fitted(estimator)
    except (NotFittedError, TypeError, AttributeError):  # the last two are for no estimator
        return False
    return True


def decided_classes(estimator: Any) -> tuple[list[Any], TrainedFor | None]:
    """The classes of a fitted model that runs in Python, and what any rule of it is for."""
    if isinstance(estimator, ThresholdClassifier):
        rule = estimator._rule
        return list(estimator._attribute.choices), TrainedFor(rule.positive, rule.costs)
    return list(getattr(estimator, "classes_", ())), None


def _classifier_of(model: Model) -> Any:
    header = model.header
    estimator = WekaClassifier(model.scheme, classes=header.classes)
    seen = np.array(model.seen_classes)
    values, order = np.unique(np.array(header.classes)[seen], return_index=True)
    estimator._adopt(model, values, seen[order])
    return _with_columns_of(model, estimator)


def _with_columns_of(model: Model, estimator: Any) -> Any:
    names = [model.header.attributes[i].name for i in feature_columns(model.header)]
    estimator.n_features_in_ = len(names)
    if model.has_column_names:
        estimator.feature_names_in_ = np.array(names, dtype=object)
    return estimator
