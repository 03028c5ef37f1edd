"""Java's SimpleDateFormat as Weka uses it: strict, in English, and Julian before October 1582."""

from __future__ import annotations

import calendar
import datetime
import re

from wekabridge._errors import Malformed, shown

_DAY = 86_400_000
_EPOCH = 2_440_588  # the Julian day number of 1970-01-01
_FIRST_GREGORIAN_DAY = 2_299_161
_MONTHS = (
    "January February March April May June July August September October November December".split()
)
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_ZONE_HOURS = {
    "Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2,
    "EEST": 3, "JST": 9, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6,
    "PST": -8, "PDT": -7,
}  # fmt: skip
_RANGES = {
    "y": (1, 292_000), "M": (1, 12), "d": (1, 31), "D": (1, 366), "u": (1, 7), "H": (0, 23),
    "k": (1, 24), "K": (0, 11), "h": (1, 12), "m": (0, 59), "s": (0, 59), "S": (0, 999),
}  # fmt: skip
_PART = re.compile(r"([A-Za-z])\1*|'(?:[^']|'')*+'|[^A-Za-z']+")
_OFFSET = r"(?:GMT)?[+-][0-9]{1,2}(?::?[0-9]{2})?"


def _day_number(year: int, month: int, day: int) -> int:
    shift = (14 - month) // 12
    y, m = year + 4800 - shift, month + 12 * shift - 3
    julian = day + (153 * m + 2) // 5 + 365 * y + y // 4 - 32083
    gregorian = julian - y // 100 + y // 400 + 38
    return gregorian if gregorian >= _FIRST_GREGORIAN_DAY else julian


def _calendar_date(number: int) -> tuple[int, int, int]:
    centuries, rest = 0, number + 32082
    if number >= _FIRST_GREGORIAN_DAY:
        centuries = (4 * (number + 32044) + 3) // 146097
        rest = number + 32044 - 146097 * centuries // 4
    years = (4 * rest + 3) // 1461
    day_of_year = rest - 1461 * years // 4
    m = (5 * day_of_year + 2) // 153
    day = day_of_year - (153 * m + 2) // 5 + 1
    return 100 * centuries + years - 4800 + m // 10, m + 3 - 12 * (m // 10), day


def _names(letter: str, width: int) -> list[str]:
    """The words that a field is written with; none if it is a number or a zone."""
    if letter == "M" and width >= 3:
        return _MONTHS
    return {"E": _WEEKDAYS, "a": ["AM", "PM"], "G": ["BC", "AD"]}.get(letter, [])


