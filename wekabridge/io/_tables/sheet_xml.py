"""What calamine does not tell of a zipped workbook, read from its XML."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from wekabridge._errors import InputError
from wekabridge.io._limits import MOST_SHEET_CELLS, check_inflation

#: A row and a column, counting from 0.
Cell = tuple[int, int]
#: Its first and its last cell.
Area = tuple[Cell, Cell]

_LAST_CELL = re.compile(rb'<dimension ref="[A-Z]+[0-9]+:([A-Z]{1,3})([0-9]{1,9})"')
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s/>]")
_ADDRESS = re.compile(r"([A-Z]{1,3})([0-9]{1,9})")
_BOOK, _LINKS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def check_size(path: Path, packed: int, archive: ZipFile) -> None:
    check_inflation(path, packed, sum(part.file_size for part in archive.infolist()))
    for name in archive.namelist():
        with archive.open(name) as part:
            last = _LAST_CELL.search(part.read(4096))
        if last and _column_number(last[1].decode()) * int(last[2]) > MOST_SHEET_CELLS:
            raise InputError(
                f"A sheet of {path} reaches cell {(last[1] + last[2]).decode()}, which is "
                f"past the limit of {MOST_SHEET_CELLS:,} cells. Delete the stray cells."
            )


def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * int(26**i) for i, letter in enumerate(reversed(letters)))


def uncalculated_cells(archive: ZipFile, sheet: str) -> list[Cell]:
    """The formulas of an xlsx sheet that a program wrote, and no spreadsheet has calculated."""
    if not {_BOOK, _LINKS} <= set(archive.namelist()):
        return []
    book = ElementTree.fromstring(archive.read(_BOOK))
    part = _part_of(archive, book, sheet)
    if part is None or not _FORMULA.search(archive.read(part)):
        return []
    values: dict[Cell, str | None] = {}
    with archive.open(part) as stream:
        for _, element in ElementTree.iterparse(stream):
            if not element.tag.endswith("}row"):
                continue
            for cell in element:
                address = _ADDRESS.fullmatch(cell.get("r", ""))
                if address and cell.find("{*}f") is not None:
                    value = cell.findtext("{*}v")
                    # Only a formula of the type text can have an empty value.
                    value = value if cell.get("t") == "str" else value or None
                    values[int(address[2]) - 1, _column_number(address[1]) - 1] = value
            element.clear()
    # XlsxWriter stores 0 for each formula, and asks for a calculation on opening.
    is_pending = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
    if is_pending and set(values.values()) == {"0"}:
        return list(values)
    return [cell for cell, value in values.items() if value is None]


def _part_of(archive: ZipFile, book: ElementTree.Element, sheet: str) -> str | None:
    ids = {
        value
        for entry in book.iterfind(".//{*}sheet")
        for key, value in entry.items()
        if entry.get("name") == sheet and key.endswith("}id")
    }
    for link in ElementTree.fromstring(archive.read(_LINKS)):
        target = link.get("Target", "")
        part = target[1:] if target.startswith("/") else f"xl/{target}"
        if link.get("Id") in ids and part in archive.namelist():
            return part
    return None


def merged_in_ods(archive: ZipFile, sheet: str) -> Iterator[Area]:
    content = archive.read("content.xml") if "content.xml" in archive.namelist() else b""
    if b"-spanned=" not in content:
        return
    tables = ElementTree.fromstring(content).iter(f"{_ODS}table")
    for table in (table for table in tables if table.get(f"{_ODS}name") == sheet):
        top = 0
        for row in table.iter(f"{_ODS}table-row"):
            left = 0
            for cell in row:
                height, width = (
                    _number_of(cell, "rows-spanned"),
                    _number_of(cell, "columns-spanned"),
                )
                if height * width > 1:
                    yield (top, left), (top + height - 1, left + width - 1)
                left += _number_of(cell, "columns-repeated")
            top += _number_of(row, "rows-repeated")


def _number_of(element: ElementTree.Element, what: str) -> int:
    text = element.get(f"{_ODS}number-{what}", "")
    return int(text) if text.isdecimal() else 1
