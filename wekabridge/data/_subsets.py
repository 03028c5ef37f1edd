"""Datasets made of some of another's rows or columns."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from wekabridge._arrays import Bools, Floats, Ints
from wekabridge._errors import InputError
from wekabridge.data._attribute import Attribute
from wekabridge.data._dataset import Dataset, column_cells, column_names, origin_of, with_origin


def with_weights(data: Dataset, weights: ArrayLike | None) -> Dataset:
    return data if weights is None else replace(data, weights=np.array(weights, dtype=float))


def take_rows(data: Dataset, rows: Ints | Bools | slice) -> Dataset:
    dense = None if data._dense_rows is None else data._dense_rows[rows]
    origin = data._origin
    if origin is not None and origin.lines is not None:
        origin = replace(origin, lines=origin.lines[rows])
    if origin is not None and origin.ignored:
        origin = replace(origin, ignored=tuple((a, cells[rows]) for a, cells in origin.ignored))
    return replace(
        data,
        _origin=origin,
        values=data.values[rows],
        weights=data.weights[rows],
        _dense_rows=dense,
    )


def stack_rows(parts: Sequence[Dataset]) -> Dataset:
    """The rows of dense tables with one header and no bags, one table after another."""
    values = np.concatenate([part.values for part in parts])
    attributes = list(parts[0].attributes)
    for index, attribute in enumerate(attributes):
        if attribute.kind != "string":
            continue
        pool: dict[str, int] = {}
        cells = []
        for part in parts:
            codes = [pool.setdefault(text, len(pool)) for text in part.attributes[index].labels]
            old = np.nan_to_num(part.values[:, index], nan=-1).astype(int)
            cells.append(np.array([*codes, np.nan])[old])
        values[:, index] = np.concatenate(cells)
        attributes[index] = replace(attribute, labels=tuple(pool))
    weights = np.concatenate([part.weights for part in parts])
    first = with_origin(parts[0], lines=None, ignored=None)
    return replace(first, attributes=tuple(attributes), values=values, weights=weights)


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


def without_columns(data: Dataset, names: Collection[str]) -> Dataset:
    """Its origin keeps those columns, but not the notes on them."""
    if not names:
        return data
    origin, kept, ignored = origin_of(data), [], []
    for index, attribute in enumerate(data.attributes):
        if attribute.name not in names:
            kept.append(index)
        elif attribute.kind != "relational" and not data.is_sparse:
            ignored.append((attribute, column_cells(data, index).copy()))
    return with_origin(
        select_columns(data, kept),
        notes=tuple(note for note in origin.notes if note.column not in names),
        ignored=(*(origin.ignored or ()), *ignored),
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
