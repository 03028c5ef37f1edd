"""What a study file records of a run, and what differs in a later one."""

from __future__ import annotations

import hashlib
import platform
from collections.abc import Mapping
from typing import Any

import numpy as np

from wekabridge._errors import listed
from wekabridge._version import __version__
from wekabridge.comparison._results import Results
from wekabridge.jvm import describe_runtime

_DIGEST_CHARACTERS = 16
#: The metrics whose values a record covers. They are part of the format, and may not change.
_METRICS = ("accuracy", "precision", "recall", "f1", "roc_auc", "prc_auc")


def record_of(results: Results) -> dict[str, dict[str, str]]:
    versions = {"wekabridge": __version__, "python": platform.python_version()}
    versions |= {name: describe_runtime()[name] for name in ("java", "weka")}
    data, found = {}, {}
    for name, task in results.tasks.items():
        # The design's identity covers KEEL's partitions and a test file.
        data[name] = _digest(results.digests[name] + task.design.identity)
        metrics: tuple[str, ...] = _METRICS if task.costs is None else (*_METRICS, "total_cost")
        metrics = ("correlation", "mae", "rmse") if task.is_numeric else metrics
        values = [
            (cell.scheme, cell.seed, np.round([cell.column(m) for m in metrics], 9).tolist())
            for cell in results.cells
            if cell.dataset == name
        ]
        found[name] = _digest(repr(sorted(values, key=lambda value: value[:2])))
    return {"versions": versions, "data": data, "results": found}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:_DIGEST_CHARACTERS]


def differences(then: Mapping[str, Any], now: Mapping[str, Mapping[str, str]]) -> list[str]:
    def changed(table: str) -> list[str]:
        return [k for k, v in then.get(table, {}).items() if now[table].get(k, v) != v]

    found = [
        f"{name} was {then['versions'][name]}, and is now {now['versions'][name]}."
        for name in changed("versions")
    ]
    recorded = then.get("data", now["data"])
    for names, sentence in (
        (changed("data"), "The data differs from the record in {}."),
        ([n for n in recorded if n not in now["data"]], "The record has {}, which is now missing."),
        ([n for n in now["data"] if n not in recorded], "The record does not have {}."),
        (changed("results"), "The results differ from the record on {}."),
    ):
        if names:
            found.append(sentence.format(listed(names)))
    return found
