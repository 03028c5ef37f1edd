"""KEEL's official folds, read as one data set that remembers them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from math import prod

import numpy as np

from wekabridge._arrays import Bools
from wekabridge._errors import InputError, listed, shown
from wekabridge.data import (
    ColumnNote,
    Dataset,
    Partitions,
    ReadOptions,
    align,
    column_names,
    origin_of,
    stack_rows,
    stacked_rows,
    take_rows,
    with_origin,
    with_partitions,
    with_target,
)
from wekabridge.io._sources import DataFile, FoldFiles, PartitionedSet


def read_partitions(source: PartitionedSet, wanted: str | None, options: ReadOptions) -> Dataset:
    """The whole data set, with the folds of one partitioning."""
    name = _chosen(source, wanted)
    files = _in_fold_order(source.name, name, source.partitionings[name])
    tables = _read_alike(files, options)
    # Stacked, the files share their pools of strings, so equal rows have equal cells.
    stacked = replace(stack_rows(tables), relation=source.name)
    tables = [take_rows(stacked, rows) for rows in stacked_rows(tables)]
    trainings, tests = tables[::2], tables[1::2]
    whole = stack_rows(tables[:2] if _is_repeated(name) else tests)
    leaks = _leaked_rows(files, tables, len(whole))
    notes = [*origin_of(whole).notes, *_notes(source, name if wanted is None else None)]
    if leaks and not options.as_is:
        for fold, leaked in leaks.items():
            trainings[fold] = take_rows(trainings[fold], ~leaked)
        counts = ", ".join(f"{rows.sum():,} in fold {fold + 1}" for fold, rows in leaks.items())
        problem = f"Rows that a training file shares with its test file are not learned ({counts})"
        notes.append(ColumnNote("", problem, ""))
    whole = with_origin(whole, notes=tuple(notes))
    pairs = list(zip(stacked_rows(trainings), stacked_rows(tests), strict=True))
    return with_partitions(whole, Partitions(name, stack_rows(trainings), stack_rows(tests), pairs))


def _fold_count(partitioning: str) -> int:
    return prod(map(int, re.findall(r"\d+", partitioning)))


def _is_repeated(partitioning: str) -> bool:
    return re.fullmatch(r"\d+x\d+", partitioning) is not None


def _chosen(source: PartitionedSet, wanted: str | None) -> str:
    names = sorted(source.partitionings, key=lambda n: (not n.isdigit(), _fold_count(n), n))
    if wanted is None:
        return names[0]
    if wanted.lower() not in names:
        raise InputError(f"{source} has no partitioning {shown(wanted)}, only {listed(names)}.")
    return wanted.lower()


def _notes(source: PartitionedSet, by_default: str | None) -> Iterator[ColumnNote]:
    if by_default and (others := sorted(set(source.partitionings) - {by_default})):
        problem = (
            f"The partitioning {shown(by_default)} is used, and not {listed(others)} "
            "(--partitioning names another)"
        )
        yield ColumnNote("", problem, "")
    if source.aliases:
        problem = f"The files of {listed(source.aliases)} hold the same data, which counts once"
        yield ColumnNote("", problem, "")


def _in_fold_order(data_set: str, partitioning: str, files: FoldFiles) -> list[DataFile]:
    """The training file and then the test file of each fold."""
    count = _fold_count(partitioning)
    for (fold, role), file in files.items():
        other, what = ("tst", "test") if role == "tra" else ("tra", "training")
        if not 1 <= fold <= count:
            raise InputError(f"{file} is fold {fold}, but its partitioning has folds 1 to {count}.")
        if (fold, other) not in files:
            raise InputError(
                f"{file} lacks its {what} file, {data_set}-{partitioning}-{fold}{other}.dat."
            )
    for fold in range(1, count + 1):
        if (fold, "tra") not in files:
            raise InputError(
                f"Fold {fold} of {count} is missing from {next(iter(files.values())).path.parent}: "
                f"there is no {data_set}-{partitioning}-{fold}tra.dat, nor its test file."
            )
    return [files[key] for key in sorted(files)]


def _read_alike(files: list[DataFile], options: ReadOptions) -> list[Dataset]:
    """The files' tables, with the first one's order of columns and labels."""
    tables: list[Dataset] = []
    for file in files:
        table = file.read(options)
        if table.target_index is None:
            table = with_target(table, -1)
        if not len(table):
            raise InputError(f"{file} has no rows.")
        if table.is_sparse or any(column.kind == "relational" for column in table.attributes):
            raise InputError(
                f"{file} has sparse rows or bags, which KEEL's partitions cannot have."
            )
        if tables and (difference := _difference(tables[0], table)):
            raise InputError(f"The headers of {files[0]} and {file} disagree: {difference}.")
        tables.append(align(table, tables[0], with_class=True) if tables else table)
    return tables


def _difference(first: Dataset, second: Dataset) -> str | None:
    if strangers := set(column_names(first)) ^ set(column_names(second)):
        return f"only one has the column {listed(sorted(strangers))}"
    if first.target != second.target:
        return f"the class is {shown(first.target)} in one and {shown(second.target)} in the other"
    by_name = {column.name: column for column in second.attributes}
    for one in first.attributes:
        other = by_name[one.name]
        if one.kind != other.kind:
            return f"column {shown(one.name)} is {one.kind} in one and {other.kind} in the other"
        if one.kind == "nominal" and (strangers := set(one.labels) ^ set(other.labels)):
            return f"only one has the label {listed(sorted(strangers))} in column {shown(one.name)}"
    return None


def _leaked_rows(files: list[DataFile], tables: list[Dataset], size: int) -> dict[int, Bools]:
    """By fold, the training rows that are test rows too, but no duplicates in the data itself.

    A duplicate is in every fold's pair of files twice, so a row that some pair holds once is none.
    """
    rows = [Counter(row.tobytes() for row in table.values) for table in tables]
    folds = list(zip(rows[::2], rows[1::2], strict=True))
    leaks = {}
    for at, (training, test) in enumerate(folds):
        shared = training.keys() & test.keys()
        leaked = {row for row in shared if any(a[row] + b[row] < 2 for a, b in folds)}
        if not leaked:
            continue
        if len(shared) == len(test) or training.total() + test.total() > size:
            raise InputError(
                f"{sum(test[row] for row in leaked)} of the {test.total()} rows of "
                f"{files[2 * at + 1]} are also in its training file, though the other folds show "
                "that they are not duplicates. A model would be tested on rows that it has learned."
            )
        leaks[at] = np.array([row.tobytes() in leaked for row in tables[2 * at].values])
    return leaks
