"""Every way of stating costs, turned into one matrix: rows actual, columns predicted."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np

from wekabridge._arrays import Floats
from wekabridge._errors import InputError, listed, shown, suggestion
from wekabridge._files import read_text
from wekabridge._shell import typed
from wekabridge.data import Dataset, Unsettled, find_label, origin_of
from wekabridge.io import format_number
from wekabridge.metrics._row_costs import (
    Costs,
    RowCosts,
    checked_expression,
    costs_of_class,
)

_FORMS = "Give 'balanced', 'label=5', a matrix such as '[0 1; 5 0]', or a .cost file."
#: For a file of costs that is read before the classes are known.
_MOST_CLASSES = 1000
#: In place of a label, it stands for every mistake that has no cost of its own.
_THE_REST = "*"


def is_bare_matrix(costs: Any) -> bool:
    """Whether the costs have no labels, so that their meaning depends on the class order."""
    return not isinstance(costs, RowCosts) and isinstance(_parsed(costs), list)


def names_columns(costs: Any) -> bool:
    """Whether any of these costs is a column's name or position, or a sum over columns."""
    parsed = [] if isinstance(costs, RowCosts) else _parsed(costs)
    if isinstance(parsed, str):
        return False
    cells = (
        map(_cost, parsed.values())
        if isinstance(parsed, dict)
        else chain(*checked_matrix(parsed, None))
    )
    return any(isinstance(cell, str) for cell in cells)


def cost_matrix(
    costs: Any, classes: Sequence[Any], sizes: Floats, data: Dataset | None = None
) -> Costs:
    """``sizes`` are the classes' weights, for "balanced". A cost may name a column of ``data``."""
    if isinstance(costs, RowCosts):
        return costs
    cells = _cells(parsed := _parsed(costs, len(classes)), classes, sizes)
    if isinstance(parsed, list) and data is not None:
        _check_order(cells, classes, data)
    texts = [cell for row in cells for cell in row if isinstance(cell, str)]
    if not texts:
        return np.array(cells, dtype=float)
    if data is None:
        raise InputError(
            f"The cost {shown(texts[0])} is not a finite number. A cost can name a column only "
            "where the data is at hand, as in evaluate."
        )
    by_row = RowCosts.of(cells, data)
    if by_row.columns and isinstance(parsed, dict) and (rest := _unpriced(parsed, classes)):
        raise InputError(
            f"Some mistakes cost an amount from {listed(by_row.columns)}, and missing "
            f"{listed(rest)} has no cost. Add what that costs, in the same unit, to "
            "--costs (costs= in Python), as LABEL=COST, or as *=COST for all the rest."
        )
    return by_row


def named_classes(costs: Any, classes: Sequence[Any]) -> set[int]:
    """The classes that the costs name by their labels."""
    parsed = [] if isinstance(costs, RowCosts) else _parsed(costs)
    keys = parsed if isinstance(parsed, dict) else {}
    labels = chain(*(key if _is_pair(key) else [key] for key in keys))
    return {find_label(label, classes) for label in labels if not _is_rest(label, classes)}


def _is_rest(key: Any, classes: Sequence[Any]) -> bool:
    return isinstance(key, str) and key == _THE_REST and key not in classes


def _is_pair(key: Any) -> bool:
    return isinstance(key, tuple) and len(key) == 2


def _unpriced(costs: Mapping[Any, Any], classes: Sequence[Any]) -> list[Any]:
    """The classes that have a mistake which the costs do not name."""
    is_priced = np.eye(len(classes), dtype=bool)
    for key in costs:
        if _is_rest(key, classes):
            return []
        labels = key if _is_pair(key) else [key]
        is_priced[tuple(find_label(label, classes) for label in labels)] = True
    return [label for label, row in zip(classes, is_priced, strict=True) if not row.all()]


