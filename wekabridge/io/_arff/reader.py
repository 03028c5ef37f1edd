"""Reading an ARFF or KEEL stream block by block."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

import numpy as np

from wekabridge._errors import InputError, Malformed, listed, shown, warn
from wekabridge.data import (
    LARGEST_EXACT_INTEGER,
    ColumnNote,
    Dataset,
    column_cells,
    column_names,
    select_columns,
    with_origin,
    with_target,
)
from wekabridge.io._arff.header import CLASS_COMMENT, Header, HeaderParser
from wekabridge.io._arff.rows import RowCollector
from wekabridge.io._arff.tokens import has_empty_field, quote, tokenize
from wekabridge.io._limits import MOST_COLUMNS, MOST_LINE_BYTES

_BLOCK_BYTES = 8 << 20
#: Below this, importing Arrow takes longer than tokenizing.
_BULK_FROM_BYTES = 256 << 10
_ATTRIBUTE = re.compile(rb"(?im)^[ \t]*+@attribute")
_DATA = re.compile(rb"(?im)^[ \t]*+@data\b")


class _Source:
    """Hands out a stream as lines or as blocks of whole lines, and counts them."""

    def __init__(self, stream: BinaryIO) -> None:
        self.line_number = 0
        self._stream = stream
        self._block, self._position = b"", 0

    def read_header(self) -> None:
        """Take the blocks up to @data. Counting columns takes a moment; parsing them does not."""
        block, columns = self._read().removeprefix(codecs.BOM_UTF8), 0
        while True:
            self._block += block
            end = _DATA.search(block)
            found = len(_ATTRIBUTE.findall(block, 0, end.start() if end else len(block)))
            columns += found
            if columns > MOST_COLUMNS:
                raise Malformed(f"there are more columns than the limit of {MOST_COLUMNS:,}.")
            if end or not found:
                return
            block = self._read()

    def _read(self) -> bytes:
        block = self._stream.read(_BLOCK_BYTES)
        if len(block) == _BLOCK_BYTES:
            begun = len(block) - block.rfind(b"\n") - 1
            rest = self._stream.readline(MOST_LINE_BYTES - begun + len(b"\r\n"))
            if begun + len(rest.removesuffix(b"\n").removesuffix(b"\r")) > MOST_LINE_BYTES:
                self.line_number += block.count(b"\n") + 1
                raise Malformed(f"the line is over the limit of {MOST_LINE_BYTES >> 20} MiB.")
            block += rest
        return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block

    def lines(self) -> Iterator[str]:
        while True:
            if self._position >= len(self._block):
                self._block, self._position = self._read(), 0
                if not self._block:
                    return
            end = self._block.find(b"\n", self._position) + 1 or len(self._block)
            line, self._position = self._block[self._position : end], end
            yield self.decode(line.removesuffix(b"\n"))

    def blocks(self) -> Iterator[bytes]:
        yield self._block[self._position :]
        yield from iter(self._read, b"")

    def decode(self, line: bytes) -> str:
        self.line_number += 1
        try:
            return line.decode()
        except UnicodeDecodeError as error:
            if line.lstrip().startswith(b"%"):
                return line.decode(errors="replace")
            raise Malformed(
                f"the byte 0x{line[error.start]:02X} is not UTF-8. Save the file as UTF-8, or name "
                "its encoding, as in --encoding cp1252 (encoding= in Python)."
            ) from None


def read_arff(stream: BinaryIO, name: str, *, keel: bool = False) -> Dataset:
    """Read UTF-8 text. The class is set only if KEEL's @outputs or our own comment names it."""
    source = _Source(stream)
    try:
        source.read_header()
        header = HeaderParser(source.lines(), keel=keel).parse()
        rows = RowCollector(header.attributes, keel=keel)
        if notes := _read_rows(source, rows, header):
            others = f" {len(notes) - 1} more line(s) are suspect too." if len(notes) > 1 else ""
            warn(f"{name}, line {notes[0]}{others}")
        data = rows.finish(header.relation)
    except Malformed as fault:
        raise InputError(f"{name}, line {max(1, source.line_number)}: {fault}") from None
    _warn_if_rounded(data, header, name)
    return _as_keel_declares(_with_comments(data, header.comments), header)


def _with_comments(data: Dataset, comments: list[str]) -> Dataset:
    if comments and comments[-1].startswith(CLASS_COMMENT):
        *comments, ours = comments
        # Another program may have dropped the column and kept the comment.
        quoted = [quote(name) for name in column_names(data)]
        if (target := ours.removeprefix(CLASS_COMMENT)) in quoted:
            data = replace(data, target_index=quoted.index(target))
    return replace(data, description="\n".join(comments))


def _read_rows(source: _Source, rows: RowCollector, header: Header) -> list[str]:
    notes = []

    def add(tokens: list[str], line: str = "") -> None:
        if not tokens:
            return
        note = rows.add(tokens)
        if has_empty_field(line):
            note = (
                "an empty field is skipped, as in Weka, so the values after it move left. A "
                "missing value is ?."
            )
        if note:
            notes.append(f"{source.line_number}: {note}")

    add(header.first_row)
    for block in source.blocks():
        if len(block) >= _BULK_FROM_BYTES:
            from wekabridge.io._arff import bulk

            if bulk.add_block(block, rows):
                source.line_number += int(np.count_nonzero(np.frombuffer(block, np.uint8) == 10))
                continue
        for line in map(source.decode, block.splitlines()):
            add(tokenize(line), line)
    return notes


def _warn_if_rounded(data: Dataset, header: Header, name: str) -> None:
    cells = data.values.data if data.is_sparse else data.values
    if not header.integers or not (np.abs(cells) >= LARGEST_EXACT_INTEGER).any():
        return
    for index, column in enumerate(column_names(data)):
        if (
            column in header.integers
            and (np.abs(column_cells(data, index)) >= LARGEST_EXACT_INTEGER).any()
        ):
            warn(
                f"{name}: column {shown(column)} has whole numbers of 2^53 or more, which are "
                "rounded, as in Weka. If they are identifiers, declare the column as string."
            )


def _as_keel_declares(data: Dataset, header: Header) -> Dataset:
    notes = []
    if header.outputs:
        data = with_target(data, header.outputs[-1])
    if len(header.outputs) > 1:
        problem = f"The file has the outputs {listed(header.outputs)}, and the last is the class"
        notes.append(ColumnNote("", problem, ""))
    if header.inputs:
        names = column_names(data)
        used = {*header.inputs, data.target if header.outputs else names[-1]}
        if unused := [name for name in names if name not in used]:
            problem = "is not among the @inputs, and is left out"
            notes += [ColumnNote(name, problem, "") for name in unused]
            data = select_columns(data, [i for i, name in enumerate(names) if name in used])
    return with_origin(data, notes=tuple(notes)) if notes else data
