"""From the ``model.json`` of an earlier format to today's. A pickled model has the same keys."""

from __future__ import annotations

from typing import Any


def upgraded_model(state: dict[str, Any]) -> dict[str, Any]:
    if state["format"] < 2:
        state = state | {"reading": {"stated": {}, "settled": {}, "date_formats": {}, "finite": []}}
    if state["format"] < 3:
        state = {"witnesses": None, "rule": None} | state
    if state["format"] < 4:
        # Only a rule shows what the model was trained for.
        rule = state["rule"]
        known = rule and {"positive": rule["positive"], "costs": rule["costs"]}
        state = state | {"task": known and known | {"groups": None, "time": None}, "card": None}
    return state
