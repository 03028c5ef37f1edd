"""Reading CSV. Python's csv module defines the syntax, and Arrow is a faster way through it."""

from __future__ import annotations

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from wekabridge._arrays import Ints
from wekabridge._errors import InputError, shown
from wekabridge._files import decode
from wekabridge.data import NUMBER_GAPS, Dataset, MeaningOfNA, ReadOptions
from wekabridge.io._limits import MOST_LINE_BYTES, open_inflated
from wekabridge.io._tables.layout import Body, Row, read_table
from wekabridge.io._tables.quotes import WEKA_QUOTED

#: On a tie the earlier wins, since commas also stand inside numbers and text.
_SEPARATORS = "\t;|,"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?(?:\r?\n|$)')
_LINE = re.compile(rb"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_WEB_PAGE = re.compile(r"(?is)\s*+(?:<\?xml.*?>\s*+|<!--.*?-->\s*+)?<(?:!doctype html|html[\s>])")
_GAPS = [pad + case(gap) for gap in NUMBER_GAPS for case in (str, str.upper) for pad in ("", " ")]
_SLICE = 1 << 17  # bytes that stay in the processor's cache
_CODE_FENCE = re.compile(r"```\w*\s*")
#: Whole files: Weka's, which quotes with apostrophes, and C4.5's, whose rows end in a full stop.
_WEKA_FILE = rf"""^(?:(?: *{WEKA_QUOTED} *|[^'",;|\t\r\n]*)(?:[,;|\t\r\n]|$))*$"""
_C45_FILE = r'^(?:(?:[^"|\r\n]*,[^",|\r\n]{1,30}\.)? *(?:\|[^\r\n]*)?(?:[\r\n]|$))*$'


def read_delimited(path: Path, options: ReadOptions) -> Dataset:
    content = _as_utf8(path, options.encoding)
    if content.endswith((b"\n\n", b"\r\r", b"\n\r\n")):  # stripping copies the whole file
        content = content.rstrip(b"\r\n")
    head = content[:65536].decode(errors="ignore")
    if _WEB_PAGE.match(head[:4096]):
        raise InputError(f"{path} is a web page, not a table. Download the raw file that it shows.")
    if head[:4096].count("\0") > max(1, len(head[:4096]) // 20):
        raise InputError(f"{path} is not text. Give its --format, or --encoding if it is UTF-16.")
    separator = options.separator.replace("\\t", "\t") if options.separator else None
    if hint := _EXCEL_HINT.match(head):
        separator = separator or hint.group(1)
        content = content.removeprefix(head[: hint.end(1)].encode()).lstrip(b'"')
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise InputError(f"The separator must be one character, not {shown(separator)}.")
    if re.search(r"\. *+[|\r\n]|\.$", head) and b"," in content and _is_all(_C45_FILE, content):
        content = re.sub(rb"\. *+(?![^|\r\n])|\|[^\r\n]*", b"", content)
    if b"'" in content and _is_all(_WEKA_FILE, content):
        quoted = f" *({WEKA_QUOTED}) *".encode()
        content = re.sub(quoted, lambda m: b'"' + m[1].replace(b'"', b'""') + b'"', content)
    csv.field_size_limit(max(csv.field_size_limit(), MOST_LINE_BYTES))
    separator = separator or _separator(content, options)
    content = content.replace(b"\t", b" ") if separator == " " else content
    rows = _rows(content, separator, path, keeps_blanks=bool(options.as_is) and separator != " ")
    bulk = partial(_bulk, content, separator)
    return read_table(rows, path, options, separator, bulk, _na_by_quotes(content))


def _na_by_quotes(content: bytes) -> MeaningOfNA:
    """R puts every name and label in quotes, and writes a missing value as a bare NA."""
    if not content.startswith(b'"') or b"NA" not in content:
        return None
    if b'"NA"' not in content:
        return "gap"
    return "label" if re.search(rb"[,;\t ]NA[,;\t \r\n]", content) else None


def _as_utf8(path: Path, encoding: str | None) -> bytes:
    """The text as Arrow takes it. A file that is UTF-8 already is spared two conversions."""
    with open_inflated(path) as stream:
        raw = stream.read()
    if not encoding:
        with suppress(pa.ArrowInvalid):
            ends = pa.py_buffer(np.array([0, len(raw)], np.int64))
            pa.LargeStringArray.from_buffers(1, ends, pa.py_buffer(raw)).validate(full=True)
            return raw.removeprefix(codecs.BOM_UTF8)
    return decode(raw, path, encoding).encode()


def _is_all(pattern: str, content: bytes) -> bool:
    # Arrow's regular expressions take time in proportion to the text, and no memory.
    return bool(pc.match_substring_regex(pa.scalar(content, pa.large_binary()), pattern).as_py())


def _separator(content: bytes, options: ReadOptions) -> str:
    first = islice(_LINE.finditer(content, 0, 1 << 22), 1000)
    lines = [line[0].decode(errors="ignore").rstrip(" \r\n") + "\n" for line in first]
    lines = lines[options.skip_rows or 0 :]
    shares = {separator: _regularity(lines, separator) for separator in _SEPARATORS}
    best = max(shares, key=shares.__getitem__)
    spaced = [line.replace("\t", " ") for line in lines if line.strip()]
    # Blanks also stand inside the texts of a table that has one column.
    if shares[best] < 0.9 and spaced and spaced[0].strip().casefold() not in options.trained_types:
        return " " if _regularity(spaced[:1], " ") and _regularity(spaced, " ") >= 0.9 else best
    return best


def _regularity(lines: list[str], separator: str) -> float:
    """Roughly, the share of the first lines that split into one same number of fields."""
    rows = islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), 200)
    widths = [len(row) for row in rows if "".join(row).strip()]
    if widths[1:] and set(widths[1:]) == {widths[0] + 1} != {2}:
        return 1  # R's header is one name short
    most = max((count for width, count in Counter(widths).items() if width > 1), default=0)
    return round(most / max(1, len(widths)), 1)


