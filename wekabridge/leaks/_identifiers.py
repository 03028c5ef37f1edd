"""Columns that name or number the rows."""

from __future__ import annotations

import re

import numpy as np

from wekabridge._arrays import Floats
from wekabridge.data import Dataset, column_cells, feature_columns, row_hashes, take_rows

#: These names say so by themselves, and the numbers need only be whole and distinct.
_SURE_NAME = re.compile(
    r"(?i:^(index|idx|level_0|unnamed: ?0(\.\d+)?|__index_level_\d+__|row ?names|row|key|)$"
    r"|(^|[\W_])(id|uu?id|guid)($|[\W_]))|[a-z]I[dD]$"
)
#: These may name a quantity too, as a Reynolds number does, so the numbers must look serial.
_LIKELY_NAME = re.compile(r"(?i)(id|no|nr|num|number|serial|code|key|ref|index|#)\.?$")
_FEWEST_ROWS = 10
_HEAD = 1000
_FEWEST_SMALLEST_GAPS = 20
#: Texts of fewer words, one for each row, are names or addresses rather than documents.
_WORDS_OF_A_DOCUMENT = 7


def identifiers(data: Dataset) -> list[int]:
    """The columns whose name or form leaves no doubt."""
    columns = feature_columns(data) if len(data) >= _FEWEST_ROWS else []
    return [index for index in columns if _is_identifier(data, index, is_alone=not columns[1:])]


def _is_identifier(data: Dataset, index: int, *, is_alone: bool) -> bool:
    attribute = data.attributes[index]
    is_sure = _SURE_NAME.search(attribute.name) is not None
    if attribute.kind == "numeric":
        is_named = is_sure or _LIKELY_NAME.search(attribute.name) is not None
        if not is_named or (numbers := _distinct_whole_numbers(data, index)) is None:
            return False
        return is_sure or _are_serial(numbers)
    if len(attribute.labels) < 0.9 * len(data):
        return False
    if attribute.kind == "string" and not is_sure:
        words = np.mean([text.count(" ") + 1 for text in attribute.labels[:1000]])
        if is_alone or words >= _WORDS_OF_A_DOCUMENT:
            return False
    return len(np.unique(column_cells(data, index))) >= 0.9 * len(data)


def is_serial(data: Dataset, index: int) -> bool:
    """Whether a column could number the rows. An honest rank or year looks the same."""
    numbers = _distinct_whole_numbers(data, index)
    return numbers is not None and _are_serial(numbers)


def _distinct_whole_numbers(data: Dataset, index: int) -> Floats | None:
    """The column's cells, if they are that. A row that was copied whole counts once."""
    head = column_cells(data, index)[:_HEAD] if data.is_sparse else data.values[:_HEAD, index]
    if not is_whole(head) or len(np.unique(head)) < len(head) / 10:  # quick ways out
        return None
    if len(data) > _HEAD and _distinct_whole_numbers(take_rows(data, slice(_HEAD)), index) is None:
        return None
    cells = column_cells(data, index)
    if np.isnan(cells).any() or not is_whole(cells):
        return None
    _, firsts, same = np.unique(cells, return_index=True, return_inverse=True)
    if len(firsts) < max(_FEWEST_ROWS, len(cells) / 10):
        return None
    repeats = np.flatnonzero(firsts[same] != np.arange(len(cells)))[:_HEAD]
    own, first = (row_hashes(take_rows(data, rows)) for rows in (repeats, firsts[same[repeats]]))
    return cells[np.sort(firsts)] if (own == first).all() else None


def _are_serial(numbers: Floats) -> bool:
    steps, gaps = np.diff(numbers), np.diff(np.sort(numbers))
    is_monotone = (steps > 0).all() or (steps < 0).all()
    return bool(is_monotone or (gaps == gaps.min()).sum() >= _FEWEST_SMALLEST_GAPS)


def is_whole(cells: Floats) -> bool:
    """Missing cells do not count."""
    return not (np.abs(cells - np.round(cells)) > 0).any() and not np.isinf(cells).any()


def is_named_as_identifier(name: str) -> bool:
    return _SURE_NAME.search(name) is not None
