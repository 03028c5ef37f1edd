"""What rows have in common: equal cells, or the stem of a name."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wekabridge._arrays import Floats
from wekabridge.data._attribute import Attribute
from wekabridge.data._dataset import Dataset

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_LAST_PART = re.compile(r"[\W_]+[^\W_]*$")
_CELLS_AT_ONCE = 1 << 16


def row_hashes(data: Dataset, columns: Sequence[int] | None = None) -> NDArray[np.uint64]:
    """Equal for the rows of one table that are equal in these columns, or in all."""
    salts = _mixed(np.arange(1, len(data.attributes) + 1, dtype=np.uint64)) | np.uint64(1)
    if columns is not None:
        salts[np.setdiff1d(np.arange(len(salts)), columns)] = 0
    if data.is_sparse:
        terms = _mixed(_bits(data.values.data) * salts[data.values.indices])
        sums = np.append(np.uint64(0), np.cumsum(terms))
        return np.asarray(np.diff(sums[data.values.indptr]))
    blocks = np.array_split(data.values, 1 + data.values.size // _CELLS_AT_ONCE)
    return np.concatenate([_mixed(_bits(block) * salts).sum(axis=1) for block in blocks])


def _bits(cells: Floats) -> NDArray[np.uint64]:
    """One pattern for each value, although zero and NaN have several."""
    return _mixed(np.where(np.isnan(cells), np.nan, cells + 0.0).view(np.uint64))


def _mixed(numbers: NDArray[np.uint64]) -> NDArray[np.uint64]:
    numbers = (numbers ^ (numbers >> np.uint64(32))) * _MIXER
    return numbers ^ (numbers >> np.uint64(29))


def stems_of(attribute: Attribute, cells: Floats) -> Floats | None:
    """For names such as S01_1 and S01_2, one for each row: a number for the stem, here S01.

    It is None if the column has no such names, or few of their stems repeat.
    """
    labels = attribute.labels
    if len(labels) < 0.9 * len(cells) or not all(map(_LAST_PART.search, labels[:100])):
        return None
    numbers: dict[str, int] = {}
    stems = [numbers.setdefault(_LAST_PART.sub("", label), len(numbers)) for label in labels]
    if not 2 <= len(numbers) <= 0.6 * len(labels):
        return None
    return np.take([*stems, np.nan], np.nan_to_num(cells, nan=-1).astype(int))
