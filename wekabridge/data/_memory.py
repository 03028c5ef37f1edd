"""How a training file was read, as a model keeps it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from wekabridge.data._dataset import Dataset, origin_of, with_origin
from wekabridge.data._kinds import NONZERO_LABELS
from wekabridge.data._read_options import ReadOptions


def memory_of(data: Dataset) -> dict[str, Any]:
    """How it was read, in JSON values."""
    origin = origin_of(data)
    return {
        "stated": _as_json(origin.stated),
        "settled": _as_json(origin.settled),
        "date_formats": dict(origin.date_formats),
        "units": dict(origin.units),
        "finite": [name for name, kind in origin.stated.types.items() if kind == "finite"],
    }


def with_memory(header: Dataset, memory: Mapping[str, Any]) -> Dataset:
    return with_origin(
        header,
        stated=_from_json(memory["stated"], dict.fromkeys(memory["finite"], "finite")),
        settled=_from_json(memory["settled"], {}),
        date_formats=memory["date_formats"],
        units=memory.get("units", {}),
    )


def options_like(header: Dataset) -> ReadOptions:
    """The options under which later cells mean what they meant in training."""
    origin = origin_of(header)
    return ReadOptions(
        missing=origin.stated.missing,
        as_is=origin.stated.as_is,
        trained_types={
            a.name.casefold(): a.kind
            for a in header.attributes
            if a.kind != "relational" and a.labels != NONZERO_LABELS
        },
        trained_decimal=origin.stated.decimal or origin.settled.decimal,
        trained_date_formats={n.casefold(): form for n, form in origin.date_formats.items()},
        trained_units={name.casefold(): unit for name, unit in origin.units.items()},
    )


def _as_json(options: ReadOptions) -> dict[str, Any]:
    """The keys are part of the format of model files, whatever the fields are called."""
    values = {
        "missing": None if options.missing is None else list(options.missing),
        "decimal": options.decimal,
        "date_format": options.date_format,
        "encoding": options.encoding,
        "sheet": options.sheet,
        "format": options.format,
        "separator": options.separator,
        "header": options.header,
        "skip_rows": options.skip_rows,
        "as_is": options.as_is,
    }
    return {key: value for key, value in values.items() if value is not None}


def _from_json(values: Mapping[str, Any], types: Mapping[str, str]) -> ReadOptions:
    return ReadOptions(
        missing=values.get("missing"),
        decimal=values.get("decimal"),
        date_format=values.get("date_format"),
        encoding=values.get("encoding"),
        sheet=values.get("sheet"),
        format=values.get("format"),
        separator=values.get("separator"),
        header=values.get("header"),
        skip_rows=values.get("skip_rows"),
        as_is=values.get("as_is"),
        types=types,
    )
