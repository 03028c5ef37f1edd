"""Whether Weka and liac-arff see the same cells in an ARFF file as we do."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wekabridge._errors import shown
from wekabridge.data import Dataset, column_cells, content_digest, from_liac, is_weighted
from wekabridge.io import open_inflated
from wekabridge.jvm import read_as_weka


class Opinion(NamedTuple):
    reader: str
    #: "same", "different" or "cannot read".
    outcome: str
    detail: str


def second_opinions(path: Path, ours: Dataset) -> list[Opinion]:
    with open_inflated(path) as stream:
        content = stream.read()
    readers: dict[str, Callable[[bytes], Dataset]] = {
        "Weka": read_as_weka,
        "liac-arff": _read_as_liac,
    }
    opinions = []
    for name, read in readers.items():
        try:
            fault = first_difference(ours, read(content))
        except Exception as error:  # liac-arff raises whatever its parsing runs into
            limits = _liac_limits(ours) if name == "liac-arff" else ""
            opinions.append(Opinion(name, "cannot read", limits or str(error)))
        else:
            cells = f"all {len(ours):,} rows and {len(ours.attributes):,} columns"
            opinions.append(Opinion(name, "different" if fault else "same", fault or cells))
    return opinions


def _read_as_liac(content: bytes) -> Dataset:
    import arff

    text = content.decode()
    try:
        return from_liac(arff.loads(text, return_type=arff.LOD))
    except arff.BadLayout:  # its sparse mode takes sparse rows only
        return from_liac(arff.loads(text))


def _liac_limits(data: Dataset) -> str:
    kinds = sorted({a.kind for a in data.attributes} & {"date", "relational"})
    lacking = [f"{kind} columns" for kind in kinds]
    lacking += (
        ["weights"] if is_weighted(data) or any(a.weight != 1 for a in data.attributes) else []
    )
    return f"it does not support {' or '.join(lacking)}" if lacking else ""


def _decoded(data: Dataset, index: int) -> Any:
    attribute, cells = data.attributes[index], column_cells(data, index)
    if attribute.kind in ("numeric", "date"):
        return cells
    pool = attribute.labels or [content_digest(bag) for bag in attribute.bags]
    return np.array([*pool, None], dtype=object)[np.nan_to_num(cells, nan=-1).astype(int)]


def first_difference(ours: Dataset, theirs: Dataset) -> str | None:
    if ours.values.shape != theirs.values.shape:
        return f"it sees {len(theirs)} rows and {len(theirs.attributes)} columns"
    for index, (own, other) in enumerate(zip(ours.attributes, theirs.attributes, strict=True)):
        if (own.name, own.kind) != (other.name, other.kind):
            return (
                f"it sees the {own.kind} column {shown(own.name)} as the {other.kind} column "
                f"{shown(other.name)}"
            )
        if own.kind == "nominal" and own.labels != other.labels:
            return f"it sees other labels in column {shown(own.name)}"
        expected, seen = _decoded(ours, index), _decoded(theirs, index)
        unequal = np.flatnonzero((expected != seen) & ((expected == expected) | (seen == seen)))
        if len(unequal):
            row = unequal[0]
            return (
                f"in row {row + 1}, column {shown(own.name)}, it sees {shown(seen[row])} for "
                f"{shown(expected[row])}"
            )
    return None if np.array_equal(ours.weights, theirs.weights) else "it sees other row weights"
