"""From the values of an earlier study file to today's."""

from __future__ import annotations

from typing import Any


def upgraded_study(values: dict[str, Any]) -> dict[str, Any]:
    """A file that states no format, and has no record of a run, is taken to be of today's."""
    if values.get("format", 1 if "record" in values else None) != 1:
        return values
    # It keeps its results: the labels were sorted, the class was last, and no leak was guarded.
    reading = values.get("reading", {})
    if isinstance(reading, dict):
        reading = {"labels": "sorted", "as_is": False} | reading
    return {"as_is": True} | values | {"reading": reading}
