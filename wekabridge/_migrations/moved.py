"""The classes that pickles of formats 1 and 2 name, in modules that are gone."""

from __future__ import annotations

from typing import Any

from wekabridge._pickle_format import KINDS


class Fields:
    """Stands in for a class that is gone. The upgrade of the value that holds it reads it."""


#: What each class has become: a kind of today, or a stand-in.
MOVED: dict[str, dict[str, Any]] = {
    "data._findings": {"ColumnFinding": "column note", "Reading": "origin"},
    "data._tables.options": {"ReadOptions": "read options"},
    "estimators._transformers": {name: name for name in ("WekaFilter", "InfoGainSelector")},
    "experiments._checks.counterparts": {"SideBySide": "side by side"},
    "experiments._checks.crosscheck": {"CrossCheck": "cross-check"},
    "experiments._checks.verdicts": {"Agreement": "agreement"},
    "experiments._evaluation": {"Evaluation": "evaluation"},
    "experiments._grid.cells": {"Subject": Fields},
    "experiments._grid.comparison": {"Comparison": "comparison", "Entry": Fields},
    "experiments._grid.entries": {"Entry": Fields},
    "experiments._grid.framing": {"Framing": Fields, "_forgotten": Fields},
    "experiments._grid.lineup": {"Role": "role"},
    "experiments._grid.significance": {"Ranks": "ranks"},
    "experiments._learning_curve": {"LearningCurve": "learning curve"},
    "experiments._replay.replay": {"Replay": "replay"},
    "experiments._runs": {"Run": Fields},
    "experiments._sweep": {"Sweep": "sweep"},
}


def classes_in(module: str) -> dict[str, Any]:
    moved = MOVED.get(module, {})
    return {name: KINDS[new].cls if isinstance(new, str) else new for name, new in moved.items()}
