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
    if "costs" in values:
        values = values | {"costs": _with_the_rest_at_1(values["costs"])}
    return {"as_is": True} | values | {"reading": reading}


def _with_the_rest_at_1(costs: Any) -> Any:
    """Beside an amount from a column, a mistake without a cost of its own had the cost 1."""
    if isinstance(costs, dict) and any(isinstance(cost, str) for cost in costs.values()):
        return {"*": 1} | costs
    if isinstance(costs, str) and re.fullmatch(r"(?is)[^\[]+=(?!.*\.cost$)[^,]*[a-z_].*", costs):
        return f"*=1,{costs}"
    return costs
