"""Design: one value that says how a data set is divided into training and test rows."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from wekabridge._arrays import Ints
from wekabridge._errors import InputError, warn, whole_number
from wekabridge._pickling import pickled
from wekabridge.data import Dataset, class_index, column_cells
from wekabridge.jvm import Split


@pickled
@dataclass(frozen=True)
class DesignSummary:
    """What results and stores keep of a design. It holds JSON values only."""

    #: The kind of design and its amount, such as "folds:10". Unlike the name, it never changes.
    key: str
    name: str
    #: Whether another seed gives other splits.
    seeded: bool = True
    #: Tells apart the designs that have the same key, such as two lists of pairs.
    identity: str = ""
    #: Whether the test rows come from the training table, so that filtering it first leaks.
    holds_out: bool = True
    #: Why the corrected t-test cannot be used, however often the design is repeated.
    untestable: str = ""
    #: Whether rows come in groups, and so are not independent of one another.
    has_groups: bool = False
    #: How often the splits of one seed test the rows over, as KEEL's 5x2 does five times.
    repeats: int = 1

    def describe(self, *seeds: int) -> str:
        if not self.seeded:
            return self.name
        if len(seeds) == 1:
            return f"{self.name}, seed {seeds[0]}"
        return f"{len(seeds)} repeats of {self.name}, seeds {seeds[0]} to {seeds[-1]}"


class WekaMode(NamedTuple):
    """One of Weka's own test modes, in which it can divide the rows by itself."""

    kind: Literal["folds", "split", "ordered split", "test set"]
    #: The number of folds, or the percentage to train on.
    amount: float = 0


@dataclass(frozen=True, eq=False)
class Design:
    """Two designs are equal only if one is a copy of the other, as in a worker process."""

    #: The data set as the results describe it, without the columns that the design used.
    data: Dataset
    #: The tables that the splits' row numbers refer to. Mostly, both are ``data``.
    training: Dataset
    test: Dataset
    summary: DesignSummary
    #: The splits for a seed, and how many they are.
    splits: Callable[[int], Sequence[Split]]
    size: int
    weka_mode: WekaMode | None = None
    #: The seed of each repeat.
    seeds: tuple[int, ...] = (1,)
    #: The group of each row, numbered from 0, if groups are kept together.
    groups: Ints | None = None
    #: The rank of each row's time, if the splits go forward in it.
    times: Ints | None = None
    #: What could mislead in any result of this design.
    notes: tuple[str, ...] = ()
    _token: uuid.UUID = field(default_factory=uuid.uuid4, init=False)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Design) and self._token == other._token

    def __hash__(self) -> int:
        return hash(self._token)

    @classmethod
    def within(
        cls,
        data: Dataset,
        summary: DesignSummary,
        splits: Callable[[int], Sequence[Split]],
        size: int,
        weka_mode: WekaMode | None = None,
    ) -> Design:
        """A design that trains and tests on rows of the same table."""
        return cls(data, data, data, summary, splits, size, weka_mode)

    def all_splits(self, seeds: Sequence[int] | None = None) -> Sequence[Split]:
        """Those of one repeat after another."""
        first, *others = seeds or self.seeds
        if not others:
            return self.splits(first)  # leave-one-out draws each split only when it is read
        return [split for seed in (first, *others) for split in self.splits(seed)]

    def with_tables(self, change: Callable[[Dataset], Dataset]) -> Design:
        """With the same change to the columns of each of its tables."""
        tables = {id(table): table for table in (self.data, self.training, self.test)}
        changed = {key: change(table) for key, table in tables.items()}
        data, training, test = (changed[id(t)] for t in (self.data, self.training, self.test))
        return replace(self, data=data, training=training, test=test)

    def with_note(self, note: str) -> Design:
        return replace(self, notes=(*self.notes, note)) if note else self

    def inspected(self, seed: int) -> Design:
        """The design, with what its splits show about how far its results can be taken."""
        tests = [split.test for split in self.splits(seed)]
        classes = column_cells(self.test, class_index(self.test))
        summary = replace(self.summary, repeats=_repeats_in(tests))
        if len(tests) > 1 and not any(np.ptp(classes[rows]) for rows in tests):
            is_single = all(len(rows) == 1 for rows in tests)
            what = "a single row" if is_single else "rows of a single class"
            summary = replace(summary, untestable=f"each of its tests has {what}")
        return replace(self, summary=summary)

    def repeated(self, seed: int, repeats: int) -> Design:
        """With one seed after another."""
        seed, repeats = whole_number(seed, "seed"), whole_number(repeats, "repeats")
        if repeats < 1:
            raise InputError(f"repeats must be a whole number from 1 up, not {repeats!r}.")
        if not self.summary.seeded and repeats > 1:
            raise InputError(
                f"{repeats} repeats would be copies of one another, since no seed changes this "
                f"test design: {self.summary.name}. Leave out the repeats, or ask for folds. To "
                "vary a model's own seed, list it once for each random_state (-S in Weka)."
            )
        if not self.summary.seeded and seed != 1:
            warn(f"The seed changes nothing in this test design: {self.summary.name}.")
            return self
        seeds = tuple(range(seed, seed + repeats))
        for each in seeds[1:] if self.weka_mode is None else []:
            self.splits(each)  # so that a splitter's bad split is refused before any training
        return replace(self, seeds=seeds)


def _repeats_in(tests: list[Ints]) -> int:
    """The fewest equal runs of tests in which no row is tested twice."""

    def tests_once(run: list[Ints]) -> bool:
        return bool(np.bincount(np.concatenate(run)).max(initial=0) <= 1)

    for repeats in range(1, len(tests)):
        size, rest = divmod(len(tests), repeats)
        if not rest and all(tests_once(tests[at : at + size]) for at in range(0, len(tests), size)):
            return repeats
    return len(tests)
