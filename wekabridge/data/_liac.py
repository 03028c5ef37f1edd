"""Conversions between Dataset and liac-arff's dictionary."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from wekabridge._errors import InputError, listed, shown
from wekabridge.data._attribute import EXACT_DATE_FORMAT, Attribute
from wekabridge.data._dataset import Dataset
from wekabridge.data._date_patterns import DatePattern
from wekabridge.data._losses import names_of, refuse_relational, warn_of_losses


def to_liac(data: Dataset) -> dict[str, Any]:
    refuse_relational(data, "liac-arff")
    losses = []
    if dates := names_of(data, "date"):
        losses.append(f"the dates of {listed(dates)}, which became ISO text")
    if blank := [a.name for a in data.attributes if {"", "?"}.intersection(a.labels)]:
        losses.append(f"the texts '' and '?' of {listed(blank)}, which it writes as missing")
    warn_of_losses(data, "liac-arff", losses)
    iso = DatePattern(EXACT_DATE_FORMAT)

    def cell(column: int, value: float) -> Any:
        attribute = data.attributes[column]
        if value != value:
            return None
        if attribute.kind == "date":
            return iso.format(value)
        return value if attribute.kind == "numeric" else attribute.labels[int(value)]

    rows: list[Any] = []
    if data.is_sparse:
        # liac-arff takes an omitted text for '0', so those are always stated.
        texts = [i for i, a in enumerate(data.attributes) if a.kind in ("string", "date")]
        for start, end in zip(data.values.indptr, data.values.indptr[1:], strict=False):
            columns, values = data.values.indices[start:end], data.values.data[start:end]
            stored = dict.fromkeys(texts, 0.0) | dict(
                zip(columns.tolist(), values.tolist(), strict=True)
            )
            rows.append({column: cell(column, stored[column]) for column in sorted(stored)})
    else:
        rows = [[cell(*item) for item in enumerate(row)] for row in data.values.tolist()]
    types = {"numeric": "NUMERIC", "string": "STRING", "date": "STRING"}
    return {
        "relation": data.relation,
        "description": data.description,
        "attributes": [(a.name, types.get(a.kind, list(a.labels))) for a in data.attributes],
        "data": rows,
    }


def from_liac(content: Mapping[str, Any]) -> Dataset:
    if absent := [key for key in ("attributes", "data") if key not in content]:
        raise InputError(f"liac-arff's dictionary must have the key {listed(absent)}.")
    width = len(content["attributes"])
    size, is_sparse, rows_by_column, cells_by_column = _by_column(content["data"], width)
    encoded = [
        _encode(name, kind, cells)
        for (name, kind), cells in zip(content["attributes"], cells_by_column, strict=True)
    ]
    if is_sparse:
        from scipy.sparse import csc_array

        starts = np.cumsum([0, *map(len, rows_by_column)])
        rows = np.array([row for column in rows_by_column for row in column], dtype=np.int64)
        cells = np.array([cell for _, column in encoded for cell in column], dtype=float)
        values = csc_array((cells, rows, starts), shape=(size, width)).tocsr()
    else:
        values = np.array([column for _, column in encoded], dtype=float).T.copy()
    return Dataset(
        tuple(attribute for attribute, _ in encoded),
        values,
        np.ones(size),
        relation=content.get("relation", "data"),
        description=content.get("description", ""),
    )


def _by_column(rows: Any, width: int) -> tuple[int, bool, list[list[int]], list[list[Any]]]:
    """Regroup any of liac-arff's forms: lists, dictionaries, or (cells, rows, columns)."""
    if isinstance(rows, tuple):
        cells, row_numbers, columns = rows
        rows = [{} for _ in range(max(row_numbers, default=-1) + 1)]
        for cell, row, column in zip(cells, row_numbers, columns, strict=True):
            rows[row][column] = cell
    rows = list(rows)
    is_sparse = bool(rows) and isinstance(rows[0], Mapping)
    rows_by_column: list[list[int]] = [[] for _ in range(width)]
    cells_by_column: list[list[Any]] = [[] for _ in range(width)]
    for number, row in enumerate(rows):
        if not is_sparse and len(row) != width:
            raise InputError(f"Row {number + 1} has {len(row)} values for {width} attributes.")
        for column, cell in row.items() if is_sparse else enumerate(row):
            rows_by_column[column].append(number)
            cells_by_column[column].append(cell)
    return len(rows), is_sparse, rows_by_column, cells_by_column


def _encode(
    name: str, kind: str | Sequence[Any], cells: list[Any]
) -> tuple[Attribute, list[float]]:
    if isinstance(kind, str) and kind.upper() != "STRING":
        try:
            return Attribute(name), [np.nan if cell is None else float(cell) for cell in cells]
        except (TypeError, ValueError) as error:
            raise InputError(f"Column {shown(name)} is {kind}, but {error}.") from None
    present = dict.fromkeys(cell for cell in cells if cell is not None)
    if isinstance(kind, str):
        attribute = Attribute(name, "string", tuple(dict.fromkeys(map(str, present))))
    else:
        attribute = Attribute(name, "nominal", tuple("?" if k is None else str(k) for k in kind))
    index = {label: code for code, label in enumerate(attribute.labels)}
    codes = {cell: index.get(str(cell)) for cell in present}
    # With encode_nominal=True, liac-arff gives indices in place of labels.
    if not isinstance(kind, str) and all(type(c) is int and 0 <= c < len(index) for c in present):
        if None not in codes.values() and any(cell != code for cell, code in codes.items()):
            raise InputError(
                f"The numbers in column {shown(name)} could be its labels or their indices. "
                "Give the labels as text."
            )
        codes = {cell: cell for cell in present}
    if strange := [cell for cell, code in codes.items() if code is None]:
        raise InputError(f"Column {shown(name)} does not declare the label {listed(strange)}.")
    return attribute, [np.nan if cell is None else codes[cell] or 0 for cell in cells]
