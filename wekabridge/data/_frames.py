"""Conversions between Dataset and pandas, NumPy and scipy.sparse."""

from __future__ import annotations

import datetime
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray
from pandas.api import types
from scipy import sparse

from wekabridge._arrays import Floats
from wekabridge._errors import InputError, listed, shown, warn
from wekabridge.data._attribute import (
    EXACT_DATE_FORMAT,
    LARGEST_EXACT_INTEGER,
    MISSING_BYTES,
    Attribute,
    label_text,
    nominal,
)
from wekabridge.data._class_column import with_chosen_class, with_class_as_labels
from wekabridge.data._containers import as_pandas
from wekabridge.data._dataset import (
    Dataset,
    column_cells,
    feature_columns,
    with_target,
)
from wekabridge.data._kinds import looks_like_prose, with_nominal_class
from wekabridge.data._losses import names_of, warn_of_losses
from wekabridge.data._notes import column_notes, refuse
from wekabridge.data._resampled import with_resampling_recorded
from wekabridge.data._subsets import copied_cells, select_columns, with_class_column, with_weights

Column = tuple[Attribute, Floats]
#: Says, from its name and distinct values, whether a column of plain strings is text.
TextRule = Callable[[str, Sequence[str]], bool]


def _by_content(name: str, distinct: Sequence[str]) -> bool:
    return looks_like_prose(distinct)


def checked_frame(given: Any) -> pd.DataFrame:
    frame = as_pandas(given)
    if not isinstance(frame, pd.DataFrame):
        raise InputError(
            f"Cannot load a {type(given).__name__}. Give a DataFrame. The function load also takes "
            "a path or a sample's name. For arrays, use Dataset.from_arrays(X, y)."
        )
    if not frame.shape[1]:
        raise InputError("The DataFrame has no columns.")
    if any(name is not None for name in frame.index.names):
        warn("The DataFrame's index is left out. Call reset_index() to keep it as a column.")
    return frame


def from_frame(
    frame: Any, target: str | int | None, weights: ArrayLike | None, relation: str
) -> Dataset:
    data = with_weights(replace(features_from(checked_frame(frame)), relation=relation), weights)
    data = with_chosen_class(data) if target is None else with_target(data, target)
    data = with_class_as_labels(data)
    refuse(column_notes(data))
    return with_resampling_recorded(data)


def from_arrays(X: Any, y: ArrayLike, weights: ArrayLike | None, relation: str) -> Dataset:
    y = as_pandas(y)
    if np.ndim(y) != 1:
        raise InputError(f"y must have one label per row, but its shape is {np.shape(y)}.")
    labels = pd.Series(y)
    name = "class" if labels.name is None else str(labels.name)
    features, (attribute, cells) = features_from(X), encode(name, labels, lambda *_: False)
    # The class becomes nominal while it is alone, which spares a second copy of the features.
    alone = with_nominal_class(Dataset((attribute,), cells[:, None], np.ones(len(cells)), 0))
    data = with_class_column(features, alone.attributes[0], alone.values[:, 0])
    return with_resampling_recorded(with_weights(replace(data, relation=relation), weights))


def features_from(
    X: Any, is_text: TextRule = _by_content, read: Mapping[int, Column] | None = None
) -> Dataset:
    """A table without a class. It shares memory with ``X`` if that is an array of doubles.

    ``read`` has the columns of a DataFrame that are in Weka's coding already, by position.
    """
    X = as_pandas(X)
    if not isinstance(X, pd.DataFrame) and not sparse.issparse(X):
        X = np.array(X, dtype=object) if isinstance(X, list | tuple) else np.asarray(X)
        if X.ndim == 2 and X.dtype.kind not in "biuf":
            X = pd.DataFrame(X).add_prefix("x").infer_objects()
    if X.ndim != 2:
        raise InputError(f"X must be a table of rows and columns, but its shape is {X.shape}.")
    if not isinstance(X, pd.DataFrame):
        attributes = tuple(Attribute(f"x{i}") for i in range(X.shape[1]))
        if sparse.issparse(X):
            values = sparse.csr_array(X, dtype=float, copy=True)
            values.sum_duplicates()
        else:
            values = np.ascontiguousarray(X, dtype=float).view()
        if X.dtype.kind in "iu":
            _warn_if_rounded("X", values.data if sparse.issparse(X) else values)
        return Dataset(attributes, values, np.ones(X.shape[0]))
    if all(dtype == np.float64 for dtype in X.dtypes):
        attributes = tuple(Attribute(str(name)) for name in X.columns)
        return Dataset(attributes, np.array(X.to_numpy(), dtype=float, order="C"), np.ones(len(X)))
    return _from_columns(X, is_text, read or {})


