"""Recognising what a sampler returned as X and y, which carry no relation name to record it."""

from __future__ import annotations

import hashlib
from collections import deque
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wekabridge.data._dataset import Dataset, column_cells


class _Resampled(NamedTuple):
    shape: tuple[int, int]
    signature: bytes
    #: What the filter added to the relation name.
    record: str


_RECENT: deque[_Resampled] = deque(maxlen=4096)


def remember_resampled(before: Dataset, after: Dataset) -> None:
    signature = _signature(after)
    if len(before) != len(after) or _signature(before) != signature:
        record = after.relation.removeprefix(before.relation)
        _RECENT.append(_Resampled(after.values.shape, signature, record))


def with_resampling_recorded(data: Dataset) -> Dataset:
    """With the sampler in the relation name, if one returned these rows in this process."""
    alike = {r.signature: r.record for r in _RECENT.copy() if r.shape == data.values.shape}
    record = alike.get(_signature(data)) if alike else None
    return data if record is None else replace(data, relation=data.relation + record)


def _signature(data: Dataset) -> bytes:
    """The same for any order of rows, columns and labels, and in single precision."""
    with np.errstate(over="ignore"):
        bits = (data.values.data if data.is_sparse else data.values).astype(np.float32)
    if data.is_sparse:
        sums = np.zeros(len(data.attributes), dtype=np.uint64)
        np.add.at(sums, data.values.indices, bits.view(np.uint32).astype(np.uint64))
    else:
        sums = bits.view(np.uint32).sum(axis=0, dtype=np.uint64)
    label_counts = []
    for index, attribute in enumerate(data.attributes):
        if attribute.kind not in ("numeric", "date"):
            cells = column_cells(data, index)
            counts = np.bincount(cells[~np.isnan(cells)].astype(np.intp))
            label_counts.append(np.sort(counts[counts > 0]).tolist())
            sums[index] = 0
    return hashlib.sha256(np.sort(sums).tobytes() + repr(sorted(label_counts)).encode()).digest()
