"""Files of predictions: writing ours, and telling Weka's from a plain table."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from wekabridge._errors import InputError, warn
from wekabridge._files import PathLike, read_text, replacing
from wekabridge.data import (
    Dataset,
    ReadOptions,
    label_text,
    origin_of,
    retyped,
    warn_or_refuse,
    with_target,
)
from wekabridge.io import Texts, dense_lines, format_of, read
from wekabridge.metrics._prediction_layouts import printed_rows
from wekabridge.metrics._prediction_tables import LABEL_COLUMNS, from_table
from wekabridge.metrics._predictions import Predictions
from wekabridge.metrics._printed_predictions import from_printed


def write_predictions(predictions: Predictions, path: PathLike) -> None:
    from wekabridge.io import field

    labels = [label_text(label) for label in predictions.classes]
    names = ["row", "fold", "actual", "predicted", "weight", *(f"p_{label}" for label in labels)]
    codes = [np.where(c < 0, np.nan, c) for c in (predictions.actual, predictions.predicted)]
    cells = [predictions.rows, predictions.folds, *codes, predictions.weights, predictions.scores]
    texts: list[Texts | None] = [None] * len(names)
    texts[2] = texts[3] = lambda code: field(labels[int(code)])
    with replacing(path) as stream:
        stream.write((",".join(map(field, names)) + "\n").encode())
        stream.writelines(dense_lines(np.column_stack(cells), texts, separator=",", missing=""))


def read_predictions(
    path: PathLike,
    positive: Any = None,
    target: str | int | None = None,
    options: ReadOptions | None = None,
) -> Predictions:
    """``target`` and ``options`` are as for ``load``, and describe a plain table."""
    options = options or ReadOptions()
    format = options.format or format_of(path)
    is_binary = format in ("xlsx", "parquet")
    text = "" if is_binary else read_text(path, options.encoding)
    try:
        if (rows := printed_rows(text)) is not None:
            if target is not None or replace(options, encoding=None) != ReadOptions():
                warn(
                    f"{path} is Weka's own output, whose layout is fixed, so --target and every "
                    "reading option but the encoding have no effect."
                )
            return from_printed(rows)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if options.missing is None:
        has_class_na = "p_NA" in text.partition("\n")[0]
        options = replace(options, missing=["?"] if has_class_na else ["?", "NA"])
    options = replace(options, format=options.format or (format if is_binary else "csv"))
    name = None if target is None else with_target(_table(path, options), target).target
    table = _table(path, options, *filter(None, [name]))
    try:
        return from_table(table, positive, name)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _table(path: PathLike, options: ReadOptions, *label_columns: str) -> Dataset:
    as_labels = {name.casefold(): "nominal" for name in (*LABEL_COLUMNS, *label_columns)}
    table = read(Path(path), replace(options, trained_types=as_labels))
    warn_or_refuse(
        [found for found in origin_of(table).notes if found.refuses or found.column != "x0"]
    )
    numbered = {a.name: "nominal" for a in table.attributes if a.name.casefold() in as_labels}
    return retyped(table, numbered | dict(options.types))
