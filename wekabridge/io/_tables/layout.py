"""Finding the table among a sheet's rows: titles, the header, row names and empty columns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, count, islice
from pathlib import Path
from statistics import multimode
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wekabridge._arrays import Floats, Ints
from wekabridge._errors import InputError, shown
from wekabridge.data import (
    NUMBER_GAPS,
    Attribute,
    ColumnNote,
    Dataset,
    MeaningOfNA,
    ReadOptions,
    TextColumn,
    data_rows,
    is_number,
    map_columns,
    na_fits_in,
    stated_kinds,
    type_flag,
    typed_columns,
    with_findings,
    with_origin,
)
from wekabridge.io._limits import MOST_COLUMNS
from wekabridge.io._tables.quotes import plain_text, unquoted

#: A line number and that line's cells.
Row = tuple[int, list[str]]
#: Each row's line number, and each column's cells as an Arrow array.
Body = tuple[Ints, list[Any]]

_SAMPLE_ROWS = 200
_ROWS_PER_SLICE = 2048
_CELLS_PER_BATCH = 500_000


def read_table(
    rows: Iterable[Row],
    path: Path,
    options: ReadOptions,
    separator: str | None = None,
    bulk: Callable[[int, list[Any]], Body | None] = lambda line, types: None,
    na: MeaningOfNA = None,
) -> Dataset:
    """``bulk`` gives the rows from a line on all at once, in these Arrow types, or declines to."""
    filled = (row for row in rows if row[0] > (options.skip_rows or 0) and _extent(row[1]))
    sample = []
    for row in islice(filled, _SAMPLE_ROWS):
        if len(row[1]) > MOST_COLUMNS:
            raise InputError(f"{path} has more columns than the limit of {MOST_COLUMNS:,}.")
        sample.append(row)
    if not sample:
        raise InputError(f"{path} is empty.")
    on_rows: list[ColumnNote] = []
    if options.header is not False and _has_row_names([cells for _, cells in sample]):
        sample[0][1].insert(0, "")
    elif options.skip_rows is None:
        sample, on_rows = _without_titles(sample)
    first_line, first = sample[0]
    header = _has_header([c for _, c in sample]) if options.header is None else options.header
    width = max(_extent(first), min(len(cells) for _, cells in sample))
    given = [*(map(plain_text, first) if header else ()), *[""] * width][:width]
    names, body = _distinct(given), None
    if sample := sample[header:]:
        types = _arrow_types(names, [cells for _, cells in sample], options)
        body = bulk(sample[0][0], types) or bulk(sample[0][0], [pa.string()] * width)
    lines, arrays = body or _by_column(chain(sample, filled), width, first_line, path)

    def examined(lines: Ints, arrays: list[Any]) -> tuple[list[TextColumn], list[ColumnNote]]:
        kept, notes = (slice(None), []) if options.as_is else data_rows(arrays, lines, "line")
        examine = partial(TextColumn, lines=lines[kept], options=options, unquoted=unquoted)
        return map_columns(len(lines), examine, names, [cells[kept] for cells in arrays]), notes

    every, summaries = examined(lines, arrays)
    has_gaps = any(column.is_numeric and column.texts.null_count for column in every)
    if has_gaps and na is None and any(map(na_fits_in, every)):
        # Arrow does not say whether the gaps among the numbers were written NA.
        every, summaries = examined(*bulk(sample[0][0], [pa.string()] * width) or (lines, arrays))
    lines, columns = every[0].lines, []
    for name, own, column in zip(names, given, every, strict=True):
        if own not in ("", name):
            problem = f"is a further column called {shown(own)}, and so was renamed"
            column.notes.append(ColumnNote(name, problem, ""))
        if own or column.sample or pc.any(pc.not_equal(column.texts, "")).as_py():
            columns.append(column)
    kinds = stated_kinds([column.name for column in columns], options)
    typed, decimal = typed_columns(columns, kinds, options, separator, na)
    may_have_index = header and len(typed) > 1 and not options.as_is
    if may_have_index and _is_index(given[0], columns[0], *typed[0], options):
        del typed[0]
    settled = ReadOptions(separator=separator, decimal=separator and decimal, header=header)
    attributes, cells = zip(*typed, strict=True)
    data = Dataset(
        attributes, _by_row(cells), np.ones(len(lines)), relation=path.name.split(".")[0]
    )
    data = with_findings(data, columns, [*on_rows, *summaries])
    return with_origin(data, lines=lines, settled=settled)


def _arrow_types(names: list[str], rows: list[list[str]], options: ReadOptions) -> list[Any]:
    """Numbers for the columns whose first rows can be read in one way only, and text elsewhere."""
    types = [pa.string()] * len(names)
    if options.missing is not None or options.decimal == "," or options.as_is:
        return types
    for i, (kind, *cells) in enumerate(zip(stated_kinds(names, options), *rows, strict=False)):
        texts = [text for text in map(str.strip, cells) if text.lower() not in NUMBER_GAPS]
        if kind in (None, "numeric") and texts and all(is_number(text, ".") for text in texts):
            if all(text.lstrip("-").isdecimal() for text in texts):
                types[i] = pa.int64()
            elif not all(is_number(text, ",") for text in texts):
                types[i] = pa.float64()
    return types


def _by_row(columns: tuple[Floats, ...]) -> Floats:
    """The columns side by side, copied in slices that stay in the processor's cache."""
    values = np.empty((len(columns[0]), len(columns)))
    for start in range(0, len(values), _ROWS_PER_SLICE):
        rows = slice(start, start + _ROWS_PER_SLICE)
        values[rows] = np.array([cells[rows] for cells in columns]).T
    return values


