"""The versions and command lines that reproduce a result."""

from __future__ import annotations

import platform
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Protocol

from wekabridge._version import __version__
from wekabridge.jvm import describe_runtime
from wekabridge.report import Block, Code, Heading, Paragraph


class Reproducible(Protocol):
    schemes: list[str]
    versions: dict[str, str]
    test_mode: str


def toolkits_in_use() -> dict[str, str]:
    """For values computed in this process. A stored result has its own versions."""
    import sklearn

    versions = {"weka": describe_runtime()["weka"], "scikit-learn": sklearn.__version__}
    if (imblearn := sys.modules.get("imblearn")) is not None:
        versions["imbalanced-learn"] = imblearn.__version__
    return versions


def version_list(toolkits: Mapping[str, str]) -> str:
    versions = {"wekabridge": __version__, "Python": platform.python_version(), **toolkits}
    return ", ".join(f"{name} {version}" for name, version in versions.items())


def provenance_blocks(
    results: Mapping[str, Reproducible], toolkits: Mapping[str, str] | None = None
) -> Iterator[Block]:
    yield Heading("To reproduce it")
    versions = dict(toolkits or {})
    for result in results.values():
        versions |= result.versions
    yield Paragraph(f"Versions: {version_list(versions)}.")
    users = defaultdict(list)
    for name, result in results.items():
        varies = "; these are the first fold's settings" if len(set(result.schemes)) > 1 else ""
        users[f"{result.test_mode}{varies}\n{result.schemes[0]}"].append(" ".join(name.split()))
    if users:
        yield Code("\n".join(f"# {', '.join(names)}: {run}" for run, names in users.items()))
