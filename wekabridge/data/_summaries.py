"""What the columns of a table usually hold, in a form that gives none of its rows away."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal
from typing import Any

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge.data._attribute import Attribute
from wekabridge.data._dataset import Dataset, column_cells, feature_columns
from wekabridge.data._subsets import take_rows

MOST_SUMMARISED = 1000
_MOST_ROWS, _MOST_CELLS, _MOST_LABELS = 10_000, 250_000, 20
#: A label or a median that fewer rows stand behind could point at one of them.
_FEWEST_ROWS = 5
_DAY = Decimal(86_400_000)

_NAME_OF_TIME = re.compile(
    r"(?<![a-z])(date|time|timestamp|year|yr|quarter|season|month|week|day|period)(?![a-z])"
)
_LABEL_OF_TIME = re.compile(
    r"(?<!\d)(19|20)\d\d(?!\d)|\d+[-/.]\d+[-/.]\d|^(q[1-4]|spring|summer|autumn|fall|winter)$"
    r"|^(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)([a-z]*(ary|ber)|ch|il|e|y|ust)?\b"
)
#: Years, months as 202407, days as 20240731, and seconds or milliseconds since 1970.
_CALENDARS = ((1900, 2100), (190001, 210012), (19000101, 21001231), (9e8, 3e9), (9e11, 3e12))


@dataclass(frozen=True)
class ColumnSummary:
    """A column's cells, sorted into a few bins. All values are in Weka's coding."""

    #: The share of the rows in each bin. The last bin has the missing cells.
    shares: tuple[float, ...] = ()
    #: The median, or the commonest label. Text has none.
    typical: float | None = None
    #: Of numbers and dates: the ends of the range and the quartiles, rounded. There is a bin below
    #: the first, between each two, and above the last.
    edges: tuple[float, ...] = ()
    #: The common labels. Each has a bin, and all others share the next.
    labels: tuple[int, ...] = ()
    #: Whether it tells the time or counts the rows, so that later rows will have new values.
    moves_on: bool = False

    @classmethod
    def of(cls, attribute: Attribute, cells: Floats) -> ColumnSummary:
        known = cells[np.isfinite(cells)]
        if attribute.kind == "nominal":
            summary = _of_labels(attribute, known)
        elif attribute.kind in ("numeric", "date") and len(known) >= _FEWEST_ROWS:
            summary = _of_numbers(attribute, known)
        else:
            summary = cls()
        return replace(summary, shares=tuple(summary.shares_in(cells).round(4).tolist()))

    def shares_in(self, cells: Floats) -> Floats:
        """The share of these cells in each bin."""
        known = cells[~np.isnan(cells)]
        if self.edges:
            bins = np.searchsorted(self.edges, known) + (known == self.edges[0])
            counts = np.bincount(bins, minlength=len(self.edges) + 1)
        else:
            counts = np.array([np.count_nonzero(known == code) for code in self.labels])
            counts = np.append(counts, len(known) - counts.sum())
        shares: Floats = np.append(counts, len(cells) - len(known)) / len(cells)
        return shares

    def as_json(self) -> dict[str, Any]:
        return {
            "shares": self.shares,
            "typical": self.typical,
            "edges": self.edges,
            "labels": self.labels,
            "moves_on": self.moves_on,
        }

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> ColumnSummary:
        shares, edges, labels = (tuple(values[key]) for key in ("shares", "edges", "labels"))
        return cls(shares, values["typical"], edges, labels, values["moves_on"])


def sample_of(data: Dataset, rows: Ints | None = None, most: int = _MOST_ROWS) -> Dataset:
    """Enough of the rows to summarise, in their order. They are the same in every run."""
    rows = np.arange(len(data)) if rows is None else rows
    most = min(most, max(_MOST_CELLS // len(data.attributes), 1))
    if len(rows) > most:
        rows = np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
    return data if len(rows) == len(data) else take_rows(data, rows)


def summaries_of(data: Dataset) -> tuple[ColumnSummary, ...]:
    """One for each column but the class. A very wide table gets none."""
    if len(columns := feature_columns(data)) > MOST_SUMMARISED:
        return ()
    return tuple(ColumnSummary.of(data.attributes[i], column_cells(data, i)) for i in columns)


def typical_row(summaries: Sequence[ColumnSummary]) -> Floats:
    """The median or the commonest label of each column, and NaN where there is none."""
    return np.array([summary.typical for summary in summaries], dtype=float)


def cell_text(attribute: Attribute, cell: float) -> str:
    if attribute.labels:
        return attribute.labels[int(cell)]
    if attribute.kind == "date" and math.isfinite(cell):
        return str(np.datetime64(int(cell), "ms").astype("datetime64[D]"))
    return f"{cell:.10g}"


def _edges(ordered: Floats, *, are_dates: bool) -> tuple[float, ...]:
    """A thousandth of the values at each end, and at least two, play no part."""
    last = len(ordered) - 1
    cut = max(2, last // 1000)
    places = np.clip([0, last // 4, last // 2, 3 * last // 4, last], cut, last - cut)
    low, *inner, high = ordered[places].tolist()

    def rounded(value: float, mode: str) -> float:
        """To a day, or to two digits of the value, or of the spread if that is smaller."""
        if not 0 < (scale := min(abs(value), high - low)) < math.inf:
            return value
        step = _DAY if are_dates else Decimal(10) ** (math.floor(math.log10(scale)) - 1)
        return float((Decimal(repr(value)) / step).to_integral_value(mode) * step)

    quartiles = (rounded(value, ROUND_HALF_UP) for value in inner)
    return tuple(sorted([rounded(low, ROUND_FLOOR), *quartiles, rounded(high, ROUND_CEILING)]))


def _of_numbers(attribute: Attribute, known: Floats) -> ColumnSummary:
    ordered = np.sort(known)
    edges, last = _edges(ordered, are_dates=attribute.kind == "date"), len(known) - 1
    moves_on = (
        attribute.kind == "date"
        or _is_named_for_time(attribute)
        or any(first <= edges[0] and edges[-1] <= final for first, final in _CALENDARS)
        or (edges[1] < edges[3] and any(np.array_equal(known, o) for o in (ordered, ordered[::-1])))
    )
    median = float(ordered[last // 2] / 2 + ordered[(last + 1) // 2] / 2)
    return ColumnSummary(typical=median, edges=edges, moves_on=moves_on)


def _of_labels(attribute: Attribute, known: Floats) -> ColumnSummary:
    counts = np.bincount(known.astype(int))
    ranked = np.argsort(-counts, kind="stable")[:_MOST_LABELS]
    common = ranked[counts[ranked] >= _FEWEST_ROWS].tolist()
    texts = [attribute.labels[code].lower() for code in ranked]
    moves_on = (
        all(map(_LABEL_OF_TIME.search, texts))
        or (_is_named_for_time(attribute) and all(re.search(r"\d", text) for text in texts))
        or np.count_nonzero(counts == 1) > len(known) / 2  # as in a column of identifiers
    )
    typical = float(common[0]) if common else None
    return ColumnSummary(typical=typical, labels=tuple(common), moves_on=bool(moves_on))


def _is_named_for_time(attribute: Attribute) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", attribute.name).lower()
    return bool(_NAME_OF_TIME.search(words))