def _distinct(given: list[str]) -> list[str]:
    """A name for each column: x0, x1 for the unnamed, and size.1, size.2 for a name's repeats."""
    names: dict[str, None] = {}
    suffixes = {own: count(1) for own in given}
    for position, own in enumerate(given):
        name = base = own or f"x{position}"
        while name in names or (name != own and name in suffixes):
            name = f"{base}.{next(suffixes[own])}"
        names[name] = None
    return list(names)


def _is_index(
    name: str, column: TextColumn, attribute: Attribute, cells: Floats, options: ReadOptions
) -> bool:
    """Whether the first column is surely pandas' index or R's row names."""
    asked_for = {stated.casefold() for stated in (*options.types, *options.trained_types)}
    if (
        (name, column.name) not in (("", "x0"), ("Unnamed: 0", "Unnamed: 0"))
        or column.name.casefold() in asked_for
        or attribute.kind == "date"
        or not (cells == cells.round()).all()
    ):
        return False
    # Tables that were joined count their rows anew.
    counts_up = (
        attribute.kind == "numeric" and len(cells) > 9 and np.mean(np.diff(cells) == 1) > 0.9
    )
    if counts_up or len(np.unique(cells)) == len(cells):
        problem = (
            "is the row index that pandas or R wrote, and is left out (to keep it, give "
            f"{type_flag(column.name, attribute.kind)})"
        )
        column.notes = [ColumnNote(column.name, problem, "")]
        return True
    return False


def _extent(cells: list[str]) -> int:
    """The number of cells up to the last one with content."""
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1].strip()), 0)


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _has_row_names(rows: list[list[str]]) -> bool:
    """Whether the header is one name short because each row starts with its own, as R writes."""
    names, *rest = rows
    return (
        _filled(names) == len(names) > 1
        and {len(row) for row in rest} == {len(names) + 1}
        and any(row[-1].strip() for row in rest)
        and len({row[0] for row in rest}) == len(rest)
        and all(row[0].isdecimal() or not is_number(row[0]) for row in rest)
        and not any(is_number(name.strip()) for name in names)
        and not _has_header(rest)
    )


def _without_titles(sample: list[Row]) -> tuple[list[Row], list[ColumnNote]]:
    """Drop the opening rows that are much emptier than the table, if a header follows them."""
    usual = max(multimode(_filled(cells) for _, cells in sample))
    for start, (line, cells) in enumerate(sample):
        # A header may lack one name: that of the index column which pandas and R write.
        if _filled(cells) + (not cells[0].strip() and _filled(cells) > 1) >= usual:
            rest = sample[start:]
            too_short = all(len(above) < len(cells) for _, above in sample[:start])
            if start and (too_short or _has_header([cells for _, cells in rest])):
                done = (
                    f"The table is taken to start on line {line}, so {shown(sample[0][1][0])} "
                    "above it is left out (--skip-rows says otherwise)"
                )
                return rest, [ColumnNote("", done, "")]
            break
    return sample, []


def _has_header(rows: list[list[str]]) -> bool:
    first, rest = [plain_text(cell) for cell in rows[0]], rows[1:]
    positions = [str(position) for position in range(len(first))]
    if len(first) > 2 and first in (positions, ["", *positions[:-1]]):
        return True  # as pandas names the columns of an array, with or without its index
    has_numbers, unlike_labels = False, []
    for position, cell in enumerate(first):
        below = [plain_text(row[position]) for row in rest if position < len(row)]
        below = [text for text in below if text.casefold() not in NUMBER_GAPS]
        if cell.casefold() in NUMBER_GAPS or not below:
            continue
        if sum(map(is_number, below)) > len(below) / 2:
            if not is_number(cell):
                return True
            has_numbers = True
        elif len(set(below)) <= len(below) / 2:
            unlike_labels.append(cell not in below)
    if not has_numbers:
        return sum(unlike_labels) >= len(unlike_labels) / 2 and not (
            not rest and any(map(is_number, first))
        )
    return bool(unlike_labels) and all(unlike_labels) and _counts_up(first)


def _counts_up(cells: list[str]) -> bool:
    """Whether the numbers are consecutive, as in a header of years or of 0, 1, 2."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    return len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _by_column(rows: Iterator[Row], width: int, first_line: int, path: Path) -> Body:
    lines: list[int] = []
    chunks: list[list[Any]] = [[] for _ in range(width)]
    while batch := list(islice(rows, max(1, _CELLS_PER_BATCH // width))):
        for line, cells in batch:
            if len(cells) != width and (len(cells) < width or _extent(cells) > width):
                raise InputError(
                    f"{path}, line {line} has {max(_extent(cells), min(len(cells), width))} "
                    f"values, but line {first_line} has {width}. Put a value that holds the "
                    "separator in double quotes, remove notes from the table, or give "
                    "--separator or --skip-rows."
                )
            lines.append(line)
        for column, *texts in zip(chunks, *(cells for _, cells in batch), strict=False):
            column.append(pa.array(texts, pa.string()))
    return np.array(lines, np.int64), [pa.chunked_array(c, pa.string()) for c in chunks]
