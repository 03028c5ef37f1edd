"""scikit-learn's X and y as Datasets, and back."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError, listed, warn
from wekabridge.data import (
    MISSING_BYTES,
    Attribute,
    Dataset,
    as_pandas,
    column_names,
    feature_columns,
    features_from,
    has_numbered_labels,
    label_text,
    like,
    nominal,
    select_columns,
    to_frame,
    with_class_column,
)
from wekabridge.jvm import Scheme, handles
from wekabridge.schemes import TrainingRows


def _checked(estimator: Any, X: Any, *, reads_text: bool) -> Any:
    X = as_pandas(X)
    if reads_text and np.ndim(X) == 1:
        X = pd.DataFrame({"text": list(X)})
    if isinstance(X, pd.DataFrame):
        if 0 in X.shape:
            raise InputError(
                f"X needs at least one row and one column, but its shape is {X.shape}."
            )
        return X
    if isinstance(X, list | tuple):
        X = np.array(X, dtype=object)
    kind = X.dtype.kind if isinstance(X, np.ndarray) else ""
    has_labels = kind in ("U", "S") or (
        kind == "O" and any(isinstance(cell, str | bytes) for cell in X.flat)
    )
    dtype = None if has_labels else [np.float64, np.float32, np.int64]
    return check_array(
        X, accept_sparse="csr", dtype=dtype, ensure_all_finite=False, estimator=estimator
    )


def training_features(estimator: Any, X: Any) -> Dataset:
    """Also sets ``n_features_in_`` and ``feature_names_in_``."""
    reads_text = estimator._reads_text()
    X = _checked(estimator, X, reads_text=reads_text)
    validate_data(estimator, X, skip_check_array=True)
    # Judging columns by their content could give each fold other types.
    return features_from(X, lambda *_: reads_text)


def new_features(estimator: Any, X: Any, header: Dataset) -> Dataset:
    """Rows to predict. Without names on both sides, columns can only be taken by position."""
    trained = [header.attributes[i] for i in feature_columns(header)]
    X = _checked(estimator, X, reads_text=[a.kind for a in trained] == ["string"])
    features = features_from(X, lambda *_: False)
    if isinstance(X, pd.DataFrame) and hasattr(estimator, "feature_names_in_"):
        return features
    validate_data(estimator, X, reset=False, skip_check_array=True)
    renamed = (replace(a, name=b.name) for a, b in zip(features.attributes, trained, strict=True))
    return replace(features, attributes=tuple(renamed))


@dataclass(frozen=True)
class Target:
    """The caller's y against the classes that Java sees."""

    attribute: Attribute
    cells: Floats
    #: The distinct values of y, sorted, and the position of each among the declared classes.
    values: NDArray[Any]
    positions: Ints
    order_is_declared: bool

    def rows(self, data: Dataset) -> TrainingRows:
        return TrainingRows(data, order_is_declared=self.order_is_declared)

    def rows_to_classify(self, data: Dataset) -> TrainingRows:
        """scikit-learn's tools, such as cross_val_predict, give a classifier codes for y."""
        are_codes = self.values.dtype.kind in "iu" and self.values.tolist() == [
            *range(len(self.values))
        ]
        return replace(self.rows(data), may_be_codes=are_codes and not self.order_is_declared)


def read_target(estimator: Any, y: Any, declared: list[Any] | None) -> Target:
    if y is None:
        raise InputError(
            f"{type(estimator).__name__} requires y to be passed, but the target y is None."
        )
    y = as_pandas(y)
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    if getattr(y, "ndim", 1) == 2 and y.shape[1] > 1:
        raise InputError(
            f"y has {y.shape[1]} columns. Multilabel and multioutput targets are not supported."
        )
    name = getattr(y, "name", None)
    if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
        categorical = pd.Categorical(y)
        if MISSING_BYTES in categorical.categories.tolist():
            categorical = categorical.remove_categories([MISSING_BYTES])
        known = categorical.codes >= 0
        labels = np.asarray(categorical[known])
        declared = declared or categorical.categories.tolist()
    else:
        labels = _plain_labels(y)
        known = np.ones(len(labels), dtype=bool)
        if pd.api.types.infer_dtype(labels) == "bytes":
            known = labels != MISSING_BYTES
            labels = labels[known]
        elif labels.dtype.kind != "U":
            check_classification_targets(labels)
    values, inverse = np.unique(labels, return_inverse=True)
    if labels.dtype.kind == "U":
        check_classification_targets(inverse)  # the same verdict, without a second pass over text
    if len(values) < 2:
        raise InputError(
            f"y has only one class, {listed(values) or 'or none'}. Two or more are needed."
        )
    positions = np.arange(len(values)) if declared is None else locate(values, declared)
    cells = np.full(len(known), np.nan)
    cells[known] = positions[inverse]
    attribute = nominal("class" if name is None else str(name), declared or values.tolist())
    return Target(attribute, cells, values, positions, order_is_declared=declared is not None)


def rows_for_filters(estimator: Any, X: Any, y: Any, schemes: list[Scheme]) -> TrainingRows:
    """X with its class, which is numeric if y is a quantity and the schemes can take one."""
    if isinstance(X, Dataset):
        if y is not None:
            raise InputError("A Dataset brings its own class, so leave out y.")
        estimator.feature_names_in_ = np.array(column_names(X), dtype=object)[feature_columns(X)]
        estimator.n_features_in_ = len(estimator.feature_names_in_)
        return TrainingRows(X)
    features, declared = training_features(estimator, X), estimator._declared_classes()
    y = as_pandas(y)
    if declared is None and _is_quantity(y) and all(handles(s, "NUMERIC_CLASS") for s in schemes):
        cells, name = np.asarray(y, dtype=float).ravel(), str(getattr(y, "name", None) or "class")
        if has_numbered_labels(cells):
            warn("y holds floats, so it is a numeric class. For labels, give it as integers.")
        return TrainingRows(with_class_column(features, Attribute(name), cells))
    target = read_target(estimator, y, declared)
    return target.rows(with_class_column(features, target.attribute, target.cells))


