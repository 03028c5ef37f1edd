"""The notes on how a table was read, and the one message for those that refuse it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from wekabridge._errors import HeapError, InputError, WekaBridgeError, listed, shown
from wekabridge._shell import typed
from wekabridge.data._attribute import MOST_CLASSES
from wekabridge.data._dataset import (
    Dataset,
    class_attribute,
    origin_of,
    with_origin,
)
from wekabridge.data._origin import ColumnNote


def type_flag(column: str, kind: str) -> str:
    return typed(["--type", f"{column}={kind}"])


def finite_flags(columns: Sequence[str]) -> str:
    return " ".join(type_flag(column, "finite") for column in columns)


def target_flag(column: str) -> str:
    return typed(["--target", column])


def sentences_of(notes: Iterable[ColumnNote]) -> list[str]:
    """Each problem once, with the columns that have it."""
    columns = defaultdict(list)
    for note in notes:
        columns[note.problem].append(note.column)
    return [
        f"{'Each of the columns' if names[1:] else 'Column'} {listed(names, most=50)} {problem}."
        if any(names)
        else f"{problem}."
        for problem, names in columns.items()
    ]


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


def refuse(notes: Iterable[ColumnNote]) -> None:
    """Stop if any of these notes refuses the table."""
    if refusing := [note for note in notes if note.refuses]:
        raise Unsettled(sentences_of(refusing), [note.flag for note in refusing])


def infinite_columns(data: Dataset) -> list[str]:
    if data.is_sparse:
        columns = np.unique(data.values.indices[np.isinf(data.values.data)])
    else:
        is_infinite = np.isinf(data.values)  # by column is the slower search, and seldom needed
        columns = np.flatnonzero(is_infinite.any() and is_infinite.any(axis=0))
    return [data.attributes[index].name for index in columns]


@contextmanager
def mentioning_infinities(data: Dataset) -> Iterator[None]:
    """Weka's own words for a failure on infinite values do not say what to do."""
    try:
        yield
    except WekaBridgeError as error:
        is_wekas = error.java_trace and not isinstance(error, HeapError)
        if is_wekas and (names := infinite_columns(data)):
            error.args = (f"{str(error).rstrip('.')}. {advice_on_infinities(names)}",)
        raise


def advice_on_infinities(names: Sequence[str]) -> str:
    return (
        f"There are infinite values in {listed(names)}, which some schemes cannot use. Read them "
        f"as missing with {finite_flags(names)} (types= in Python)."
    )


def column_notes(data: Dataset) -> list[ColumnNote]:
    """The notes from loading, with the one on the class unless the class has changed since."""
    notes, class_note = list(origin_of(data).notes), origin_of(data).class_note
    is_current = class_note and data.target_index is not None and class_note.column == data.target
    return [class_note, *notes] if class_note and is_current else notes


def no_classes(data: Dataset) -> InputError:
    """Why the class column cannot be classified, and what to give instead."""
    target, note = class_attribute(data), origin_of(data).class_note
    if target.kind == "nominal":
        flaw = f"has {len(target.labels)} labels; the limit is {MOST_CLASSES}"
    else:
        flaw = f"is {target.kind}, and classification needs a nominal one"
    cause = f"The class column {shown(target.name)} {flaw}."
    if note is not None and note.column == target.name and note.flag:
        return Unsettled([f"{cause} It {note.problem}."], [note.flag])
    advice = "Name another column with --target (target= in Python)"
    if target.kind != "numeric":
        return InputError(f"{cause} {advice}.")
    return InputError(
        f"{cause} {advice}, or read its values as labels with {type_flag(target.name, 'nominal')} "
        f"or as 0 against the rest with {type_flag(target.name, 'nonzero')} (types=)."
    )


def without_notes(data: Dataset, columns: Collection[str]) -> Dataset:
    kept = (note for note in origin_of(data).notes if note.column not in columns)
    return with_origin(data, notes=tuple(kept))
