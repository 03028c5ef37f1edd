"""Writing a study file for a comparison that has been run."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli_w

from wekabridge._files import PathLike, write_text
from wekabridge.comparison._comparison import Comparison
from wekabridge.comparison._study.record import record_of_study
from wekabridge.comparison._study.schema import FORMAT


def write_study(path: PathLike, values: Mapping[str, Any], result: Comparison) -> None:
    """``values`` has the keys of a study file, with paths as the user gave them."""
    folder = Path(path).expanduser().resolve().parent

    def relative(target: Path) -> str:
        with suppress(ValueError):  # on Windows, another drive has no relative path
            return Path(os.path.relpath(target.resolve(), folder)).as_posix()
        return target.resolve().as_posix()

    def of_input(name: str) -> str:
        """A sample's name, or costs that are no file, stay as they are."""
        return relative(target) if os.path.exists(target := Path(name).expanduser()) else name

    def of_output(name: str) -> str:
        """A study writes only below itself, so an output from elsewhere moves next to it."""
        target = Path(name).expanduser()
        return relative(target) if target.resolve().is_relative_to(folder) else target.name

    study = {"format": FORMAT, **_given(values)}
    outputs = study.get("outputs", {})
    for table, key, change in (
        (study, "data", of_input),
        (study, "costs", of_input),
        (study.get("design", {}), "test", of_input),
        *((outputs, key, of_output) for key in outputs),
    ):
        if (names := table.get(key)) is not None:
            table[key] = change(names) if isinstance(names, str) else list(map(change, names))
    write_text(path, tomli_w.dumps(study | {"record": record_of_study(result)}))


def _given(values: Mapping[str, Any]) -> dict[str, Any]:
    cleaned = {k: _given(v) if isinstance(v, dict) else v for k, v in values.items()}
    return {key: value for key, value in cleaned.items() if value not in (None, (), [], {})}