def _from_columns(frame: pd.DataFrame, is_text: TextRule, read: Mapping[int, Column]) -> Dataset:
    is_sparse = any(isinstance(d, pd.SparseDtype) and d.fill_value == 0 for d in frame.dtypes)
    attributes, stored_rows, stored = [], [], []
    for index, (name, series) in enumerate(frame.items()):
        attribute, cells = read.get(index) or encode(str(name), series, is_text)
        attributes.append(attribute)
        if is_sparse:
            stored_rows.append(np.flatnonzero(cells))
            cells = cells[stored_rows[-1]]
        stored.append(cells)
    if is_sparse:
        starts = np.cumsum([0, *map(len, stored)])
        parts = (np.concatenate(stored), np.concatenate(stored_rows), starts)
        values = sparse.csc_array(parts, shape=frame.shape).tocsr()
    else:
        values = np.column_stack(stored)
    return Dataset(tuple(attributes), values, np.ones(len(frame)))


def encode(name: str, series: pd.Series, is_text: TextRule) -> Column:
    """One column in Weka's coding."""
    if isinstance(series.dtype, pd.SparseDtype):
        series = pd.Series(np.asarray(series))
    if isinstance(series.dtype, pd.ArrowDtype) and series.dtype.type is pd.CategoricalDtype.type:
        series = as_pandas(pa.array(series))
    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype) and dtype.categories.inferred_type == "bytes":
        texts = [label_text(label) for label in dtype.categories if label != MISSING_BYTES]
        series = series.cat.rename_categories(label_text).cat.set_categories(texts)
        dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return _labelled(name, series.cat.codes.to_numpy(), list(dtype.categories), dtype)
    if types.is_bool_dtype(dtype):
        return nominal(name, [False, True], dtype), series.to_numpy(float, na_value=np.nan)
    if types.is_datetime64_any_dtype(dtype):
        return _encode_dates(name, series)
    if types.is_numeric_dtype(dtype) and not types.is_complex_dtype(dtype):
        cells = series.to_numpy(float, na_value=np.nan)
        if types.is_integer_dtype(dtype):
            _warn_if_rounded(f"Column {shown(name)}", cells)
        return Attribute(name, dtype=dtype), cells
    if types.is_string_dtype(dtype) or dtype.type is bytes:
        return _encode_objects(name, series, is_text)
    raise InputError(
        f"Column {shown(name)} has dtype {dtype}, which Weka has no type for. "
        "Convert it to numbers, dates, text or a category."
    )


def _encode_objects(name: str, series: pd.Series, is_text: TextRule) -> Column:
    codes, uniques = pd.factorize(series)
    distinct = list(uniques)
    content = types.infer_dtype(uniques, skipna=True)
    if content == "bytes":
        texts = [None if label == MISSING_BYTES else label_text(label) for label in distinct]
        decoded = np.array([*texts, None], dtype=object)[codes]
        return _encode_objects(name, pd.Series(decoded, dtype=object), is_text)
    if content in ("integer", "floating", "mixed-integer-float", "decimal"):
        return encode(name, pd.to_numeric(series), is_text)
    if distinct and all(isinstance(value, datetime.date) for value in distinct):
        return _encode_dates(name, pd.to_datetime(series, utc=True).dt.tz_localize(None))
    if distinct and all(isinstance(value, Dataset) for value in distinct):
        children = tuple(child.declaration() for child in distinct[0].attributes)
        return Attribute(name, "relational", children=children, bags=tuple(distinct)), _cells(codes)
    if content not in ("string", "boolean", "empty"):
        kinds = sorted({type(value).__name__ for value in distinct})
        raise InputError(f"Column {shown(name)} holds {listed(kinds)}. Convert it to one type.")
    declared_text = isinstance(series.dtype, pd.StringDtype) and series.dtype.na_value is pd.NA
    if (declared_text and not _repeat_like_labels(distinct, codes)) or (
        content == "string" and is_text(name, distinct)
    ):
        return Attribute(name, "string", tuple(distinct), dtype=series.dtype), _cells(codes)
    order = sorted(range(len(distinct)), key=distinct.__getitem__)
    sorted_codes = np.append(np.argsort(order), -1)[codes]
    return _labelled(name, sorted_codes, [distinct[i] for i in order], series.dtype)


def _repeat_like_labels(distinct: Sequence[str], codes: NDArray[Any]) -> bool:
    """convert_dtypes() gives labels the dtype that also stands for text."""
    words = sum(text.count(" ") + 1 for text in distinct)
    return 2 * len(distinct) <= (codes >= 0).sum() and words < 4 * len(distinct)


