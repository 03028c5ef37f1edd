"""Columns of numbers as people write them: with units, with either decimal mark, with slips."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wekabridge._arrays import Bools, Floats
from wekabridge._errors import listed, shown
from wekabridge._shell import typed
from wekabridge.data._attribute import LARGEST_EXACT_INTEGER
from wekabridge.data._read_options import ReadOptions
from wekabridge.data._texts import MOST_STRAYS, TextColumn, is_number, missing_flags, read_numbers
from wekabridge.data._unsettled import type_flag

#: More different numbers than this are measurements. Fewer may be a scale, bands or codes.
FEW_NUMBERS = 25
_MONEY = (
    r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₪₫₦₱฿¢]|Rs\.?|USD|EUR|GBP|JPY|CNY|RMB|INR|CHF|CAD|AUD|NZD|SEK|NOK|DKK"
    r"|PLN|CZK|HUF|RUB|TRY|BRL|MXN|ZAR|KRW|SGD|HKD|AED|SAR|IDR|NGN|KES|PKR)"
)
_DIGITS = r"[-+−]?[.,]?[0-9](?:[0-9.,' \xa0\u202f]*[0-9])?"
_WITH_UNIT = re.compile(
    rf"\(?[-+−]?(?P<before>{_MONEY})?\s?{_DIGITS}(?P<blank>\s?)"
    rf"(?P<after>{_MONEY}|[%‰]|°?[^\W\d_]{{1,12}}(?:/[^\W\d_]{{1,6}})?[23²³]?|°)?\)?"
)
_ORDINALS = ("st", "nd", "rd", "th")
_BAND = re.compile(
    r"(?i)[<>≤≥]|\d\s*\+|\d\s*(-|\u2013|to)\s*\D?\d|more|less|over|under|above|below|plus"
)
_NO_VALUE = re.compile(
    r"(?i)unk(nown)?|missing|n\.?\s?[ad]\.?|not? .*|don.?t know|refused|tb[acd]|nil|error|\W+"
)
_CODE = re.compile(r"[A-Za-z].*\d.*|\d+-?[A-Z]{1,2}\d*")
#: What Java's Double.parseDouble takes, but for hexadecimal fractions.
_JAVA_NUMBER = r"^[+-]?(NaN|Infinity|([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?[fFdD]?)$"


def wekas_numbers(texts: Any) -> Floats | None:
    """The numbers, if Weka's CSV loader would take every one of the texts for one."""
    texts = pc.ascii_trim_whitespace(texts)
    if not pc.all(pc.match_substring_regex(texts, _JAVA_NUMBER), min_count=0).as_py():
        return None
    return read_numbers(pc.ascii_rtrim(texts, "fFdD"), ".")


def numbers_by_mark(
    column: TextColumn, kind: str | None, options: ReadOptions
) -> dict[str, Floats]:
    """The column as numbers, under each decimal mark that reads it. None does for labels."""
    if column.is_numeric:
        marks = ".," if column.values.type == pa.int64() else "."
        return dict.fromkeys(marks, read_numbers(column.values, "."))
    if kind not in (None, "numeric"):
        return {}
    trained_unit = options.trained_units.get(column.name.casefold())
    units = _units(column.sample, is_sure=bool(kind))
    unit = trained_unit or max(units, key=units.__getitem__, default=None)
    if unit == "%" and not trained_unit and column.name.casefold() in options.trained_types:
        unit = None  # training may have had 0.12 for 12%
    plain = sum(map(is_number, column.sample))
    if unit and not trained_unit and units[unit] < plain and not re.fullmatch(_MONEY, unit):
        unit = None
    if not (kind or unit or plain):
        return {}
    values = column.values
    if unit:
        values = _without_unit(values, unit, may_lack_it=bool(trained_unit))
    marks = options.decimal or ".,"
    likely = [mark for mark in marks if all(is_number(text, mark) for text in column.sample)]
    by_mark = {mark: read_numbers(values, mark) for mark in likely or marks}
    strays = {mark: np.isnan(cells) & column.is_value for mark, cells in by_mark.items()}
    best = min(strays, key=lambda mark: strays[mark].sum())
    if strays[best].any() and not _refuse_strays(column, by_mark[best], strays[best], kind, units):
        return {}
    column.unit = unit
    if unit and not trained_unit:
        column.say(f"is read as numbers, without the unit {shown(unit)}")
    if unit in ("$", "£") and "." in by_mark and not strays["."].any():
        return {".": by_mark["."]}
    return {mark: cells for mark, cells in by_mark.items() if (strays[mark] == strays[best]).all()}


def _units(sample: list[str], *, is_sure: bool) -> Counter[str]:
    """How often each unit occurs, in the singular."""
    units: Counter[str] = Counter()
    for found in filter(None, map(_WITH_UNIT.fullmatch, sample)):
        before, blank, after = found.group("before", "blank", "after")
        if bool(before) == bool(after) or after in _ORDINALS or is_number(found[0]):
            continue
        is_letter = after and not blank and len(after) == 1 and after.isupper()
        if is_sure or not is_letter or len(set(sample)) > 10:  # 4G and 5G are names
            units[before or re.sub(r"(?<=[a-z]{2})s$", "", after)] += 1
    return units


