"""Files of predictions: writing ours, and telling Weka's from a plain table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from wekabridge._arrays import Floats
from wekabridge._errors import InputError
from wekabridge._files import PathLike, check_size, read_text, replacing
from wekabridge.data import Dataset, ReadOptions, origin_of, refuse, retyped, with_target
from wekabridge.io import Texts, dense_lines, field, format_of, read
from wekabridge.metrics._prediction_layouts import printed_rows
from wekabridge.metrics._prediction_tables import LABEL_COLUMNS
from wekabridge.metrics._printed_predictions import printed_fields


def write_table(path: PathLike, labels: Sequence[str], cells: Floats) -> None:
    """``cells`` has the columns of ``Predictions.to_frame``, with each label as its position."""
    names = ["row", "fold", "actual", "predicted", "weight", *(f"p_{label}" for label in labels)]
    texts: list[Texts | None] = [None] * len(names)
    if labels:  # a numeric class has none
        texts[2] = texts[3] = lambda code: field(labels[int(code)])
    with replacing(path) as stream:
        stream.write((",".join(map(field, names)) + "\n").encode())
        stream.writelines(dense_lines(cells, texts, separator=",", missing=""))


@contextmanager
def naming_file(path: PathLike) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


class PredictionFile:
    """``target`` and ``options`` are as for ``load``, and describe a plain table."""

    def __init__(self, path: PathLike, target: str | int | None, options: ReadOptions) -> None:
        check_size(path)
        self._path, self._target, self._options = path, target, options
        format = options.format or format_of(path)
        is_binary = format in ("xlsx", "parquet")
        self._format = options.format or (format if is_binary else "csv")
        self._text = "" if is_binary else read_text(path, options.encoding)

    def as_printed(self) -> dict[str, Any] | None:
        """The fields of Predictions, or None if Weka did not print this file."""
        if (rows := printed_rows(self._text)) is None:
            return None
        if self._target is not None or replace(self._options, encoding=None) != ReadOptions():
            raise InputError(
                f"{self._path} is Weka's own output, whose layout is fixed, so --target and every "
                "reading option but the encoding have no effect. Leave them out."
            )
        return printed_fields(rows)

    def as_table(self) -> tuple[Dataset, str | None]:
        """The table, and the name of its column of true classes if the user gave one."""
        options = replace(self._options, format=self._format)
        if options.missing is None:
            has_class_na = "p_NA" in self._text.partition("\n")[0]
            options = replace(options, missing=["?"] if has_class_na else ["?", "NA"])
        if self._target is None:
            return _table(self._path, options), None
        name = with_target(_table(self._path, options), self._target).target
        return _table(self._path, options, name), name


def _table(path: PathLike, options: ReadOptions, *label_columns: str) -> Dataset:
    as_labels = {name.casefold(): "nominal" for name in (*LABEL_COLUMNS, *label_columns)}
    table = read(Path(path), replace(options, trained_types=as_labels))
    refuse(origin_of(table).notes)
    numbered = {a.name: "nominal" for a in table.attributes if a.name.casefold() in as_labels}
    return retyped(table, numbered | dict(options.types))
