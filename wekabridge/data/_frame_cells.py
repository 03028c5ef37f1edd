"""A DataFrame's strings, read by the rules for the cells of a file."""

from __future__ import annotations

import numbers
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from wekabridge._errors import InputError
from wekabridge.data._attribute import LARGEST_EXACT_INTEGER, label_text
from wekabridge.data._cells import Column, read_anew, stated_kinds, typed_columns, with_findings
from wekabridge.data._dataset import Dataset, column_cells, with_columns, with_origin
from wekabridge.data._frames import encode, features_from
from wekabridge.data._notes import sentences_of
from wekabridge.data._numbers import FEW_NUMBERS
from wekabridge.data._read_options import ReadOptions
from wekabridge.data._summary_rows import data_rows
from wekabridge.data._texts import TextColumn, label_gaps


def read_frame_cells(frame: pd.DataFrame, options: ReadOptions) -> Dataset:
    """A table without a class. Columns that hold no strings keep the types of their dtypes."""
    names, lines = list(map(str, frame.columns)), np.arange(len(frame))
    arrays = {
        index: cells
        for index, (_, series) in enumerate(frame.items())
        if (cells := _cells_to_read(series, options)) is not None
    }
    if options.missing:
        frame = frame.apply(_without_gaps, options=options)
    if not arrays:
        return features_from(frame)
    on_rows: list[Any] = []
    if not options.as_is:
        every = [
            arrays[i] if i in arrays else _figures(frame.iloc[:, i]) for i in range(len(names))
        ]
        rows, on_rows = data_rows(every, lines, "row")
        frame, lines = frame.iloc[rows], lines[rows]
        arrays = {index: cells[rows] for index, cells in arrays.items()}
    kinds = stated_kinds(names, options)
    columns = [TextColumn(names[i], cells, lines, options, "row") for i, cells in arrays.items()]
    typed, decimal = typed_columns(columns, [kinds[index] for index in arrays], options)
    read = {
        index: _as_given(column, frame.iloc[:, index], kinds[index], options)
        for index, column in zip(arrays, typed, strict=True)
    }
    data = with_findings(features_from(frame, read=read), columns, on_rows)
    return with_origin(data, settled=ReadOptions(decimal=decimal))


def _cells_to_read(series: pd.Series, options: ReadOptions) -> Any:
    """Strings, with any numbers among them, or whole numbers too long for doubles. Else None."""
    if isinstance(series.dtype, pd.CategoricalDtype | pd.SparseDtype):
        return None
    if types.is_integer_dtype(series.dtype):
        is_long = (np.abs(series.to_numpy(float, na_value=0)) >= LARGEST_EXACT_INTEGER).any()
        if not is_long or options.as_is:
            return None
    elif not types.is_string_dtype(series.dtype):
        return None
    elif (content := types.infer_dtype(series, skipna=True)) != "string":
        present = series.dropna()
        is_mixed = content.startswith("mixed") and all(
            isinstance(cell, str | numbers.Real) for cell in present
        )
        if not is_mixed or not any(isinstance(cell, str) for cell in present):
            return None
        series = series.map(label_text, na_action="ignore")
    try:
        cells = pa.array(series, from_pandas=True).cast(pa.string()).fill_null("")
    except UnicodeError:  # half of a surrogate pair, which Arrow cannot hold
        return None
    return cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])


def _figures(series: pd.Series) -> Any:
    """A column that has a type of its own, as the search for totals needs it."""
    if series.dtype.kind in "iuf":
        return pa.array(series.to_numpy(float, na_value=np.nan), from_pandas=True)
    return pa.array(["", "value"]).take(series.notna().to_numpy(np.int8))


def _without_gaps(series: pd.Series, options: ReadOptions) -> pd.Series:
    """The stated marks of missing values, in the columns that hold no strings."""
    gaps = label_gaps(options)
    if isinstance(series.dtype, pd.CategoricalDtype):
        marks = [c for c in series.cat.categories if label_text(c).lower() in gaps]
        return series.cat.remove_categories(marks)
    if series.dtype.kind in "iuf":
        for gap in gaps:
            with suppress(ValueError):
                series = series.mask(series == float(gap))
    return series


def _as_given(column: Column, series: pd.Series, kind: str | None, options: ReadOptions) -> Column:
    """Labels come back in their dtype, and free text is kept to the letter."""
    attribute, cells = column
    if attribute.kind in ("numeric", "date") or types.infer_dtype(series, skipna=True) != "string":
        return column
    if attribute.kind == "string":
        return encode(attribute.name, series, lambda *_: True)
    if kind is None and not options.as_is and getattr(series.dtype, "na_value", None) is pd.NA:
        own = encode(attribute.name, series, lambda *_: False)
        if own[0].kind == "string":
            return own
    return replace(attribute, dtype=series.dtype), cells


def with_measurements(features: Dataset) -> Dataset:
    """For ``fit``: plain strings become numbers only where they clearly are measurements.

    Few different numbers, and whole ones as in postal codes, stay labels, so that each fold of
    the same table comes to the same types.
    """
    changes: dict[int, Column] = {}
    units: dict[str, str] = {}
    for index, attribute in enumerate(features.attributes):
        if len(attribute.labels) <= FEW_NUMBERS or attribute.kind != "nominal":
            continue
        if isinstance(attribute.dtype, pd.CategoricalDtype):
            continue
        if all(label.isdecimal() for label in attribute.labels):
            continue
        (read, cells), found = read_anew(
            attribute, column_cells(features, index), None, ReadOptions()
        )
        if read.kind != "numeric":
            continue
        if refusals := [note for note in found.notes if note.refuses]:
            raise InputError(
                f"{sentences_of(refusals)[0]} In Python, give these options to wekabridge.load and "
                "fit on its X, or make the column numeric or categorical."
            )
        changes[index] = read, cells
        units |= {read.name: found.unit} if found.unit else {}
    return with_origin(with_columns(features, changes), units=units) if changes else features
