"""Dates as people write them."""

from __future__ import annotations

import datetime
import re
from collections.abc import Callable

from wekabridge._arrays import Floats
from wekabridge._errors import InputError, shown
from wekabridge.data._arff.dates import DatePattern
from wekabridge.data._arff.tokens import Malformed
from wekabridge.data._tables.texts import Distinct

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


def read_dates(
    distinct: Distinct, present: list[str], stated: str | None, *, forced: bool
) -> Floats | None:
    """Milliseconds since 1970, or None if these are no dates. ``stated`` is the user's pattern."""
    alike = sum(bool(_DATE_LIKE.match(text)) for text in present[:100])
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
