"""Designs whose splits come from outside: a splitter, pairs, a fold column or KEEL's files."""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Iterable, Sequence, Sized
from itertools import cycle
from typing import Any, cast

import numpy as np

from wekabridge._arrays import Ints
from wekabridge._errors import InputError
from wekabridge.data import Dataset, Partitions, class_codes, content_digest, stack_rows, take_rows
from wekabridge.jvm import Split, splits_digest
from wekabridge.splits._columns import RowValues
from wekabridge.splits._design import Design, DesignSummary


def fixed_design(data: Dataset, key: str, name: str, splits: Sequence[Split]) -> Design:
    summary = DesignSummary(key, name, seeded=False, identity=splits_digest(splits))
    return Design.within(data, summary, lambda _: splits, len(splits))


class SplitsByFold(Sequence[Split]):
    """Each is made when it is read, as all of many would fill the memory. Fold -1 is not tested."""

    def __init__(self, folds: Ints) -> None:
        self._folds, self._tested = folds, np.unique(folds[folds >= 0])

    def __len__(self) -> int:
        return len(self._tested)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        is_tested = self._folds == self._tested[index]
        return Split(np.flatnonzero(~is_tested), np.flatnonzero(is_tested))


def by_fold_column(data: Dataset, folds: RowValues) -> Design:
    """As in scikit-learn's PredefinedSplit, the rows of fold -1 are only trained on."""
    numbers = folds.numbers
    if (numbers is None and folds.column is None) or (numbers is not None and (numbers % 1).any()):
        raise InputError(
            "Folds must be whole numbers, one for each row. If these are the labels y, give X and "
            "y as one data set: Dataset.from_arrays(X, y)."
        )
    is_tested = np.ones(folds.count, bool) if numbers is None else numbers != -1
    splits = SplitsByFold(np.where(is_tested[folds.ranks], folds.ranks, -1))
    return fixed_design(
        data, "given", f"{len(splits)} given fold(s){folds.origin(', from column')}", splits
    )


def by_pairs(data: Dataset, pairs: Iterable[Any]) -> Design:
    splits = _checked_pairs(pairs, len(data))
    return fixed_design(
        data, "given", f"{len(splits)} given pair(s) of training and test rows", splits
    )


def by_splitter(data: Dataset, splitter: Any, groups: Ints | None, seed: int) -> Design:
    """A splitter that shuffles, and has no ``random_state`` of its own, gets our seed."""
    name = " ".join(repr(splitter).split())
    name = name if len(name) <= 100 and " at 0x" not in name else type(splitter).__name__
    seeded = getattr(splitter, "random_state", 0) is None and getattr(splitter, "shuffle", True)

    def drawn(seed: int) -> list[Split]:
        own = copy.copy(splitter)
        if seeded:
            own.random_state = seed % 2**32
        # Splitters sort or compare the classes, which a missing one would not allow.
        y = data.y if (class_codes(data) >= 0).all() else class_codes(data)
        try:
            return _checked_pairs(own.split(data.X, y, groups), len(data))
        except (ValueError, TypeError) as error:
            advice = " If it needs groups, give groups=." if groups is None else ""
            advice = "" if isinstance(error, InputError) else advice
            raise InputError(f"{name} cannot divide these rows: {error}{advice}") from error

    splits = drawn(seed)
    name = f"{len(splits)} fold(s) of {name}"
    if not seeded:
        return fixed_design(data, "given", name, splits)
    summary = DesignSummary("splitter", name, identity=splits_digest(drawn(0)))
    return Design.within(data, summary, drawn, len(splits))


def by_partitions(data: Dataset, partitions: Partitions) -> Design:
    test, numbers = _as_rows_of(data, partitions.test)
    splits = [Split(train, numbers[tested]) for train, tested in partitions.pairs]
    kind = f"{partitions.name}-fold" if partitions.name.isdecimal() else partitions.name
    identity = content_digest(partitions.training) + content_digest(partitions.test)
    name = f"the official {kind} partitions"
    summary = DesignSummary(f"partitions:{partitions.name}", name, seeded=False, identity=identity)
    return Design(data, partitions.training, test, summary, lambda _: splits, len(splits))


def _as_rows_of(data: Dataset, tested: Dataset) -> tuple[Dataset, Ints]:
    """The data, and the number in it of each tested row. Rows that it lacks are appended."""
    equal_rows = defaultdict(list)
    for number, row in enumerate(data.values):
        equal_rows[row.tobytes()].append(number)
    turns = {cells: cycle(numbers) for cells, numbers in equal_rows.items()}
    numbers = np.array([next(turns.get(row.tobytes(), iter([-1]))) for row in tested.values])
    if not len(lacking := np.flatnonzero(numbers < 0)):
        return data, numbers
    numbers[lacking] = len(data) + np.arange(len(lacking))
    return stack_rows([data, take_rows(tested, lacking)]), numbers


def _checked_pairs(pairs: Iterable[Any], size: int) -> list[Split]:
    splits = []
    for number, pair in enumerate(pairs, 1):
        if not isinstance(pair, Sized) or isinstance(pair, str) or len(pair) != 2:
            raise InputError(f"Split {number} is not a pair of training rows and test rows.")
        train, test = (_row_numbers(rows, size, number) for rows in cast(Iterable[Any], pair))
        if len(both := np.intersect1d(train, test)):
            raise InputError(
                f"In split {number}, {len(both):,} row(s) are both trained and tested on, such as "
                f"the row at position {both[0]}. To test on the training rows, use "
                "folds='training'."
            )
        splits.append(Split(train, test))
    if not splits:
        raise InputError("There are no splits. A generator of pairs can be used only once.")
    return splits


def _row_numbers(rows: Any, size: int, number: int) -> Ints:
    given = np.asarray(rows)
    if given.dtype == bool and given.shape == (size,):
        given = np.flatnonzero(given)
    if not given.size:
        raise InputError(f"Split {number} has no training rows, or no test rows.")
    if (
        given.ndim != 1
        or given.dtype.kind not in "iu"
        or not -size <= given.min() <= given.max() < size
    ):
        raise InputError(
            f"Split {number} must give the positions of rows, from 0 to {size - 1}, or a true or "
            "false for each row."
        )
    return np.asarray(given % size, dtype=np.int32)