class DatePattern:
    """Turns text into milliseconds since 1970 in UTC, and back."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        texts = [match.group() for match in _PART.finditer(pattern[:200])]
        if "".join(texts) != pattern:
            raise Malformed(f"the date pattern {shown(pattern)} is too long or has an open quote.")
        #: (letter, width) for a field; (text, 0) for a literal.
        self._parts: list[tuple[str, int]] = []
        for text in texts:
            if text[0] == "'":
                self._parts.append((text[1:-1].replace("''", "'") or "'", 0))
            elif not (text[0].isascii() and text[0].isalpha()):
                self._parts.append((text, 0))
            elif text[0] in _RANGES or text[0] in "LEaGzZX":
                self._parts.append((text[0].replace("L", "M"), len(text)))
            else:
                raise Malformed(
                    f"the letter {text[0]} of the date pattern {shown(pattern)} is not supported. "
                    "A year is yyyy, a month MM and a day dd."
                )
        self._fields = [part for part in self._parts if part[1]]
        self._regex = re.compile("".join(map(self._expression, range(len(self._parts)))))
        self.has_short_year = any(letter == "y" and width <= 2 for letter, width in self._fields)

    def _expression(self, position: int) -> str:
        letter, width = self._parts[position]
        if not width:
            return re.escape(letter)
        if names := _names(letter, width):
            return f"[ \t]*+((?i:{'|'.join([*names, *(name[:3] for name in names)])}))"
        if letter in "zZX":
            return f"[ \t]*+({_OFFSET}|[A-Z]{{1,5}})"
        following, next_width = (*self._parts, ("", 0))[position + 1]
        abuts = next_width and following in _RANGES and not _names(following, next_width)
        return f"[ \t]*+([0-9]{{1,{width if abuts else 9}}}+)"

    def parse(self, text: str) -> float:
        match = (
            self._regex.fullmatch(text) if text.isascii() or not self.pattern.isascii() else None
        )
        milliseconds = self._instant(match.groups()) if match else None
        if milliseconds is None:
            raise Malformed(f"{shown(text)} is not a date of the form {self.pattern}.")
        return float(milliseconds)

    def _instant(self, texts: tuple[str, ...]) -> int | None:
        found: dict[str, int] = {}
        offset, short_year = 0, False
        for (letter, width), text in zip(self._fields, texts, strict=True):
            if names := _names(letter, width):
                starts = [name[:3].casefold() for name in names]
                if text[:3].casefold() not in starts:
                    return None
                found[letter] = starts.index(text[:3].casefold()) + 1
            elif letter in "zZX":
                offset = _zone_offset(text)
            elif letter == "y" and width <= 2 and len(text) == 2:
                found[letter], short_year = int(text), True
            elif _RANGES[letter][0] <= int(text) <= _RANGES[letter][1]:
                found[letter] = int(text)
            else:
                return None
        year, month, day = found.get("y", 1970), found.get("M", 1), found.get("d", 1)
        if short_year:
            today = datetime.date.today()
            year += (today.year - 80) // 100 * 100
            year += 100 * ((year, month, day) <= (today.year - 80, today.month, today.day))
        if found.get("G") == 1:
            year = 1 - year
        number = _day_number(year, month, day)
        if "D" in found and "d" not in found:
            number = _day_number(year, 1, 1) + found["D"] - 1
            if found["D"] > 365 + calendar.isleap(year):
                return None
        elif _calendar_date(number) != (year, month, day):
            return None
        if "d" in found and found.get("E", found.get("u", number % 7 + 1)) != number % 7 + 1:
            return None
        twelve = found.get("h", found.get("K", 0)) % 12 + 12 * (found.get("a") == 2)
        hour = found.get("H", found.get("k", twelve)) % 24
        seconds = (hour * 60 + found.get("m", 0) - offset) * 60 + found.get("s", 0)
        return (number - _EPOCH) * _DAY + seconds * 1000 + found.get("S", 0)

    def format(self, milliseconds: float) -> str:
        days, rest = divmod(int(milliseconds), _DAY)
        number = days + _EPOCH
        year, month, day = _calendar_date(number)
        hour = rest // 3_600_000
        fields = {
            "G": 1 + (year > 0), "y": year if year > 0 else 1 - year, "M": month, "d": day,
            "D": number - _day_number(year, 1, 1) + 1, "E": number % 7 + 1, "u": number % 7 + 1,
            "a": 1 + hour // 12, "H": hour, "k": hour or 24, "K": hour % 12, "h": hour % 12 or 12,
            "m": rest // 60_000 % 60, "s": rest // 1000 % 60, "S": rest % 1000,
        }  # fmt: skip
        pieces = []
        for letter, width in self._parts:
            if not width:
                pieces.append(letter)
            elif letter in "zZX":
                pieces.append({"z": "UTC", "Z": "+0000", "X": "Z"}[letter])
            elif names := _names(letter, width):
                pieces.append(names[fields[letter] - 1][: None if width >= 4 else 3])
            else:
                value = fields[letter] % 100 if (letter, width) == ("y", 2) else fields[letter]
                pieces.append(f"{value:0{width}}")
        return "".join(pieces)


def _zone_offset(text: str) -> int:
    """Minutes ahead of UTC."""
    if text in _ZONE_HOURS:
        return 60 * _ZONE_HOURS[text]
    if text.isalpha():
        raise Malformed(f"the time zone {text} is not known. Write its offset, as in GMT+01:00.")
    sign, digits = text.removeprefix("GMT")[0], text.removeprefix("GMT")[1:].replace(":", "")
    hours, minutes = (int(digits), 0) if len(digits) <= 2 else divmod(int(digits), 100)
    if hours > 23 or minutes > 59:
        raise Malformed(f"{text} is not a time zone.")
    return (hours * 60 + minutes) * (-1 if sign == "-" else 1)
