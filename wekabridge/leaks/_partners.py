"""The partner test, which shows that some key gives a row's class away.

The key gives each examined row a partner, such as another row of the same patient. A control gives
it a rival, such as the most similar row of another patient. The leak is shown if partners have the
row's class far more often than rivals do.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge.data import Dataset, class_codes, column_cells, take_rows

_EXAMINED_ROWS = 1000
#: A smaller class has less say than the others, in proportion to its rows.
_FULL_CLASS = 20
#: The highest gain that was seen on an honest table is 0.13, and the lowest on a leaky one 0.18.
_LEAST_GAIN = 0.15
_LEAST_STANDARD_ERRORS = 4
#: Similar rows are sought among this many, so that a larger table takes no longer.
_SEARCHED_ROWS = 30_000
_MOST_LABELS = 50
#: Coordinates are whole numbers up to this, so that distances and their ties are exact.
_SCALE = 256
_BLOCK = 250
_TRIES = 8
NO_ROW = -1


class Partners:
    """The examined rows of a table, and ways to give each a partner or a rival.

    Rows of one side never meet as training row and test row, and side -1 is never tested. By
    default any row may meet any other. Each way gives a row number or NO_ROW for each of ``rows``.
    """

    def __init__(self, data: Dataset, sides: Ints | None = None) -> None:
        self.data, self.codes = data, class_codes(data)
        self.sides = np.arange(len(data)) if sides is None else sides
        scramble = np.random.RandomState(0).permutation(len(data))
        #: The rows that have a class, in the order that settles every sample and tie.
        self.order = scramble[self.codes[scramble] >= 0]
        tested = self.order[self.sides[self.order] >= 0]
        counts = np.bincount(self.codes[tested], minlength=1)
        most = max(1, _EXAMINED_ROWS // max(1, int(np.count_nonzero(counts))))
        by_class = tested[np.argsort(self.codes[tested].astype(np.int16), kind="stable")]
        self.rows = np.concatenate([own[:most] for own in np.split(by_class, counts.cumsum()[:-1])])
        sizes = counts[self.codes[self.rows]]
        weights = np.minimum(1, sizes / _FULL_CLASS) / np.minimum(sizes, most)
        self._weights = weights / (weights.sum() or 1)
        self._chance = np.bincount(self.codes[self.order])[self.codes[self.rows]] / len(self.order)

    def is_shown(self, partners: Ints, *rivals: Callable[[], Ints]) -> bool:
        """Whether the partners beat every rival. A rival is sought only while that is open."""
        has_partner, is_right = partners != NO_ROW, self._is_right(partners)
        if self._weights @ (has_partner * (is_right - self._chance)) < _LEAST_GAIN * 2 / 3:
            return False
        for find in rivals:
            rival = find()
            wins = self._weights * (is_right - self._is_right(rival))
            wins[~has_partner | (rival == NO_ROW)] = 0
            if wins.sum() < max(_LEAST_GAIN, _LEAST_STANDARD_ERRORS * np.linalg.norm(wins)):
                return False
        return True

    def _is_right(self, others: Ints) -> Floats:
        return np.asarray(self.codes[others] == self.codes[self.rows], dtype=float)

    def sorted_by(self, keys: Floats | Ints) -> Sorted:
        return Sorted(self, keys)

    def first_that_meets(self, candidates: Iterable[Ints]) -> Ints:
        """For each examined row, the first candidate that a test could train on."""
        found = np.full(len(self.rows), NO_ROW)
        for rows in candidates:
            meets = (
                (found == NO_ROW) & (rows != NO_ROW) & (self.sides[rows] != self.sides[self.rows])
            )
            found[meets] = rows[meets]
        return found

    def nearest(
        self, columns: Sequence[int], outside: Floats | Ints | None = None, also: Ints | None = None
    ) -> Ints:
        """The most similar row by these columns, among those with another value of ``outside``.

        ``also`` are rows that the search must include.
        """
        extra = self.rows if also is None else np.append(self.rows, also[also != NO_ROW])
        searched = self.order[:_SEARCHED_ROWS]
        searched = np.append(searched, np.setdiff1d(extra, searched))
        points = _coordinates(take_rows(self.data, searched), columns)
        by_number = np.argsort(searched)
        own = points[by_number[np.searchsorted(searched, self.rows, sorter=by_number)]]
        lengths, found = (points * points).sum(axis=1), []
        for start in range(0, len(self.rows), _BLOCK):
            rows, products = (
                self.rows[start : start + _BLOCK],
                own[start : start + _BLOCK] @ points.T,
            )
            distances = lengths - 2 * (products.toarray() if self.data.is_sparse else products)
            for keys in (self.sides,) if outside is None else (self.sides, outside):
                distances[keys[rows, None] == keys[searched]] = np.inf
            best = distances.argmin(axis=1)
            is_found = np.isfinite(distances[np.arange(len(rows)), best])
            found.append(np.where(is_found, searched[best], NO_ROW))
        return np.concatenate(found)


class Sorted:
    """The rows in the order of a key. Those whose key is missing are left out."""

    def __init__(self, partners: Partners, keys: Floats | Ints) -> None:
        self._partners = partners
        known = partners.order[~np.isnan(keys[partners.order])]
        self._order = known[_stable_order(keys[known])]
        self._keys = keys[self._order]
        places = np.full(len(keys), NO_ROW)
        places[self._order] = np.arange(len(known))
        self._places, own = places[partners.rows], keys[partners.rows]
        #: Where the rows with each examined row's key begin and end.
        self._starts, self._ends = (np.searchsorted(self._keys, own, s) for s in ("left", "right"))

    @property
    def group_sizes(self) -> Ints:
        """How many rows have each examined row's key."""
        return np.asarray(self._ends - self._starts)

    @property
    def distinct(self) -> int:
        return int(np.count_nonzero(np.diff(self._keys))) + 1

    def mates(self) -> Ints:
        """Another row with the same key."""
        within, sizes = self._places - self._starts, np.maximum(self.group_sizes, 1)
        return self._first(self._starts + (within + step) % sizes for step in range(1, _TRIES))

    def rows_away(self, distance: int) -> Ints:
        """The row that is so many places before or after, or one more if folds alternate so."""
        signs = np.where(self._places % 2, 1, -1)
        steps = (distance, -distance, distance + 1, -distance - 1)
        return self._first(self._places + signs * step for step in steps)

    def next_keys(self) -> Ints:
        """A row with the next higher or lower key."""
        is_up = self._places % 2 == 0
        above, below = self._ends, self._starts - 1
        return self._first([np.where(is_up, above, below), np.where(is_up, below, above)])

    def _first(self, candidates: Iterable[Ints]) -> Ints:
        def rows_at(places: Ints) -> Ints:
            exists = (self._places != NO_ROW) & (places >= 0) & (places < len(self._order))
            return (
                np.where(exists, self._order[places * exists], NO_ROW)
                if exists.any()
                else np.full(len(places), NO_ROW)
            )

        return self._partners.first_that_meets(map(rows_at, candidates))


