"""A group, a time or a fold for each row, from a column of the data or from an array."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError, shown, warn
from wekabridge.data import (
    Dataset,
    class_index,
    column_cells,
    column_names,
    find_column,
    select_columns,
    with_nominal_class,
    with_target,
    without_notes,
)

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
    values, used = {}, set()
    for purpose, source in given.items():
        if (name := column_named(source)) is not None:
            used.add(index := find_column(name, column_names(data)))
            values[purpose] = _from_column(data, index, purpose)
        elif source is not None:
            values[purpose] = row_values(source, len(data), purpose)
    if not used:
        return data, values
    data = without_notes(data, [data.attributes[index].name for index in used])
    kept = [index for index in range(len(data.attributes)) if index not in used]
    if class_index(data) not in used:
        return select_columns(data, kept), values
    if class_index(data) < len(data.attributes) - 1 or not kept:
        raise InputError(f"Column {shown(data.target)} is the class, so it cannot divide the rows.")
    rest = with_nominal_class(with_target(select_columns(data, kept), "last"))
    warn(
        f"The last column, {shown(data.target)}, divides the rows, so the class is taken to be "
        f"{shown(rest.target)}. Name it with --target (target= in Python)."
    )
    return rest, values


def _from_column(data: Dataset, index: int, purpose: Purpose) -> RowValues:
    attribute, cells = data.attributes[index], column_cells(data, index)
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
            f"as dates with --type {shown(attribute.name + '=date')} (types= in Python)."
        )
    return _ranked(cells, purpose, attribute.name, is_numeric=is_numeric)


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
    if pd.api.types.is_numeric_dtype(series):
        return _ranked(series.to_numpy(float, na_value=np.nan), purpose, None, is_numeric=True)
    if purpose == "time" and pd.api.types.infer_dtype(series) in ("string", "mixed"):
        raise InputError("The times are text, which has no order in time. Use pandas.to_datetime.")
    codes = pd.factorize(series, sort=purpose == "time")[0]
    return _ranked(np.where(codes < 0, np.nan, codes), purpose, None, is_numeric=False)


def _ranked(cells: Floats, purpose: Purpose, column: str | None, *, is_numeric: bool) -> RowValues:
    where = "" if column is None else f" in column {shown(column)}"
    if len(missing := np.flatnonzero(np.isnan(cells))):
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
