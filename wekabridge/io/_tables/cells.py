"""Giving columns of text their types. Where a reading would be a guess, the user is asked."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError, listed, shown
from wekabridge.data import (
    EXACT_DATE_FORMAT,
    LARGEST_EXACT_INTEGER,
    Attribute,
    ReadOptions,
    chosen_kinds,
    looks_like_prose,
    type_flag,
)
from wekabridge.io._tables.dates import read_dates
from wekabridge.io._tables.texts import LABEL_GAPS, NUMBER_GAPS, TextColumn, is_number, read_numbers

Column = tuple[Attribute, Floats]
T = TypeVar("T")

_ROWS_FOR_THREADS = 20_000
_WITH_UNIT = re.compile(
    r"-?([$€£¥]\s?)?[-+]?[0-9][0-9.,]*+(?!(?:st|nd|rd|th)$)\s?((?:[^\W\d]|[%°$€£¥])\S{0,9})?"
)


def gaps_for(options: ReadOptions, usual: Collection[str]) -> Collection[str]:
    return usual if options.missing is None else {"", *map(str.lower, options.missing)}


def _stated_kinds(names: list[str], options: ReadOptions) -> list[str | None]:
    chosen = chosen_kinds(options.types, names)
    return [chosen.get(i) or options.trained_types.get(n.casefold()) for i, n in enumerate(names)]


def arrow_types(names: list[str], rows: list[list[str]], options: ReadOptions) -> list[Any]:
    """Numbers for the columns whose first rows can be read in one way only, and text elsewhere."""
    types = [pa.string()] * len(names)
    if options.missing is not None or options.decimal == ",":
        return types
    for i, (kind, *cells) in enumerate(zip(_stated_kinds(names, options), *rows, strict=False)):
        texts = [text for text in map(str.strip, cells) if text.lower() not in NUMBER_GAPS]
        if kind in (None, "numeric") and texts and all(is_number(text, ".") for text in texts):
            if all(text.lstrip("-").isdecimal() for text in texts):
                types[i] = pa.int64()
            elif not all(is_number(text, ",") for text in texts):
                types[i] = pa.float64()
    return types


def typed_columns(
    columns: list[TextColumn], options: ReadOptions, separator: str | None
) -> tuple[list[Column], str | None]:
    """Each column's attribute and cells, and the decimal mark if the file shows it."""
    if options.decimal not in (None, ".", ","):
        raise InputError(f"The decimal mark must be '.' or ',', not {shown(options.decimal)}.")
    kinds = _stated_kinds([column.name for column in columns], options)
    for i, column in enumerate(columns):
        if not (kinds[i] or column.sample or options.missing):
            kinds[i] = None if len(column.without(LABEL_GAPS).drop_null()) else "numeric"
    numbers = [
        _numbers_by_mark(*pair, options.decimal) for pair in zip(columns, kinds, strict=True)
    ]
    proven = {mark for by_mark in numbers if len(by_mark) == 1 for mark in by_mark}
    decimal = proven.pop() if len(proven) == 1 else None

    def typed(column: TextColumn, kind: str | None, by_mark: dict[str, Floats]) -> Column:
        if by_mark:
            cells = _choose_mark(column, by_mark, decimal or options.trained_decimal, separator)
            _note_rounding(column, cells)
            attribute = Attribute(column.name)
        elif (dates := read_dates(column, kind, options)) is not None:
            attribute, cells = Attribute(column.name, "date", date_format=EXACT_DATE_FORMAT), dates
        else:
            attribute, cells = _labels(column, kind, options)
        return attribute, cells[column.rows]

    rows = max((len(column.lines) for column in columns), default=0)
    return map_columns(rows, typed, columns, kinds, numbers), decimal


def map_columns(rows: int, function: Callable[..., T], *arguments: Iterable[Any]) -> list[T]:
    """As ``map``, but on threads if the columns are long enough to repay them."""
    if rows < _ROWS_FOR_THREADS:
        return list(map(function, *arguments))
    with ThreadPoolExecutor(pa.cpu_count()) as threads:
        return list(threads.map(function, *arguments))


def _numbers_by_mark(
    column: TextColumn, kind: str | None, decimal: str | None
) -> dict[str, Floats]:
    """The column as numbers, under each decimal mark that reads all of it."""
    if column.is_numeric:
        marks = ".," if column.values.type == pa.int64() else "."
        return dict.fromkeys(marks, read_numbers(column.values, "."))
    if kind != "numeric" and (kind or not any(map(is_number, column.sample))):
        return {}
    marks = decimal or ".,"
    likely = [mark for mark in marks if all(is_number(text, mark) for text in column.sample)]
    by_mark = {mark: read_numbers(column.values, mark) for mark in likely or marks}
    strays = {mark: np.isnan(cells) & column.is_value for mark, cells in by_mark.items()}
    if whole := {mark: cells for mark, cells in by_mark.items() if not strays[mark].any()}:
        return whole
    # Text among measurements is an error. Among a few whole numbers it may be a label.
    best = min(strays, key=lambda mark: strays[mark].sum())
    if kind or 2 * strays[best][column.rows].sum() < column.is_value[column.rows].sum():
        words = pc.unique(column.texts.filter(strays[best])).to_pylist()
        values = np.unique(by_mark[best][~np.isnan(by_mark[best])])
        labels = type_flag(column.name, "nominal")
        if not kind and len(values) <= 10 and (values == values.round()).all():
            column.note(words[0], "is not a number, so the whole column is read as labels")
        elif len(words) > 3 and not kind:
            problem = f"is not a number, nor are {len(words) - 1} others (for labels, {labels})"
            column.note(words[0], problem, type_flag(column.name, "ignore"), refuses=True)
        else:
            problem = "is not a number (correct it, or mark it with --missing)"
            column.note(words[0], problem, "" if kind else labels, refuses=True)
    return {}


