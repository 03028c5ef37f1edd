"""The text of cells: gaps, quotes, and numbers as people write them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wekabridge._arrays import Bools, Floats, Ints
from wekabridge._errors import shown
from wekabridge._shell import typed
from wekabridge.data._attribute import LABEL_GAPS
from wekabridge.data._origin import ColumnNote
from wekabridge.data._read_options import ReadOptions

#: What stands for a missing value among numbers or dates, in any letter case.
NUMBER_GAPS = LABEL_GAPS.union(
    "none - -- \u2013 \u2014 . -nan nat #div/0! #value! #num! #ref! #name?".split()
)
#: Up to so many different texts among numbers or dates are offered as marks of missing values.
MOST_STRAYS = 10

_NUMBER = {
    mark: rf"^[+-]?(?:(?:(?:[1-9][0-9]{{0,2}}(?:[{grouping} '][0-9]{{3}})+|[0-9]+)"
    rf"(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][+-]?[0-9]+)?|(?i:inf|infinity))$"
    for mark, grouping in (".,", ",.")
}
_MATCH_NUMBER = {mark: re.compile(pattern, re.ASCII).fullmatch for mark, pattern in _NUMBER.items()}


def is_number(text: str, marks: str = ".,") -> bool:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    return bool(_MATCH_NUMBER[marks[0]](text) or _MATCH_NUMBER[marks[-1]](text))


def read_numbers(texts: Any, mark: str) -> Floats:
    """An Arrow array of texts as numbers with this decimal mark, and NaN where they are none."""
    with suppress(pa.ArrowInvalid):
        if mark == "." or not pc.any(pc.match_substring(texts, ".")).as_py():
            return _floats(texts if mark == "." else pc.replace_substring(texts, ",", "."))
    texts = pc.replace_substring(pc.utf8_normalize(texts, "NFKC"), "−", "-")
    texts = pc.if_else(pc.match_substring_regex(texts, _NUMBER[mark]), texts, None)
    texts = pc.replace_substring_regex(texts, "[., ']".replace(mark, ""), "")
    return _floats(pc.replace_substring(texts, mark, "."))


def _floats(array: Any) -> Floats:
    return np.asarray(array.cast(pa.float64(), safe=False))


def missing_flags(texts: Iterable[str]) -> str:
    return typed(word for text in texts for word in ("--missing", text))


def label_gaps(options: ReadOptions) -> Collection[str]:
    if options.missing is not None:
        return {"", *map(str.lower, options.missing)}
    return {"", "?"} if options.as_is else LABEL_GAPS


class TextColumn:
    """A column's texts, and what was found in them. Texts that repeat a lot are held once.

    ``lines`` has each row's number in its source, which calls it a ``place``.
    """

    def __init__(
        self,
        name: str,
        cells: Any,
        lines: Ints,
        options: ReadOptions,
        place: str = "line",
        unquoted: Callable[[Any], Any] = lambda texts: texts,
    ) -> None:
        self.name, self.lines, self.place = name, lines, place
        self.notes: list[ColumnNote] = []
        self.date_format: str | None = None
        self.unit: str | None = None
        #: The texts that were read as missing labels.
        self.gaps: list[str] = []
        #: Whether its labels are in an order of appearance that sorting would change.
        self.is_unsorted = False
        #: Indexing anything that is known of each text with this gives it for each row.
        self.rows: Any = slice(None)
        #: Whether Arrow has read the cells as numbers already.
        self.is_numeric = cells.type != pa.string()
        if self.is_numeric:
            self.texts = self.values = cells.combine_chunks()
        else:
            if len(pc.unique(cells[:2000])) < 1000:
                coded = cells.dictionary_encode().combine_chunks()
                cells, self.rows = pa.chunked_array([coded.dictionary]), np.asarray(coded.indices)
            if options.as_is:
                self.texts = unquoted(cells)
            else:
                self.texts = _with_one_spelling(unquoted(pc.utf8_trim_whitespace(cells)))
            #: The texts as candidates for numbers or dates.
            self.values = self.without({*NUMBER_GAPS, *label_gaps(options)})
        present = self.values.drop_null()
        #: About 50 of them, evenly spread.
        self.sample: list[str] = present[:: len(present) // 50 + 1].to_pylist()

    @cached_property
    def is_value(self) -> Bools:
        return np.asarray(self.values.is_valid())

    @cached_property
    def counts(self) -> Ints:
        """The number of rows that each text stands for."""
        size = len(self.texts)
        return np.bincount(np.arange(size)[self.rows], minlength=size)

    def without(self, gaps: Collection[str]) -> Any:
        """The texts, with null for each gap."""
        is_ascii = not any(letter.isalpha() and not letter.isascii() for letter in "".join(gaps))
        lower = pc.ascii_lower if is_ascii else pc.utf8_lower
        is_gap = pc.is_in(lower(self.texts), pa.array(gaps, pa.string()))
        return pc.if_else(is_gap, None, self.texts) if pc.any(is_gap).as_py() else self.texts

    def has(self, text: str) -> bool:
        return not self.is_numeric and bool(pc.any(pc.equal(self.texts, text)).as_py())

    def note(self, text: str, problem: str, flag: str = "", *, refuses: bool = False) -> None:
        line = self.lines[np.argmax(np.asarray(pc.equal(self.texts, text))[self.rows])]
        problem = f"has {shown(text)} {where(self.place, line)}, which {problem}"
        self.notes.append(ColumnNote(self.name, problem, flag, refuses))

    def say(self, done: str) -> None:
        self.notes.append(ColumnNote(self.name, done, ""))


def where(place: str, number: int) -> str:
    return f"{'on' if place == 'line' else 'in'} {place} {number}"


def _with_one_spelling(texts: Any) -> Any:
    """An accent may be stored with its letter or after it; the first such spelling serves both."""
    if pc.all(pc.string_is_ascii(texts), min_count=0).as_py():
        return texts
    first: dict[str, str] = {}
    spelled = [first.setdefault(unicodedata.normalize("NFC", t), t) for t in texts.to_pylist()]
    return pa.chunked_array([spelled], pa.string())