def _stable_order(keys: Floats | Ints) -> Ints:
    """For whole numbers, sorting one combined number is several times as fast as a stable sort."""
    count = len(keys)
    if count and (keys == np.round(keys)).all() and float(np.ptp(keys)) * count < 2**62:
        combined = (keys - keys.min()).astype(np.int64) * count + np.arange(count)
        return np.asarray(np.sort(combined) % count)
    return np.argsort(keys, kind="stable")


def _coordinates(data: Dataset, columns: Sequence[int]) -> Any:
    """Numbers as ranks, with missing ones in the middle, and labels as indicators of one half."""
    if data.is_sparse:
        points = data.values[:, list(columns)]
        points.data = np.nan_to_num(points.data, posinf=0, neginf=0)
        largest = abs(points).max(axis=0).toarray().ravel() if len(columns) else np.ones(0)
        points.data /= np.where(largest > 0, largest, 1)[points.indices]
        return points
    parts = [np.zeros((len(data), 1), np.float32)]
    for index in columns:
        attribute, cells = data.attributes[index], column_cells(data, index)
        if attribute.kind in ("numeric", "date"):
            known = np.sort(cells[~np.isnan(cells)])
            ranks = np.searchsorted(known, cells, "left") + np.searchsorted(known, cells, "right")
            scaled = np.where(np.isnan(cells), 0.5, ranks / max(1, 2 * len(known)))
            parts.append(np.round(_SCALE * scaled).astype(np.float32)[:, None])
        elif attribute.kind == "nominal" and len(attribute.labels) <= _MOST_LABELS:
            is_label = cells[:, None] == np.arange(len(attribute.labels))
            parts.append(is_label * np.float32(_SCALE // 2))
    return np.hstack(parts)
