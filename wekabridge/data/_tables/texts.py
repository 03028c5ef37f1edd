"""The text of cells: gaps, quotes, and numbers as people write them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.compute as pc

from wekabridge._arrays import Floats
from wekabridge._errors import shown
from wekabridge.data._losses import guard_formula, unguard_formula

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


def plain_text(cell: str) -> str:
    """A cell without the single quotes that Weka writes, or the guard against formulas."""
    text = cell.strip()
    if len(text) > 1 and text[0] == text[-1] == "'" and guard_formula(text[1:-1]) == text[1:-1]:
        return text[1:-1].replace("\\'", "'")
    return unguard_formula(text)


def read_number(text: str, decimal: str) -> float | None:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    if not _NUMBER[decimal].fullmatch(text):
        return None
    return float(re.sub("[., ']", lambda mark: "." if mark.group() == decimal else "", text))


def likeness(label: str) -> str:
    """What labels have in common that were probably meant as one."""
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".\0")


def is_number(text: str) -> bool:
    return any(read_number(text, decimal) is not None for decimal in ".,")


@dataclass
class TextColumn:
    name: str
    texts: Any
    lines: list[int]
    path: Path


class Distinct:
    """A column as its distinct texts, in order of appearance."""

    def __init__(self, column: TextColumn) -> None:
        self.column = column
        raw = pc.unique(column.texts)
        self.indices = pc.index_in(column.texts, raw).to_numpy()
        # An accent may be stored with its letter or after it; the first such spelling serves both.
        spellings: dict[str, str] = {}
        self.texts = [
            spellings.setdefault(unicodedata.normalize("NFC", text), text)
            for text in map(plain_text, raw.to_pylist())
        ]

    def present(self, gaps: Collection[str]) -> list[str]:
        return list(dict.fromkeys(text for text in self.texts if text.casefold() not in gaps))

    def cells(self, values: dict[str, Any]) -> Floats:
        by_text = np.array([values.get(text, np.nan) for text in self.texts], dtype=float)
        return np.asarray(by_text[self.indices])

    def at(self, text: str) -> str:
        line = self.column.lines[np.argmax(self.indices == self.texts.index(text))]
        return f"{self.column.path}, line {line}, column {shown(self.column.name)}: {shown(text)}"
