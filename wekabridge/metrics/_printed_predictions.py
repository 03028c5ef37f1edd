"""From the rows that Weka printed, in any layout, to the fields of Predictions."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError, shown, warn
from wekabridge.metrics._prediction_layouts import PrintedRow

_CLASS = re.compile(r"([1-9][0-9]{0,2}):(.*)", re.DOTALL)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def printed_fields(rows: list[PrintedRow]) -> dict[str, Any]:
    labels: dict[int, str] = {}
    predicted = _codes([row.predicted for row in rows], labels, quoted=False)
    actual = _codes([row.actual for row in rows], labels, quoted=True)
    decimals = max((len(s.partition(".")[2]) for row in rows for s in row.scores), default=0)
    scores = _score_table(rows)
    if scores.shape[1] == 1:
        scores = _with_other_class(scores[:, 0], predicted, max(labels, default=0), decimals)
    if max(labels, default=0) >= scores.shape[1]:
        raise InputError("There are more classes than scores.")
    numbers = np.array([row.number for row in rows])
    steps = np.diff(numbers, prepend=0)
    if len(gaps := numbers[(steps != 1) & (numbers != 1)]):
        warn(f"The numbering of the predictions jumps at {gaps[0]}, so some may be missing.")
    return {
        "classes": tuple(labels.get(i, f"class {i + 1}") for i in range(scores.shape[1])),
        "actual": actual,
        "scores": scores,
        "predicted": predicted,
        "weights": np.ones(len(rows)),
        "folds": np.cumsum(steps <= 0).astype(np.int32),
        "rows": np.arange(len(rows)),
        "decimals": max(decimals, 3),  # Weka prints three by default, and drops trailing zeros
    }


def _codes(cells: list[str], labels: dict[int, str], *, quoted: bool) -> Ints:
    """The position of each class, such as 1 for ``2:bad``. Its label is added to ``labels``."""
    codes = {}
    for cell in dict.fromkeys(cells):
        match = _CLASS.fullmatch(cell)
        if cell == "?" or (match and match[2] == "?"):
            codes[cell] = -1
        elif match is None:
            raise InputError(f"{shown(cell)} is not a class such as 1:yes.")
        else:
            codes[cell] = int(match[1]) - 1
            labels[codes[cell]] = _unquoted(match[2]) if quoted else match[2]
    return np.array([codes[cell] for cell in cells], dtype=np.int32)


def _unquoted(label: str) -> str:
    if len(label) < 2 or not label[0] == label[-1] == "'":
        return label
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), label[1:-1])


def _score_table(rows: list[PrintedRow]) -> Floats:
    table = np.zeros((len(rows), max(1, *(len(row.scores) for row in rows))))
    for row, cells in zip(rows, table, strict=True):
        if len(row.scores) not in (0, len(cells)):
            raise InputError(
                f"Prediction {row.number} has {len(row.scores)} score(s), and others {len(cells)}."
            )
        try:
            cells[: len(row.scores)] = list(map(float, row.scores))
        except ValueError:
            raise InputError(f"Prediction {row.number} has a score that is no number.") from None
    return table


def _with_other_class(own: Floats, predicted: Ints, last_class: int, decimals: int) -> Floats:
    """Both scores, from that of the predicted class alone."""
    if last_class > 1 or (own[predicted >= 0] < 0.5).any():
        raise InputError(
            "Only the predicted class's score is given, which is not enough for more than two "
            "classes. Set outputDistribution (-distribution) in Weka's output of predictions."
        )
    other = np.round(1 - own, max(decimals, 1))
    table = np.column_stack([np.where(predicted == code, own, other) for code in (0, 1)])
    table[predicted < 0] = 0
    return table
