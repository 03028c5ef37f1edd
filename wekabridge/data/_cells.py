"""Giving columns of text their types, for files, workbooks and DataFrames alike.

Where there is one sensible reading, a note says what was done. Where there are several, it refuses.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wekabridge._arrays import Floats
from wekabridge._errors import InputError, shown
from wekabridge.data._attribute import EXACT_DATE_FORMAT, Attribute
from wekabridge.data._dataset import Dataset, with_origin
from wekabridge.data._dates import read_dates
from wekabridge.data._kinds import chosen_kinds
from wekabridge.data._labels import MeaningOfNA, na_fits_in, read_labels
from wekabridge.data._numbers import are_keys, numbers_by_mark, wekas_numbers, with_one_mark
from wekabridge.data._origin import ColumnNote
from wekabridge.data._read_options import ReadOptions
from wekabridge.data._texts import TextColumn, label_gaps, missing_flags

Column = tuple[Attribute, Floats]
T = TypeVar("T")

_ROWS_FOR_THREADS = 20_000


def stated_kinds(names: list[str], options: ReadOptions) -> list[str | None]:
    chosen = chosen_kinds(options.types, names)
    return [chosen.get(i) or options.trained_types.get(n.casefold()) for i, n in enumerate(names)]


def typed_columns(
    columns: list[TextColumn],
    kinds: list[str | None],
    options: ReadOptions,
    separator: str | None = None,
    na: MeaningOfNA = None,
) -> tuple[list[Column], str | None]:
    """Each column's attribute and cells, and the decimal mark if the table shows it."""
    if options.decimal not in (None, ".", ","):
        raise InputError(f"The decimal mark must be '.' or ',', not {shown(options.decimal)}.")
    if na is None and any(c.has("NA") and not na_fits_in(c) for c in columns):
        na = "gap elsewhere"

    def as_numbers(column: TextColumn, kind: str | None) -> dict[str, Floats]:
        if options.as_is and kind in (None, "numeric") and not options.decimal:
            texts = column.without(label_gaps(options))
            texts = pc.if_else(pc.equal(pc.ascii_trim_whitespace(texts), ""), None, texts)
            if (cells := wekas_numbers(texts)) is not None:
                return {".": cells}
            if kind is None:
                return {}
        is_empty = not column.sample and not len(column.without(label_gaps(options)).drop_null())
        return numbers_by_mark(column, kind or ("numeric" if is_empty else None), options)

    rows = max((len(column.lines) for column in columns), default=0)
    numbers = list(map(as_numbers, columns, kinds))
    proven = {mark for by_mark in numbers if len(by_mark) == 1 for mark in by_mark}
    decimal = proven.pop() if len(proven) == 1 else None

    def typed(column: TextColumn, kind: str | None, by_mark: dict[str, Floats]) -> Column:
        may_be_dates = kind or options.date_format or not options.as_is
        if by_mark:
            cells = with_one_mark(column, by_mark, decimal or options.trained_decimal, separator)
            if options.as_is or not are_keys(column, cells, kind):
                return Attribute(column.name), cells[column.rows]
        elif may_be_dates and (dates := read_dates(column, kind, options)) is not None:
            attribute = Attribute(column.name, "date", date_format=EXACT_DATE_FORMAT)
            return attribute, dates[column.rows]
        attribute, cells = read_labels(column, kind, options, na)
        return attribute, cells[column.rows]

    return map_columns(rows, typed, columns, kinds, numbers), decimal


def map_columns(rows: int, function: Callable[..., T], *arguments: Iterable[Any]) -> list[T]:
    """As ``map``, but on threads if the columns are long enough to repay them."""
    if rows < _ROWS_FOR_THREADS:
        return list(map(function, *arguments))
    with ThreadPoolExecutor(pa.cpu_count()) as threads:
        return list(threads.map(function, *arguments))


def with_findings(
    data: Dataset, columns: list[TextColumn], on_rows: Sequence[ColumnNote] = ()
) -> Dataset:
    """With what was found in the columns as its origin."""
    notes = [*on_rows, *(note for column in columns for note in column.notes)]
    marking = [i for i, note in enumerate(notes) if note.flag.startswith("--missing")]
    if marking:
        # --missing replaces the usual marks among labels, so the flags name those in use too.
        last, flags = notes[marking[-1]], " ".join(notes[i].flag for i in marking)
        in_doubt = {note.column for note in notes if note.refuses}
        gaps = {gap for column in columns for gap in column.gaps}
        gaps -= {"NA"} if any(na_fits_in(c) for c in columns if c.name in in_doubt) else set()
        more = [flag for gap in sorted(gaps) if (flag := missing_flags([gap])) not in flags]
        notes[marking[-1]] = replace(last, flag=" ".join([last.flag, *more]))
    return with_origin(
        data,
        notes=tuple(notes),
        date_formats={column.name: column.date_format for column in columns if column.date_format},
        units={column.name: column.unit for column in columns if column.unit},
        unsorted=tuple(column.name for column in columns if column.is_unsorted),
    )


def read_anew(
    attribute: Attribute, cells: Floats, kind: str | None, options: ReadOptions
) -> tuple[Column, TextColumn]:
    """Labels or strings as this kind, with what was found in them."""
    pool = pa.array([*attribute.labels, ""], pa.string())
    texts = pa.chunked_array([pool.take(np.nan_to_num(cells, nan=len(pool) - 1).astype(np.int64))])
    column = TextColumn(attribute.name, texts, np.arange(len(cells)), options, "row")
    return typed_columns([column], [kind], options)[0][0], column
