"""Result stores of formats 1 to 3, as the rows of format 4.

Format 2 added test designs. Format 3 added the table of roles, the class column's name and the
records of training. A store that was resumed holds rows of several formats, so each row is
upgraded by the keys that it lacks.
"""

from __future__ import annotations

import io
import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

Row = tuple[Any, ...]

#: The key of a design, by the words in which those formats named it. The first match holds.
_DESIGN_KEYS = {
    r"(\d+)-fold cross-validation": r"folds:\1",
    r"(\d+)-fold cross-validation keeping .*": r"group-folds:\1",
    r"leave-one-out cross-validation": "loo",
    r"split ([^%]+)% train, remainder test": r"split:\1",
    r"split ([^%]+)% train, remainder test, order preserved": r"ordered-split:\1",
    r"split ([^%]+)% train, remainder test, keeping .*": r"group-split:\1",
    r"(\d+ folds|split [^%]+% train, remainder test,) forward in time.*": "time",
    r"evaluation on the training set": "training",
    r"supplied test set of .*": "test-set",
    r"the official (.+?)(-fold)? partitions": r"partitions:\1",
}


def upgrade_store(
    version: int, rows_of: Callable[[str], Iterator[Row]]
) -> dict[str, Iterator[Row]]:
    """The rows of each table, from a function that reads the old ones.

    A damaged row becomes an empty one.
    """
    roles = {row[0]: row[1:] for row in rows_of("roles") if row} if version == 3 else {}
    return {
        "runs": _each(_run, rows_of("runs")),
        "cells": _each(partial(_cell, roles), rows_of("cells")),
    }


def design_key(name: str, *, seeded: bool) -> str:
    for pattern, key in _DESIGN_KEYS.items():
        if match := re.fullmatch(pattern, name, re.DOTALL):
            return match.expand(key)
    return "splitter" if seeded else "given"


def _each(upgrade: Callable[[Row], Row], rows: Iterator[Row]) -> Iterator[Row]:
    for row in rows:
        try:
            upgraded = upgrade(row)
        except Exception:  # damaged bytes can fail in any of JSON, zip and NumPy
            upgraded = ()
        yield upgraded


def _run(row: Row) -> Row:
    key, created, text, arrays = row
    about = json.loads(text)
    about["notes"] = about.pop("remarks")
    about["encoding"] = about.get("encoding") or None
    if not about.get("training_rows"):  # in cross-validation, every other fold trains on a row
        with np.load(io.BytesIO(arrays), allow_pickle=False) as stored:
            about["training_rows"] = len(stored["actual"]) * (about["folds"] - 1)
    names = ("seconds", "size", "class_counts", "tuned")
    about["fits"] = [dict(zip(names, fit, strict=True)) for fit in about.get("fits", ())]
    return key, created, json.dumps(about), arrays


def _cell(roles: dict[str, Row], row: Row) -> Row:
    dataset, scheme, seed, position, text, model, identity, status, cause, agreement, key = row
    task = json.loads(text)
    design: dict[str, Any] = {
        "name": f"{task['folds']}-fold cross-validation",
        "seeded": True,
        "identity": "",
        "holds_out": True,
        "untestable": "",
        "caution": "",
    } | (task.get("design") or {})
    design["key"] = design_key(design["name"], seeded=design["seeded"])
    design["has_groups"] = design.get("has_groups") or " keeping the " in design["name"]
    design["repeats"] = 1  # they summed the costs over all the splits of a seed
    caution = design.pop("caution")
    task |= {"left_out": [], "as_is": False}
    task |= {"design": design, "target": task.get("target"), "notes": [caution] if caution else []}
    del task["name"]
    if agreement is not None:
        agreement = json.dumps({"per_fold": 0} | json.loads(agreement))
    return (
        *(dataset, scheme, seed, position, json.dumps(task), model, identity),
        *(status, cause, agreement, key, *roles.get(scheme, (None, None))),
    )