def _rows(content: bytes, separator: str, path: Path, *, keeps_blanks: bool) -> Iterator[Row]:
    def lines() -> Iterator[str]:
        for number, line in enumerate(_LINE.finditer(content), 1):
            if line.end() - line.start() > MOST_LINE_BYTES:
                raise InputError(
                    f"{path}, line {number}: the line is over the limit of "
                    f"{MOST_LINE_BYTES >> 20} MiB."
                )
            yield line[0].decode()

    reader = csv.reader(
        lines(), delimiter=separator, skipinitialspace=not keeps_blanks, strict=True
    )
    start = 1
    try:
        for cells in reader:
            if cells and not (_CODE_FENCE.fullmatch(cells[0]) and not any(cells[1:])):
                yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {start}: a double quote is misplaced or never closed ({error}). "
            "Quote the whole value, and double each quote inside it."
        ) from None


def _bulk(whole: bytes, separator: str, first_line: int, types: list[Any]) -> Body | None:
    """The rows from a line on, unless they are ragged or Arrow might read them differently."""
    if not 1 < len(types) < 5000 or separator == " " or not separator.isascii():
        return None
    above = sum(len(line[0]) for line in islice(_LINE.finditer(whole), first_line - 1))
    if pa.int64() in types and any(
        whole.find(x, above) >= 0 and whole.find(b"0" + x, above) >= 0 for x in (b"x", b"X")
    ):  # Arrow would read 0x1F as 31
        types = [pa.string() if kind == pa.int64() else kind for kind in types]
    content = np.frombuffer(whole, np.uint8)[above:]
    starts = _row_starts(content, separator) if b'"' in whole else np.arange(0)
    if starts is None:
        return None
    has_breaks = bool(len(starts) and starts[-1] >= len(starts))
    names = list(map(str, range(len(types))))
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(pa.py_buffer(content)),
            arrow_csv.ReadOptions(column_names=names, block_size=4 << 20),
            arrow_csv.ParseOptions(
                delimiter=separator, newlines_in_values=has_breaks, ignore_empty_lines=False
            ),
            arrow_csv.ConvertOptions(
                check_utf8=False,
                column_types=dict(zip(names, types, strict=True)),
                null_values=_GAPS,
            ),
        )
    except pa.ArrowInvalid:
        return None
    lines = first_line + (starts[: len(table)] if has_breaks else np.arange(len(table)))
    kept = np.zeros(len(table), bool)
    for cells in table.columns:
        is_text = cells.type == pa.string()
        kept |= np.asarray(
            pc.not_equal(pc.utf8_trim_whitespace(cells), "") if is_text else cells.is_valid()
        )
        if kept.all():
            return lines, table.columns
    # Once they are numbers, an empty row looks like a row of missing values.
    return (lines[kept], table.filter(kept).columns) if set(types) == {pa.string()} else None


def _row_starts(content: Any, separator: str) -> Ints | None:
    """How many lines lie above each row, or None unless all quotes enclose whole values."""
    marks = np.concatenate([_marks(content, i) for i in range(0, len(content) + 1, _SLICE)])
    is_quote = content[marks] == ord('"')
    quotes = marks[is_quote]
    # At either end of the content, a quote's neighbour is clipped to the quote itself.
    beside = content.take(np.concatenate([quotes[::2] - 1, quotes[1::2] + 1]), mode="clip")
    if len(quotes) % 2 or not np.isin(beside, list(f'"\r\n{separator}'.encode())).all():
        return None
    own, following = content[marks], content.take(marks + 1, mode="clip")
    is_end = (own == 10) | ((own == 13) & (following != 10))
    is_in_quotes = np.logical_xor.accumulate(is_quote)
    return np.append(0, 1 + np.flatnonzero(~is_in_quotes[is_end]))


def _marks(content: Any, start: int) -> Ints:
    """The places of the quotes and control characters in one slice of the content."""
    part = content[start : start + _SLICE]
    return start + np.flatnonzero((part == ord('"')) | (part <= 13))
