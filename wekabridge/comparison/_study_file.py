"""The keys of a study file, and reading one with errors that give the line."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

from wekabridge._errors import InputError, shown, unknown
from wekabridge._files import PathLike, read_text
from wekabridge._migrations.studies import upgraded_study
from wekabridge.data import READ_OPTIONS
from wekabridge.splits import DesignRequest

FORMAT = 2
_MOST_CHARACTERS = 1_000_000
_TEXTS = (str, list)
#: The options of a design that are not the name of a column or of a file.
_DESIGN_TYPES: dict[str, tuple[type, ...]] = {
    "folds": (int, str),
    "split": (int, float),
    "shuffle": (bool,),
    "seed": (int,),
    "repeats": (int,),
}
#: The types that each key may have. The table "" is the top of the file.
KEYS: dict[str, dict[str, tuple[type, ...]]] = {
    "": {
        "format": (int,),
        **dict.fromkeys(("data", "remedies", "base", "metrics"), _TEXTS),
        "baseline": (str,),
        "as_is": (bool,),
        "costs": (str, list, dict),
        "positive": (str, int, bool),
        **dict.fromkeys(("schemes", "design", "reading", "outputs", "record"), (dict,)),
    },
    "design": {
        **{f.name: _DESIGN_TYPES.get(f.name, (str,)) for f in fields(DesignRequest)},
        "fold_column": (str,),
        "partitioning": (int, str),
    },
    "reading": {
        "target": (str, int),
        **{name: _TEXTS if o.type is list else (o.type,) for name, o in READ_OPTIONS.items()},
    },
    "outputs": {
        "table": _TEXTS,
        **dict.fromkeys(("diagram", "plot", "report", "per_fold", "store"), (str,)),
    },
    "record": dict.fromkeys(("versions", "data", "results"), (dict,)),
}
_TYPE_NAMES = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list of texts",
    dict: "a table",
}


class StudyFile:
    """Its values, checked against ``KEYS``."""

    def __init__(self, path: PathLike) -> None:
        self.path, self._text = Path(path).expanduser(), read_text(path)
        if len(self._text) > _MOST_CHARACTERS:
            raise InputError(f"{path} is over the limit of {_MOST_CHARACTERS:,} characters.")
        try:
            self.values = tomllib.loads(self._text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(
                f"{path} is not valid TOML: {error}. Put text in double quotes, and write paths "
                "with forward slashes."
            ) from None
        if isinstance(found := self.values.get("format"), int) and found > FORMAT:
            raise InputError(
                f"{path} has format {found}, and this wekabridge reads up to {FORMAT}. Upgrade it."
            )
        self.values = upgraded_study(self.values)
        for table in KEYS:
            for key, value in self.table(table).items():
                with self.at(table, key):
                    _check(table, key, value)
        if not self.values.get("data"):
            raise InputError(
                f'{path} names no data. Begin it with a line such as data = "glass.arff".'
            )

    def table(self, name: str) -> dict[str, Any]:
        return dict(self.values.get(name, {}) if name else self.values)

    def texts(self, table: str, key: str) -> list[str]:
        value = self.table(table).get(key, [])
        return [value] if isinstance(value, str) else list(value)

    @contextmanager
    def at(self, table: str, key: str) -> Iterator[None]:
        """Put the key's line before any error."""
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.path}, line {self._line_of(table, key)}: {error}") from None

    def _line_of(self, table: str, key: str) -> int:
        """tomllib keeps no positions."""
        mention = re.compile(rf"""(^|[\[.{{,])\s*["']?{re.escape(key)}["']?\s*[=.\]]""")
        current, found = "", []
        for number, line in enumerate(self._text.split("\n"), 1):
            if mention.search(line) and not line.lstrip().startswith("#"):
                found.append((current != table, number))
            if heading := re.match(r"""\s*\[+\s*["']?(\w+)""", line):
                current = heading[1]
        return min(found, default=(False, 1))[1]


def _check(table: str, key: str, value: Any) -> None:
    if key not in KEYS[table]:
        if homes := [name for name, keys in KEYS.items() if key in keys]:
            place = f"under [{homes[0]}]" if homes[0] else "at the top, before any [table]"
            raise InputError(f"The key {shown(key)} belongs {place}.")
        raise unknown("key", key, KEYS[table])
    if type(value) not in (kinds := KEYS[table][key]):
        wanted = " or ".join(_TYPE_NAMES[kind] for kind in kinds)
        raise InputError(f"{key} must be {wanted}, not {shown(value)}.")
    items = value.values() if key in ("schemes", "types") else value if kinds == _TEXTS else ()
    if not all(isinstance(item, str) for item in items):
        raise InputError(f"Each value of {key} must be text in quotes.")
