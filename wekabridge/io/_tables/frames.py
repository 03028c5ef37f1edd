"""A DataFrame as a table, whether it was given in memory or read from Parquet."""

from __future__ import annotations

import datetime
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data import (
    ColumnNote,
    Dataset,
    ReadOptions,
    checked_frame,
    origin_of,
    read_frame_cells,
    type_flag,
    with_origin,
)

_WITHOUT_A_TYPE = {
    "lists": (list, tuple, set, np.ndarray),
    "records": (dict,),
    "times of day": (datetime.time,),
    "durations": (datetime.timedelta,),
}


def read_dataframe(given: Any, options: ReadOptions) -> Dataset:
    """A column that Weka has no type for is emptied and refused, so that it can be left out."""
    frame, notes = checked_frame(given).copy(deep=False), []
    for index, dtype in enumerate(frame.dtypes):
        if dtype.kind in "OmV" and (what := _untyped_content(frame.iloc[:, index])):
            name = str(frame.columns[index])
            problem = f"holds {what}, which Weka has no type for"
            notes.append(ColumnNote(name, problem, type_flag(name, "ignore"), refuses=True))
            frame.isetitem(index, np.full(len(frame), np.nan))
    data = read_frame_cells(frame, options)
    return with_origin(data, notes=(*origin_of(data).notes, *notes))


def _untyped_content(column: pd.Series) -> str | None:
    if isinstance(column.dtype, pd.CategoricalDtype | pd.StringDtype):
        return None
    first = next(iter(column.dropna()), None)
    return next((what for what, types in _WITHOUT_A_TYPE.items() if isinstance(first, types)), None)
