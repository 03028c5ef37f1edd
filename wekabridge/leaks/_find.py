"""All the leaks of a table, in the order in which each could pass for the next."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import listed, shown
from wekabridge._shell import typed
from wekabridge.data import (
    Dataset,
    class_codes,
    class_index,
    column_cells,
    column_names,
    feature_columns,
    has_numeric_class,
    names_of,
    nominal,
    origin_of,
    stack_rows,
    stems_of,
    with_columns,
)
from wekabridge.leaks._columns import leaking_restatements, leaking_serials, restating_columns
from wekabridge.leaks._identifiers import identifiers, is_serial
from wekabridge.leaks._partners import Partners
from wekabridge.leaks._resampling import interpolated_class, leaking_filters
from wekabridge.leaks._rows import (
    is_leaking_group,
    is_leaking_time,
    is_leaking_unseen_group,
    leaking_copies,
)

#: As a column of groups, this word stands for the sets of equal rows.
COPIES = "copies"
#: With fewer rows, no leak could be shown.
_FEWEST_ROWS = 16


@dataclass(frozen=True)
class Leak:
    #: One or more whole sentences.
    cause: str
    #: The columns to leave out, if that is the cure.
    ignore: tuple[str, ...] = ()
    #: Or the column to divide the rows by.
    groups: str | None = None
    time: str | None = None

    @property
    def flags(self) -> list[str]:
        """The cure, as words of a command. There are none if only other data would help."""
        words = [word for name in self.ignore for word in ("--type", f"{name}=ignore")]
        for flag, name in (("--groups", self.groups), ("--time", self.time)):
            words += [] if name is None else [flag, name]
        return words

    @property
    def keywords(self) -> str:
        """The same in Python."""
        if self.ignore:
            return f"load(..., types={dict.fromkeys(self.ignore, 'ignore')})"
        return f"time={self.time!r}" if self.groups is None else f"groups={self.groups!r}"

    def __str__(self) -> str:
        if not self.flags:
            return self.cause
        return f"{self.cause} Give {typed(self.flags)} ({self.keywords} in Python)."


def identifiers_to_leave_out(data: Dataset) -> list[str]:
    """None in a file that declares its columns, and none whose type the user has stated."""
    origin = origin_of(data)
    names = [] if origin.is_declared else [data.attributes[i].name for i in identifiers(data)]
    return [name for name in names if name not in origin.stated.types]


def note_on_identifiers(names: Sequence[str]) -> str:
    columns = f"The columns {listed(names)} are" if names[1:] else f"Column {listed(names)} is"
    return (
        f"{columns} left out, since {'they identify' if names[1:] else 'it identifies'} the rows."
    )


def find_leaks(
    data: Dataset,
    *,
    wanted: Collection[str] = (),
    groups: Ints | None = None,
    sides: Ints | None = None,
    test: Dataset | None = None,
    holds_out: bool = True,
    parts_rows: bool = True,
) -> list[Leak]:
    """The leaks that are shown in the data. By default they are those of shuffled folds.

    Parameters
    ----------
    wanted : names of columns
        Those that the user insists on.
    groups : array, optional
        The rows' groups, if the test keeps them together.
    sides : array, optional
        As for ``Partners``, if the splits are fixed.
    test : Dataset, optional
        The rows to test on, if they are not those of ``data``.
    holds_out : bool
        Whether rows of ``data`` are tested.
    parts_rows : bool
        False if the user has said which rows belong together.
    """
    leaks = [_filtered(names)] if holds_out and (names := leaking_filters(data.relation)) else []
    if np.count_nonzero(class_codes(data) >= 0) < _FEWEST_ROWS:
        return leaks
    is_numeric = has_numeric_class(data)
    if is_numeric:
        middle = float(np.nanmedian(column_cells(data, class_index(data))))
        data, test = _in_halves(data, middle), None if test is None else _in_halves(test, middle)
    partners, columns, names = Partners(data), feature_columns(data), column_names(data)
    wanted = {*wanted, *origin_of(data).stated.types}
    suspects = [index for index in _filled(partners, columns) if names[index] not in wanted]
    serials = leaking_serials(partners, _serials(data, suspects), columns, groups)
    leaks += [_serial(names[index]) for index in serials]
    # A copy of the class would hide a leak among the rows, and such a leak would hide the copy.
    restating = restating_columns(partners, [i for i in suspects if i not in serials])
    others = [index for index in columns if index not in serials and index not in restating]
    if holds_out and not is_numeric and all(leak.flags for leak in leaks):
        code = interpolated_class(data, others, partners.order)
        leaks += [] if code is None else [_interpolated(data.classes[code])]
    units: Floats | Ints | None = groups
    if parts_rows and others and all(leak.flags for leak in leaks):
        for leak, keys in _row_leaks(_as_tested(partners, sides, test), others):
            leaks.append(leak)
            units = None if keys is None else keys[: len(data)]
    if copies := leaking_restatements(partners, restating, others, units):
        leaks.insert(0, _restatement(tuple(names[index] for index in copies)))
    return leaks


def _in_halves(data: Dataset, middle: float) -> Dataset:
    """A numeric class is examined as two: the low values, and the high ones."""
    cells = column_cells(data, class_index(data))
    is_high = cells > middle if (cells > middle).any() else cells >= middle
    halves = nominal(data.target, ["low", "high"]), np.where(np.isnan(cells), np.nan, is_high)
    return with_columns(data, {class_index(data): halves})


def _serials(data: Dataset, columns: list[int]) -> list[int]:
    named, numeric = identifiers(data), (i for i in columns if data.attributes[i].kind == "numeric")
    return [index for index in numeric if index in named or is_serial(data, index)]


def _as_tested(partners: Partners, sides: Ints | None, test: Dataset | None) -> Partners | None:
    """None for a test file whose rows cannot be set beside the training rows."""
    data = partners.data
    if test is None:
        return partners if sides is None else Partners(data, sides)
    if data.is_sparse or test.is_sparse or names_of(data, "relational"):
        return None
    return Partners(stack_rows([data, test]), np.repeat([-1, 0], [len(data), len(test)]))


def _filled(partners: Partners, columns: list[int]) -> list[int]:
    """Most columns of a sparse table have too few values to show anything."""
    if not partners.data.is_sparse:
        return columns
    values = partners.data.values
    counts = np.bincount(values[partners.rows].indices, minlength=values.shape[1])
    return [index for index in columns if counts[index] >= _FEWEST_ROWS]


def _row_leaks(partners: Partners | None, learned: list[int]) -> Iterator[tuple[Leak, Any]]:
    """Copies, and the first other leak, since the rows can be divided in only one way.

    Each comes with a key for the rows that belong together, if there is one.
    """
    if partners is None:
        return
    if (sets := leaking_copies(partners, learned)) is not None:
        yield _copies(sets), sets
        partners = Partners(partners.data, sets)
    yield from islice(_groups_and_times(partners, learned), 1)


def _groups_and_times(partners: Partners, learned: list[int]) -> Iterator[tuple[Leak, Any]]:
    data = partners.data
    for index in _filled(partners, learned):
        if is_leaking_group(partners, index, learned):
            yield _group(data.attributes[index].name), column_cells(data, index)
    # A group can also be told by a column that is left out, or by how a name begins.
    unseen = origin_of(data).ignored or ()
    labelled = [(a, column_cells(data, i)) for i in learned if (a := data.attributes[i]).labels]
    for attribute, cells in [*unseen, *(pair for pair in labelled if stems_of(*pair) is not None)]:
        stems = stems_of(attribute, cells)
        keys = cells if stems is None else stems
        if is_leaking_unseen_group(partners, attribute, keys, learned):
            yield _group(attribute.name, by_stem=stems is not None), keys
    for index in learned:
        attribute = data.attributes[index]
        if attribute.kind == "date" and is_leaking_time(partners, column_cells(data, index)):
            yield _time(attribute.name), None


def _serial(name: str) -> Leak:
    return Leak(
        f"Column {shown(name)} numbers the rows, and their order gives the class away. If it is a "
        "real measurement, keep it by stating its type as numeric.",
        ignore=(name,),
    )


def _restatement(names: tuple[str, ...]) -> Leak:
    return Leak(
        f"{'Each of the columns' if names[1:] else 'Column'} {listed(names)} restates the class. "
        "If it is really known before the class is, keep it by stating its type.",
        ignore=names,
    )


def _filtered(names: list[str]) -> Leak:
    return Leak(
        f"The relation name shows that {' and '.join(names)} ran on all rows, the test rows among "
        "them. Start from the unfiltered data and put the filter inside FilteredClassifier, or "
        "test on a file of unfiltered rows with --test."
    )


def _interpolated(label: Any) -> Leak:
    return Leak(
        f"Many rows of the class {shown(label)} lie between others, as those do that SMOTE makes, "
        "so test rows would be made from training rows. Start from the original data and use the "
        "remedy SMOTE, or test on a file of original rows with --test."
    )


def _copies(sets: Ints) -> Leak:
    count = len(sets) - int(sets.max()) - 1
    return Leak(
        f"{count:,} rows are copies of others, so a model would be tested on rows that it has "
        "learned.",
        groups=COPIES,
    )


def _group(name: str, *, by_stem: bool = False) -> Leak:
    same = "the same beginning" if by_stem else "the same value"
    return Leak(
        f"Rows with {same} in column {shown(name)} share their class, as one patient's rows do, "
        "and the test would part them.",
        groups=name,
    )


def _time(name: str) -> Leak:
    return Leak(
        f"Rows that are close in {shown(name)} share their class, and the test would train on the "
        "future.",
        time=name,
    )
