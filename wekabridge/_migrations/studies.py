"""From the values of an earlier study file to today's."""

from __future__ import annotations

import re
from typing import Any


def upgraded_study(values: dict[str, Any]) -> dict[str, Any]:
    """A file that states no format, and has no record of a run, is taken to be of today's."""
    if values.get("format", 1 if "record" in values else None) != 1:
        return values
    # It keeps its results: the labels were sorted, the class was last, and no leak was guarded.
    reading = values.get("reading", {})
    if isinstance(reading, dict) and isinstance(design := values.get("design", {}), dict):
        divides = design.keys() & {"groups", "time", "fold_column"}  # which could be the last
        if not divides and re.search(
            r"(?i)\.(csv|tsv|txt|xlsx|parquet)\b", str(values.get("data"))
        ):
            reading = {"target": "last"} | reading
        reading = {"labels": "sorted", "as_is": False} | reading
    return {"as_is": True} | values | {"reading": reading}