def _without_unit(texts: Any, unit: str, *, may_lack_it: bool) -> Any:
    """The numbers alone. One without the unit is null, as 300 beside 5k is on another scale."""
    is_money, escaped = bool(re.fullmatch(_MONEY, unit)), re.sub(r"([$.])", r"\\\1", unit)
    blank = r"[\s\p{Zs}]*"
    plural = "s?" if len(unit) > 1 else ""
    bare = pc.replace_substring_regex(texts, f"{blank}{escaped}{plural}(\\)?)$", r"\1")
    if is_money:
        bare = pc.replace_substring_regex(bare, rf"^(\(?[-+−]?){escaped}{blank}", r"\1")
        return pc.replace_substring_regex(bare, r"^\((.*)\)$", r"-\1")  # as accountants write
    is_known = pc.or_(pc.not_equal(bare, texts), pc.equal(texts, "0"))
    return bare if may_lack_it else pc.if_else(is_known, bare, None)


def _refuse_strays(
    column: TextColumn, cells: Floats, is_stray: Bools, kind: str | None, units: Counter[str]
) -> bool:
    """Refuse texts among numbers, or return False if they show the column to be labels."""
    words = pc.unique(column.texts.filter(is_stray)).to_pylist()
    numbers = np.unique(cells[~np.isnan(cells)])
    if kind is None and _are_labels(column, words, numbers, is_stray, units):
        return False
    if len(words) > MOST_STRAYS:
        problem = f"is not a number like the others, nor are {len(words) - 1:,} more"
        if len(units) > 1:
            problem += f", as the column has the units {listed(units, most=4)}"
        problem += f" (correct them, or for labels give {type_flag(column.name, 'nominal')})"
        column.note(
            words[0], problem, "" if kind else type_flag(column.name, "ignore"), refuses=True
        )
    else:
        labels = "" if kind else f"; for labels, give {type_flag(column.name, 'nominal')}"
        advice = labels if len(numbers) <= FEW_NUMBERS and _are_whole(numbers) else ""
        problem = f"is not a number like the others (correct it, or read it as missing{advice})"
        column.note(words[0], problem, missing_flags(words), refuses=True)
    return True


def _are_whole(numbers: Floats) -> bool:
    return bool((numbers == numbers.round()).all())


def _are_labels(
    column: TextColumn, words: list[str], numbers: Floats, is_stray: Bools, units: Counter[str]
) -> bool:
    """Whether numbers and words together are bands or codes, and no measurements with slips."""
    rows = column.counts[is_stray].sum()
    share, are_few = rows / column.counts[column.is_value].sum(), len(numbers) <= FEW_NUMBERS
    if are_few and (_are_whole(numbers) or any(map(_BAND.search, words))):
        is_rare = len(numbers) > 2 and (share <= 0.02 or rows == 1)
        are_slips = all(_NO_VALUE.fullmatch(w) or (is_rare and not _BAND.search(w)) for w in words)
        return bool(share >= 0.5 or not are_slips)
    codes = sum(bool(_CODE.fullmatch(word)) for word in words[:100])
    if len(words) > MOST_STRAYS and codes > len(words[:100]) / 2:
        return not units or _are_whole(numbers)  # 12A is a seat, but 1.2K a number
    have_units = units.total() >= 0.9 * len(column.sample)
    return bool(share >= 0.5 and (are_few or len(words) > 3) and not have_units)


def with_one_mark(
    column: TextColumn, by_mark: dict[str, Floats], decimal: str | None, separator: str | None
) -> Floats:
    """Choose between 1,234 as a decimal and as a thousand."""
    first, last = by_mark[min(by_mark)], by_mark[max(by_mark)]
    if first is last or not len(place := np.flatnonzero((first != last) & ~np.isnan(first))):
        return first
    text = column.texts[place[0]].as_py()
    has_point = bool(re.search(r"\d\.\d", text))
    if has_point and separator != ";" and decimal != ",":
        return by_mark["."]
    if decimal is None or (has_point and separator in (",", None)):
        either = f"could be {first[place[0]]:g} or {last[place[0]]:g}"
        flag = typed(["--decimal", decimal or ("," if separator == ";" else ".")])
        column.note(text, f"{either} (give the decimal mark with --decimal)", flag, refuses=True)
    return by_mark[decimal or "."]


def are_keys(column: TextColumn, cells: Floats, kind: str | None) -> bool:
    """Whether these are whole numbers too long for doubles. If only some are, note the rounding."""
    large = np.flatnonzero((cells >= LARGEST_EXACT_INTEGER) | (cells <= -LARGEST_EXACT_INTEGER))
    for place in large[np.isfinite(cells[large])][:100]:
        text = column.texts[place].as_py()
        if str(text).lstrip("+-").isdecimal() and int(text) != int(cells[place]):
            if kind is None and 2 * len(large) > column.is_value.sum():
                column.say(
                    "has whole numbers with too many digits for Weka, which are read as labels"
                )
                return True
            column.note(text, "is above 2^53, and is rounded")
            break
    return False
