"""Costs as the user stated them, put into Weka's syntax a second time.

This repeats the job of ``cost_matrix`` on purpose and shares no code with it, so that the rerun
notices if either one is wrong. The costs have been accepted once, so nothing is checked here.
"""

from __future__ import annotations

import math
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from typing import Any

from wekabridge._files import read_text
from wekabridge.data import find_label
from wekabridge.metrics import RowCosts

_HIDDEN = {",": "\0", "=": "\1"}
_SHOWN = str.maketrans("\0\1", ",=")


def restated(
    costs: Any, classes: Sequence[Any], sizes: Sequence[float], columns: Sequence[str]
) -> str:
    """``sizes`` is the weight of each class, which "balanced" needs."""
    if isinstance(costs, RowCosts):
        costs = costs.numbered(columns)
        columns = ()
    elif isinstance(costs, str | os.PathLike):
        costs = _from_text(str(costs).strip(), classes, sizes)
    elif hasattr(costs, "columns"):
        costs = {
            (actual, called): cost for called in costs for actual, cost in costs[called].items()
        }
    rows = _by_label(dict(costs.items()), classes) if hasattr(costs, "items") else costs
    return "[" + "; ".join(" ".join(_cell(cost, columns) for cost in row) for row in rows) + "]"


def _cell(cost: Any, columns: Sequence[str]) -> str:
    with suppress(ValueError):
        return repr(float(cost))
    numbers = {name.casefold(): f"a{number}" for number, name in enumerate(columns, 1)}
    numbers |= {name: f"a{number}" for number, name in enumerate(columns, 1)}

    def numbered(word: str) -> str:
        return numbers.get(word) or numbers.get(word.casefold(), word)

    whole = numbered(cost.strip())
    if whole != cost.strip():
        return whole
    return re.sub(r"\b[^\W\d]\w*\b(?!\()", lambda word: numbered(word[0]), "".join(whole.split()))


def _from_text(text: str, classes: Sequence[Any], sizes: Sequence[float]) -> Any:
    if text.casefold() == "balanced":
        return {
            label: max(sizes) / size for label, size in zip(classes, sizes, strict=True) if size
        }
    if os.path.isfile(text):
        text = re.sub("%.*", "", read_text(text)).strip().partition("\n")[2]
    # Commas and equals signs part nothing inside a function's brackets.
    depths = accumulate((mark == "(") - (mark == ")") for mark in text)
    text = "".join(
        _HIDDEN.get(mark, mark) if depth else mark for mark, depth in zip(text, depths, strict=True)
    )
    if "=" in text:
        pairs = (item.rsplit("=", 1) for item in text.split(","))
        return {label.strip().translate(_SHOWN): cost.translate(_SHOWN) for label, cost in pairs}
    cells = [cell.translate(_SHOWN) for cell in re.findall(r"[^\s,;\[\]]+", text)]
    size = math.isqrt(len(cells))
    return [cells[start : start + size] for start in range(0, len(cells), size)]


def _by_label(costs: dict[Any, Any], classes: Sequence[Any]) -> list[list[Any]]:
    of_missing, of_pair, rest = {}, {}, 1 if "*" in classes else costs.pop("*", 1)
    for key, cost in costs.items():
        if isinstance(key, tuple):
            of_pair[find_label(key[0], classes), find_label(key[1], classes)] = cost
        else:
            of_missing[find_label(key, classes)] = cost
    numbers = range(len(classes))
    return [
        [
            of_pair.get((actual, called), 0 if actual == called else of_missing.get(actual, rest))
            for called in numbers
        ]
        for actual in numbers
    ]
