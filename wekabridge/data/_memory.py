"""How a training file was read, as a model keeps it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from wekabridge.data._dataset import Dataset, origin_of, with_origin
from wekabridge.data._read_options import ReadOptions

#: The options that say what a cell means, and those that say where the table is.
OF_CELLS = ("missing", "decimal", "date_format", "encoding", "sheet")
OF_LAYOUT = ("format", "separator", "header", "skip_rows")


def memory_of(data: Dataset) -> dict[str, Any]:
    """How it was read, in JSON values."""
    origin = origin_of(data)
    return {
        "stated": origin.stated.given(*OF_CELLS, *OF_LAYOUT),
        "settled": origin.settled.given("decimal", *OF_LAYOUT),
        "date_formats": dict(origin.date_formats),
        "finite": [name for name, kind in origin.stated.types.items() if kind == "finite"],
    }


def with_memory(header: Dataset, memory: Mapping[str, Any]) -> Dataset:
    return with_origin(
        header,
        stated=ReadOptions(**memory["stated"], types=dict.fromkeys(memory["finite"], "finite")),
        settled=ReadOptions(**memory["settled"]),
        date_formats=memory["date_formats"],
    )
