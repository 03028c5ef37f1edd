"""Predictions in CSV files: ours, other toolkits', and Weka's."""

from __future__ import annotations

import csv
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from wekabridge._errors import InputError, listed, shown, warn
from wekabridge._files import PathLike, read_text, replacing
from wekabridge.data import (
    Dataset,
    ReadOptions,
    Texts,
    column_cells,
    column_names,
    dense_lines,
    label_text,
    read,
)
from wekabridge.metrics._predictions import Predictions

_WEKA_HEADER = re.compile(r"^[ \t]*inst#([,;\t])actual\1predicted\1error\1(\w+).*$", re.MULTILINE)
_WEKA_LABEL = re.compile(r"([0-9]{1,3}):(.*)", re.DOTALL)
_ROLES = {
    "actual": ("actual", "class", "label", "y", "y_true", "truth", "true", "target", "obs"),
    "predicted": ("predicted", "y_pred", "pred"),
    "weight": ("weight", "weights", "sample_weight"),
    "fold": ("fold",),
    "row": ("row", "id"),
}
#: The unnamed first column that pandas and R write.
_INDEX_COLUMN = (0, "x0")
_SCORE_PREFIX = re.compile(r"^(?:p|prob|proba|probability|score|\.pred)[_. ]", re.IGNORECASE)


def write_predictions(predictions: Predictions, path: PathLike) -> None:
    from wekabridge.data import field

    labels = [label_text(label) for label in predictions.classes]
    names = ["row", "fold", "actual", "predicted", "weight", *(f"p_{label}" for label in labels)]
    codes = [np.where(c < 0, np.nan, c) for c in (predictions.actual, predictions.predicted)]
    cells = [predictions.rows, predictions.folds, *codes, predictions.weights, predictions.scores]
    texts: list[Texts | None] = [None] * len(names)
    texts[2] = texts[3] = lambda code: field(labels[int(code)])
    with replacing(path) as stream:
        stream.write((",".join(map(field, names)) + "\n").encode())
        stream.writelines(dense_lines(np.column_stack(cells), texts, separator=",", missing=""))


def read_predictions(path: PathLike, positive: Any) -> Predictions:
    text = read_text(path).replace("\r\n", "\n")
    if header := _WEKA_HEADER.search(text):
        return _read_wekas(text, header, path)
    as_labels = dict.fromkeys(_ROLES["actual"] + _ROLES["predicted"], "nominal")
    missing = ["?", "NA"] if "p_NA" not in text.partition("\n")[0] else ["?"]
    table = read(Path(path), ReadOptions(format="csv", trained_types=as_labels, missing=missing))
    try:
        return _from_table(table, positive)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _from_table(table: Dataset, positive: Any) -> Predictions:
    folded = [name.casefold() for name in column_names(table)]
    roles = {
        role: next(folded.index(name) for name in names if name in folded)
        for role, names in _ROLES.items()
        if set(names) & set(folded)
    }
    textual = [i for i, a in enumerate(table.attributes) if a.kind != "numeric"]
    if "actual" not in roles and len(set(textual) - set(roles.values())) == 1:
        (roles["actual"],) = set(textual) - set(roles.values())
    if "actual" not in roles:
        raise InputError("Name the column of true classes 'actual'.")

    def column(role: str) -> Any:
        if role not in roles:
            return None
        attribute, cells = table.attributes[roles[role]], column_cells(table, roles[role])
        if attribute.kind == "numeric":
            return cells
        if role == "weight" or attribute.kind == "date":
            raise InputError(f"Column {shown(attribute.name)} cannot be {attribute.kind}.")
        if role == "fold":
            return cells
        pool = np.array([*attribute.labels, None], dtype=object)
        return pool[np.nan_to_num(cells, nan=-1).astype(int)]

    scored = [i for i in range(len(folded)) if i not in textual and i not in roles.values()]
    actual = table.attributes[roles["actual"]].labels
    if strays := _stray_columns(table, scored, actual):
        scored = [i for i in scored if i not in strays]
        if named := [
            column_names(table)[i] for i in strays if (i, column_names(table)[i]) != _INDEX_COLUMN
        ]:
            warn(f"Column {listed(named)} is left out, since it is not named as a class's score.")
    names = [column_names(table)[i] for i in scored]
    classes = [name if name in actual else _SCORE_PREFIX.sub("", name) for name in names]
    scores = table.values[:, scored]
    if not scored and "predicted" in roles:  # decisions alone are scores of 0 and 1
        classes = sorted({*actual, *table.attributes[roles["predicted"]].labels})
        scores = column("predicted")[:, None] == np.array(classes, dtype=object)
    elif len(scored) == 1:
        owner = classes[0] if classes[0] in actual else positive
        scores, classes, positive = scores[:, 0], list(actual), owner
    elif not set(actual) <= set(classes):
        raise InputError(
            f"Expected a column of scores for each of the classes {listed(actual)}, named like "
            f"'p_{actual[0]}', but the numeric columns are {listed(names) or 'none'}."
        )
    result = Predictions.from_arrays(
        column("actual"),
        scores,
        classes,
        positive=positive,
        predicted=column("predicted"),
        weights=column("weight"),
        folds=column("fold"),
    )
    rows = column("row")
    is_numbered = rows is not None and rows.dtype == float and (np.abs(rows) < 2**53).all()
    return replace(result, rows=rows.astype(np.int64)) if is_numbered else result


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


