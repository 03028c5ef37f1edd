"""Workbooks of Excel and LibreOffice."""

from __future__ import annotations

import datetime
import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import multimode
from typing import Any
from xml.etree import ElementTree

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from wekabridge._errors import InputError, listed, shown, unknown
from wekabridge._files import open_binary
from wekabridge.data import (
    ColumnNote,
    Dataset,
    ReadOptions,
    column_names,
    origin_of,
    type_flag,
    with_origin,
)
from wekabridge.io._arff.tokens import format_number
from wekabridge.io._tables.layout import read_table
from wekabridge.io._tables.quotes import plain_text
from wekabridge.io._tables.sheet_xml import (
    Area,
    Cell,
    check_size,
    merged_in_ods,
    uncalculated_cells,
)

Grid = list[list[Any]]

_TIMES = {datetime.time, datetime.timedelta}
_HEAD_ROWS = 200


def read_excel(path: Path, options: ReadOptions) -> Dataset:
    with open_binary(path) as stream:
        content = stream.read()
    merged: Sequence[Area] = []
    uncalculated: list[Cell] = []
    try:
        archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
        if archive is not None:
            check_size(path, len(content), archive)
        sheet, notes = _chosen_sheet(CalamineWorkbook.from_filelike(io.BytesIO(content)), options)
        if sheet is None:
            raise InputError(f"{path} is empty.")
        if archive is not None:
            merged = list(merged_in_ods(archive, sheet.name))
            uncalculated = uncalculated_cells(archive, sheet.name)
    except (CalamineError, zipfile.BadZipFile, ElementTree.ParseError) as error:
        raise InputError(f"{path} is not a workbook that can be read: {error}.") from None
    grid: Grid = sheet.to_python(skip_empty_area=False)
    _fill_merged(grid, sheet.merged_cell_ranges or merged)
    data = read_table(((n, list(map(_text, row))) for n, row in enumerate(grid, 1)), path, options)
    notes += _notes_on_cells(data, grid, uncalculated)
    return with_origin(data, notes=(*notes, *origin_of(data).notes))


def _chosen_sheet(
    book: CalamineWorkbook, options: ReadOptions
) -> tuple[CalamineSheet | None, list[ColumnNote]]:
    """The named sheet, or else the largest that the user can see."""
    if options.sheet is not None:
        if options.sheet not in book.sheet_names:
            raise unknown("sheet", options.sheet, book.sheet_names)
        return book.get_sheet_by_name(options.sheet), []
    listing = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    visible = [each.name for each in listing if each.visible == SheetVisibleEnum.Visible]
    hidden = [each.name for each in listing if each.name not in visible]
    for names in (visible, hidden):
        if filled := [sheet for sheet in map(book.get_sheet_by_name, names) if sheet.height]:
            chosen = max(filled, key=lambda sheet: sheet.height * sheet.width)
            others = [sheet.name for sheet in filled if sheet is not chosen]
            others += hidden if names is visible else []
            problem = (
                f"The largest {'visible ' if names is visible else ''}sheet, {shown(chosen.name)}, "
                f"is read, and not {listed(others)} (--sheet names another)"
            )
            return chosen, [ColumnNote("", problem, "")] if others else []
    return None, []


def _fill_merged(grid: Grid, areas: Sequence[Area]) -> None:
    """Give each cell of a merged area the value that it shows.

    A title, a heading over several columns and a footnote stay one cell, or they would pass for
    rows of the table.
    """
    if not areas or not grid:
        return
    has_content = [_filled(row) > 0 for row in grid]
    width = len(grid[0])
    areas = [area for area in areas if area[0][0] < len(grid) and area[0][1] < width]
    for (top, left), (bottom, _) in areas:
        for row in range(top + 1, min(bottom + 1, len(grid))):
            if has_content[row]:
                grid[row][left] = grid[top][left]
    sizes = [_filled(row) for row in grid]
    usual = max(multimode(filter(None, sizes)), default=0)
    header = next(row for row, size in enumerate(sizes) if size >= usual)
    for (top, left), (bottom, right) in areas:
        for row in range(max(top, header + 1), min(bottom + 1, len(grid))):
            if sizes[row] > 1:
                for column in range(left + 1, min(right + 1, width)):
                    grid[row][column] = grid[top][left]


def _filled(row: list[Any]) -> int:
    return len(row) - row.count("")


def _notes_on_cells(data: Dataset, grid: Grid, uncalculated: list[Cell]) -> Iterator[ColumnNote]:
    """What the texts of the table's cells no longer show."""
    lines = origin_of(data).lines
    if lines is None or not len(lines):
        return
    names = column_names(data)
    known, in_table = set(names), set(lines.tolist())
    named = {column: name for column in range(len(grid[0])) if (name := f"x{column}") in known}
    for row in grid[: lines[0] - 1]:
        named |= {i: name for i, cell in enumerate(row) if (name := plain_text(str(cell))) in known}
    sample = [grid[line - 1] for line in lines[:_HEAD_ROWS]]
    for column, name in named.items():
        if any(type(row[column]) in _TIMES for row in sample):
            yield ColumnNote(name, "holds times or durations, which are read as seconds", "")
    rows_by_column = defaultdict(list)
    for position, column in uncalculated:
        if position + 1 in in_table:
            rows_by_column[column].append(position + 1)
    for column, rows in rows_by_column.items():
        problem = (
            f"has formulas without values, first in row {rows[0]}. Open the workbook in a "
            "spreadsheet program and save it, which calculates them"
        )
        if (name := named.get(column, "")) and name != names[-1]:
            flag = type_flag(name, "ignore")
            yield ColumnNote(name, f"{problem}, or leave the column out", flag, refuses=True)
        else:  # leaving out the last column would change the class
            subject = "" if name else f"Column {column + 1} of the sheet "
            yield ColumnNote(name, subject + problem, "", refuses=True)


def _text(cell: object) -> str:
    if isinstance(cell, datetime.time):
        cell = datetime.datetime.combine(datetime.date.min, cell) - datetime.datetime.min
    if isinstance(cell, datetime.timedelta):
        cell = cell.total_seconds()
    if isinstance(cell, float):
        return format_number(cell)
    return cell.isoformat() if isinstance(cell, datetime.date) else str(cell)
