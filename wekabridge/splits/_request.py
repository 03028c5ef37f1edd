"""From the arguments that every experiment takes to the test design that they mean."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from wekabridge._errors import InputError, whole_number
from wekabridge.data import (
    Dataset,
    ReadOptions,
    align,
    check_learnable,
    origin_of,
    partitions_of,
    without_infinities,
)
from wekabridge.io import load_like, load_with
from wekabridge.jvm import Split
from wekabridge.splits._columns import Column, Purpose, RowValues, column_named, set_aside
from wekabridge.splits._design import Design
from wekabridge.splits._given import by_fold_column, by_pairs, by_partitions, by_splitter
from wekabridge.splits._groups import grouped_cross_validation, grouped_split, keeping
from wekabridge.splits._time import forward_in_time, split_in_time
from wekabridge.splits._weka_modes import (
    cross_validation,
    leave_one_out,
    percentage_split,
    supplied_test_set,
    training_set,
)

FOLD_WORDS = ("loo", "training")


class FileToTest(NamedTuple):
    """A test file with the options to read it by."""

    source: Any
    options: ReadOptions | None = None


@dataclass(frozen=True, eq=False)
class DesignRequest:
    """The options of a test design, as :func:`wekabridge.evaluate` describes them.

    This is their only list. The command line, study files and ``replay`` all fill in this value.
    """

    folds: Any = None
    split: float | None = None
    shuffle: bool = True
    test: Any = None
    groups: Any = None
    time: Any = None
    #: None is not stated, and means 1.
    seed: int | None = None
    repeats: int = 1

    def __post_init__(self) -> None:
        if isinstance(self.folds, Iterator):  # it may serve several data sets
            object.__setattr__(self, "folds", list(self.folds))

    def arguments(self, options: ReadOptions | None = None) -> dict[str, Any]:
        """The stated options as keywords. A test file will be read with ``options``."""
        given = (
            replace(self, test=FileToTest(self.test, options)) if self.test is not None else self
        )
        values = ((field, getattr(given, field.name)) for field in fields(self))
        return {field.name: value for field, value in values if value is not field.default}

    @property
    def mode(self) -> Literal["folds", "split", "test", "training"] | None:
        """The way to test that it names, if any."""
        if self._word == "training":
            return "training"
        if self.folds is not None:
            return "folds"
        return "split" if self.split is not None else "test" if self.test is not None else None

    @property
    def columns(self) -> list[str | int]:
        """The columns that divide the rows."""
        names = map(column_named, (self.groups, self.time, self._fold_of_each_row()))
        return [name for name in names if name is not None]

    def load(self, source: Any, partitioning: str | None = None, *, as_is: bool = False) -> Dataset:
        """Load data for a task, which stops for whatever the reading has left open."""
        options = ReadOptions(as_is=as_is or None)
        return load_with(source, options, None, partitioning, self.columns, stops=False)

    def design_for(self, data: Dataset) -> Design:
        """Everything that cannot work is refused here, before any training."""
        if sum(mode is not None for mode in (self.folds, self.split, self.test)) > 1:
            raise InputError("Choose one way to test: folds, split or test.")
        if not self.shuffle and (self.split is None or self.groups is not None):
            raise InputError(
                "Keeping the order (--preserve-order, or shuffle=False) is for a percentage split "
                "without groups. For folds in order, give a column of times."
            )
        seed = 1 if self.seed is None else whole_number(self.seed, "seed")
        return self._design(data, seed).repeated(seed, self.repeats)

    def test_rows(self, data: Dataset) -> Dataset:
        """The supplied test set with all its columns, read as ``data`` was."""
        source, options = self.test if isinstance(self.test, FileToTest) else (self.test, None)
        return load_like(source, data, options)

    def for_training(self, data: Dataset) -> Design:
        """A design that holds no row out. Its groups or times are for inner folds."""
        rest, values = self._set_aside(data)
        return _with_units(replace(training_set(rest), notes=()), values)

    def _set_aside(self, data: Dataset) -> tuple[Dataset, dict[Purpose, RowValues]]:
        if self.groups is not None and self.time is not None:
            raise InputError("Choose one way to divide the rows: by groups, or by time.")
        columns: dict[Purpose, Any] = {"group": self.groups, "time": self.time}
        rest, values = set_aside(data, columns | {"fold": self._fold_of_each_row()})
        check_learnable(rest)
        return rest, values

    def _design(self, data: Dataset, seed: int) -> Design:
        partitions, (rest, values) = partitions_of(data), self._set_aside(data)
        groups, times = values.get("group"), values.get("time")
        if partitions is not None and not values and self.mode is None:
            design = by_partitions(rest, partitions)
        elif "fold" in values:
            design = _keeping_to(by_fold_column(rest, values["fold"]), groups, times, seed)
        elif hasattr(self.folds, "split") and not isinstance(self.folds, str):
            by = groups or times
            design = by_splitter(rest, self.folds, by.ranks if by else None, seed)
            design = _keeping_to(design, groups, times, seed)
        elif isinstance(self.folds, Iterable) and not isinstance(self.folds, str):
            design = _keeping_to(by_pairs(rest, self.folds), groups, times, seed)
        elif groups is not None:
            design = self._by_groups(rest, groups)
        elif times is not None:
            design = self._by_time(rest, times)
        else:
            return self._wekas_own(rest)
        return _with_units(design.inspected(seed), values)

    @property
    def _word(self) -> str | None:
        word = self.folds.casefold() if isinstance(self.folds, str) else None
        return word if word in FOLD_WORDS else None

    def _fold_of_each_row(self) -> Any:
        if isinstance(self.folds, str | Column):
            return None if self._word else self.folds
        if isinstance(self.folds, list | tuple):
            return self.folds if self.folds and np.isscalar(self.folds[0]) else None
        is_array = hasattr(self.folds, "__array__") and np.ndim(self.folds) == 1
        return self.folds if is_array else None

    def _wekas_own(self, data: Dataset) -> Design:
        if self.test is not None:
            rows = align(self.test_rows(data), data, with_class=True)
            rows = rows if origin_of(data).is_declared else without_infinities(rows)
            return supplied_test_set(data, rows)
        if self._word == "training":
            return training_set(data)
        if self.split is not None:
            return percentage_split(data, self.split, shuffle=self.shuffle)
        if self._word == "loo":
            return leave_one_out(data)
        return cross_validation(data, 10 if self.folds is None else self.folds)

    def _by_groups(self, data: Dataset, groups: RowValues) -> Design:
        self._require_division("Groups")
        if self.split is not None:
            return grouped_split(data, groups, self.split)
        return grouped_cross_validation(data, groups, groups.count if self._word else self.folds)

    def _by_time(self, data: Dataset, times: RowValues) -> Design:
        self._require_division("Times")
        if self.split is not None:
            return split_in_time(data, times, self.split)
        return forward_in_time(data, times, times.count - 1 if self._word else self.folds)

    def _require_division(self, what: str) -> None:
        if self.test is not None or self._word not in (None, "loo"):
            mode = "a test file" if self._word is None else f"the test mode {self._word!r}"
            raise InputError(
                f"{what} say how to divide the rows, and {mode} "
                "cannot follow them. To leave the column out, use --type NAME=ignore (types=)."
            )


def _with_units(design: Design, values: dict[Purpose, RowValues]) -> Design:
    """With the groups or the times, to which inner folds keep too."""
    if groups := values.get("group"):
        summary = replace(design.summary, has_groups=True)
        return replace(design, groups=groups.ranks, summary=summary)
    return replace(design, times=times.ranks) if (times := values.get("time")) else design


def _keeping_to(
    design: Design, groups: RowValues | None, times: RowValues | None, seed: int
) -> Design:
    """Check that splits from outside respect the groups or the times that came with them."""
    if groups is None and times is None:
        return design

    def checked(seed: int) -> Sequence[Split]:
        splits = design.splits(seed)
        for number, (train, test) in enumerate(splits, 1):
            if groups and len(both := np.intersect1d(groups.ranks[train], groups.ranks[test])):
                raise InputError(
                    f"Split {number} has {len(both):,} group(s) in both its training and its test "
                    "rows. Give a number of folds, or a splitter that keeps groups together."
                )
            if times and times.ranks[train].max() >= times.ranks[test].min():
                raise InputError(
                    f"Split {number} trains on rows that are not earlier than all its test rows. "
                    "Give a number of folds, which then go forward in time."
                )
        return splits

    name = f"{design.summary.name}, {keeping(groups)}" if groups else design.summary.name
    return replace(design, splits=checked, summary=replace(design.summary, name=name))
