"""Reading later files the way that the training file was read."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from wekabridge.data import (
    READ_OPTIONS,
    Dataset,
    ReadOptions,
    class_attribute,
    options_like,
    origin_of,
)
from wekabridge.io._limits import open_inflated

#: The options that say where the table is, and those that say what a cell means.
_OF_LAYOUT = ("format", "separator", "header", "skip_rows")
_OF_CELLS = tuple(name for name in READ_OPTIONS if name not in (*_OF_LAYOUT, "types"))


def ways_to_read(path: Path | None, header: Dataset, given: ReadOptions) -> list[ReadOptions]:
    """The options to try in turn on later rows. What the user gives now comes before all else.

    Cells mean what they meant in training. The training file's layout is used only if guessing
    fails, since skipping its title in a file that has none would lose rows.
    """
    origin = origin_of(header)
    base = options_like(header)
    if all(isinstance(choice, int) for choice in class_attribute(header).choices):
        # As numbers, 1 and 1.0 are the same class.
        kinds = {n: kind for n, kind in base.trained_types.items() if n != header.target.casefold()}
        base = replace(base, trained_types=kinds)
    cells = origin.stated.given(*_OF_CELLS)
    if "encoding" in cells and path is not None and _is_utf8(path):
        del cells["encoding"]
    layout = origin.settled.given(*_OF_LAYOUT) | origin.stated.given(*_OF_LAYOUT)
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
