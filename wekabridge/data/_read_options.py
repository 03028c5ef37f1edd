"""What the user states about a file, in place of our guesses."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from wekabridge._pickling import pickled


@pickled
@dataclass(frozen=True)
class ReadOptions:
    """The keyword arguments of :func:`wekabridge.load`, which documents them."""

    format: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    skip_rows: int | None = None
    sheet: str | None = None
    date_format: str | None = None
    missing: Collection[str] | None = None
    types: Mapping[str, str] = field(default_factory=dict)
    #: The types that these columns had in the training data, by folded name.
    trained_types: Mapping[str, str] = field(default_factory=dict)
    #: The decimal mark of the training file, and the patterns of its dates by folded name. They
    #: decide only what this file leaves open, such as 1,234 or 03/04/2020.
    trained_decimal: str | None = None
    trained_date_formats: Mapping[str, str] = field(default_factory=dict)

    def given(self, *names: str) -> dict[str, Any]:
        """Those of the named options that are set."""
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}
