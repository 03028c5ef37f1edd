"""Giving columns of text their types. Where a reading would be a guess, the user is asked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wekabridge._arrays import Floats
from wekabridge._errors import InputError, listed, shown, warn
from wekabridge.data._attribute import EXACT_DATE_FORMAT, LARGEST_EXACT_INTEGER, Attribute
from wekabridge.data._kinds import chosen_kinds, looks_like_prose
from wekabridge.data._tables.dates import read_dates
from wekabridge.data._tables.options import ReadOptions
from wekabridge.data._tables.texts import (
    LABEL_GAPS,
    NUMBER_GAPS,
    Distinct,
    TextColumn,
    likeness,
    read_number,
)

Column = tuple[Attribute, Floats]


def typed_columns(
    columns: list[TextColumn], options: ReadOptions, *, semicolons: bool
) -> list[Column]:
    if options.decimal not in (None, ".", ","):
        raise InputError(f"The decimal mark must be '.' or ',', not {shown(options.decimal)}.")
    kinds = chosen_kinds(options.types, [column.name for column in columns])
    typist = _Typist(options, semicolons)
    # The first pass finds which decimal mark the file uses, which the second may need.
    pending = [
        typist.start(column, kinds.get(i) or options.trained_types.get(column.name.casefold()))
        for i, column in enumerate(columns)
    ]
    return [finish() for finish in pending]


class _Typist:
    def __init__(self, options: ReadOptions, semicolons: bool) -> None:
        self._options = options
        self._semicolons = semicolons
        self._proven_marks: set[str] = set()
        stated = None if options.missing is None else {"", *(m.casefold() for m in options.missing)}
        self._label_gaps = stated or LABEL_GAPS
        self._number_gaps = stated or NUMBER_GAPS

    def start(self, column: TextColumn, kind: str | None) -> Callable[[], Column]:
        if kind in (None, "numeric") and (cells := self._plain_numbers(column)) is not None:
            return lambda: _numeric(column, cells)
        distinct = Distinct(column)
        present = distinct.present(self._number_gaps)
        if kind == "numeric" or (kind is None and present):
            marks = self._options.decimal or ".,"
            readings = {mark: {text: read_number(text, mark) for text in present} for mark in marks}
            whole = {m: values for m, values in readings.items() if None not in values.values()}
            if len(whole) == 1:
                self._proven_marks.update(whole)
            if whole:
                return lambda: _numeric(column, distinct.cells(self._settle(distinct, whole)))
            best = min(readings.values(), key=lambda values: list(values.values()).count(None))
            self._check_strays(distinct, best, forced=kind == "numeric")
        if kind == "date" or (kind is None and present):
            dates = read_dates(distinct, present, self._options.date_format, forced=kind == "date")
            if dates is not None:
                return lambda: (
                    Attribute(column.name, "date", date_format=EXACT_DATE_FORMAT),
                    dates,
                )
        return lambda: self._labels(distinct, kind)

    def _plain_numbers(self, column: TextColumn) -> Floats | None:
        """The fast way, for numbers that can be read in one way only."""
        if self._options.decimal == "," or self._semicolons or self._options.missing is not None:
            return None
        gaps = pc.is_in(column.texts, pa.array(["", "?", "NA"]))
        try:
            cells = pc.cast(pc.if_else(gaps, None, column.texts), pa.float64()).to_numpy()
        except pa.ArrowInvalid:
            return None
        # No thousands mark gives more than three decimals, or a value below 1.
        known = cells[(np.abs(cells) < 1e15) & (cells != 0)]
        if ((known != np.round(known, 3)) | (np.abs(known) < 1)).any():
            self._proven_marks.add(".")
        return np.asarray(cells)

    def _settle(self, distinct: Distinct, readings: dict[str, dict[str, Any]]) -> dict[str, Any]:
        """Choose between 1,234 as a decimal and as a thousand."""
        first, last = readings[min(readings)], readings[max(readings)]
        doubtful = next((text for text in first if first[text] != last[text]), None)
        if doubtful is None:
            return first
        if len(self._proven_marks) == 1:
            return readings[min(self._proven_marks)]
        if "." in doubtful and not self._semicolons:
            return readings["."]
        raise InputError(
            f"{distinct.at(doubtful)} could be {first[doubtful]:g} or {last[doubtful]:g}. "
            "Give the decimal mark with --decimal (decimal= in Python)."
        )

    def _check_strays(self, distinct: Distinct, values: dict[str, Any], *, forced: bool) -> None:
        """Text among measurements is an error. Among a few whole numbers it may be a label."""
        strays = [text for text, value in values.items() if value is None]
        numbers = [value for value in values.values() if value is not None]
        share_of_numbers = np.nanmean(distinct.cells({t: v is not None for t, v in values.items()}))
        if not forced and share_of_numbers <= 0.5:
            return
        if forced or len(numbers) > 10 or not all(number.is_integer() for number in numbers):
            raise InputError(
                f"{distinct.at(strays[0])} is not a number, unlike the rest. Correct it, mark it "
                "as missing with --missing, or give --type "
                f"{shown(distinct.column.name + '=nominal')} (missing= and types= in Python)."
            )
        warn(f"{distinct.at(strays[0])} is not a number, so the whole column is read as labels.")

    def _labels(self, distinct: Distinct, kind: str | None) -> Column:
        name, labels = distinct.column.name, distinct.present(self._label_gaps)
        if kind in ("string", "ignore") or (kind is None and looks_like_prose(labels)):
            attribute = Attribute(name, "string", tuple(labels))
        else:
            numbers = [read_number(label, ".") for label in labels]
            in_order = sorted(zip(numbers, labels, strict=True)) if None not in numbers else []
            attribute = Attribute(
                name, "nominal", tuple([t for _, t in in_order] or sorted(labels))
            )
            spellings = Counter(map(likeness, labels))
            if twins := [label for label in attribute.labels if spellings[likeness(label)] > 1]:
                warn(
                    f"{distinct.at(twins[0])} and others are separate labels that look alike, "
                    f"as by letter case: {listed(twins)}."
                )
        words = [text for text in distinct.texts if text.casefold() in self._label_gaps - {"", "?"}]
        if words and self._options.missing is None and kind != "ignore":
            warn(
                f"{distinct.at(words[0])} is read as missing. If it is a label, give --missing "
                "'?' (missing= in Python)."
            )
        return attribute, distinct.cells({text: code for code, text in enumerate(attribute.labels)})


def _numeric(column: TextColumn, cells: Floats) -> Column:
    for row in np.flatnonzero(np.isfinite(cells) & (np.abs(cells) >= LARGEST_EXACT_INTEGER))[:100]:
        text = column.texts[row].as_py().lstrip("+-")
        if text.isdecimal() and int(text) != int(abs(cells[row])):
            warn(
                f"{column.path}, line {column.lines[row]}, column {shown(column.name)}: {text} is "
                "above 2^53, so a double rounds it. To keep it, give --type "
                f"{shown(column.name + '=string')}."
            )
            break
    return Attribute(column.name), cells
