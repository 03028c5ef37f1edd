"""From the state that an earlier release pickled, to that of today's format."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from wekabridge._pickle_format import FORMAT

State = dict[str, Any]


def _picked(old: State, keys: str = "", **renamed: str) -> State:
    """Caches are left behind, and what an earlier format lacks is None."""
    return {key: old.get(field) for key, field in ({k: k for k in keys.split()} | renamed).items()}


def _dataset(old: State) -> State:
    return _picked(
        old,
        "attributes values weights target_index relation description",
        dense_rows="_dense_rows",
        origin="_reading",
        partitions="_partitions",
    )


def _origin(old: State) -> State:
    keys = "lines settled date_formats stated"
    return _picked(old, keys, notes="findings", class_note="class_doubt")


def _profile(old: State) -> State:
    keys = "counts base peak ratio mean std majority_baseline positive"
    return _picked(old, keys, data="_data", positive_index="_positive")


def _predictions(old: State) -> State:
    keys = "classes actual scores predicted weights folds rows decimals"
    return _picked(old, keys, cost_values="_cost_values")


def _weka_classifier(old: State) -> State:
    return {"scale_weights": False} | old


#: By the format that they upgrade from. Format 1 differs from 2 only in the fields that it lacks.
_UPGRADES: dict[int, dict[str, Callable[[State], State]]] = {
    2: {
        "dataset": _dataset,
        "origin": _origin,
        "profile": _profile,
        "predictions": _predictions,
        "WekaClassifier": _weka_classifier,
    }
}


def upgraded(kind: str, number: int, state: State) -> State:
    for earlier in range(number, FORMAT):
        if upgrade := _UPGRADES[earlier].get(kind):
            state = upgrade(state)
    return state
