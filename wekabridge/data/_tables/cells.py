"""Giving columns of text their types. Where a reading would be a guess, the user is asked."""

from __future__ import annotations

import datetime
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wekabridge._arrays import Floats
from wekabridge._errors import InputError, listed, shown, warn
from wekabridge.data._arff.dates import DatePattern
from wekabridge.data._arff.tokens import Malformed
from wekabridge.data._attribute import EXACT_DATE_FORMAT, LARGEST_EXACT_INTEGER, Attribute
from wekabridge.data._kinds import chosen_kinds, looks_like_prose
from wekabridge.data._losses import guard_formula, unguard_formula
from wekabridge.data._tables.options import ReadOptions

Column = tuple[Attribute, Floats]

#: What stands for a missing value, in any letter case: among labels, and among numbers or dates.
LABEL_GAPS = frozenset(["", "?", "na", "n/a", "#n/a", "nan", "null", "<null>"])
NUMBER_GAPS = LABEL_GAPS | {
    "none",
    "-",
    "--",
    ".",
    "nat",
    "#div/0!",
    "#value!",
    "#num!",
    "#ref!",
    "#name?",
}

_NUMBER = {
    decimal: re.compile(
        rf"[+-]?(?:(?:[1-9][0-9]{{0,2}}(?:[{grouping} '][0-9]{{3}})++|[0-9]++)"
        rf"(?:[{decimal}][0-9]*+)?|[{decimal}][0-9]++)(?:[eE][+-]?[0-9]++)?|[+-]?(?i:inf|infinity)",
        re.ASCII,
    )
    for decimal, grouping in (".,", ",.")
}
_DATE_LIKE = re.compile(
    r"[0-9]{1,4}([-/. ])(?:[0-9]{1,2}|[A-Za-z]{3,9})\1[0-9]{1,4}\b"
    r"|[0-9]{4}-..-..T|[A-Za-z]{3,9} [0-9]{1,2}, [0-9]{4}"
)
_DAYS = (
    "yyyy/M/d",
    "yyyy-M-d",
    "d/M/yy",
    "M/d/yy",
    "d.M.yy",
    "d-M-yy",
    "M-d-yy",
    "d MMM yy",
    "d-MMM-yy",
    "MMM d, yyyy",
)
_TIMES = ("", " H:mm", " H:mm:ss", " h:mm a", " h:mm:ss a")


def plain_text(cell: str) -> str:
    """A cell without the single quotes that Weka writes, or the guard against formulas."""
    text = cell.strip()
    if len(text) > 1 and text[0] == text[-1] == "'" and guard_formula(text[1:-1]) == text[1:-1]:
        return text[1:-1].replace("\\'", "'")
    return unguard_formula(text)


def _number(text: str, decimal: str) -> float | None:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    if not _NUMBER[decimal].fullmatch(text):
        return None
    return float(re.sub("[., ']", lambda mark: "." * (mark.group() == decimal), text))


def is_number(text: str) -> bool:
    return any(_number(text, decimal) is not None for decimal in ".,")


@dataclass
class TextColumn:
    name: str
    texts: Any
    lines: list[int]
    path: Path


