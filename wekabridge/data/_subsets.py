"""Datasets made of some of another's rows or columns."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from wekabridge._arrays import Bools, Floats, Ints
from wekabridge._errors import InputError
from wekabridge.data._attribute import Attribute
from wekabridge.data._dataset import Dataset, column_names


def take_rows(data: Dataset, rows: Ints | Bools | slice) -> Dataset:
    dense = None if data._dense_rows is None else data._dense_rows[rows]
    return replace(data, values=data.values[rows], weights=data.weights[rows], _dense_rows=dense)


def copied_cells(data: Dataset, columns: list[int]) -> Any:
    """A copy of some columns. A slice copies several times faster than a list of them."""
    if columns == list(range(len(columns))):
        return data.values[:, : len(columns)].copy()
    return data.values[:, columns] if data.is_sparse else data.values.take(columns, axis=1)


def select_columns(data: Dataset, columns: list[int]) -> Dataset:
    return replace(
        data,
        attributes=tuple(data.attributes[i] for i in columns),
        values=copied_cells(data, columns),
        target_index=columns.index(data.target_index) if data.target_index in columns else None,
    )


def with_class_column(data: Dataset, attribute: Attribute, cells: Floats) -> Dataset:
    """With a class column added at the end."""
    if len(cells) != len(data):
        raise InputError(f"X has {len(data)} rows but y has {len(cells)}.")
    taken = set(column_names(data))
    while attribute.name in taken:
        attribute = replace(attribute, name=attribute.name + "_")
    if data.is_sparse:
        from scipy.sparse import csr_array, hstack

        values = csr_array(hstack([data.values, csr_array(cells[:, None])], format="csr"))
    else:
        values = np.column_stack([data.values, cells])
    attributes = (*data.attributes, attribute)
    return replace(data, attributes=attributes, values=values, target_index=len(taken))