def _check_order(cells: list[list[float | str]], classes: Sequence[Any], data: Dataset) -> None:
    """Refuse a matrix without labels if only the order of a table's rows gives it its meaning."""
    origin = origin_of(data)
    if data.target_index is None or data.target not in origin.unsorted:
        return
    order = sorted(range(len(classes)), key=lambda i: str(classes[i]))
    if origin.stated.labels or origin.stated.as_is:
        return
    if [[cells[a][p] for p in order] for a in order] == cells:
        return
    in_order = [classes[i] for i in order]
    cause = (
        "A cost matrix without labels depends on the order of the classes, and this table declares "
        f"none. They appear as {listed(classes)}, which is Weka's order, and sort as "
        f"{listed(in_order)}."
    )
    if (first := _by_label(cells, classes)) and (second := _by_label(cells, in_order)):
        cause += f" In place of the matrix, give {first} for the first or {second} for the second."
    hint = "To keep the matrix, add --labels sorted, or this (in Python, as a keyword of load):"
    raise Unsettled([cause], [typed(["--labels", "appearance"])], hint)


def _by_label(cells: list[list[float | str]], labels: Sequence[Any]) -> str | None:
    """The flag with one cost for missing each class, if that says the same as the matrix."""
    missed = [row[actual - 1] for actual, row in enumerate(cells)]
    texts = [cost if isinstance(cost, str) else format_number(cost) for cost in missed]
    text = ",".join(f"{label}={cost}" for label, cost in zip(labels, texts, strict=True))
    with suppress(InputError):
        if _cells(_parsed(text), labels, np.ones(len(labels))) == cells:
            return typed(["--costs", text])
    return None


def _cells(parsed: Any, classes: Sequence[Any], sizes: Floats) -> list[list[float | str]]:
    if isinstance(parsed, list):
        return checked_matrix(parsed, classes)
    if isinstance(parsed, str):
        parsed = {c: sizes.max() / size for c, size in zip(classes, sizes, strict=True) if size}
    matrix = (1 - np.eye(len(classes))).astype(object)
    # The widest first, so that a cost for one pair overrides its row's.
    for key in sorted(parsed, key=lambda key: (not _is_rest(key, classes), _is_pair(key))):
        cost = parsed[key]
        if _is_rest(key, classes):
            matrix[matrix != 0] = _cost(cost)
        elif _is_pair(key):
            matrix[find_label(key[0], classes), find_label(key[1], classes)] = _cost(cost)
        else:
            row = find_label(key, classes)
            matrix[row] = _cost(cost)
            matrix[row, row] = 0.0
    return list(matrix.tolist())


def check_costs(
    costs: Costs, classes: Sequence[Any], values: Floats | None, where: str = ""
) -> None:
    """Refuse costs that reward a mistake or leave nothing to decide.

    ``values`` are the rows' cells in the columns of costs, and ``where`` names their table.
    """
    size = 1 if values is None else len(values)
    typical, earns = np.empty((len(classes), len(classes))), np.zeros(size, dtype=bool)
    for actual in range(len(classes)):
        own = costs_of_class(costs, actual, values, size)
        # On some rows a mistake may be cheaper than a check, but it never earns anything.
        earns |= own.min(axis=1) < np.minimum(0, own[:, actual])
        typical[actual] = own.mean(axis=0)
    if values is not None and len(rewarded := np.flatnonzero(earns)):
        raise InputError(
            f"With these costs, a mistake is rewarded on {len(rewarded):,} row(s){where}, the "
            f"first being row {rewarded[0] + 1}. Make their amounts 0 or more, or leave those rows "
            "out."
        )
    regret = typical - np.diag(typical)[:, None]
    if (regret < 0).any():
        label, called = (shown(classes[i]) for i in np.argwhere(regret < 0)[0])
        raise InputError(
            f"With these costs, calling a row of class {label} {called} is cheaper than getting "
            "it right. Give what each mistake costs, with a row for each actual class."
        )
    if regret.any(axis=1).sum() < 2:
        free = [label for label, row in zip(classes, regret, strict=True) if not row.any()]
        raise InputError(
            f"With these costs, missing {listed(free)} costs nothing, so no model is needed. "
            "Give each kind of mistake a cost above 0."
        )


def checked_matrix(rows: list[Any], classes: Sequence[Any] | None) -> list[list[float | str]]:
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
    return [[_cost(cell) for cell in row] for row in rows]


def matrix_rows(text: str) -> list[Any]:
    """The cells of ``[0 1; 5 0]`` or ``[[0, 1], [5, 0]]``."""
    rows = re.split(r"[;\n\]]", text.replace("[", " "))
    return [cells for row in rows if (cells := " ".join(_between_commas(row)).split())]


