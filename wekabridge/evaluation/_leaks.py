"""Finding, in a relation name, a filter that saw the classes of the test rows."""

from __future__ import annotations

import re

from wekabridge._errors import warn

_SUPERVISED = re.compile(r"(?:weka\.filters\.supervised\.\w+|wekabridge\.filters)\.([A-Z]\w*)")
_HARMLESS = ("ClassOrder", "NominalToBinary", "StratifiedRemoveFolds")


def leaking_filters(relation: str) -> list[str]:
    return list(dict.fromkeys(n for n in _SUPERVISED.findall(relation) if n not in _HARMLESS))


def leak_message(relation: str) -> str | None:
    names = leaking_filters(relation)
    if not names:
        return None
    return (
        f"The relation name shows that {' and '.join(names)} ran on all rows, before the split. "
        "The test rows are then no fair test, and the metrics can be far too good. Start from the "
        "unfiltered data, and put the filter inside FilteredClassifier."
    )


def warn_of_leak(relation: str) -> None:
    if message := leak_message(relation):
        warn(message)