class _Distinct:
    """A column as its distinct texts, in order of appearance."""

    def __init__(self, column: TextColumn) -> None:
        self.column = column
        raw = pc.unique(column.texts)
        self.indices = pc.index_in(column.texts, raw).to_numpy()
        self.texts = [plain_text(text) for text in raw.to_pylist()]

    def present(self, gaps: Collection[str]) -> list[str]:
        return list(dict.fromkeys(text for text in self.texts if text.casefold() not in gaps))

    def cells(self, values: dict[str, Any]) -> Floats:
        by_text = np.array([values.get(text, np.nan) for text in self.texts], dtype=float)
        return np.asarray(by_text[self.indices])

    def at(self, text: str) -> str:
        line = self.column.lines[np.argmax(self.indices == self.texts.index(text))]
        return f"{self.column.path}, line {line}, column {shown(self.column.name)}: {shown(text)}"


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
        distinct = _Distinct(column)
        present = distinct.present(self._number_gaps)
        if kind == "numeric" or (kind is None and present):
            marks = self._options.decimal or ".,"
            readings = {mark: {text: _number(text, mark) for text in present} for mark in marks}
            whole = {m: values for m, values in readings.items() if None not in values.values()}
            if len(whole) == 1:
                self._proven_marks.update(whole)
            if whole:
                return lambda: _numeric(column, distinct.cells(self._settle(distinct, whole)))
            best = min(readings.values(), key=lambda values: list(values.values()).count(None))
            self._check_strays(distinct, best, forced=kind == "numeric")
        if kind == "date" or (kind is None and present):
            dates = self._dates(distinct, present, forced=kind == "date")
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
        if (cells != np.round(cells, 3))[np.isfinite(cells)].any() or (
            np.abs(cells[cells != 0]) < 1
        ).any():
            self._proven_marks.add(".")
        return np.asarray(cells)

    def _settle(self, distinct: _Distinct, readings: dict[str, dict[str, Any]]) -> dict[str, Any]:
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

    def _check_strays(self, distinct: _Distinct, values: dict[str, Any], *, forced: bool) -> None:
        """Text among measurements is an error. Among a few whole numbers it may be a label."""
        strays = [text for text, value in values.items() if value is None]
        numbers = [value for value in values.values() if value is not None]
        is_number = ~np.isnan(distinct.cells({t: 1 for t, v in values.items() if v is not None}))
        mostly_numbers = (
            is_number.sum() > (~np.isnan(distinct.cells(dict.fromkeys(strays, 1)))).sum()
        )
        if not forced and not mostly_numbers:
            return
        if forced or len(numbers) > 10 or not all(number.is_integer() for number in numbers):
            raise InputError(
                f"{distinct.at(strays[0])} is not a number, unlike the rest. Correct it, mark it "
                "as missing with --missing, or give --type "
                f"{shown(distinct.column.name + '=nominal')} (missing= and types= in Python)."
            )
        warn(f"{distinct.at(strays[0])} is not a number, so the whole column is read as labels.")

    def _dates(self, distinct: _Distinct, present: list[str], *, forced: bool) -> Floats | None:
        alike = sum(bool(_DATE_LIKE.match(text)) for text in present[:100])
        stated = self._options.date_format
        try:
            patterns = [stated] if stated else [day + time for day in _DAYS for time in _TIMES]
            if not forced and not stated and alike <= len(present[:100]) / 2:
                return None
            parsers = {"ISO": _iso_date} | {text: DatePattern(text).parse for text in patterns}
        except Malformed as fault:
            raise InputError(f"Cannot use this date format: {fault}") from None
        readings = {name: _parsed_prefix(parse, present) for name, parse in parsers.items()}
        whole = {name: values for name, values in readings.items() if len(values) == len(present)}
        if not whole:
            furthest = max(map(len, readings.values()))
            if not forced and not furthest:
                return None
            raise InputError(
                f"{distinct.at(present[furthest])} is not a date like the others. Correct it, give "
                f"--date-format, or give --type {shown(distinct.column.name + '=nominal')}."
            )
        (name, values), *others = whole.items()
        for other_name, other in others:
            if name != "ISO" and not name.startswith("yyyy") and other != values:
                doubtful = next(text for text in present if other[text] != values[text])
                raise InputError(
                    f"{distinct.at(doubtful)} could be {name} or {other_name}. "
                    "Say which with --date-format (date_format= in Python)."
                )
        return distinct.cells(values)

    def _labels(self, distinct: _Distinct, kind: str | None) -> Column:
        name, labels = distinct.column.name, distinct.present(self._label_gaps)
        if kind in ("string", "ignore") or (kind is None and looks_like_prose(labels)):
            attribute = Attribute(name, "string", tuple(labels))
        else:
            numbers = [_number(label, ".") for label in labels]
            in_order = sorted(zip(numbers, labels, strict=True)) if None not in numbers else []
            attribute = Attribute(
                name, "nominal", tuple([t for _, t in in_order] or sorted(labels))
            )
            spellings = Counter(label.casefold() for label in labels)
            if twins := [label for label in attribute.labels if spellings[label.casefold()] > 1]:
                warn(
                    f"{distinct.at(twins[0])} and others are separate labels that differ only in "
                    f"letter case: {listed(twins)}."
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


def _iso_date(text: str) -> float:
    try:
        moment = datetime.datetime.fromisoformat(text)
    except ValueError:
        raise Malformed from None
    epoch = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC if moment.tzinfo else None)
    return (moment - epoch) // datetime.timedelta(milliseconds=1)


def _parsed_prefix(parse: Callable[[str], float], texts: list[str]) -> dict[str, float]:
    """The values of the texts, up to the first that does not parse."""
    values = {}
    try:
        for text in texts:
            values[text] = parse(text)
    except Malformed:
        pass
    return values
