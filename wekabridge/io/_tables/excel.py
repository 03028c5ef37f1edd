"""Excel workbooks."""

from __future__ import annotations

import datetime
import io
import re
import zipfile
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from wekabridge._errors import InputError, listed, shown, unknown, warn
from wekabridge._files import open_binary
from wekabridge.data import Dataset, ReadOptions
from wekabridge.io._arff.tokens import format_number
from wekabridge.io._limits import MOST_SHEET_CELLS, check_inflation
from wekabridge.io._tables.layout import read_table

_LAST_CELL = re.compile(rb'<dimension ref="[A-Z]+[0-9]+:([A-Z]{1,3})([0-9]{1,9})"')


def read_excel(path: Path, options: ReadOptions) -> Dataset:
    with open_binary(path) as stream:
        content = stream.read()
    try:
        _check_size(path, content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        if options.sheet is not None and options.sheet not in book.sheet_names:
            raise unknown("sheet", options.sheet, book.sheet_names)
        names = book.sheet_names if options.sheet is None else [options.sheet]
        sheets = {name: book.get_sheet_by_name(name) for name in names}
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is not an xlsx workbook that can be read: {error}.") from None
    filled = {name: sheet for name, sheet in sheets.items() if sheet.height}
    if not filled:
        raise InputError(f"{path} is empty.")
    chosen = max(filled, key=lambda name: filled[name].height * filled[name].width)
    if len(filled) > 1:
        warn(
            f"{path} has the sheets {listed(filled)}. The largest, {shown(chosen)}, is read; "
            "--sheet (sheet= in Python) names another."
        )
    rows = filled[chosen].to_python(skip_empty_area=False)
    return read_table(((n, list(map(_text, row))) for n, row in enumerate(rows, 1)), path, options)


def _check_size(path: Path, content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_inflation(path, len(content), sum(part.file_size for part in archive.infolist()))
        for name in archive.namelist():
            with archive.open(name) as part:
                last = _LAST_CELL.search(part.read(4096))
            if last:
                columns = sum((letter - 64) * 26**i for i, letter in enumerate(last[1][::-1]))
                if columns * int(last[2]) > MOST_SHEET_CELLS:
                    raise InputError(
                        f"A sheet of {path} reaches cell {(last[1] + last[2]).decode()}, which is "
                        f"past the limit of {MOST_SHEET_CELLS:,} cells. Delete the stray cells."
                    )


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return format_number(cell)
    return cell.isoformat() if isinstance(cell, datetime.date) else str(cell)
