"""How a training file was read, as a model keeps it and as later files are read by it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from wekabridge.data._dataset import Dataset, class_attribute, reading_of, with_reading
from wekabridge.data._limits import open_inflated
from wekabridge.data._tables.options import ReadOptions

#: The options that say what a cell means, and those that say where the table is.
_OF_CELLS = ("missing", "decimal", "date_format", "encoding", "sheet")
_OF_LAYOUT = ("format", "separator", "header", "skip_rows")


def memory_of(data: Dataset) -> dict[str, Any]:
    """How it was read, in JSON values."""
    reading = reading_of(data)
    return {
        "stated": reading.stated.given(*_OF_CELLS, *_OF_LAYOUT),
        "settled": reading.settled.given("decimal", *_OF_LAYOUT),
        "date_formats": dict(reading.date_formats),
        "finite": [name for name, kind in reading.stated.types.items() if kind == "finite"],
    }


def with_memory(header: Dataset, memory: Mapping[str, Any]) -> Dataset:
    return with_reading(
        header,
        stated=ReadOptions(**memory["stated"], types=dict.fromkeys(memory["finite"], "finite")),
        settled=ReadOptions(**memory["settled"]),
        date_formats=memory["date_formats"],
    )


def ways_to_read(path: Path | None, header: Dataset, given: ReadOptions) -> list[ReadOptions]:
    """The options to try in turn on later rows. What the user gives now comes before all else.

    Cells mean what they meant in training. The training file's layout is used only if guessing
    fails, since skipping its title in a file that has none would lose rows.
    """
    reading = reading_of(header)
    trained = {a.name.casefold(): a.kind for a in header.attributes if a.kind != "relational"}
    if all(isinstance(choice, int) for choice in class_attribute(header).choices):
        del trained[header.target.casefold()]  # as numbers, 1 and 1.0 are the same class
    base = ReadOptions(
        missing=reading.stated.missing,
        trained_types=trained,
        trained_decimal=reading.stated.decimal or reading.settled.decimal,
        trained_date_formats={n.casefold(): form for n, form in reading.date_formats.items()},
    )
    cells = reading.stated.given(*_OF_CELLS)
    if "encoding" in cells and path is not None and _is_utf8(path):
        del cells["encoding"]
    layout = reading.settled.given(*_OF_LAYOUT) | reading.stated.given(*_OF_LAYOUT)
    now = given.given(*_OF_CELLS, *_OF_LAYOUT)
    ways = [replace(base, **(remembered | now)) for remembered in (cells, cells | layout, {})]
    return [way for position, way in enumerate(ways) if way not in ways[:position]]


def _is_utf8(path: Path) -> bool:
    with open_inflated(path) as stream:
        content = stream.read()
    try:
        content.decode()
    except UnicodeDecodeError:
        return False
    return b"\0" not in content  # UTF-16 without a byte order mark would pass too
