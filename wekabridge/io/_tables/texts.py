"""The text of cells: gaps, quotes, and numbers as people write them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wekabridge._arrays import Bools, Floats, Ints
from wekabridge._errors import shown
from wekabridge.data import ColumnNote
from wekabridge.io._arff.tokens import tokenize
from wekabridge.io._formulas import guard_formula, unguard_formula

#: What stands for a missing value, in any letter case: among labels, and among numbers or dates.
LABEL_GAPS = frozenset(["", "?", "na", "n/a", "#n/a", "nan", "null", "<null>"])
NUMBER_GAPS = LABEL_GAPS.union("none - -- . -nan nat #div/0! #value! #num! #ref! #name?".split())
#: A value in single quotes, with the escapes that Weka writes.
WEKA_QUOTED = r"""'(?:[^'"\\\r\n]|\\[\\'"%tnr])*'"""

_NUMBER = {
    mark: rf"^[+-]?(?:(?:(?:[1-9][0-9]{{0,2}}(?:[{grouping} '][0-9]{{3}})+|[0-9]+)"
    rf"(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][+-]?[0-9]+)?|(?i:inf|infinity))$"
    for mark, grouping in (".,", ",.")
}
_MATCH_NUMBER = {mark: re.compile(pattern, re.ASCII).fullmatch for mark, pattern in _NUMBER.items()}


def plain_text(cell: str) -> str:
    """A cell without the single quotes that Weka writes, or the guard against formulas."""
    text = cell.strip()
    if len(text) > 1 and text[0] == text[-1] == "'":
        if re.fullmatch(WEKA_QUOTED, text) and re.search(r"[ ,\\{}]", text):
            return str(tokenize(text)[0])
        if guard_formula(text[1:-1]) == text[1:-1]:
            return text[1:-1].replace("\\'", "'")
    return unguard_formula(text)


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


class TextColumn:
    """A column's texts, and what was found in them. Texts that repeat a lot are held once."""

    def __init__(self, name: str, cells: Any, lines: Ints, gaps: Collection[str]) -> None:
        self.name, self.lines = name, lines
        self.notes: list[ColumnNote] = []
        self.date_format: str | None = None
        #: Indexing anything that is known of each text with this gives it for each row.
        self.rows: Any = slice(None)
        #: Whether Arrow has read the cells as numbers already.
        self.is_numeric = cells.type != pa.string()
        if not self.is_numeric and len(pc.unique(cells[:2000])) < 1000:
            coded = cells.dictionary_encode().combine_chunks()
            cells, self.rows = pa.chunked_array([coded.dictionary]), np.asarray(coded.indices)
        self.texts = cells.combine_chunks() if self.is_numeric else _plain_texts(cells)
        #: The texts as candidates for numbers or dates, and about 50 of them, evenly spread.
        self.values = self.texts if self.is_numeric else self.without(gaps)
        present = self.values.drop_null()
        self.sample: list[str] = present[:: len(present) // 50 + 1].to_pylist()

    @cached_property
    def is_value(self) -> Bools:
        return np.asarray(self.values.is_valid())

    def without(self, gaps: Collection[str]) -> Any:
        """The texts, with null for each gap."""
        lower = pc.ascii_lower if "".join(gaps).isascii() else pc.utf8_lower
        is_gap = pc.is_in(lower(self.texts), pa.array(gaps, pa.string()))
        return pc.if_else(is_gap, None, self.texts) if pc.any(is_gap).as_py() else self.texts

    def note(self, text: str, problem: str, flag: str = "", *, refuses: bool = False) -> None:
        line = self.lines[np.argmax(np.asarray(pc.equal(self.texts, text))[self.rows])]
        problem = f"has {shown(text)} on line {line}, which {problem}"
        self.notes.append(ColumnNote(self.name, problem, flag, refuses))


def _plain_texts(cells: Any) -> Any:
    texts = pc.utf8_trim_whitespace(cells)
    if not pc.any(pc.starts_with(texts, "'")).as_py() and pc.all(pc.string_is_ascii(texts)).as_py():
        return texts
    # An accent may be stored with its letter or after it; the first such spelling serves both.
    first: dict[str, str] = {}
    plain = map(plain_text, texts.to_pylist())
    spelled = [first.setdefault(unicodedata.normalize("NFC", text), text) for text in plain]
    return pa.chunked_array([spelled], pa.string())
