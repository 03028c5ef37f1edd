"""One way in for paths, samples and tables."""

from __future__ import annotations

import os
import warnings
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from wekabridge._errors import InputError, listed, shown, suggestion, warn
from wekabridge._files import PathLike
from wekabridge._types import DataLike
from wekabridge.data import (
    NONZERO_LABELS,
    READ_OPTIONS,
    ColumnNote,
    Dataset,
    ReadOptions,
    changed_with_partitions,
    check_columns,
    column_names,
    column_notes,
    find_column,
    flag_of,
    names_of,
    origin_of,
    partitions_of,
    refuse,
    retyped,
    type_flag,
    with_chosen_class,
    with_class_as_labels,
    with_origin,
    with_resampling_recorded,
    with_sorted_labels,
    with_target,
    without_notes,
)
from wekabridge.io._formats import format_to_read, is_typed_format, read
from wekabridge.io._like_training import ways_to_read
from wekabridge.io._partitions import read_partitions
from wekabridge.io._samples import SAMPLE_NAMES, load_sample
from wekabridge.io._sources import (
    DataFile,
    PartitionedSet,
    data_sources,
    file_title,
    holds_data_sets,
)


def load(
    source: DataLike,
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
    labels: str | None = None,
    partitioning: str | int | None = None,
    as_is: bool | None = None,
) -> Dataset:
    """Load a file, a sample or a table as a Dataset.

    The layout of a CSV file or a workbook is guessed, and each keyword overrides one guess.
    Where a column needed care, each result on the data says in a note how it was read.

    Parameters
    ----------
    source : path, str, DataFrame, Instances or Dataset
        An ARFF, KEEL, CSV, TSV, Excel or Parquet file, where a text format may end in a further
        ``.gz``. A folder or zip of KEEL's ``*tra.dat`` and ``*tst.dat`` files is one data set that
        keeps its folds. The samples are "credit-g" and "iris", and the synthetic "screening",
        "vehicles" and "mail". A DataFrame may come from any library that narwhals knows.
    target : str or int, optional
        The class column, by name or position. By default it is the one that the file records, or
        else the last. In a table that declares no columns, such as a CSV file, a column that is
        clearly named as the class comes before the last, and a doubtful choice is refused.
    types : dict, optional
        The type of each named column: "numeric", "nominal", "string", "date" or "ignore".
        The type "finite" is numeric, with infinite values read as missing. The type "nonzero"
        turns numbers into the labels "zero" and "nonzero".
    format : str, optional
        One of "arff", "keel", "csv", "tsv", "xlsx", "parquet", "xrff", "json", "libsvm" and "c45".
        By default the file's ending gives the format.
    encoding : str, optional
        The encoding of a text file. By default it is UTF-8 for ARFF and KEEL, and UTF-8, UTF-16
        or Windows-1252 for CSV.
    separator : str, optional
        The character between the fields of a CSV file.
    decimal : {".", ","}, optional
        The decimal mark.
    header : bool, optional
        Whether the first row holds names. Unnamed columns are called x0, x1 and so on.
    skip_rows : int, optional
        The number of lines above the table.
    sheet : str, optional
        The sheet of a workbook. By default the largest visible sheet is read.
    date_format : str, optional
        The pattern of the dates, as in ARFF, such as "dd/MM/yyyy".
    missing : list of str, optional
        The texts that stand for a missing value, besides the empty cell. Among labels, they
        replace the usual ones, such as "?" and "NA".
    labels : {"appearance", "sorted"}, optional
        The order of the labels in a column of texts. By default it is that of their first
        appearance, as in Weka's CSV loader. An order that the source declares is always kept.
    partitioning : str or int, optional
        Which of KEEL's partitionings to read, as its files spell it: 5, 10, "5x2" or "5dobscv".
        By default the plain partitioning with the fewest folds is read.
    as_is : bool, optional
        Take the table as Weka would. Its cells are read as Weka's CSV loader reads them, and no
        call leaves a column out or stops for a leak.

    Returns
    -------
    Dataset
        The table, with its column types and its class column.

    Raises
    ------
    InputError
        If the source cannot be read, or could be read in two ways. The message names the line
        and the keyword that settles it.

    Examples
    --------
    >>> import wekabridge as wb
    >>> wb.load("credit-g").classes
    ['good', 'bad']
    >>> wb.load("credit-g", target="housing", types={"age": "ignore"}).classes
    ['rent', 'own', 'for free']
    """
    arguments = locals()
    options = ReadOptions(**{name: arguments[name] for name in READ_OPTIONS})
    return load_with(source, options, target, partitioning)


