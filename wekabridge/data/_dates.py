"""Dates as people write them."""

from __future__ import annotations

import datetime
import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from itertools import islice

import numpy as np
import pyarrow as pa

from wekabridge._arrays import Floats
from wekabridge._errors import InputError, Malformed
from wekabridge._shell import typed
from wekabridge.data._date_patterns import DatePattern
from wekabridge.data._read_options import ReadOptions
from wekabridge.data._texts import MOST_STRAYS, TextColumn, missing_flags
from wekabridge.data._unsettled import type_flag

_ISO = "ISO 8601"
_DATE_LIKE = re.compile(
    r"[0-9]{1,4}([-/. ])(?:[0-9]{1,2}|[A-Za-z]{3,9})\1[0-9]{1,4}\b"
    r"|[0-9]{4}-..-..T|[A-Za-z]{3,9} [0-9]{1,2}, [0-9]{4}"
)
_DAYS = "yyyy/M/d|yyyy-M-d|d/M/yy|M/d/yy|d.M.yy|d-M-yy|M-d-yy|d MMM yy|d-MMM-yy|MMM d, yyyy".split(
    "|"
)
_MONTH_LIKE = re.compile(r"(?:19|20)\d\d[-/]\d\d|(?:\d\d?[-/]|[A-Za-z]{3,9}[- ])(?:19|20)\d\d")
_MONTHS = ("yyyy-MM", "yyyy/MM", "M/yyyy", "M-yyyy", "MMM yyyy", "MMM-yyyy")
_TIMES = ("", " H:mm", " H:mm:ss", " h:mm a", " h:mm:ss a")
_date_pattern = lru_cache(maxsize=64)(DatePattern)


def read_dates(column: TextColumn, kind: str | None, options: ReadOptions) -> Floats | None:
    """Milliseconds since 1970, or None if these are no dates or a note says why not."""
    stated, sample, forced = options.date_format, column.sample, kind == "date"
    if not forced and (kind or not sample):
        return None
    patterns = [stated] if stated else []
    are_months = _mostly(_MONTH_LIKE.fullmatch, sample)
    if are_months:
        patterns += _MONTHS
    elif forced or _mostly(_DATE_LIKE.match, sample):
        if not stated and all(text[4:5] == "-" for text in sample):
            with suppress(pa.ArrowInvalid):
                microseconds = column.values.cast(pa.timestamp("us")).cast(pa.int64())
                whole = microseconds.fill_null(0).to_numpy() // 1000
                return np.where(column.is_value, whole, np.nan)
        patterns += [_ISO, *(day + time for day in _DAYS for time in _TIMES)]
    if not patterns:
        return None
    texts = column.values.drop_null().to_pylist()
    readings = {pattern: _parsed_prefix(pattern, texts) for pattern in patterns}
    fitting = [pattern for pattern in readings if len(readings[pattern]) == len(texts)]
    if not fitting:
        _note_strays(column, patterns, texts, are_months=are_months, forced=forced)
        return None
    trained = options.trained_date_formats.get(column.name.casefold())
    # A stated pattern also says whether the day comes first in columns of another form.
    settled = [p for p in fitting if (p[0] == stated[0] if stated else p == trained)]
    chosen = (settled or fitting)[0]
    for other in fitting if not settled and chosen[0] in "dM" else ():
        for text, one, another in zip(texts, readings[chosen], readings[other], strict=True):
            if one != another:
                problem = f"could be {chosen} or {other} (say which with --date-format)"
                column.note(text, problem, typed(["--date-format", chosen]), refuses=True)
                return None
    if chosen != _ISO and (settled or len(fitting) == 1):
        column.date_format = chosen
    cells = np.full(len(column.values), np.nan)
    cells[column.is_value] = readings[chosen]
    return cells


def _mostly(test: Callable[[str], object], texts: list[str]) -> bool:
    return sum(bool(test(text)) for text in texts) > len(texts) / 2


def _note_strays(
    column: TextColumn, patterns: list[str], texts: list[str], *, are_months: bool, forced: bool
) -> None:
    fits = {p: sum(len(_parsed_prefix(p, [text])) for text in column.sample) for p in patterns}
    best = max(fits, key=fits.__getitem__)
    unread = (text for text in dict.fromkeys(texts) if not _parsed_prefix(best, [text]))
    strays = list(islice(unread, MOST_STRAYS + 1))
    are_seasons = are_months and any(map(_MONTH_LIKE.fullmatch, strays))  # such as 2018-19
    if forced or (fits[best] and not are_seasons):
        are_gaps = len(strays) <= MOST_STRAYS and 2 * fits[best] > len(column.sample)
        flag = missing_flags(strays) if are_gaps else type_flag(column.name, "nominal")
        problem = "is not a date like the others (correct it, or give --date-format)"
        column.note(strays[0], problem, flag, refuses=True)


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