def _between_commas(text: str) -> list[str]:
    """The commas inside a function's brackets do not separate items."""
    parts, depth = [""], 0
    for piece in text.split(","):
        parts[-1] += piece
        depth += piece.count("(") - piece.count(")")
        if depth > 0:
            parts[-1] += ","
        else:
            parts.append("")
    return parts if depth > 0 else parts[:-1]


def matrix_text(cells: Any) -> str:
    """Weka's syntax. A cell that is text must be an expression over a1, a2 and so on."""
    texts = (
        " ".join(
            checked_expression(c, c) if isinstance(c, str) else format_number(float(c)) for c in row
        )
        for row in cells
    )
    return f"[{'; '.join(texts)}]"


def _cost(value: Any) -> float | str:
    try:
        cost = float(value)
    except (TypeError, ValueError):
        if isinstance(value, str) and value.strip():
            return value.strip()
        cost = np.nan
    if not np.isfinite(cost):
        raise InputError(f"The cost {shown(value)} is not a finite number.")
    return cost


def _parsed(costs: Any, size: int | None = None) -> str | dict[Any, Any] | list[Any]:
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
        return _parsed_text(str(costs).strip(), size)
    if isinstance(costs, list | tuple) or np.ndim(costs) > 0:
        return list(costs)
    raise InputError(f"Cannot use {shown(costs)} as costs. {_FORMS}")


def _parsed_text(text: str, size: int | None) -> str | dict[Any, Any] | list[Any]:
    if text.casefold() == "balanced":
        return "balanced"
    if text.startswith("["):
        return matrix_rows(text)
    if text.lower().endswith(".cost") or os.path.isfile(text):
        return read_cost_file(text, size)
    if "=" in text:
        pairs = [_label_and_cost(item) for item in _between_commas(text)]
        if None in pairs:
            raise InputError(
                f"Cannot read the costs {shown(text)}. Write them as 'bad=2.5,good=1'."
            )
        return {label.strip(): cost for label, cost in filter(None, pairs)}
    if ";" in text:
        return matrix_rows(text)
    raise InputError(f"Cannot use {shown(text)} as costs.{suggestion(text, ['balanced'])} {_FORMS}")


def _label_and_cost(item: str) -> tuple[str, str] | None:
    """A label may hold =, as "<=50K" does, and so may a cost, but only inside brackets."""
    at = item.rfind("=", 0, item.find("ifelse(") if "ifelse(" in item else None)
    return None if at < 0 else (item[:at], item[at + 1 :])


def read_cost_file(path: str, size: int | None = None) -> list[Any]:
    """Weka's format: comments, the numbers of rows and columns, then the rows.

    ``size`` is the number of classes, which a file in Weka's old format does not state.
    """
    lines = [line.partition("%")[0] for line in read_text(path).splitlines()]
    first, *rows = [line.split() for line in lines if line.strip()] or [[]]
    if all(len(row) == 3 and "".join(row[:2]).isdecimal() for row in (first, *rows)):
        return _from_old_format([first, *rows], size, path)
    if first != [str(len(rows))] * 2:
        raise InputError(
            f"{path} must start with the numbers of rows and columns, then give the rows. "
            f"It starts with {shown(' '.join(first))}, and {len(rows)} row(s) follow."
        )
    # As in Weka, words may follow a row, such as the name of its class.
    return [row[: len(rows)] if _are_words(row[len(rows) :]) else row for row in rows]


def _are_words(texts: list[str]) -> bool:
    return all(text[0].isalpha() for text in texts)


def _from_old_format(lines: list[list[str]], size: int | None, path: str) -> list[Any]:
    """Each line has an actual class and a predicted one, counted from 0, and then their cost."""
    costs = {(int(actual), int(called)): cost for actual, called, cost in lines}
    last = max(chain(*costs))
    if last >= (size or _MOST_CLASSES):
        raise InputError(f"{path} counts the classes from 0, and there is no class {last}.")
    # Weka refuses these too. They are what a matrix of three classes without its sizes would give.
    if any(isinstance(cost := _cost(text), str) or cost <= 0 for text in costs.values()):
        raise InputError(
            f"{path} must start with the numbers of rows and columns, or give on each line two "
            "classes and a cost above 0."
        )
    classes = range(size or max(2, last + 1))
    return [[costs.get((a, c), float(a != c)) for c in classes] for a in classes]
