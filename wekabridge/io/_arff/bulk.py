"""Ordinary blocks of rows, through Arrow's CSV parser.

Arrow splits at commas and reads plain numbers. Every other distinct field goes through the
tokenizer, and a block with anything that Arrow might read differently is declined.
"""

from __future__ import annotations

import re
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from wekabridge._arrays import Floats
from wekabridge._errors import Malformed
from wekabridge.io._arff.rows import RowCollector
from wekabridge.io._arff.tokens import parse_weight, tokenize

_COMMENT_LINE = re.compile(rb"(?m)^[ \t]*+%.*")
_FIELD = pa.dictionary(pa.int32(), pa.binary())
_MOST_COLUMNS = 5000  # Arrow's cost per column outweighs its speed beyond this


def add_block(block: bytes, rows: RowCollector) -> bool:
    """Add all rows of ``block``, or none. Returns whether it did."""
    width = len(rows.attributes)
    kinds = [attribute.kind for attribute in rows.attributes]
    # Arrow would drop a byte order mark that opens the block.
    if width > _MOST_COLUMNS or "relational" in kinds or block.startswith(b"\xef\xbb\xbf"):
        return False
    if b"%" in block:
        block = _COMMENT_LINE.sub(b"", block)
    types = [pa.float64() if kind == "numeric" else _FIELD for kind in kinds]
    has_weights = block[: block.find(b"\n")].endswith(b"}")
    try:
        table = _split(block, [*types, _FIELD] if has_weights else types, rows.missing_marks)
        by_column = np.empty((width, table.num_rows))
        # All fields are tokenized before any is parsed, as parsing adds strings to the pool.
        fields = {}
        for column, kind in enumerate(kinds):
            if kind == "numeric":
                _read_numbers(table.column(column), by_column[column])
            else:
                fields[column] = _distinct_fields(table.column(column))
        weights = np.ones(table.num_rows)
        if has_weights:
            distinct, indices = _distinct_fields(table.column(width))
            weights = np.array([parse_weight(tokens) for tokens in distinct])[indices]
        if any(len(tokens) != 1 for distinct, _ in fields.values() for tokens in distinct):
            return False
        for column, (distinct, indices) in fields.items():
            by_column[column] = np.array([rows.cell(column, t[0]) for t in distinct])[indices]
    except (pa.ArrowInvalid, Malformed, UnicodeDecodeError):
        return False
    if table.num_rows:
        rows.add_block(np.ascontiguousarray(by_column.T), weights)
    return True


def _split(block: bytes, types: list[Any], missing_marks: frozenset[str]) -> Any:
    names = [str(column) for column in range(len(types))]
    padded_marks = [f"{a}{mark}{b}" for mark in missing_marks for a in ("", " ") for b in ("", " ")]
    return csv.read_csv(
        pa.BufferReader(block),
        csv.ReadOptions(column_names=names),
        csv.ParseOptions(quote_char=False),
        csv.ConvertOptions(
            column_types=dict(zip(names, types, strict=True)), null_values=padded_marks
        ),
    )


def _values(chunk: Any, dtype: type) -> Any:
    # Arrow's own to_numpy imports pandas, which takes longer than reading most files.
    return np.frombuffer(chunk.buffers()[1], dtype, chunk.offset + len(chunk))[chunk.offset :]


def _read_numbers(column: Any, out: Floats) -> None:
    start = 0
    for chunk in filter(len, column.chunks):
        part = out[start : start + len(chunk)]
        part[:] = _values(chunk, np.float64)
        if chunk.null_count:
            bits = np.unpackbits(np.frombuffer(chunk.buffers()[0], np.uint8), bitorder="little")
            part[bits[chunk.offset : chunk.offset + len(chunk)] == 0] = np.nan
        start += len(chunk)
    if np.count_nonzero(np.isfinite(out)) != len(out) - column.null_count:
        raise Malformed("Arrow takes inf and nan, which Java does not.")


def _distinct_fields(column: Any) -> tuple[list[list[str]], Any]:
    """The tokens of each distinct field, in order of appearance, and each row's field."""
    known: dict[bytes, int] = {}
    indices = [np.empty(0, dtype=int)]
    for chunk in filter(len, column.chunks):
        positions = [known.setdefault(text, len(known)) for text in chunk.dictionary.to_pylist()]
        indices.append(np.array(positions)[_values(chunk.indices, np.int32)])
    distinct = []
    for text in known:
        tokens = tokenize(text.decode())
        if b"%" in text and tokenize(text.decode() + " more") == tokens:
            raise Malformed("A comment hides the fields after it.")
        distinct.append(tokens)
    return distinct, np.concatenate(indices)
