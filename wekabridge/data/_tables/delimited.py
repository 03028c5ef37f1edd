"""CSV and TSV."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import numpy as np

from wekabridge._errors import InputError, listed, shown, warn
from wekabridge._files import decode
from wekabridge.data._arff.dates import DatePattern
from wekabridge.data._attribute import EXACT_DATE_FORMAT, Attribute
from wekabridge.data._dataset import Dataset, column_cells, column_names
from wekabridge.data._limits import MOST_LINE_BYTES, open_inflated
from wekabridge.data._losses import guard_formula, refuse_relational, warn_of_losses
from wekabridge.data._rendering import Texts, dense_lines
from wekabridge.data._tables.layout import Row, read_table
from wekabridge.data._tables.options import ReadOptions
from wekabridge.data._tables.texts import LABEL_GAPS, is_number, plain_text

#: On a tie the earlier wins, since commas also stand inside numbers and text.
_SEPARATORS = "\t;|,"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\r?\n')
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_NEEDS_QUOTES = re.compile(r"""[",;|\t\r\n]|^\s|\s$""")


def read_delimited(path: Path, options: ReadOptions) -> Dataset:
    with open_inflated(path) as stream:
        text = decode(stream.read(), path, options.encoding)
    separator = options.separator.replace("\\t", "\t") if options.separator else None
    if hint := _EXCEL_HINT.match(text):
        separator, text = separator or hint.group(1), text[hint.end(1) :].lstrip('"')
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise InputError(f"The separator must be one character, not {shown(separator)}.")
    csv.field_size_limit(max(csv.field_size_limit(), MOST_LINE_BYTES))
    separator = separator or max(_SEPARATORS, key=lambda candidate: _regularity(text, candidate))
    return read_table(_rows(text, separator, path), path, options, semicolons=separator == ";")


def _regularity(text: str, separator: str) -> float:
    """Roughly, the share of the first lines that split into one same number of fields."""
    head = io.StringIO(text[: 1 << 22], newline="")
    sample = csv.reader(head, delimiter=separator, skipinitialspace=True)
    widths = Counter(len(row) for row in islice(sample, 200) if "".join(row).strip())
    most = max((count for width, count in widths.items() if width > 1), default=0)
    return round(most / max(1, widths.total()), 1)


def _rows(text: str, separator: str, path: Path) -> Iterator[Row]:
    def lines() -> Iterator[str]:
        for number, line in enumerate(_LINE.finditer(text), 1):
            if line.end() - line.start() > MOST_LINE_BYTES:
                raise InputError(
                    f"{path}, line {number}: over the limit of {MOST_LINE_BYTES >> 20} MiB."
                )
            yield line.group()

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {start}: a double quote is misplaced or never closed ({error}). "
            "Quote the whole value, and double each quote inside it."
        ) from None


def field(text: str) -> str:
    """Text as a CSV field that a spreadsheet will not run."""
    text = guard_formula(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def write_delimited(data: Dataset, stream: BinaryIO, separator: str) -> None:
    refuse_relational(data, "CSV")
    warn_of_losses(data, "CSV", _losses(data))
    if risky := [
        a.name for a in data.attributes if any(guard_formula(t) != t for t in (a.name, *a.labels))
    ]:
        warn(
            f"Text in {listed(risky)} that a spreadsheet would run as a formula got an apostrophe "
            "in front. wekabridge removes it on reading; other programs do not."
        )
    stream.write((separator.join(map(field, column_names(data))) + "\n").encode())
    texts = [_texts(attribute) for attribute in data.attributes]
    stream.writelines(dense_lines(data.values, texts, separator=separator, missing="?"))


def _texts(attribute: Attribute) -> Texts | None:
    if attribute.kind == "date":
        return DatePattern(EXACT_DATE_FORMAT).format
    return None if attribute.kind == "numeric" else lambda cell: field(attribute.labels[int(cell)])


def _losses(data: Dataset) -> Iterator[str]:
    reordered, blurred, numeric = [], [], []
    for index, attribute in enumerate(data.attributes):
        if not attribute.labels:
            continue
        cells = column_cells(data, index)
        used = [attribute.labels[int(code)] for code in np.unique(cells[~np.isnan(cells)])]
        all_numbers = all(map(is_number, used))
        on_reading = sorted(used, key=float) if all_numbers else sorted(used)
        if attribute.kind == "nominal" and on_reading != list(attribute.labels):
            reordered.append(attribute.name)
        if any(plain_text(guard_formula(t)) != t or t.casefold() in LABEL_GAPS for t in used):
            blurred.append(attribute.name)
        if used and all_numbers and index != data.target_index:
            numeric.append(attribute.name)
    if reordered:
        yield f"the order of the labels, or the unused ones, of {listed(reordered, most=4)}"
    if blurred:
        yield (
            "outer blanks or quotes, or text that looks like a missing value, in "
            f"{listed(blurred, most=4)}"
        )
    if numeric:
        yield f"that the numbers in {listed(numeric, most=4)} are labels"
    if data.target_index not in (None, len(data.attributes) - 1):
        yield f"that {shown(data.target)} is the class"
