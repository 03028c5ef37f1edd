"""One way in for paths, samples and tables."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from wekabridge._errors import InputError, listed, shown, suggestion
from wekabridge._files import PathLike
from wekabridge.data._dataset import Dataset, class_attribute, reading_of, with_target
from wekabridge.data._findings import announce
from wekabridge.data._formats import is_typed_format, read
from wekabridge.data._kinds import retyped, warn_of_identifiers, with_nominal_class
from wekabridge.data._partitions import changed_with_partitions, partitions_of, read_partitions
from wekabridge.data._resampled import with_resampling_recorded
from wekabridge.data._samples import SAMPLE_NAMES, load_sample
from wekabridge.data._sources import (
    DataFile,
    PartitionedSet,
    data_sources,
    file_title,
    holds_data_sets,
)
from wekabridge.data._tables.options import ReadOptions


def load(
    source: Any,
    target: str | int | None = None,
    *,
    types: Mapping[str, str] | None = None,
    format: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip_rows: int | None = None,
    sheet: str | None = None,
    date_format: str | None = None,
    missing: Collection[str] | None = None,
    partitioning: str | int | None = None,
) -> Dataset:
    """Load a file, a sample or a table. Each keyword overrides a guess.

    Parameters
    ----------
    source : path, str, DataFrame, Instances or Dataset
        An ARFF, KEEL, CSV, TSV, xlsx or Parquet file (text formats also as ``.gz``), or a sample:
        "credit-g", "iris", or the synthetic "screening", "vehicles" and "mail". A folder or
        zip of KEEL's ``*tra.dat`` and ``*tst.dat`` files is one data set that keeps its folds.
    target : str or int, optional
        The class column, by name or position. By default it is the last, or KEEL's ``@outputs``.
    types : dict, optional
        Column names to "numeric", "nominal", "string", "date" or "ignore".
    format : {"arff", "keel", "csv", "tsv", "xlsx", "parquet", "xrff", "json", "libsvm", "c45"}
        By default the file's ending says.
    encoding : str, optional
        By default UTF-8 for ARFF and KEEL; UTF-8, UTF-16 or Windows-1252 for CSV.
    separator, decimal : str, optional
        The field separator and the decimal mark.
    header : bool, optional
        Whether the first row holds names. Unnamed columns are called x0, x1, ...
    skip_rows : int, optional
        The number of lines above the table.
    sheet : str, optional
        The sheet of a workbook. By default the largest.
    date_format : str, optional
        A pattern as in ARFF, such as "dd/MM/yyyy".
    missing : list of str, optional
        The texts that mean missing, besides the empty cell.
    partitioning : str or int, optional
        Which of KEEL's partitionings to read, as its files spell it: 5, 10, "5x2" or "5dobscv".
        By default the plain one with the fewest folds.

    Examples
    --------
    >>> load("credit-g").classes
    ['good', 'bad']
    """
    options = ReadOptions(
        format,
        encoding,
        separator,
        decimal,
        header,
        skip_rows,
        sheet,
        date_format,
        [missing] if isinstance(missing, str) else missing,
        types or {},
    )
    data, declares_types = _read(
        source, options, None if partitioning is None else str(partitioning)
    )
    return changed_with_partitions(
        data, lambda table: _as_asked(table, target, options, declares_types=declares_types)
    )


def _as_asked(
    data: Dataset, target: str | int | None, options: ReadOptions, *, declares_types: bool
) -> Dataset:
    if target is not None:
        data = with_target(data, target)
    named_class = None if data.target_index is None else data.target
    data = retyped(data, options.types)
    data = with_target(data, "last" if named_class is None else named_class)
    if declares_types:
        return data
    if not options.trained_types:
        warn_of_identifiers(data, options.types)
    data = data if data.target in options.types else with_nominal_class(data)
    return with_resampling_recorded(data)


def load_like(source: Any, header: Dataset, options: ReadOptions | None = None) -> Dataset:
    """Load rows to test or predict, giving columns the types that they had in training."""
    trained = {a.name.casefold(): a.kind for a in header.attributes if a.kind != "relational"}
    if all(isinstance(choice, int) for choice in class_attribute(header).choices):
        del trained[header.target.casefold()]  # as numbers, 1 and 1.0 are the same class
    return _read(source, replace(options or ReadOptions(), types={}, trained_types=trained))[0]


def _read(
    source: Any, options: ReadOptions, partitioning: str | None = None
) -> tuple[Dataset, bool]:
    """The table, and whether its source declares column types as ARFF does."""
    if holds_data_sets(source) and str(source) not in SAMPLE_NAMES:
        source = _only_data_set(source)
    if isinstance(source, PartitionedSet):
        return read_partitions(source, partitioning, options), True
    data, declares_types = _read_table(source, options)
    if partitioning is None:
        return data, declares_types
    partitions = partitions_of(data)
    if partitions is None:
        raise InputError(
            f"{display_name(source, data)} has no partitionings to choose from. --partitioning "
            "(partitioning= in Python) is for a folder or zip of KEEL's tra.dat and tst.dat files."
        )
    if partitions.name != partitioning.lower():
        raise InputError(
            f"{data.relation} was loaded with the partitioning {shown(partitions.name)}. "
            f"For {shown(partitioning)}, load its folder or zip again."
        )
    return data, declares_types


def _read_table(source: Any, options: ReadOptions) -> tuple[Dataset, bool]:
    if isinstance(source, Dataset):
        return source, True
    if isinstance(source, DataFile):
        return source.read(options), is_typed_format(source.path, options)
    if hasattr(source, "jobject"):
        return Dataset.from_instances(source), True
    if hasattr(source, "iloc") and hasattr(source, "columns"):
        from wekabridge.data._frames import table_from_frame

        return table_from_frame(source), False
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"Cannot load a {type(source).__name__}. Give a path, a sample's name or a DataFrame; "
            "for arrays, use Dataset.from_arrays(X, y)."
        )
    path = Path(source).expanduser()
    if str(source) in SAMPLE_NAMES and not path.is_file():
        return load_sample(str(source)), True
    if not os.path.exists(path):
        beside = os.listdir(path.parent) if os.path.isdir(path.parent) else []
        advice = suggestion(path.name, [*beside, *SAMPLE_NAMES])
        samples = "" if path.suffix else f" The samples are {', '.join(SAMPLE_NAMES)}."
        raise InputError(f"There is no file {source}.{advice or samples}")
    data = read(path, options)
    announce(reading_of(data).findings)
    return data, is_typed_format(path, options)


def _only_data_set(place: PathLike) -> Path | DataFile | PartitionedSet:
    sources = data_sources(place)
    if all(isinstance(source, Path) for source in sources):
        raise InputError(f"{place} is a folder. Name a file in it.")
    if len(sources) > 1:
        raise InputError(
            f"{place} holds {len(sources)} data sets: {listed(s.name for s in sources)}. "
            "Name the folder, zip or file of one, or give them all to compare."
        )
    return sources[0]


def display_name(source: Any, data: Dataset) -> str:
    """What tables call a data set: its file's name, or else its relation."""
    if isinstance(source, DataFile):
        return source.name
    if isinstance(source, str | os.PathLike) and partitions_of(data) is None:
        return file_title(source)
    return data.relation
