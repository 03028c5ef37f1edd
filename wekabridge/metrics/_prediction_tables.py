"""Predictions in a plain table: the true class, and one score per class."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from wekabridge._arrays import Ints
from wekabridge._errors import InputError, listed, shown, warn
from wekabridge.data import Dataset, column_cells, column_names

_NAMES_BY_FIELD = {
    "actual": ("actual", "class", "label", "y", "y_true", "truth", "true", "target", "obs"),
    "predicted": ("predicted", "y_pred", "pred"),
    "weight": ("weight", "weights", "sample_weight"),
    "fold": ("fold",),
    "row": ("row", "id"),
    "line": ("line",),
}
_MODEL_COLUMNS = ("scheme", "model", "classifier", "method", "algorithm", "learner")
#: The unnamed first column that pandas and R write.
_INDEX_COLUMN = (0, "x0")
_SCORE_PREFIX = re.compile(r"^(?:p|prob|proba|probability|score|\.pred)[_. ]", re.IGNORECASE)
_FRACTION = re.compile(r"-?\d*\.0*[1-9]\d*(?:e[-+]?\d+)?", re.IGNORECASE)
LABEL_COLUMNS = _NAMES_BY_FIELD["actual"] + _NAMES_BY_FIELD["predicted"]


def table_arguments(
    table: Dataset, positive: Any, target: str | None
) -> tuple[dict[str, Any], Ints | None]:
    """The arguments of ``Predictions.from_arrays``, and the row numbers if the table has them.

    ``target`` is the column of true classes, if the user named it.
    """
    folded = [name.casefold() for name in column_names(table)]
    positions = {
        field: next(folded.index(name) for name in names if name in folded)
        for field, names in _NAMES_BY_FIELD.items()
        if set(names) & set(folded)
    }
    if target is not None:
        at = column_names(table).index(target)
        positions = {field: index for field, index in positions.items() if index != at} | {
            "actual": at
        }
    textual = [i for i, a in enumerate(table.attributes) if a.kind != "numeric"]
    if "actual" not in positions and len(set(textual) - set(positions.values())) == 1:
        (positions["actual"],) = set(textual) - set(positions.values())
    if "actual" not in positions:
        raise InputError("Name the column of true classes with --target (target= in Python).")

    def column(field: str) -> Any:
        if field not in positions:
            return None
        attribute, cells = table.attributes[positions[field]], column_cells(table, positions[field])
        if attribute.kind == "numeric":
            return cells
        if field == "weight" or attribute.kind == "date":
            raise InputError(f"Column {shown(attribute.name)} cannot be {attribute.kind}.")
        if field == "fold":
            return cells
        pool = np.array([*attribute.labels, None], dtype=object)
        return pool[np.nan_to_num(cells, nan=-1).astype(int)]

    for at in set(textual) - set(positions.values()):
        if _divides_into_sets(table, at, positions["actual"]):
            raise InputError(
                f"The column {shown(column_names(table)[at])} divides the rows into several sets "
                f"of predictions: {listed(table.attributes[at].labels)}. Keep only one."
            )

    scored = [i for i in range(len(folded)) if i not in textual and i not in positions.values()]
    actual = table.attributes[positions["actual"]].labels
    if strays := _stray_columns(table, scored, actual):
        scored = [i for i in scored if i not in strays]
        if named := [
            column_names(table)[i] for i in strays if (i, column_names(table)[i]) != _INDEX_COLUMN
        ]:
            warn(f"Column {listed(named)} is left out, since it is not named as a class's score.")
    names = [column_names(table)[i] for i in scored]
    classes = [name if name in actual else _SCORE_PREFIX.sub("", name) for name in names]
    scores = table.values[:, scored]
    if not scored and "predicted" in positions:  # decisions alone are scores of 0 and 1
        decided = table.attributes[positions["predicted"]].labels
        _refuse_quantities(decided, actual)
        classes = sorted({*actual, *decided})
        scores = column("predicted")[:, None] == np.array(classes, dtype=object)
    elif len(scored) == 1:
        owner = classes[0] if classes[0] in actual else positive
        scores, classes, positive = scores[:, 0], list(actual), owner
    elif not set(actual) <= set(classes):
        raise InputError(
            f"Expected a column of scores for each of the classes {listed(actual)}, named like "
            f"'p_{actual[0]}', but the numeric columns are {listed(names) or 'none'}."
        )
    arguments = {
        "actual": column("actual"),
        "scores": scores,
        "classes": classes,
        "positive": positive,
        "predicted": column("predicted"),
        "weights": column("weight"),
        "folds": column("fold"),
    }
    rows = column("row")
    is_numbered = rows is not None and rows.dtype == float and (np.abs(rows) < 2**53).all()
    return arguments, rows.astype(np.int64) if is_numbered else None


def _refuse_quantities(predicted: tuple[str, ...], actual: tuple[str, ...]) -> None:
    """Most of a regressor's answers are fractions that no row has as its class."""
    fractions = [text for text in set(predicted) - set(actual) if _FRACTION.fullmatch(text)]
    if 2 * len(fractions) > len(predicted):
        raise InputError(
            f"The predicted values, such as {min(fractions)}, are no labels of the class. Only "
            "labels and their scores can be read from a file. For a numeric class, give "
            "crosscheck the data and the scheme. If they are scores, name their column 'score'."
        )


def _divides_into_sets(table: Dataset, at: int, actual: int) -> bool:
    """Into training and test rows, or into several models' answers for the same rows."""
    attribute, sets = table.attributes[at], column_cells(table, at)
    labels = {label.casefold() for label in attribute.labels}
    if labels & {"train", "training"} and labels & {"test", "testing", "valid", "validation"}:
        return True
    if attribute.name.casefold() not in _MODEL_COLUMNS or len(labels) < 2:
        return False
    first, second = (np.sort(column_cells(table, actual)[sets == code]) for code in (0, 1))
    return np.array_equal(first, second, equal_nan=True)


def _stray_columns(table: Dataset, numeric: list[int], actual: tuple[str, ...]) -> list[int]:
    """The numeric columns that are no scores. A class that never occurs may still have one."""
    names = column_names(table)
    others = [i for i in numeric if names[i] not in actual and not _SCORE_PREFIX.match(names[i])]
    if others == numeric:
        return [i for i in others if (i, names[i]) == _INDEX_COLUMN]
    likely = [
        i for i in others if ((column_cells(table, i) >= 0) & (column_cells(table, i) <= 1)).all()
    ]
    shares = table.values[:, [i for i in numeric if i in likely or i not in others]]
    adds_up = np.allclose(shares.sum(axis=1), 1, atol=0.02)
    return [i for i in others if not (adds_up and i in likely)]
