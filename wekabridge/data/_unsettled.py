"""The stop for what only the user can settle, and the flags that settle it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from wekabridge._errors import InputError, shown
from wekabridge._shell import typed
from wekabridge.data._attribute import MOST_CLASSES, Attribute
from wekabridge.data._origin import ColumnNote


class Unsettled(InputError):
    """One message for all that only the user can settle. Its last line has the flags to paste."""

    def __init__(
        self, causes: Sequence[str] = (), flags: Sequence[str] = (), hint: str = ""
    ) -> None:
        self.causes, self.flags, self.hint = list(causes), list(dict.fromkeys(flags)), hint
        lines = [f"- {cause}" for cause in causes] if causes[1:] else [*causes]
        if pasted := " ".join(filter(None, self.flags)):
            lines += [hint or "To go on, add this (in Python, as keywords of load):", pasted]
        super().__init__("\n".join(lines))

    def __reduce__(self) -> tuple[Any, ...]:
        return Unsettled, (self.causes, self.flags, self.hint)


def type_flag(column: str, kind: str) -> str:
    return typed(["--type", f"{column}={kind}"])


def finite_flags(columns: Sequence[str]) -> str:
    return " ".join(type_flag(column, "finite") for column in columns)


def target_flag(column: str) -> str:
    return typed(["--target", column])


def no_classes(target: Attribute, note: ColumnNote | None) -> InputError:
    """Why the class column cannot be classified, and what to give instead."""
    if target.kind == "nominal":
        flaw = f"has {len(target.labels)} labels; the limit is {MOST_CLASSES}"
    else:
        flaw = f"is {target.kind}, and classification needs a nominal one"
    cause = f"The class column {shown(target.name)} {flaw}."
    if target.kind == "numeric":
        cause += (
            f" Its values can be read as labels with {type_flag(target.name, 'nominal')}, or as 0 "
            f"against the rest with {type_flag(target.name, 'nonzero')} (types= in Python)."
        )
    if note is not None and note.column == target.name and note.flag:
        return Unsettled([f"{cause} It {note.problem}."], [note.flag])
    return InputError(f"{cause} Another column can be named with --target (target= in Python).")
