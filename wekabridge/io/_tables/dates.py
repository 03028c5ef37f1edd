"""Dates as people write them."""

from __future__ import annotations

import datetime
import re
from contextlib import suppress
from functools import lru_cache

import numpy as np
import pyarrow as pa

from wekabridge._arrays import Floats
from wekabridge._errors import InputError, Malformed
from wekabridge.data import DatePattern, ReadOptions, type_flag
from wekabridge.io._tables.texts import TextColumn

_ISO = "ISO 8601"
_DATE_LIKE = re.compile(
    r"[0-9]{1,4}([-/. ])(?:[0-9]{1,2}|[A-Za-z]{3,9})\1[0-9]{1,4}\b"
    r"|[0-9]{4}-..-..T|[A-Za-z]{3,9} [0-9]{1,2}, [0-9]{4}"
)
_DAYS = "yyyy/M/d|yyyy-M-d|d/M/yy|M/d/yy|d.M.yy|d-M-yy|M-d-yy|d MMM yy|d-MMM-yy|MMM d, yyyy".split(
    "|"
)
_TIMES = ("", " H:mm", " H:mm:ss", " h:mm a", " h:mm:ss a")
_date_pattern = lru_cache(maxsize=64)(DatePattern)


def read_dates(column: TextColumn, kind: str | None, options: ReadOptions) -> Floats | None:
    """Milliseconds since 1970, or None if these are no dates or a note says why not."""
    stated, sample, forced = options.date_format, column.sample, kind == "date"
    likely = sample and (stated or sum(bool(_DATE_LIKE.match(t)) for t in sample) > len(sample) / 2)
    if not forced and (kind or not likely):
        return None
    if not stated and all(text[4:5] == "-" for text in sample):
        with suppress(pa.ArrowInvalid):
            microseconds = column.values.cast(pa.timestamp("us")).cast(pa.int64())
            whole = microseconds.fill_null(0).to_numpy() // 1000
            return np.where(column.is_value, whole, np.nan)
    patterns = [stated, _ISO] if stated else [_ISO, *(d + t for d in _DAYS for t in _TIMES)]
    texts = column.values.drop_null().to_pylist()
    readings = {pattern: _parsed_prefix(pattern, texts) for pattern in patterns}
    fitting = [pattern for pattern in patterns if len(readings[pattern]) == len(texts)]
    if not fitting:
        if (furthest := max(map(len, readings.values()))) or forced:
            problem = "is not a date like the others (correct it, or give --date-format)"
            column.note(texts[furthest], problem, type_flag(column.name, "nominal"), refuses=True)
        return None
    trained = options.trained_date_formats.get(column.name.casefold())
    chosen = trained if trained in fitting and not stated else fitting[0]
    for other in fitting if chosen not in (stated, trained) and chosen[0] in "dM" else ():
        for text, one, another in zip(texts, readings[chosen], readings[other], strict=True):
            if one != another:
                problem = f"could be {chosen} or {other} (say which with --date-format)"
                column.note(text, problem, refuses=True)
                return None
    if chosen != _ISO and (chosen in (stated, trained) or len(fitting) == 1):
        column.date_format = chosen
    cells = np.full(len(column.values), np.nan)
    cells[column.is_value] = readings[chosen]
    return cells


def _parsed_prefix(pattern: str, texts: list[str]) -> list[float]:
    """The values of the texts, up to the first that does not parse."""
    try:
        parse = _iso_date if pattern == _ISO else _date_pattern(pattern).parse
    except Malformed as fault:
        raise InputError(f"Cannot use this date format: {fault}") from None
    values: list[float] = []
    with suppress(Malformed, ValueError):
        values.extend(map(parse, texts))
    return values


def _iso_date(text: str) -> float:
    moment = datetime.datetime.fromisoformat(text)
    epoch = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC if moment.tzinfo else None)
    return (moment - epoch) // datetime.timedelta(milliseconds=1)
