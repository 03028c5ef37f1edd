"""Every way of stating costs, turned into one matrix: rows actual, columns predicted."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from wekabridge._arrays import Floats
from wekabridge._errors import InputError, listed, shown, suggestion
from wekabridge._files import read_text
from wekabridge.data import find_label, format_number

_FORMS = "Give 'balanced', 'label=5', a matrix such as '[0 1; 5 0]', or a .cost file."


def is_bare_matrix(costs: Any) -> bool:
    """Whether the costs have no labels, so that their meaning depends on the class order."""
    return isinstance(_parsed(costs), list)


def cost_matrix(costs: Any, classes: Sequence[Any], sizes: Floats) -> Floats:
    """``sizes`` is the weight of each class, which "balanced" needs."""
    parsed = _parsed(costs)
    if isinstance(parsed, list):
        return checked_matrix(parsed, classes)
    if isinstance(parsed, str):
        parsed = {c: sizes.max() / size for c, size in zip(classes, sizes, strict=True) if size}
    matrix = 1 - np.eye(len(classes))
    # Whole rows first, so that a cost for one pair overrides its row's.
    for key, cost in sorted(parsed.items(), key=lambda item: isinstance(item[0], tuple)):
        if isinstance(key, tuple) and len(key) == 2:
            matrix[find_label(key[0], classes), find_label(key[1], classes)] = _cost(cost)
        else:
            row = find_label(key, classes)
            matrix[row] = np.where(np.arange(len(classes)) == row, 0, _cost(cost))
    return matrix


def checked_matrix(rows: list[Any], classes: Sequence[Any] | None) -> Floats:
    """Without ``classes``, any square matrix will do."""
    for number, row in enumerate(rows, 1):
        if isinstance(row, str) or np.ndim(row) != 1:
            raise InputError(f"Row {number} of the cost matrix is not a list of costs. {_FORMS}")
    size = len(rows) if classes is None else len(classes)
    needed = f"{size} are needed" + (f", for the classes {listed(classes)}" if classes else "")
    if len(rows) != size:
        raise InputError(
            f"The cost matrix has {len(rows)} row(s), but {needed}. Separate rows with ;."
        )
    for number, row in enumerate(rows, 1):
        if len(row) != size:
            raise InputError(
                f"Row {number} of the cost matrix has {len(row)} cost(s), but {needed}."
            )
    return np.array([[_cost(cell) for cell in row] for row in rows]).reshape(size, size)


def matrix_rows(text: str) -> list[Any]:
    """The cells of ``[0 1; 5 0]`` or ``[[0, 1], [5, 0]]``."""
    rows = re.split(r"[;\n\]]", text.replace("[", " "))
    return [cells for row in rows if (cells := row.replace(",", " ").split())]


def matrix_text(matrix: Floats) -> str:
    return "[" + "; ".join(" ".join(map(format_number, row)) for row in matrix.tolist()) + "]"


def _cost(value: Any) -> float:
    try:
        cost = float(value)
    except (TypeError, ValueError):
        cost = np.nan
    if not np.isfinite(cost):
        raise InputError(f"The cost {shown(value)} is not a finite number.")
    return cost


def _parsed(costs: Any) -> str | dict[Any, Any] | list[Any]:
    """ "balanced", costs by label, or the rows of a bare matrix."""
    if isinstance(costs, Mapping):
        return dict(costs)
    if hasattr(costs, "iloc"):
        if costs.ndim == 1:
            return dict(costs.items())
        if set(costs.index) != set(costs.columns) or not costs.index.is_unique:
            raise InputError(
                "A DataFrame of costs needs the same labels as its index and its columns."
            )
        return {(a, p): costs.at[a, p] for a in costs.index for p in costs.columns}
    if isinstance(costs, str | os.PathLike):
        return _parsed_text(str(costs).strip())
    if isinstance(costs, list | tuple) or np.ndim(costs) > 0:
        return list(costs)
    raise InputError(f"Cannot use {shown(costs)} as costs. {_FORMS}")


def _parsed_text(text: str) -> str | dict[Any, Any] | list[Any]:
    if text.casefold() == "balanced":
        return "balanced"
    if text.startswith("["):
        return matrix_rows(text)
    if text.lower().endswith(".cost") or os.path.isfile(text):
        return read_cost_file(text)
    if "=" in text:
        pairs = [item.rpartition("=") for item in text.split(",")]
        if not all(equals for _, equals, _ in pairs):
            raise InputError(
                f"Cannot read the costs {shown(text)}. Write them as 'bad=2.5,good=1'."
            )
        return {label.strip(): cost for label, _, cost in pairs}
    if ";" in text:
        return matrix_rows(text)
    raise InputError(f"Cannot use {shown(text)} as costs.{suggestion(text, ['balanced'])} {_FORMS}")


def read_cost_file(path: str) -> list[Any]:
    """Weka's format: comments, the numbers of rows and columns, then the rows."""
    lines = [line.partition("%")[0] for line in read_text(path).splitlines()]
    size, *rows = [line.split() for line in lines if line.strip()] or [[]]
    if size != [str(len(rows))] * 2:
        raise InputError(
            f"{path} must start with the numbers of rows and columns, then give the rows. "
            f"It starts with {shown(' '.join(size))}, and {len(rows)} row(s) follow."
        )
    return rows
