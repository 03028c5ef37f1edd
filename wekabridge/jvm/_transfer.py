"""Dataset to Weka's Instances and back, as whole arrays."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import jpype
import jpype.nio
import numpy as np

from wekabridge._arrays import Floats
from wekabridge.data import Attribute, Dataset, Kind, column_cells, dense_mask, with_columns
from wekabridge.jvm._calls import calls_java
from wekabridge.jvm._runtime import java

#: In the order of Weka's type codes.
_KINDS: tuple[Kind, ...] = ("numeric", "nominal", "string", "date", "relational")
_MOST_BUFFER_CELLS = 1 << 27  # a Java buffer holds under 2 GiB


def ints(values: Any) -> Any:
    return jpype.JInt[:](np.ascontiguousarray(values, dtype=np.int32))


def doubles(values: Any) -> Any:
    return jpype.JDouble[:](np.ascontiguousarray(values, dtype=float).ravel())


def strings(values: Sequence[str]) -> Any:
    return jpype.JString[:](list(values))


def from_java(array: Any, dtype: type = float) -> Any:
    return np.array(memoryview(array), dtype=dtype) if len(array) else np.empty(0, dtype)


def buffers(values: Floats) -> Iterator[tuple[slice, Any]]:
    """Views for Java of a C-ordered array's memory, a range of rows at a time."""
    step = max(1, _MOST_BUFFER_CELLS // max(1, values.shape[1]))
    for start in range(0, len(values), step):
        rows = slice(start, min(start + step, len(values)))
        yield rows, jpype.nio.convertToDirectBuffer(values[rows].reshape(-1).view(np.uint8))


def _temporary_buffers(values: Floats) -> Iterator[tuple[slice, Any]]:
    """As ``buffers``, for calls that are done with the memory when they return.

    A buffer keeps its array until Java next collects garbage, which can be many tables later.
    """
    memory = (ctypes.c_double * values.size).from_address(values.ctypes.data)
    yield from buffers(np.frombuffer(memoryview(memory)).reshape(values.shape))


def _header(relation: str, attributes: Sequence[Attribute], capacity: int = 0) -> Any:
    texts = [(a.date_format,) if a.kind == "date" else a.labels for a in attributes]
    nested = [_header(a.name, a.children) for a in attributes if a.kind == "relational"]
    return java("Transfer").header(
        relation,
        strings([a.name for a in attributes]),
        ints([_KINDS.index(a.kind) for a in attributes]),
        doubles([a.weight for a in attributes]),
        ints(list(map(len, texts))),
        strings([text for own in texts for text in own]),
        java("weka.core.Instances")[:](nested),
        capacity,
    )


@calls_java
def to_instances(data: Dataset) -> Any:
    instances = _header(data.relation, data.attributes, len(data))
    renumbered = {}
    for index, attribute in enumerate(data.attributes):
        if attribute.bags:
            # Weka pools equal bags, so it says which number each one got.
            add = instances.attribute(index).addRelation
            numbers = np.array([*(add(to_instances(bag)) for bag in attribute.bags), np.nan])
            renumbered[index] = (
                attribute,
                numbers[np.nan_to_num(column_cells(data, index), nan=-1).astype(int)],
            )
    values = with_columns(data, renumbered).values
    if data.is_sparse:
        values = values if values.has_sorted_indices else values.sorted_indices()
        java("Transfer").addSparse(
            instances,
            ints(values.indptr),
            ints(values.indices),
            doubles(values.data),
            doubles(data.weights),
            jpype.JBoolean[:](np.ascontiguousarray(dense_mask(data))),
        )
    else:
        for rows, memory in _temporary_buffers(np.ascontiguousarray(values, dtype=float)):
            java("Transfer").addDense(instances, memory, doubles(data.weights[rows]))
    instances.setClassIndex(-1 if data.target_index is None else data.target_index)
    return instances


@calls_java
def from_instances(instances: Any, like: Dataset | None = None) -> Dataset:
    """Columns that are as in ``like`` get back their Python labels and dtypes."""
    transfer = java("Transfer")
    attributes = _attributes(instances)
    if like is not None:
        known = {attribute: attribute for attribute in like.attributes if not attribute.bags}
        texts = {a.name: a.dtype for a in like.attributes if a.kind == "string"}
        attributes = tuple(
            replace(a, dtype=texts.get(a.name)) if a.kind == "string" else known.get(a, a)
            for a in attributes
        )
    shape = (instances.size(), len(attributes))
    is_dense = from_java(transfer.denseRows(instances), bool)
    values: Any
    if is_dense.all():
        values = np.empty(shape)
        for rows, memory in _temporary_buffers(values):
            transfer.readDense(instances, rows.start, rows.stop, memory)
    else:
        from scipy.sparse import csr_array

        starts, columns, cells = transfer.readSparse(instances)
        parts = (from_java(cells), from_java(columns, np.int32), from_java(starts, np.int32))
        values = csr_array(parts, shape=shape)
        values.eliminate_zeros()
    return Dataset(
        attributes,
        values,
        from_java(transfer.weights(instances)),
        instances.classIndex() if instances.classIndex() >= 0 else None,
        instances.relationName(),
        _dense_rows=is_dense if is_dense.any() and not is_dense.all() else None,
    )


def _attributes(instances: Any) -> tuple[Attribute, ...]:
    transfer = java("Transfer")
    properties = from_java(transfer.typesAndWeights(instances)).reshape(-1, 2).tolist()
    attributes = []
    for index, (name, (code, weight)) in enumerate(
        zip(transfer.names(instances), properties, strict=True)
    ):
        attribute = Attribute(name, _KINDS[int(code)], weight=weight)
        if attribute.kind == "date":
            attribute = replace(attribute, date_format=instances.attribute(index).getDateFormat())
        elif attribute.kind == "relational":
            own = instances.attribute(index)
            bags = tuple(from_instances(own.relation(i)) for i in range(own.numValues()))
            children = tuple(child.declaration() for child in _attributes(own.relation()))
            attribute = replace(attribute, children=children, bags=bags)
        elif attribute.kind != "numeric":
            attribute = replace(
                attribute, labels=tuple(transfer.labels(instances.attribute(index)))
            )
        attributes.append(attribute)
    return tuple(attributes)


@calls_java
def read_as_weka(content: bytes) -> Dataset:
    """What Weka's own reader makes of UTF-8 ARFF."""
    stream = java("java.io.ByteArrayInputStream")(content + b"\n")  # it can hang without a line end
    reader = java("java.io.BufferedReader")(java("java.io.InputStreamReader")(stream, "UTF-8"))
    return from_instances(java("weka.core.Instances")(reader))
