"""The notes on how a table was read, and the one message for those that refuse it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from wekabridge._errors import HeapError, WekaBridgeError, listed
from wekabridge.data._dataset import (
    Dataset,
    origin_of,
    with_origin,
)
from wekabridge.data._origin import ColumnNote
from wekabridge.data._unsettled import Unsettled, finite_flags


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


def without_notes(data: Dataset, columns: Collection[str]) -> Dataset:
    kept = (note for note in origin_of(data).notes if note.column not in columns)
    return with_origin(data, notes=tuple(kept))
