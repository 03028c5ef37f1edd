"""Costs that differ from row to row, such as the amount of a missed fraud."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError, listed, shown, suggestion
from wekabridge._pickling import pickled
from wekabridge.data import Dataset, column_cells, column_names, find_column
from wekabridge.metrics._expressions import (
    GRAMMAR,
    column_numbers,
    computed,
    is_expression,
    with_columns_as,
    with_words_as,
)


@pickled
@dataclass(frozen=True)
class RowCosts:
    """A matrix with rows actual."""

    #: Weka's expressions, in which a1 is the first of ``columns``.
    cells: tuple[tuple[str, ...], ...]
    columns: tuple[str, ...]

    @classmethod
    def of(
        cls, cells: Sequence[Sequence[float | str]], data: Dataset, *, by_position: bool = False
    ) -> RowCosts:
        """A cell may name a column of ``data``, or give its position as Weka does."""
        used: dict[str, str] = {}

        def spell(word: str) -> str:
            name = data.attributes[_cost_column(word, data, by_position=by_position)].name
            return used.setdefault(name, f"a{len(used) + 1}")

        def expression(cell: float | str) -> str:
            if not isinstance(cell, str):
                return np.format_float_positional(cell, trim="-")
            is_name = not by_position and cell.casefold() in map(str.casefold, column_names(data))
            return checked_expression(spell(cell) if is_name else with_words_as(cell, spell), cell)

        return cls(tuple(tuple(map(expression, row)) for row in cells), tuple(used))

    def values_in(self, data: Dataset) -> Floats:
        """The cells of ``columns``, once every row has been found to give finite costs."""
        names = column_names(data)
        values = np.empty((len(data), len(self.columns)))
        for at, name in enumerate(self.columns):
            values[:, at] = column_cells(data, find_column(name, names))
        is_finite = np.ones(len(data), dtype=bool)
        for cell in set(chain(*self.cells)):
            is_finite &= np.isfinite(_amounts(cell, values))
        if len(lacking := np.flatnonzero(~is_finite)):
            raise InputError(
                f"The costs come from {listed(self.columns)}, and {len(lacking):,} row(s) give no "
                f"finite cost, the first being row {lacking[0] + 1}. Fill in their missing values, "
                "or leave those rows out."
            )
        return values

    def of_class(self, actual: int, values: Floats) -> Floats:
        """What each decision would cost for each row of ``values``, if it were of this class."""
        amounts = {cell: _amounts(cell, values) for cell in set(self.cells[actual])}
        cells = np.array(np.broadcast_arrays(*map(amounts.__getitem__, self.cells[actual])), float)
        return np.broadcast_to(cells.T, (len(values), len(self.cells)))

    def named(self) -> list[list[str]]:
        """The cells as people read them."""
        return self._spelled(self.columns)

    def numbered(self, names: Sequence[str]) -> list[list[str]]:
        """The cells as Weka reads them, on a table with these columns."""
        return self._spelled([f"a{names.index(name) + 1}" for name in self.columns])

    def _spelled(self, words: Sequence[str]) -> list[list[str]]:
        return [[with_columns_as(c, lambda n: words[n - 1]) for c in row] for row in self.cells]


Costs = Floats | RowCosts


def _amounts(cell: str, values: Floats) -> Any:
    """One for each row, or a single number if the cell names no column."""
    return computed(cell, lambda number: values[:, number - 1])


def checked_expression(expression: str, typed: str) -> str:
    if not is_expression(expression):
        raise InputError(
            f"The cost {shown(typed)} is not a finite number, nor a sum over columns such as "
            f"0.8*a5. Such a sum may hold {GRAMMAR}."
        )
    return expression


def _cost_column(word: str, data: Dataset, *, by_position: bool) -> int:
    names, numbers = column_names(data), column_numbers(word)
    is_position = len(numbers) == 1 and word[1:].isdecimal() and numbers[0] <= len(names)
    folded = list(map(str.casefold, names))
    if word.casefold() in folded and not by_position:
        index = find_column(word, names)
        if is_position and numbers[0] != index + 1:
            raise InputError(
                f"The cost {shown(word)} could be the column of that name, or column {numbers[0]} "
                f"as Weka counts, which is {shown(names[numbers[0] - 1])}. Rename the column."
            )
    elif is_position:
        index = numbers[0] - 1
    else:
        raise InputError(
            f"The cost {shown(word)} is not a finite number, nor one of the {len(names)} columns "
            f"that are loaded.{suggestion(word, names)}"
        )
    if index == data.target_index or data.attributes[index].kind != "numeric":
        raise InputError(
            f"The cost {shown(word)} stands for the column {shown(names[index])}, which does not "
            "hold amounts. Name a numeric column."
        )
    return index


def costs_of_class(costs: Costs, actual: int, values: Floats | None, size: int) -> Floats:
    """A row of the matrix for each of ``size`` rows, whose amounts are ``values``.

    Whole matrices for all the rows would take memory for the square of the classes.
    """
    if not isinstance(costs, RowCosts):
        return np.broadcast_to(costs[actual], (size, len(costs)))
    if values is None and costs.columns:
        raise InputError(f"These predictions do not hold the costs in {listed(costs.columns)}.")
    return costs.of_class(actual, np.empty((size, 0)) if values is None else values)


def decide_by_cost(scores: Floats, costs: Costs, values: Floats | None) -> Ints:
    """The first class of least expected cost, summed in Weka's order."""
    expected = np.zeros_like(scores)
    for actual in range(scores.shape[1]):
        expected += scores[:, actual, None] * costs_of_class(costs, actual, values, len(scores))
    return np.asarray(expected.argmin(axis=1), np.int32)


def cost_columns(costs: Costs | None) -> tuple[str, ...]:
    return costs.columns if isinstance(costs, RowCosts) else ()


def cost_values(costs: Costs | None, data: Dataset) -> Floats | None:
    return costs.values_in(data) if isinstance(costs, RowCosts) else None


def cost_cells(costs: Costs) -> list[list[Any]]:
    """Numbers, and texts where a cost comes from a column."""
    if not isinstance(costs, RowCosts):
        return list(costs.tolist())
    return [
        [
            text if column_numbers(cell) else float(computed(cell, float))
            for cell, text in zip(*rows, strict=True)
        ]
        for rows in zip(costs.cells, costs.named(), strict=True)
    ]


def costs_as_json(costs: Costs | None) -> Any:
    if isinstance(costs, RowCosts):
        return {"cells": list(map(list, costs.cells)), "columns": list(costs.columns)}
    return None if costs is None else costs.tolist()


def costs_from_json(values: Any) -> Costs | None:
    if isinstance(values, dict):
        return RowCosts(tuple(map(tuple, values["cells"])), tuple(values["columns"]))
    return None if values is None else np.array(values, dtype=float)
