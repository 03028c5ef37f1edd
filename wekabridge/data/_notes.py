"""Notes on columns that would mislead a model, and on the guess at the class column."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from wekabridge._errors import HeapError, InputError, WekaBridgeError, listed, shown
from wekabridge._shell import typed
from wekabridge.data._dataset import (
    Dataset,
    class_attribute,
    class_index,
    column_cells,
    column_names,
    feature_columns,
    origin_of,
    with_origin,
)
from wekabridge.data._origin import ColumnNote

_FEWEST_ROWS = 10
#: How surely a word names the class. A passenger has a class, and a point has a y.
_CLASS_WORDS = {
    **dict.fromkeys("y result response status default decision prediction output".split(), 1),
    **dict.fromkeys("class classes classification clase classe klasse diagnosis".split(), 2),
    **dict.fromkeys("outcome species churn churned exited attrition fraud spam".split(), 2),
    **dict.fromkeys("target targets label labels survived".split(), 3),
}
_ANY_CLASS_WORD = re.compile("|".join(_CLASS_WORDS), re.IGNORECASE)
_FILLERS = frozenset("is has the true binary flag name value var variable".split())
_FEW_VALUES = 20


def type_flag(column: str, kind: str) -> str:
    return typed(["--type", f"{column}={kind}"])


def finite_flags(columns: Sequence[str]) -> str:
    return " ".join(type_flag(column, "finite") for column in columns)


def target_flag(column: str | None) -> str:
    return typed(["--target", "COLUMN" if column is None else column])


def sentences_of(notes: Iterable[ColumnNote]) -> list[str]:
    """Each problem once, with the columns that have it."""
    columns = defaultdict(list)
    for note in notes:
        columns[note.problem].append(note.column)
    return [
        f"{'Each of the columns' if names[1:] else 'Column'} {listed(names, most=50)} {problem}."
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


def infinities(data: Dataset) -> Iterator[ColumnNote]:
    problem = "has infinite values, which schemes such as NaiveBayes need to be read as missing"
    for name in infinite_columns(data):
        yield ColumnNote(name, problem, finite_flags([name]))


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


def note_on_class(
    data: Dataset, aside: Collection[str], *, by_name_only: bool
) -> ColumnNote | None:
    """What speaks against the last column, which was taken as the class because none was named."""
    taken, own = class_attribute(data), _class_name_rank(data.target)
    names = column_names(data)
    ranks = {i: _class_name_rank(names[i]) for i in feature_columns(data) if names[i] not in aside}
    candidates = [i for i, rank in ranks.items() if rank > own or rank == max(own, 3)]
    named = [
        names[i]
        for i in sorted(candidates, key=lambda i: -ranks[i])
        if _could_be_class(data, i, _FEW_VALUES if ranks[i] > 1 else 2, by_labels=ranks[i] > 1)
    ]
    start = "is taken as the class because it is the last, but"
    if named:
        problem = f"{start} {shown(named[0])} is named like a class"
        return ColumnNote(taken.name, problem, target_flag(named[0]))
    if taken.kind != "nominal":
        flaw = f"it is {taken.kind}"
    elif by_name_only or own or len(data) < _FEWEST_ROWS:
        return None
    elif gaps := int(np.isnan(column_cells(data, class_index(data))).sum()):
        flaw = f"it is missing in {gaps:,} row(s)"
    elif len(taken.labels) > max(_FEW_VALUES, len(data) / 5):
        flaw = f"it has {len(taken.labels):,} labels in {len(data):,} rows"
    else:
        return None
    ends = list(dict.fromkeys([*list(ranks)[:50], *list(ranks)[-50:]]))
    others = [names[i] for i in ends if _could_be_class(data, i, 2, by_labels=False)] or [
        names[i] for i in ends if _could_be_class(data, i, 2, by_labels=True)
    ]
    if not others:
        return None
    problem = f"{start} {flaw}, and {listed(others, most=4)} could be a class"
    return ColumnNote(taken.name, problem, target_flag(others[0] if len(others) == 1 else None))


def _class_name_rank(name: str) -> int:
    if not _ANY_CLASS_WORD.search(name):  # a quick way out, for a table of many columns
        return 0
    words = {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W_]", name)}
    ranks = [_CLASS_WORDS.get(word, 0) for word in words - _FILLERS]
    return max(ranks) if ranks and all(ranks) else 0


def _could_be_class(data: Dataset, index: int, most: int, *, by_labels: bool) -> bool:
    """Whether it has up to ``most`` whole numbers or, ``by_labels``, any labels that repeat."""
    attribute, cells = data.attributes[index], column_cells(data, index)
    distinct = np.unique(cells[~np.isnan(cells)])
    if attribute.kind == "nominal" and by_labels:
        most = max(_FEW_VALUES, len(data) // 5)
    return 2 <= len(distinct) <= most and bool((distinct == np.round(distinct)).all())


def column_notes(data: Dataset) -> list[ColumnNote]:
    """The notes from loading, with the one on the class unless the class has changed since."""
    notes, class_note = list(origin_of(data).notes), origin_of(data).class_note
    is_current = class_note and data.target_index is not None and class_note.column == data.target
    return [class_note, *notes] if class_note and is_current else notes


def without_notes(data: Dataset, columns: Collection[str]) -> Dataset:
    kept = (note for note in origin_of(data).notes if note.column not in columns)
    return with_origin(data, notes=tuple(kept))