def _read_wekas(text: str, header: re.Match[str], path: PathLike) -> Predictions:
    """Weka's CSV: ``1,2:bad,1:good,+,*0.91,0.09``, with the numbering restarting at each fold."""
    whole_distribution = header.group(2) == "distribution"
    first_line = text.count("\n", 0, header.end()) + 1
    lines = text[header.end() :].split("\n")
    labels: dict[int, str] = {}
    numbers: list[int] = []
    actual, predicted, scores, decimals = [], [], [], 1

    def code(cell: str) -> int:
        match = _WEKA_LABEL.fullmatch(cell)
        if cell == "?" or (match and match.group(2) == "?"):
            return -1
        if match is None or not int(match.group(1)):
            raise ValueError(f"{shown(cell)} is not a class such as 1:yes")
        labels[int(match.group(1)) - 1] = match.group(2)
        return int(match.group(1)) - 1

    headings = header.group().strip(" ").split(header.group(1))
    width = 1 + headings[5:].count("")  # only the first score has a heading
    for line_number, line in enumerate(lines, first_line):
        if numbers and not line.strip()[:1].isdigit():
            break
        if not line.strip():
            continue
        try:
            cells = next(
                csv.reader(
                    [line.strip()], delimiter=header.group(1), quotechar="'", escapechar="\\"
                )
            )
            if len(cells) != len(headings):
                raise ValueError(f"{len(cells)} values under {len(headings)} headings")
            numbers.append(int(cells[0]))
            actual.append(code(cells[1]))
            predicted.append(code(cells[2]))
            printed = [cell.lstrip("*").replace(",", ".") for cell in cells[4 : 4 + width]]
            scores.append([0.0 if cell == "?" else float(cell) for cell in printed])
            decimals = max(decimals, *(len(cell.partition(".")[2]) for cell in printed))
        except (ValueError, csv.Error) as error:
            raise InputError(
                f"{path}, line {line_number}: not one of Weka's predictions: {error}."
            ) from None
    if not numbers:
        raise InputError(f"{path} has no predictions below its header.")
    table, decisions = np.array(scores), np.array(predicted, dtype=np.int32)
    if not whole_distribution:
        if max(labels, default=0) > 1:
            raise InputError(
                f"{path} gives only the predicted class's score, which is not enough for more than "
                "two classes. Set outputDistribution (-distribution) in Weka's CSV output."
            )
        own, other = table[:, 0], np.round(1 - table[:, 0], decimals)
        table = np.column_stack(
            [np.where(decisions == 0, own, other), np.where(decisions == 1, own, other)]
        )
        table[decisions < 0] = 0
    if max(labels, default=0) >= table.shape[1]:
        raise InputError(f"{path} names more classes than it has scores.")
    return Predictions(
        tuple(labels.get(i, f"class {i + 1}") for i in range(table.shape[1])),
        np.array(actual, dtype=np.int32),
        table,
        decisions,
        np.ones(len(table)),
        np.cumsum(np.diff(numbers, prepend=0) <= 0).astype(np.int32),
        np.arange(len(table)),
        decimals=max(decimals, 3),  # Weka prints three by default, and drops trailing zeros
    )
