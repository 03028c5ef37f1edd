"""What the user states about a file, in place of our guesses."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field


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
