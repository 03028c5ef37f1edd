"""Finding the table among a sheet's rows: titles, the header, empty rows and columns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from statistics import multimode
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wekabridge._errors import InputError, listed, shown, warn
from wekabridge.data._dataset import Dataset
from wekabridge.data._limits import MOST_COLUMNS
from wekabridge.data._tables.cells import typed_columns
from wekabridge.data._tables.options import ReadOptions
from wekabridge.data._tables.texts import NUMBER_GAPS, TextColumn, is_number, plain_text

#: A line number and that line's cells.
Row = tuple[int, list[str]]

_SAMPLE_ROWS = 200
_CELLS_PER_BATCH = 500_000


def read_table(
    rows: Iterable[Row], path: Path, options: ReadOptions, *, semicolons: bool = False
) -> Dataset:
    filled = (
        (line, cells)
        for line, cells in rows
        if line > (options.skip_rows or 0)
        and any(map(str.strip, cells))
        and not cells[0].startswith("```")
    )
    sample = list(islice(filled, _SAMPLE_ROWS))
    if not sample:
        raise InputError(f"{path} is empty.")
    if options.skip_rows is None:
        sample = _without_titles(sample, path)
    first_line, first = sample[0]
    if len(first) > MOST_COLUMNS:
        raise InputError(f"{path} has more columns than the limit of {MOST_COLUMNS:,}.")
    has_header = _has_header([c for _, c in sample]) if options.header is None else options.header
    width = max(_extent(first), min(len(cells) for _, cells in sample))
    lines, texts = _by_column(chain(sample[has_header:], filled), width, first_line, path)
    names = [plain_text(name) for name in first] if has_header else []
    columns = [
        TextColumn(name or f"x{position}", cells, lines, path)
        for position, (name, cells) in enumerate(zip(names + [""] * width, texts, strict=False))
        if name or pc.any(pc.not_equal(cells, "")).as_py()
    ]
    if repeated := [name for name, count in Counter(c.name for c in columns).items() if count > 1]:
        raise InputError(
            f"{path}, line {first_line}: the column name {listed(repeated)} repeats. Rename it, or "
            "say that this line is data with --no-header (header=False in Python)."
        )
    attributes, cells = zip(*typed_columns(columns, options, semicolons=semicolons), strict=True)
    return Dataset(
        attributes, np.column_stack(cells), np.ones(len(lines)), relation=path.name.split(".")[0]
    )


def _extent(cells: list[str]) -> int:
    """The number of cells up to the last one with content."""
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1].strip()), 0)


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _without_titles(sample: list[Row], path: Path) -> list[Row]:
    """Drop the opening rows that are much emptier than the table, if a header follows them."""
    usual = max(multimode(_filled(cells) for _, cells in sample))
    for start, (line, cells) in enumerate(sample):
        # A header may lack one name: that of the index column which pandas and R write.
        if _filled(cells) + (not cells[0].strip() and _filled(cells) > 1) >= usual:
            rest = sample[start:]
            too_short = all(len(above) < len(cells) for _, above in sample[:start])
            if start and (too_short or _has_header([cells for _, cells in rest])):
                warn(
                    f"{path}: the table is taken to start on line {line}, so "
                    f"{shown(sample[0][1][0])} above it is left out. --skip-rows (skip_rows= in "
                    "Python) says otherwise."
                )
                return rest
            break
    return sample


def _has_header(rows: list[list[str]]) -> bool:
    first, rest = [plain_text(cell) for cell in rows[0]], rows[1:]
    if len(first) > 2 and first == [str(position) for position in range(len(first))]:
        return True  # as pandas names the columns of an array
    numeric, unlike_labels = [], []
    for position, cell in enumerate(first):
        below = [plain_text(row[position]) for row in rest if position < len(row)]
        below = [text for text in below if text.casefold() not in NUMBER_GAPS]
        if cell.casefold() in NUMBER_GAPS or not below:
            continue
        if sum(map(is_number, below)) > len(below) / 2:
            numeric.append(is_number(cell))
        elif len(set(below)) <= len(below) / 2:
            unlike_labels.append(cell not in below)
    if not numeric:
        return sum(unlike_labels) >= len(unlike_labels) / 2 and not (
            not rest and any(map(is_number, first))
        )
    return not all(numeric) or (bool(unlike_labels) and all(unlike_labels) and _counts_up(first))


def _counts_up(cells: list[str]) -> bool:
    """Whether the numbers are consecutive, as in a header of years or of 0, 1, 2."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    return len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _by_column(
    rows: Iterator[Row], width: int, first_line: int, path: Path
) -> tuple[Any, list[Any]]:
    """Each row's line number, and each column's trimmed text as an Arrow array."""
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
        for column, texts in zip(
            chunks, zip(*(cells for _, cells in batch), strict=False), strict=False
        ):
            column.append(pc.utf8_trim_whitespace(pa.array(texts, pa.string())))
    return lines, [pa.chunked_array(column, pa.string()) for column in chunks]