def load_with(
    source: Any,
    options: ReadOptions,
    target: str | int | None = None,
    partitioning: str | int | None = None,
    aside: Collection[str | int] = (),
    *,
    stops: bool = True,
    needs_class: bool = True,
) -> Dataset:
    """As :func:`load`. The columns ``aside`` will divide the rows, so none is taken as the class.

    Without ``stops``, a note that refuses the table is left for a task to give with its own.
    Without ``needs_class``, a doubt about the class refuses nothing.
    """
    data, declares_types = read_source(
        source, options, None if partitioning is None else str(partitioning)
    )
    warn_of_idle_options(source, data, options)
    is_loaded = isinstance(source, Dataset)
    is_declared = declares_types or _format_of_source(source, options) in ("keel", "libsvm")

    def prepared(table: Dataset) -> Dataset:
        names = column_names(table)
        typed = {names[find_column(name, names)]: kind for name, kind in options.types.items()}
        if is_loaded:
            table = _restated(table, typed, options)
        else:
            stated = replace(options, types=typed)
            table = with_origin(table, stated=stated, is_declared=is_declared)
            table = _with_note_on_recorded_class(table)
        table = _with_types_and_class(table, target, typed, _columns_named(aside, names))
        # A numeric class stays numeric if a file or an earlier load has made it so.
        is_kept = is_loaded and _settled_class(data) == table.target
        if not is_kept and not (declares_types and origin_of(table).is_declared):
            table = with_class_as_labels(table)
        return table if declares_types else with_resampling_recorded(table)

    data = changed_with_partitions(data, prepared)
    if stops:
        refuse(column_notes(data) if needs_class else origin_of(data).notes)
    return data


def _restated(data: Dataset, types: Mapping[str, str], options: ReadOptions) -> Dataset:
    """A Dataset with what the user states now, which settles the notes on those columns."""
    origin = origin_of(data)
    as_is = origin.stated.as_is or options.as_is
    stated = replace(origin.stated, types={**origin.stated.types, **types}, as_is=as_is)
    stated = replace(stated, **options.given("labels"))
    data = with_sorted_labels(data) if options.labels == "sorted" else data
    note = origin.class_note
    is_settled = note is not None and note.flag and (as_is or note.column in types)
    return with_origin(
        without_notes(data, types), stated=stated, class_note=None if is_settled else note
    )


def _with_note_on_recorded_class(data: Dataset) -> Dataset:
    if data.target_index in (None, len(data.attributes) - 1):
        return data
    note = ColumnNote(data.target, "is the class, as the file records", "")
    return with_origin(data, class_note=note)


def _settled_class(data: Dataset) -> str | None:
    note = origin_of(data).class_note
    return None if data.target_index is None or (note and note.refuses) else data.target


def _columns_named(given: Collection[str | int], names: list[str]) -> set[str]:
    """A name that is no column's is refused where it is used."""
    found = set()
    for name in given:
        with suppress(InputError):
            found.add(names[find_column(name, names)])
    return found


