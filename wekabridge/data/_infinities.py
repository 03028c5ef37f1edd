"""Infinite values, in a table that declares nothing."""

from __future__ import annotations

from dataclasses import replace

from wekabridge.data._dataset import Dataset, origin_of, with_origin
from wekabridge.data._kinds import retyped
from wekabridge.data._notes import infinite_columns
from wekabridge.data._origin import ColumnNote


def without_infinities(data: Dataset) -> Dataset:
    """The table to learn from. One infinite value would spoil its column's distances and means."""
    origin = origin_of(data)
    if origin.is_declared or origin.stated.as_is or not (names := infinite_columns(data)):
        return data
    finite = dict.fromkeys(names, "finite")
    notes = (ColumnNote(name, "has infinite values, which count as missing", "") for name in names)
    stated = replace(origin.stated, types={**origin.stated.types, **finite})
    return with_origin(retyped(data, finite), notes=(*origin.notes, *notes), stated=stated)
