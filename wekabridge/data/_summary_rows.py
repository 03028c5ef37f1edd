"""Rows that are no data: a rule of dashes under the header, and totals at the end."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wekabridge._arrays import Floats, Ints
from wekabridge.data._origin import ColumnNote
from wekabridge.data._texts import NUMBER_GAPS, read_numbers, where

_SUMMARY = re.compile(r"(?i)(grand |sub)?(totals?|totale|sum|summe|suma|gesamt|mean|average|avg):?")
_DASHES = re.compile(r"[-\u2013\u2014=_: ]*")
_MOST_SUMMARIES = 3


def data_rows(columns: list[Any], lines: Ints, place: str) -> tuple[slice, list[ColumnNote]]:
    """The rows to keep of these Arrow arrays, and a note on each of the others."""
    start, stop, notes = 0, len(lines), []
    if len(columns) < 2 or stop < 3:
        return slice(None), []
    if all(_DASHES.fullmatch(_text(c, 0)) for c in columns) and any(_text(c, 0) for c in columns):
        start = 1
        notes.append(f"The dashes {where(place, lines[0])} are left out")
    # Of a total and a mean below it, the lower one sums up neither itself nor the other.
    first = stop - 1
    while stop - first < _MOST_SUMMARIES and first > 2 and _is_named(columns, first - 1):
        first -= 1
    for end in range(first, stop):
        body = [cells[start:end] for cells in columns]
        if all(_sums_up(columns, row, body) for row in range(end, stop)):
            notes += [f"The totals {where(place, line)} are left out" for line in lines[end:]]
            stop = end
            break
    return slice(start, stop), [ColumnNote("", note, "") for note in notes]


def _text(cells: Any, row: int) -> str:
    cell = cells[row].as_py()
    return "" if cell is None else str(cell).strip()


def _is_named(columns: list[Any], row: int) -> bool:
    return any(_SUMMARY.fullmatch(_text(c, row)) for c in columns if c.type == pa.string())


def _sums_up(columns: list[Any], row: int, body: list[Any]) -> bool:
    texts = [_text(cells, row) for cells in columns]
    blanks = [i for i, text in enumerate(texts) if text.lower() in NUMBER_GAPS]
    figures = [i for i, text in enumerate(texts) if re.search(r"\d", text)]
    words = sorted(set(range(len(texts))) - {*blanks, *figures})
    names = [i for i in words if _SUMMARY.fullmatch(texts[i])]
    if not names:
        # With no name, it takes a blank where the name would be, and figures that all add up.
        is_likely = blanks and len(figures) > 1 and not words and len(body[0]) >= 5
        return bool(is_likely) and all(_is_sum(columns[i][row:][:1], body[i]) for i in figures)
    if pc.any(pc.equal(body[names[0]], columns[names[0]][row])).as_py():
        return False  # a label like any other
    if blanks and words == names and all(_text(body[i], -1) for i in blanks):
        return True
    is_mean = texts[names[0]].lower().startswith(("mean", "av"))
    return any(_is_sum(columns[i][row:][:1], body[i], is_mean=is_mean) for i in figures)


def _is_sum(cell: Any, above: Any, *, is_mean: bool = False) -> bool:
    for mark in ".,":
        (figure,), numbers = _numbers(cell, mark), _numbers(above, mark)
        numbers = numbers[np.isfinite(numbers)]
        if np.count_nonzero(numbers) > 1:
            expected = numbers.mean() if is_mean else numbers.sum()
            if abs(figure - expected) <= (0.005 if is_mean else 0.001) * abs(expected):
                return True
    return False


def _numbers(cells: Any, mark: str) -> Floats:
    if cells.type != pa.string():
        return read_numbers(cells, ".")
    return read_numbers(pc.replace_substring_regex(cells, r"^[^-0-9.,]+|[^0-9]+$", ""), mark)