def _with_types_and_class(
    data: Dataset, target: str | int | None, types: Mapping[str, str], aside: set[str]
) -> Dataset:
    if target is not None:
        data = with_origin(with_target(data, target), class_note=None)
        if data.target in aside:
            raise InputError(
                f"Column {shown(data.target)} is the class, so it cannot divide the rows."
            )
    named = None if data.target_index is None else data.target
    if named in aside and named == data.attributes[-1].name:
        named = None
    data = retyped(data, types)
    if named is not None:
        return with_target(data, named)
    unreadable = {
        note.column
        for note in origin_of(data).notes
        if note.refuses and note.flag == type_flag(note.column, "ignore")
    }
    return with_chosen_class(data, aside | unreadable)


def warn_of_idle_options(source: Any, data: Dataset, options: ReadOptions) -> None:
    given = [name for name in options.given() if name not in ("types", "labels", "as_is")]
    if not given:
        return
    format = _format_of_source(source, options)
    idle = [
        flag_of(name)
        for name in given
        if format is None or format not in (READ_OPTIONS[name].formats or [format])
    ]
    if idle:
        warn(
            f"{', '.join(idle)} {'have' if idle[1:] else 'has'} no effect on "
            f"{shown(display_name(source, data))}, whose format leaves no such choice."
        )


def _format_of_source(source: Any, options: ReadOptions) -> str | None:
    """None for a sample, a Dataset or Instances."""
    path = source.path if isinstance(source, DataFile) else _file_of(source)
    if path is not None:
        return format_to_read(path, options)
    if _is_collection(source):
        return "keel"
    if isinstance(source, str | os.PathLike) and str(source) not in SAMPLE_NAMES:
        return "parquet"  # a folder of its parts
    return None if isinstance(source, str | Dataset) or hasattr(source, "jobject") else "frame"


def _is_collection(source: Any) -> bool:
    return isinstance(source, PartitionedSet) or holds_data_sets(source)


def _file_of(source: Any) -> Path | None:
    if not isinstance(source, str | os.PathLike) or _is_collection(source):
        return None
    path = Path(source).expanduser()
    return path if os.path.isfile(path) else None


def load_like(source: Any, header: Dataset, options: ReadOptions | None = None) -> Dataset:
    """Load rows to test or predict, with the types and the meanings that training had."""
    errors = []
    for way in ways_to_read(_file_of(source), header, options or ReadOptions()):
        with warnings.catch_warnings(record=True) as warned:  # only one way's warnings count
            warnings.simplefilter("always")
            try:
                data = read_source(source, way)[0]
                trained = {name.casefold() for name in column_names(header)}
                notes = () if isinstance(source, Dataset) else origin_of(data).notes
                refuse(note for note in notes if note.column.casefold() in {"", *trained})
                check_columns(data, header)
            except InputError as error:
                errors.append(error)
                continue
        for warning in warned:
            warn(str(warning.message), warning.category)
        data = data if isinstance(source, Dataset) else with_origin(data, stated=way)
        return retyped(data, _nonzero_columns(data, header))
    raise errors[0]


def _nonzero_columns(data: Dataset, header: Dataset) -> dict[str, str]:
    trained = {a.name.casefold() for a in header.attributes if a.labels == NONZERO_LABELS}
    return {name: "nonzero" for name in names_of(data, "numeric") if name.casefold() in trained}


def read_source(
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
    if not isinstance(source, str | os.PathLike):
        from wekabridge.io._tables.frames import read_dataframe

        return read_dataframe(source, options), False
    path = Path(source).expanduser()
    if str(source) in SAMPLE_NAMES and not path.is_file():
        return load_sample(str(source)), True
    if not os.path.exists(path):
        beside = os.listdir(path.parent) if os.path.isdir(path.parent) else []
        advice = suggestion(path.name, [*beside, *SAMPLE_NAMES])
        samples = "" if path.suffix else f" The samples are {', '.join(SAMPLE_NAMES)}."
        raise InputError(f"There is no file {source}.{advice or samples}")
    return read(path, options), is_typed_format(path, options)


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
