"""A group, a time or a fold for each row, from a column of the data or from an array."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError, shown
from wekabridge.data import (
    LARGEST_EXACT_INTEGER,
    Attribute,
    Dataset,
    class_index,
    column_cells,
    column_names,
    feature_columns,
    find_column,
    origin_of,
    select_columns,
    stems_of,
    type_flag,
    without_notes,
)
from wekabridge.leaks import COPIES, sets_of_copies

Purpose = Literal["group", "time", "fold"]


@dataclass(frozen=True)
class Column:
    """A column's name, where plain text could mean something else."""

    name: str


@dataclass(frozen=True)
class RowValues:
    #: Each row's place among the distinct values, in their order.
    ranks: Ints
    #: Those values, if they are numbers.
    numbers: Floats | None
    column: str | None
    #: Whether they are the sets of equal rows.
    are_copies: bool = False

    @property
    def count(self) -> int:
        return int(self.ranks.max()) + 1

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.ranks.astype("<i8").tobytes()).hexdigest()

    def origin(self, preposition: str) -> str:
        return "" if self.column is None else f"{preposition} {self.column}"


def column_named(source: Any) -> str | int | None:
    if isinstance(source, Column):
        return source.name
    return source if isinstance(source, str | int) else None


def set_aside(
    data: Dataset, given: Mapping[Purpose, Any]
) -> tuple[Dataset, dict[Purpose, RowValues]]:
    """Read the values for each purpose, and return the data without the columns that gave them."""
    values, used, names = {}, set(), column_names(data)
    for purpose, source in given.items():
        if (name := column_named(source)) is None:
            if source is not None:
                values[purpose] = row_values(source, len(data), purpose)
        elif (ignored := _ignored_column(data, name)) is not None:
            values[purpose] = _from_column(*ignored, purpose)
        elif purpose == "group" and name == COPIES and COPIES not in names:
            values[purpose] = RowValues(
                sets_of_copies(data, feature_columns(data)), None, None, True
            )
        else:
            used.add(index := find_column(name, names))
            values[purpose] = _from_column(
                data.attributes[index], column_cells(data, index), purpose
            )
    if not used:
        return data, values
    data = without_notes(data, [data.attributes[index].name for index in used])
    kept = [index for index in range(len(data.attributes)) if index not in used]
    if class_index(data) in used:
        raise InputError(f"Column {shown(data.target)} is the class, so it cannot divide the rows.")
    return select_columns(data, kept), values


def _ignored_column(data: Dataset, name: str | int) -> tuple[Attribute, Floats] | None:
    ignored = () if name in column_names(data) else origin_of(data).ignored or ()
    return next((pair for pair in ignored if pair[0].name.casefold() == str(name).casefold()), None)


def _from_column(attribute: Attribute, cells: Floats, purpose: Purpose) -> RowValues:
    if purpose == "group" and (stems := stems_of(attribute, cells)) is not None:
        return _ranked(stems, purpose, attribute.name, is_numeric=False)
    if purpose == "time" and attribute.labels and not getattr(attribute.dtype, "ordered", False):
        attribute, cells = _as_times(attribute, cells)
    is_numeric = attribute.kind in ("numeric", "date")
    choices = list(attribute.choices) if attribute.labels else []
    if purpose == "fold" and all(re.fullmatch(r"-?[0-9]{1,9}", text) for text in attribute.labels):
        choices = [int(text) for text in attribute.labels]
    if choices and all(isinstance(choice, int | float) for choice in choices):
        is_numeric, pool = True, np.array([*choices, np.nan])
        cells = pool[np.nan_to_num(cells, nan=-1).astype(int)]
    if purpose == "time" and not is_numeric and not getattr(attribute.dtype, "ordered", False):
        raise InputError(
            f"Column {shown(attribute.name)} holds labels, which have no order in time. Read it "
            f"as dates with {type_flag(attribute.name, 'date')} (types= in Python)."
        )
    return _ranked(cells, purpose, attribute.name, is_numeric=is_numeric)


def _as_times(attribute: Attribute, cells: Floats) -> tuple[Attribute, Floats]:
    """Dates that were taken as they are, and nanoseconds, which are too long to be numbers."""
    from wekabridge.data import ReadOptions, read_anew

    kind = "numeric" if all(label.isdecimal() for label in attribute.labels) else None
    times, found = read_anew(attribute, cells, kind, ReadOptions())
    is_sure = (kind or times[0].kind == "date") and not any(note.refuses for note in found.notes)
    return times if is_sure else (attribute, cells)


def row_values(source: Any, size: int, purpose: Purpose) -> RowValues:
    import pandas as pd

    from wekabridge.data import as_pandas

    source = as_pandas(source)
    if np.ndim(source) != 1 or len(source) != size:
        raise InputError(
            f"Expected a {purpose} for each of the {size:,} rows, or the name of a column, but the "
            f"shape is {np.shape(source)}."
        )
    series = pd.Series(source).infer_objects()
    are_keys = purpose == "group" and pd.api.types.is_integer_dtype(series)
    if are_keys and (series.astype(float).abs() >= LARGEST_EXACT_INTEGER).any():
        series = series.astype("category")  # as doubles, neighbours would merge
    if pd.api.types.is_numeric_dtype(series):
        return _ranked(series.to_numpy(float, na_value=np.nan), purpose, None, is_numeric=True)
    if purpose == "time" and pd.api.types.infer_dtype(series) in ("string", "mixed"):
        raise InputError("The times are text, which has no order in time. Use pandas.to_datetime.")
    if purpose == "time" and not getattr(series.dtype, "ordered", True):
        if series.cat.categories.inferred_type in ("string", "mixed"):
            raise InputError(
                "The times are categories without an order. Use pandas.to_datetime, or an ordered "
                "Categorical."
            )
        return row_values(np.asarray(series), size, purpose)
    codes = pd.factorize(series, sort=purpose == "time")[0]
    return _ranked(np.where(codes < 0, np.nan, codes), purpose, None, is_numeric=False)


def _ranked(cells: Floats, purpose: Purpose, column: str | None, *, is_numeric: bool) -> RowValues:
    where = "" if column is None else f" in column {shown(column)}"
    missing = np.flatnonzero(np.isnan(cells))
    if purpose == "group" and 0 < len(missing) < len(cells):  # such a row belongs with no other
        cells, is_numeric = (
            np.unique(cells, return_inverse=True, equal_nan=False)[1].astype(float),
            False,
        )
    elif len(missing):
        raise InputError(
            f"The {purpose}{where} is missing for {len(missing):,} row(s), first for row "
            f"{missing[0] + 1}. Fill it in, or leave those rows out."
        )
    distinct, ranks = np.unique(cells, return_inverse=True)
    if len(distinct) < 2:
        raise InputError(
            f"Every row has the same {purpose}{where}, so there is nothing to divide the rows by."
        )
    return RowValues(ranks, distinct if is_numeric else None, column)
