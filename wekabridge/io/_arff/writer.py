"""Writing ARFF that reads back exactly, here and in Weka."""

from __future__ import annotations

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

import numpy as np

from wekabridge._errors import InputError, Malformed, listed, shown, warn
from wekabridge.data import (
    EXACT_DATE_FORMAT,
    Attribute,
    Dataset,
    DatePattern,
    column_cells,
    dense_mask,
    is_weighted,
)
from wekabridge.io._arff.header import CLASS_COMMENT
from wekabridge.io._arff.tokens import format_number, quote
from wekabridge.io._rendering import Texts, dense_lines


def write_arff(data: Dataset, stream: BinaryIO) -> None:
    if zoned := [a.name for a in data.attributes if getattr(a.dtype, "tz", None)]:
        warn(f"ARFF keeps the instants in {listed(zoned)}, in UTC, but not their time zone.")
    attributes = _with_exact_dates(data.attributes, [data])
    comments = data.description.replace("\r", "\n").split("\n") if data.description else []
    if data.target_index not in (None, len(data.attributes) - 1):
        comments.append(CLASS_COMMENT + quote(data.target))
    head = [f"% {line}" if line else "%" for line in comments]
    head += [f"@relation {quote(data.relation)}", "", *_declarations(attributes), "", "@data", ""]
    stream.write("\n".join(head).encode())
    _write_rows(data, attributes, stream)


def _with_exact_dates(
    attributes: tuple[Attribute, ...], tables: list[Dataset]
) -> tuple[Attribute, ...]:
    """Keep each date pattern if it shows its column's values in full; otherwise use ISO 8601."""
    result = list(attributes)
    for index, attribute in enumerate(attributes):
        if attribute.kind == "relational":
            bags = [bag for table in tables for bag in table.attributes[index].bags]
            result[index] = replace(attribute, children=_with_exact_dates(attribute.children, bags))
        elif attribute.kind == "date":
            cells = np.concatenate([np.empty(0), *(column_cells(table, index) for table in tables)])
            dates = np.unique(cells[~np.isnan(cells)]).tolist()
            patterns = (attribute.date_format, EXACT_DATE_FORMAT, EXACT_DATE_FORMAT + " G")
            pattern = next((p for p in patterns if _shows_in_full(p, dates)), None)
            if pattern is None:
                raise InputError(
                    f"Column {shown(attribute.name)} has a date that ARFF cannot hold."
                )
            result[index] = replace(attribute, date_format=pattern)
    return tuple(result)


def _shows_in_full(text: str, dates: list[float]) -> bool:
    try:
        pattern = DatePattern(text)
        # What a two-digit year means changes as the years pass. A date that a filter computed may
        # have a fraction of a millisecond, which is no part of the instant, in Weka or here.
        return not pattern.has_short_year and all(
            pattern.parse(pattern.format(d)) == int(d) for d in dates
        )
    except (Malformed, OverflowError):
        return False


def _declarations(attributes: tuple[Attribute, ...]) -> Iterator[str]:
    for attribute in attributes:
        kind: str = attribute.kind
        if kind == "nominal":
            kind = "{" + ",".join(map(quote, attribute.labels)) + "}"
        elif kind == "date":
            kind += " " + quote(attribute.date_format)
        weight = f" {{{format_number(attribute.weight)}}}" if attribute.weight != 1 else ""
        yield f"@attribute {quote(attribute.name)} {kind}{weight}"
        if attribute.kind == "relational":
            yield from _declarations(attribute.children)
            yield f"@end {quote(attribute.name)}"


def _texts(own: Attribute, declared: Attribute) -> Texts | None:
    """How a column's cells are written; None for numbers."""
    if own.kind == "numeric":
        return None
    if own.kind == "date":
        pattern = DatePattern(declared.date_format)
        return lambda cell: quote(pattern.format(cell))
    if own.kind == "relational":
        return lambda cell: quote(_bag_text(own.bags[int(cell)], declared.children))
    return lambda cell: quote(own.labels[int(cell)])


def _bag_text(bag: Dataset, children: tuple[Attribute, ...]) -> str:
    stream = io.BytesIO()
    _write_rows(bag, children, stream)
    return stream.getvalue().decode().removesuffix("\n")


def _write_rows(data: Dataset, declared: tuple[Attribute, ...], stream: BinaryIO) -> None:
    texts = [_texts(*pair) for pair in zip(data.attributes, declared, strict=True)]
    if data.is_sparse:
        stream.writelines(line.encode() for line in _sparse_lines(data, texts))
        return
    values = data.values
    if is_weighted(data):
        values = np.column_stack([values, data.weights])
        texts.append(lambda weight: f"{{{format_number(weight)}}}")
    stream.writelines(dense_lines(values, texts, separator=",", missing="?"))


def _sparse_lines(data: Dataset, texts: list[Texts | None]) -> Iterator[str]:
    def text(column: int, cell: float) -> str:
        return "?" if cell != cell else (texts[column] or format_number)(cell)

    # An omitted string would stand for whichever comes first in the file, so none is omitted.
    pooled = [i for i, a in enumerate(data.attributes) if a.kind in ("string", "relational")]
    values, is_dense = data.values, dense_mask(data)
    for row, weight in enumerate(data.weights.tolist()):
        stored = slice(*values.indptr[row : row + 2])
        cells = dict.fromkeys(range(len(texts)) if is_dense[row] else pooled, 0.0)
        cells.update(
            zip(values.indices[stored].tolist(), values.data[stored].tolist(), strict=True)
        )
        if is_dense[row]:
            line = ",".join(text(*item) for item in cells.items())
        else:
            line = "{" + ",".join(f"{c} {text(c, cells[c])}" for c in sorted(cells)) + "}"
        yield f"{line}\n" if weight == 1 else f"{line},{{{format_number(weight)}}}\n"