def _choose_mark(
    column: TextColumn, by_mark: dict[str, Floats], decimal: str | None, separator: str | None
) -> Floats:
    """Choose between 1,234 as a decimal and as a thousand."""
    first, last = by_mark[min(by_mark)], by_mark[max(by_mark)]
    if first is last or not len(place := np.flatnonzero((first != last) & column.is_value)):
        return first
    text = column.texts[place[0]].as_py()
    if "." in text and separator != ";" and decimal != ",":
        return by_mark["."]
    if decimal is None or ("." in text and separator in (",", None)):
        either = f"could be {first[place[0]]:g} or {last[place[0]]:g}"
        column.note(text, f"{either} (give the decimal mark with --decimal)", refuses=True)
    return by_mark[decimal or "."]


def _note_rounding(column: TextColumn, cells: Floats) -> None:
    large = np.flatnonzero((cells >= LARGEST_EXACT_INTEGER) | (cells <= -LARGEST_EXACT_INTEGER))
    for place in large[np.isfinite(cells[large])][:100]:
        text = column.texts[place].as_py()
        if str(text).lstrip("+-").isdecimal() and int(text) != int(cells[place]):
            problem = "is above 2^53, so a double rounds it"
            column.note(text, problem, type_flag(column.name, "string"))
            break


def _labels(column: TextColumn, kind: str | None, options: ReadOptions) -> Column:
    texts = column.without(gaps_for(options, LABEL_GAPS))
    gaps = pc.unique(column.texts.filter(texts.is_null())).to_pylist()
    if (words := [t for t in gaps if t not in ("", "?")]) and options.missing is None:
        column.note(words[0], "is read as missing (if it is a label, give --missing '?')")
    if kind == "ignore":
        column.notes.clear()
    present = texts.drop_null()
    # Sorting finds the distinct texts too, but would be wasted on prose.
    if kind in ("string", "ignore") or (kind is None and _is_prose(present)):
        coded = texts.dictionary_encode().combine_chunks()
        pool = tuple(coded.dictionary.to_pylist())
        return Attribute(column.name, "string", pool), np.asarray(coded.indices.cast(pa.float64()))
    ordered, ranks = _ranked(present.combine_chunks())
    labels = ordered.to_pylist()
    if all(is_number(label, ".") for label in labels):
        order = np.argsort(read_numbers(ordered, "."), kind="stable")
        ordered, ranks = ordered.take(order), np.argsort(order)[ranks]
        labels = ordered.to_pylist()
    likeness = pc.utf8_rtrim(pc.utf8_lower(pc.utf8_normalize(ordered, "NFKD")), ".\0")
    one_case = ordered in (likeness, pc.ascii_upper(likeness))
    if not one_case and len(pc.unique(likeness)) < len(labels):
        counts = Counter(keys := likeness.to_pylist())
        twins = [label for label, key in zip(labels, keys, strict=True) if counts[key] > 1]
        column.note(twins[0], f"is one of separate labels that look alike: {listed(twins)}")
    if kind is None and not column.notes:
        _note_units(column)
    cells = np.full(len(texts), np.nan)
    cells[np.asarray(texts.is_valid())] = ranks
    return Attribute(column.name, "nominal", tuple(labels)), cells


def _is_prose(texts: Any) -> bool:
    has_blanks = pc.any(pc.match_substring(texts, " ")).as_py()
    return bool(has_blanks) and looks_like_prose(pc.unique(texts).to_pylist())


def _ranked(texts: Any) -> tuple[Any, Ints]:
    """The distinct texts in order, and each text's position among them."""
    ranks = np.asarray(pc.rank(texts, tiebreaker="dense")).astype(np.int64) - 1
    places = np.empty(ranks.max(initial=-1) + 1, np.int64)
    places[ranks] = np.arange(len(ranks))
    return texts.take(places), ranks


def _note_units(column: TextColumn) -> None:
    found = [m for m in map(_WITH_UNIT.fullmatch, column.sample) if m and any(m.groups())]
    if len(found) > max(2, len(column.sample) / 2) and len({m.groups() for m in found}) <= 3:
        problem = (
            "is a number with a unit, so the whole column is read as labels (remove the unit, or "
            f"confirm it with {type_flag(column.name, 'nominal')})"
        )
        column.note(found[0].group(), problem)