def _is_quantity(y: Any) -> bool:
    y = y.iloc[:, 0] if isinstance(y, pd.DataFrame) and y.shape[1] == 1 else y
    kind = (y.dtype if isinstance(y, pd.Series | pd.Categorical) else np.asarray(y).dtype).kind
    if kind not in "iuf":
        return False
    cells = np.asarray(y, dtype=float).ravel()
    is_binary = len(np.unique(cells[~np.isnan(cells)])) <= 2
    return not has_numbered_labels(cells) or (kind == "f" and not is_binary)


def _plain_labels(y: Any) -> NDArray[Any]:
    """scikit-learn alone would turn pandas' nullable integers and booleans into floats."""
    is_nullable = isinstance(getattr(y, "dtype", None), pd.api.extensions.ExtensionDtype)
    labels = np.asarray(y, dtype=object) if is_nullable else column_or_1d(y, warn=True)
    if labels.dtype.kind == "O" and pd.isna(labels).any():
        raise InputError("y has missing labels. Drop those rows, or make y categorical.")
    return np.asarray(pd.Series(labels).infer_objects() if is_nullable else labels)


def locate(values: NDArray[Any], declared: list[Any]) -> Ints:
    """Where y's sorted values stand among the declared classes, be they labels or sorted codes."""
    given = values.tolist()
    if len(set(map(label_text, declared))) < len(declared):
        raise InputError(f"classes names a label twice: {listed(declared)}.")
    if all(value in declared for value in given):
        return np.array([declared.index(value) for value in given])
    are_codes = values.dtype.kind in "iu" and given[0] >= 0
    readings = []
    if are_codes and given[-1] == len(declared) - 1:
        by_code = sorted(range(len(declared)), key=declared.__getitem__)
        readings.append([by_code[code] for code in given])
    texts = list(map(label_text, declared))
    if all(label_text(value) in texts for value in given):
        readings.append([texts.index(label_text(value)) for value in given])
    if readings and readings[0] != readings[-1]:
        raise InputError(
            "The numbers in y could be the labels in classes, or scikit-learn's codes for them, "
            "which sort '10' before '2'. Make both the labels and classes numbers."
        )
    if readings:
        return np.array(readings[0])
    advice = ""
    if are_codes:
        advice = " If these are scikit-learn's codes, list only the classes that have rows."
    raise InputError(
        f"y has the labels {listed(given)}, but classes is {listed(declared)}.{advice}"
    )


def labels_like(
    values: NDArray[Any], positions: Ints, declared: list[Any], decisions: Ints
) -> NDArray[Any]:
    """Declared class indices as y would have them, also for a class that y lacked."""
    slots = np.full(len(declared), -1)
    slots[positions] = np.arange(len(values))
    if (slots[decisions] >= 0).all():
        return np.asarray(values[slots[decisions]])
    labels = np.array(declared, dtype=object)
    if any(
        label_text(declared[p]) != label_text(v) for p, v in zip(positions, values, strict=True)
    ):
        labels = np.argsort(np.argsort(labels)).astype(object)  # y held scikit-learn's codes
    labels[positions] = values.tolist()
    are_alike = len(set(map(type, labels))) == 1 and values.dtype.kind != "O"
    return np.asarray(np.take(labels.tolist() if are_alike else labels, decisions))


def like_X(features: Dataset, X: Any) -> Any:
    """Features in the kind of container that came in, and in its dtype if that loses nothing."""
    if (converted := as_pandas(X)) is not X:
        return like(like_X(features, converted), X)
    if isinstance(X, pd.DataFrame):
        frame = to_frame(features, feature_columns(features))
        return (
            frame.set_axis(X.columns, axis=1) if list(frame) == list(map(str, X.columns)) else frame
        )
    features = select_columns(features, feature_columns(features))
    if any(attribute.kind != "numeric" for attribute in features.attributes):
        return to_frame(features, feature_columns(features)).to_numpy(dtype=object)
    values = features.values
    if sparse.issparse(X):
        container = sparse.csr_matrix if sparse.isspmatrix(X) else sparse.csr_array
        values = container(values).asformat(X.format)
    elif not features.is_sparse:
        values.flags.writeable = True  # it is the copy that _select made
    dtype = getattr(X, "dtype", np.dtype(float))
    if dtype.kind == "f" or (
        dtype.kind in "iub" and not np.any(np.modf(sparse.find(values)[2])[0])
    ):
        values = values.astype(dtype, copy=False)
    return values.tolist() if isinstance(X, list) and not features.is_sparse else values


def like_y(codes: Ints, target: Target, y: Any) -> Any:
    """Declared class indices as the caller's own values, in the kind of container that came in."""
    if (converted := as_pandas(y)) is not y:
        return like(like_y(codes, target, converted), y)
    slots = np.full(len(target.attribute.labels) + 1, -1)
    slots[target.positions] = np.arange(len(target.values))
    if isinstance(y, pd.DataFrame):
        return like_y(codes, target, y.iloc[:, 0]).to_frame()
    labels = target.values[slots[codes]]
    if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
        labels = pd.Categorical(labels, dtype=y.dtype)
        labels[codes < 0] = np.nan
    elif (codes < 0).any():
        labels[codes < 0] = MISSING_BYTES
    if isinstance(y, pd.Series):
        return pd.Series(labels, name=y.name, dtype=y.dtype)
    return labels.tolist() if isinstance(y, list) else labels
