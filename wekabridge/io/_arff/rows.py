"""Rows of tokens into Weka's coding. This is the definition that the bulk path must match."""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from wekabridge._arrays import Floats
from wekabridge._errors import Malformed, listed, shown, suggestion
from wekabridge.data import Attribute, Dataset, DatePattern, column_cells
from wekabridge.io._arff.tokens import (
    BeforeComment,
    Quoted,
    is_bare,
    parse_number,
    parse_weight,
    tokenize,
)


class RowCollector:
    """Gathers rows, dense or sparse, into a Dataset."""

    def __init__(self, attributes: tuple[Attribute, ...], *, keel: bool = False) -> None:
        self.attributes = attributes
        self.missing_marks = frozenset(["?", "<null>"] if keel else ["?"])
        self._strings: dict[int, dict[str, int]] = {}
        self._bags: dict[int, list[Dataset]] = {}
        self._parsers = [self._parser(*item) for item in enumerate(attributes)]
        self._dense = array("d")
        self._sparse_cells, self._sparse_columns = array("d"), array("i")
        self._sparse_starts = array("q", [0])
        self._weights, self._is_dense = array("d"), array("b")

    def _parser(self, column: int, attribute: Attribute) -> Callable[[str], float]:
        if attribute.kind == "numeric":
            return parse_number
        if attribute.kind == "date":
            return _date_pattern(attribute.date_format).parse
        if attribute.kind == "string":
            pool = self._strings[column] = {}
            return lambda token: pool.setdefault(str(token), len(pool))
        if attribute.kind == "relational":
            bags = self._bags[column] = []
            return lambda token: _add_bag(bags, attribute, token)
        return _Labels(attribute.labels).__getitem__

    def cell(self, column: int, token: str) -> float:
        try:
            if not isinstance(token, Quoted):
                if token in self.missing_marks:
                    return math.nan
                if token in ("{", "}"):
                    raise Malformed(f"expected a value, found {token}. Quote text with braces.")
            return self._parsers[column](token)
        except Malformed as fault:
            raise Malformed(f"column {shown(self.attributes[column].name)}: {fault}") from None

    def add(self, tokens: list[str]) -> str | None:
        """Add one row. Returns a note if it may not be what its author meant."""
        is_sparse = is_bare(tokens[0], "{")
        rest = self._add_sparse(tokens) if is_sparse else self._add_dense(tokens)
        self._weights.append(parse_weight(rest) if rest else 1.0)
        self._is_dense.append(not is_sparse)
        last = self.attributes[-1]
        if isinstance(tokens[-1], BeforeComment) and last.kind != "nominal":
            return (
                f"column {shown(last.name)}: a % starts a comment, so the value is only "
                f"{shown(tokens[-1])}. Put it in quotes to keep the rest."
            )
        return None

    def add_block(self, cells: Floats, weights: Floats) -> None:
        self._dense.frombytes(cells.data.cast("B"))
        self._weights.frombytes(weights.tobytes())
        self._is_dense.frombytes(b"\1" * len(cells))

    def _add_dense(self, tokens: list[str]) -> list[str]:
        width = len(self.attributes)
        has_weight = len(tokens) > 3 and is_bare(tokens[-3], "{")
        count = len(tokens) - 3 if has_weight else len(tokens)
        if count < width:
            raise Malformed(
                f"column {shown(self.attributes[count].name)} has no value: the row has {count} "
                f"of {width}. Write ? for a missing value, separate values with commas, and keep "
                "a row on one line."
            )
        if count > width:
            raise Malformed(
                f"the row has {count} values for {width} columns, so {shown(tokens[width])} comes "
                f"after the last column, {shown(self.attributes[-1].name)}. Put text with blanks "
                "or commas in quotes, and write decimals with a point."
            )
        self._dense.extend(map(self.cell, range(width), tokens))
        return tokens[width:]

    def _add_sparse(self, tokens: list[str]) -> list[str]:
        position, previous = 1, -1
        while position < len(tokens) and not is_bare(tokens[position], "}"):
            index = tokens[position]
            if not (index.isascii() and index.isdigit() and len(index) < 10):
                raise Malformed(f"expected a column's index in a sparse row, found {shown(index)}.")
            column = int(index)
            if column >= len(self.attributes):
                raise Malformed(f"the index {column} is past the last, {len(self.attributes) - 1}.")
            if column <= previous:
                raise Malformed(f"sparse indices must ascend, but {column} follows {previous}.")
            if position + 1 < len(tokens):
                value = self.cell(column, tokens[position + 1])
                if value != 0:
                    self._sparse_columns.append(column)
                    self._sparse_cells.append(value)
            position, previous = position + 2, column
        if position >= len(tokens):
            raise Malformed("a sparse row must end with } on the same line.")
        self._sparse_starts.append(len(self._sparse_cells))
        return tokens[position + 1 :]

    def finish(self, relation: str) -> Dataset:
        attributes = list(self.attributes)
        for column, pool in self._strings.items():
            attributes[column] = replace(attributes[column], labels=tuple(pool))
        for column, bags in self._bags.items():
            attributes[column] = replace(attributes[column], bags=tuple(bags))
        is_dense = np.frombuffer(self._is_dense, dtype=bool)
        values: Any = np.frombuffer(self._dense).reshape(-1, len(attributes))
        weights = np.frombuffer(self._weights)
        if is_dense.all():
            return Dataset(tuple(attributes), values, weights, relation=relation)
        data = Dataset(
            tuple(attributes),
            self._merge_sparse(values, is_dense),
            weights,
            relation=relation,
            _dense_rows=is_dense if is_dense.any() else None,
        )
        for column, attribute in enumerate(attributes):
            is_pooled = attribute.kind in ("nominal", "string", "relational")
            if (
                is_pooled
                and not (attribute.labels or attribute.bags)
                and (column_cells(data, column) == 0).any()
            ):
                raise Malformed(
                    f"column {shown(attribute.name)}: a sparse row leaves it out, which stands for "
                    "its first value, but it has none. Write ? for a missing value."
                )
        return data

    def _merge_sparse(self, dense: Floats, is_dense: Any) -> Any:
        from scipy import sparse

        parts = (self._sparse_cells, self._sparse_columns, self._sparse_starts)
        shape = (len(self._sparse_starts) - 1, dense.shape[1])
        rows = sparse.csr_array(tuple(map(np.asarray, parts)), shape=shape)
        if not len(dense):
            return rows
        stacked = sparse.csr_array(sparse.vstack([rows, sparse.csr_array(dense)], format="csr"))
        return stacked[np.argsort(np.argsort(is_dense, kind="stable"))]


_date_pattern = lru_cache(maxsize=64)(DatePattern)


class _Labels(dict[str, float]):
    def __init__(self, labels: tuple[str, ...]) -> None:
        super().__init__((label, code) for code, label in enumerate(labels))

    def __missing__(self, token: str) -> float:
        advice = suggestion(token, self) or f" It declares {listed(self) or 'none'}."
        raise Malformed(f"the label {shown(token)} is not declared in the header.{advice}")


def _add_bag(bags: list[Dataset], attribute: Attribute, text: str) -> float:
    rows = RowCollector(attribute.children)
    for line in text.replace("\r", "\n").split("\n"):
        if tokens := tokenize(line):
            rows.add(tokens)
    bags.append(rows.finish(attribute.name))
    return len(bags) - 1
