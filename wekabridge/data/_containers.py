"""Other libraries' tables and columns as pandas', and back."""

from __future__ import annotations

from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
import pyarrow as pa


def as_pandas(given: Any) -> Any:
    """A DataFrame or a column of any library as pandas' own. Anything else is returned as it is."""
    if isinstance(given, pd.DataFrame | pd.Series):
        return given
    if isinstance(given, np.ndarray):
        return pd.DataFrame(given) if given.dtype.names else given
    if isinstance(given, pa.Array | pa.ChunkedArray | pa.RecordBatch):
        return given.to_pandas()
    wrapped = _wrapped(given)
    if wrapped is None:
        return given
    converted = wrapped.to_pandas()
    if not wrapped.implementation.is_polars():
        return converted
    # Unlike an Enum, polars' Categorical lists its labels in whatever order it met them.
    if isinstance(wrapped, nw.Series):
        labels = _sorted_labels(converted) if wrapped.dtype == nw.Categorical else converted
        return labels.rename(wrapped.name or None)
    unordered = [name for name, dtype in wrapped.schema.items() if dtype == nw.Categorical]
    return converted.assign(**{name: _sorted_labels(converted[name]) for name in unordered})


def like(result: Any, given: Any) -> Any:
    """A table or a column in the library that ``given`` came from."""
    if not isinstance(result, pd.DataFrame | pd.Series):
        return result
    if isinstance(given, pa.Array | pa.ChunkedArray):
        column = pa.array(result).cast(given.type)
        return column if isinstance(given, pa.Array) else pa.chunked_array([column])
    if isinstance(given, pa.RecordBatch):
        return pa.RecordBatch.from_pandas(result, preserve_index=False)
    if isinstance(given, pd.DataFrame | pd.Series) or (wrapped := _wrapped(given)) is None:
        return result
    is_column = isinstance(wrapped, nw.Series)
    table = result.to_frame(wrapped.name) if is_column else result
    schema = {wrapped.name: wrapped.dtype} if is_column else wrapped.schema
    frame = nw.from_arrow(
        pa.Table.from_pandas(table, preserve_index=False), backend=wrapped.implementation
    )
    labelled = (nw.Categorical, nw.Enum)
    for name, dtype in frame.schema.items():
        wanted = schema.get(name)
        if dtype in labelled and wanted in labelled and dtype != wanted:
            frame = frame.with_columns(frame[name].cast(nw.String).cast(schema[name]))
    return (frame[wrapped.name] if is_column else frame).to_native()


def _wrapped(given: Any) -> Any:
    wrapped = nw.from_native(given, pass_through=True, allow_series=True)
    if isinstance(wrapped, nw.LazyFrame):
        return wrapped.collect()
    return wrapped if isinstance(wrapped, nw.DataFrame | nw.Series) else None


def _sorted_labels(column: pd.Series) -> pd.Series:
    return column.cat.set_categories(sorted(column.dropna().unique()))
