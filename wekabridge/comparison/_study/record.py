"""What a study file records of a run, and what differs in a later one."""

from __future__ import annotations

import hashlib
import platform
from collections.abc import Mapping
from typing import Any

import numpy as np

from wekabridge._errors import listed
from wekabridge._version import __version__
from wekabridge.comparison._comparison import Comparison
from wekabridge.jvm import describe_runtime
from wekabridge.metrics import HEADLINE

_DIGEST_CHARACTERS = 16


def record_of_study(result: Comparison) -> dict[str, dict[str, str]]:
    versions = {"wekabridge": __version__, "python": platform.python_version()}
    versions |= {name: describe_runtime()[name] for name in ("java", "weka")}
    data, results = {}, {}
    for name, subject in result._subjects.items():
        # The design's identity covers KEEL's partitions and a test file.
        data[name] = _digest(subject.digest + subject.design_summary.identity)
        own = [entry for entry in result._entries if entry.subject.name == name]
        metrics = [*HEADLINE, *["total_cost"] * (subject.costs is not None)]
        values = [
            (e.scheme, e.seed, np.round([e.values(m) for m in metrics], 9).tolist()) for e in own
        ]
        results[name] = _digest(repr(sorted(values, key=lambda value: value[:2])))
    return {"versions": versions, "data": data, "results": results}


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
        found += [sentence.format(listed(names))] * bool(names)
    return found
