"""How a batch of new rows differs from the summaries of a model's training rows."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wekabridge._arrays import Floats
from wekabridge._errors import listed, shown
from wekabridge.data._align import column_positions
from wekabridge.data._attribute import Attribute
from wekabridge.data._dataset import Dataset, column_cells, column_names
from wekabridge.data._summaries import ColumnSummary, cell_text, sample_of

#: A smaller batch may well be a few odd cases, and is never judged.
_FEWEST_ROWS = 30
#: Chance gives a difference of this much surprise about once in a billion times.
_SURPRISE = 21
#: The share of the rows that would have to change their bin, for a shift to be worth a line.
_NOTABLE_SHIFT = 0.2


class Drift(NamedTuple):
    #: A sentence for each column that the model can no longer use.
    broken: Sequence[str] = ()
    #: The names of the other columns whose values have shifted, the most shifted first.
    shifted: Sequence[str] = ()

    @property
    def shift_note(self) -> str:
        if not self.shifted:
            return ""
        return f"The values of {listed(self.shifted, most=5)} have shifted since training."


def drift_of(
    given: Dataset, features: Dataset, summaries: Sequence[ColumnSummary], trained: int
) -> Drift:
    """``features`` are the ``given`` rows, aligned. The summaries are of ``trained`` rows."""
    if len(features) < _FEWEST_ROWS or not summaries:
        return Drift()
    sample, broken, shifts = sample_of(features), [], {}
    for index, (attribute, usual) in enumerate(zip(features.attributes, summaries, strict=True)):
        column = _Column(attribute, column_cells(sample, index), usual, trained)
        if column.is_empty():
            fault = column.why_empty(_labels_given(given, attribute.name))
        else:
            fault = column.out_of_range()
        if fault:
            broken.append(f"Column {shown(attribute.name)} {fault}.")
        elif shift := column.shift():
            shifts[attribute.name] = shift
    return Drift(broken, sorted(shifts, key=lambda name: -shifts[name]))


class _Column:
    """A column of the batch, beside its summary."""

    def __init__(
        self, attribute: Attribute, cells: Floats, usual: ColumnSummary, trained: int
    ) -> None:
        self.attribute, self.usual, self.trained = attribute, usual, trained
        self.size, self.known = len(cells), cells[~np.isnan(cells)]
        self.now, self.then = usual.shares_in(cells), np.array(usual.shares)

    def is_empty(self) -> bool:
        now, then = self.now[-1], self.then[-1]
        return bool(now >= 0.99 and then <= 0.9 and _has_risen(now, self.size, then, self.trained))

    def why_empty(self, labels: list[str]) -> str:
        """``labels`` are those that it had before unknown ones were made missing."""
        if labels and self.attribute.kind == "nominal":
            if self.usual.moves_on:
                return ""
            common = [self.attribute.labels[code] for code in self.usual.labels]
            state = "has no" if not len(self.known) else "has hardly any"
            return (
                f"{state} known label: it has {listed(labels, most=3)}, where training had "
                f"{listed(common or self.attribute.labels, most=3)}"
            )
        values = f", from {self._range(self.usual.edges)}" if self.usual.edges else ""
        return (
            f"is {'almost ' if len(self.known) else ''}empty, where {1 - self.then[-1]:.0%} of the "
            f"training rows had a value{values}"
        )

    def out_of_range(self) -> str:
        if not self.usual.edges or len(self.known) < _FEWEST_ROWS or self._has_moved_on():
            return ""
        now, then = ((s[0] + s[-2]) / s[:-1].sum() for s in (self.now, self.then))
        trained = self.trained * (1 - self.then[-1])
        if now <= 0.5 or not _has_risen(now, len(self.known), then, trained):
            return ""
        return (
            f"runs from {self._range([self.known.min(), self.known.max()])}, and {now:.0%} of its "
            f"values lie outside its training range of about {self._range(self.usual.edges)}"
        )

    def shift(self) -> float:
        """The total variation distance of the bins, or 0 if it is small or may be chance."""
        grown = self.now > self.then
        now, then = self.now[grown].sum(), self.then[grown].sum()
        is_notable = now - then >= _NOTABLE_SHIFT and not self._has_moved_on()
        return now - then if is_notable and _has_risen(now, self.size, then, self.trained) else 0

    def _has_moved_on(self) -> bool:
        """A clock or a counter may go on from where it was, but not leap as a new unit does."""
        if not self.usual.moves_on:
            return False
        if self.attribute.kind != "numeric" or not self.usual.edges or not len(self.known):
            return True
        low, *_, high = self.usual.edges
        reach = max(3 * (high - low), abs(high) / 10, 12)
        return bool(low - reach <= np.median(self.known) <= high + reach)

    def _range(self, values: Sequence[float]) -> str:
        return " to ".join(cell_text(self.attribute, values[end]) for end in (0, -1))


def _has_risen(now: float, size: float, then: float, trained: float) -> bool:
    """Whether a share of ``size`` rows is beyond chance above that of ``trained`` rows.

    This is Chernoff's bound, for a number of rows that allows for the error of both shares.
    """
    then = (then * trained + 1) / (trained + 2)  # so that what was never seen is still possible
    divergence = sum(p * math.log(p / q) for p, q in ((now, then), (1 - now, 1 - then)) if p > 0)
    return now > then and divergence * size * trained / (size + trained) > _SURPRISE


def _labels_given(given: Dataset, name: str) -> list[str]:
    (index,) = column_positions([name], column_names(given))
    attribute, cells = given.attributes[index], column_cells(given, index)
    known = cells[~np.isnan(cells)]
    if len(known) < len(cells) / 2:
        return []
    return [cell_text(attribute, cell) for cell in np.unique(known)]
