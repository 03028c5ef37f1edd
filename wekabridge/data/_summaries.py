"""What the columns of a table usually hold, in a form that gives none of its rows away."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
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

_NAME_OF_TIME = re.compile(
    r"(?<![a-z])(date|time|timestamp|year|yr|quarter|season|month|week|day|period)(?![a-z])"
)
_LABEL_OF_TIME = re.compile(
    r"(?<!\d)(19|20)\d\d(?!\d)|\d+[-/.]\d+[-/.]\d|^q[1-4]$"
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
    #: Of numbers and dates: the rounded percentiles 1, 25, 50, 75 and 99. There is a bin below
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
        return np.append(counts, len(cells) - len(known)) / len(cells)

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


def sample_of(data: Dataset, rows: Ints | None = None) -> Dataset:
    """Enough of the rows to summarise, in their order. They are the same in every run."""
    rows = np.arange(len(data)) if rows is None else rows
    most = min(_MOST_ROWS, max(_MOST_CELLS // len(data.attributes), 1))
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


def rounded_percentiles(ordered: Floats) -> tuple[float, ...]:
    """The edges of a summary. The two smallest and the two largest values are never used."""
    last = len(ordered) - 1
    cut = min(max(2, last // 100), last // 2)
    places = np.clip([0, last // 4, last // 2, 3 * last // 4, last], cut, last - cut)
    low, *inner, high = ordered[places].tolist()
    if not 1e-300 < (spread := high - low or abs(high)) < 1e300:
        return (low, *inner, high)
    digits = 1 - math.floor(math.log10(spread))
    step = 10.0**-digits
    first, final = round(low, digits), round(high, digits)
    first, final = first - step * (first > low), final + step * (final < high)
    return tuple(round(edge, digits) for edge in (first, *inner, final))


def _of_numbers(attribute: Attribute, known: Floats) -> ColumnSummary:
    ordered = np.sort(known)
    edges, last = rounded_percentiles(ordered), len(known) - 1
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
    moves_on = (
        _is_named_for_time(attribute)
        or np.count_nonzero(counts == 1) > len(known) / 2  # as in a column of identifiers
        or all(_LABEL_OF_TIME.search(attribute.labels[code].lower()) for code in ranked)
    )
    typical = float(common[0]) if common else None
    return ColumnSummary(typical=typical, labels=tuple(common), moves_on=bool(moves_on))


def _is_named_for_time(attribute: Attribute) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", attribute.name).lower()
    return bool(_NAME_OF_TIME.search(words))