def _labelled(name: str, codes: NDArray[Any], choices: list[Any], dtype: Any) -> Column:
    if len(set(map(label_text, choices))) < len(choices):
        raise InputError(f"Some labels of column {shown(name)} have the same text. Rename them.")
    return nominal(name, choices, dtype), _cells(codes)


def _cells(codes: NDArray[Any]) -> Floats:
    return np.where(codes < 0, np.nan, codes.astype(float))


def _encode_dates(name: str, series: pd.Series) -> Column:
    naive = series if series.dt.tz is None else series.dt.tz_convert(None)
    exact = np.asarray(naive, dtype=f"datetime64[{naive.dt.unit}]")
    stamps = exact.astype("datetime64[ms]")
    missing = np.isnat(stamps)
    if (stamps != exact)[~missing].any():
        warn(f"Weka keeps dates to the millisecond, so column {shown(name)} lost finer digits.")
    attribute = Attribute(name, "date", date_format=EXACT_DATE_FORMAT, dtype=series.dtype)
    return attribute, np.where(missing, np.nan, stamps.astype(np.int64))


def _warn_if_rounded(where: str, cells: Floats) -> None:
    if (np.abs(cells) >= LARGEST_EXACT_INTEGER).any():
        warn(
            f"{where} has whole numbers of 2^53 or more, which Weka's doubles round. "
            "If they are identifiers, convert them to text."
        )


def to_series(attribute: Attribute, cells: Floats, *, keep_categorical: bool = False) -> pd.Series:
    """One column, in the dtype that it came in if that still holds its values."""
    missing = np.isnan(cells)
    dtype = attribute.dtype
    if attribute.kind == "numeric":
        series = pd.Series(cells, name=attribute.name, copy=True)
        if types.is_integer_dtype(dtype):
            known, limits = cells[~missing], np.iinfo(getattr(dtype, "numpy_dtype", dtype))
            if (
                (known != np.round(known)) | (known < limits.min) | (known >= limits.max + 1.0)
            ).any():
                return series
    else:
        codes = np.where(missing, -1, cells).astype(np.int64)
        if attribute.kind == "date":
            stamps = np.where(missing, np.datetime64("NaT", "ms"), codes.astype("datetime64[ms]"))
            series = pd.Series(stamps)
            if isinstance(dtype, pd.DatetimeTZDtype):
                series = series.dt.tz_localize("UTC")
        elif attribute.kind == "nominal":
            ordered = getattr(dtype, "ordered", False)
            series = pd.Series(pd.Categorical.from_codes(codes, list(attribute.choices), ordered))
            if keep_categorical or isinstance(dtype, pd.CategoricalDtype):
                dtype = None
        else:
            pool = np.full(len(attribute.labels or attribute.bags) + 1, None, dtype=object)
            for position, item in enumerate(attribute.labels or attribute.bags):
                pool[position] = item
            series = pd.Series(
                pool[codes], dtype="string" if attribute.kind == "string" else object
            )
        series.name = attribute.name
    cannot_be_missing = isinstance(dtype, np.dtype) and dtype.kind in "biu"
    return (
        series if dtype is None or (cannot_be_missing and missing.any()) else series.astype(dtype)
    )


def to_frame(data: Dataset, columns: list[int]) -> pd.DataFrame:
    attributes = [data.attributes[i] for i in columns]
    if not data.is_sparse and all(a.kind == "numeric" and a.dtype is None for a in attributes):
        names = [attribute.name for attribute in attributes]
        return pd.DataFrame(copied_cells(data, columns), columns=names, copy=False)
    series = {}
    for index, attribute in zip(columns, attributes, strict=True):
        if data.is_sparse and attribute.kind == "numeric":
            series[attribute.name] = pd.arrays.SparseArray(
                column_cells(data, index), fill_value=0.0
            )
        else:
            series[attribute.name] = to_series(attribute, column_cells(data, index))
    return pd.DataFrame(series, index=pd.RangeIndex(len(data)), copy=False)


def whole_frame(data: Dataset) -> pd.DataFrame:
    warn_of_losses(data, "A DataFrame")
    return to_frame(data, list(range(len(data.attributes))))


def to_arrays(data: Dataset) -> tuple[Any, NDArray[Any]]:
    features = select_columns(data, feature_columns(data))
    losses = []
    if coded := names_of(features, "nominal", "string", "relational"):
        losses.append(f"the labels of {listed(coded)}, which became indices")
    if dates := names_of(features, "date"):
        losses.append(f"the dates of {listed(dates)}, which became milliseconds since 1970")
    warn_of_losses(data, "An array", losses)
    return features.values.copy(), np.asarray(data.y)
