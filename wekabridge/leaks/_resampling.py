"""Signs that rows were made up or filtered by their class before any test could divide them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge.data import Dataset, class_codes

_SUPERVISED = re.compile(r"(?:weka\.filters\.supervised\.\w+|wekabridge\.filters)\.([A-Z]\w*)")
#: Weka files these under supervised selection, though they never see the class.
_BLIND = re.compile(
    r"AttributeSelection-Eweka\.attributeSelection\.(?:PrincipalComponents|LatentSemanticAnalysis)\b"
)
_HARMLESS = ("ClassOrder", "NominalToBinary", "StratifiedRemoveFolds")
_FEWEST_ROWS = 40
#: Of a class's rows, so many must show a sign. The highest share in an honest table was 0.19.
_LEAST_SHARE = 0.25
_TRIED_ROWS, _FIRST_TRIED = 100, 20
_NEIGHBOURS = 12
_SAMPLED_ROWS, _SEARCHED_ROWS = 2000, 100_000
_MOST_DECIMALS = 4
_SIMPLE_FRACTIONS = np.unique([n / d for d in range(2, 21) for n in range(1, d)])


def leaking_filters(relation: str) -> list[str]:
    """The filters in a relation name that look at the class."""
    names = _SUPERVISED.findall(_BLIND.sub("", relation))
    return list(dict.fromkeys(name for name in names if name not in _HARMLESS))


def interpolated_class(data: Dataset, columns: Sequence[int], order: Ints) -> int | None:
    """A class that has many rows of the kind that SMOTE makes, while another class has not.

    ``order`` is that in which to sample the rows.
    """
    numeric = [index for index in columns if data.attributes[index].kind == "numeric"]
    codes = class_codes(data)[order]
    counts = np.bincount(codes)
    classes = [int(c) for c in np.argsort(counts, kind="stable") if counts[c] >= _FEWEST_ROWS]
    if data.is_sparse or len(numeric) < 2 or len(classes) < 2:
        return None
    rows = {code: order[codes == code] for code in classes}
    samples = {code: data.values[own[:_SAMPLED_ROWS]][:, numeric] for code, own in rows.items()}
    decimals = {code: _decimals(sample) for code, sample in samples.items()}
    grids = {code: np.quantile(own, 0.99, axis=0, method="lower") for code, own in decimals.items()}

    @cache
    def has_lines(code: int) -> bool:
        return _share_on_lines(data.values[rows[code][:_SEARCHED_ROWS]][:, numeric]) >= _LEAST_SHARE

    for code in classes:
        others = [other for other in classes if other != code]
        if counts[code] > 1.5 * counts[others[-1]]:  # nobody over-samples that far
            continue
        grid = np.min([grids[other] for other in others], axis=0)
        if _share_off_the_grid(samples[code], decimals[code], grid) >= _LEAST_SHARE:
            return code
        if has_lines(code) and not all(map(has_lines, reversed(others))):
            return code
    return None


def _decimals(values: Floats) -> Ints:
    """How many each value needs, up to two more than a grid can have."""
    values = np.nan_to_num(values, posinf=0, neginf=0)
    needed = np.zeros(values.shape, dtype=np.int8)
    for places in range(_MOST_DECIMALS + 2):
        # Single precision, which many tools pass through, leaves an error of this size.
        needed += np.abs(values - np.round(values, places)) > 1e-7 * np.abs(values)
    return needed


def _share_off_the_grid(values: Floats, decimals: Ints, grid: Ints) -> float:
    """Of rows that have, in two columns, a value of their own with more decimals than is usual."""
    is_off = (grid <= _MOST_DECIMALS) & (decimals >= grid + 2)
    for column in np.flatnonzero(is_off.any(axis=0)):
        _, same, counts = np.unique(values[:, column], return_inverse=True, return_counts=True)
        is_off[:, column] &= counts[same] == 1
    return float(np.mean(is_off.sum(axis=1) >= 2))


def _share_on_lines(values: Floats) -> float:
    """Of rows that lie on the line between two others."""
    is_usable = np.isfinite(values[:_SAMPLED_ROWS]).mean(axis=0) > 0.9
    values = values[:, is_usable]
    values = values[np.isfinite(values).all(axis=1)]
    if len(values) < _FEWEST_ROWS or values.shape[1] < 3:
        return 0
    spread = values[:_SAMPLED_ROWS].std(axis=0)
    values, spread = values - values[0], np.where(spread > 0, spread, 1)
    standard = values / spread
    # New rows are rounded in columns of whole numbers, which takes them off the line there.
    is_fine = (values[:_SAMPLED_ROWS] % 1 != 0).any(axis=0)
    straight = standard[:, is_fine] if is_fine.sum() >= 3 else standard
    is_on_a_line = np.zeros(min(len(values), _TRIED_ROWS), dtype=bool)
    for points in (values, standard):  # SMOTE may have gone by either distance
        lengths = np.einsum("ij,ij->i", points, points)
        for start in range(0, len(is_on_a_line), _FIRST_TRIED):
            distances = lengths - 2 * points[start : start + _FIRST_TRIED] @ points.T
            for row, own in enumerate(distances, start):
                near = np.argpartition(own, _NEIGHBOURS)[: _NEIGHBOURS + 1]
                is_on_a_line[row] |= _is_between_two(straight[near] - straight[row])
            if not is_on_a_line.any():
                break
    return float(is_on_a_line.mean())


def _is_between_two(offsets: Floats) -> bool:
    """``offsets`` lead from a row to its neighbours. Rows on a grid meet at simple fractions."""
    offsets = offsets[(offsets != 0).sum(axis=1) >= 3]
    lengths = np.linalg.norm(offsets, axis=1)
    first, second = np.nonzero(offsets @ offsets.T < (1e-6 - 1) * np.outer(lengths, lengths))
    fractions = lengths[first] / (lengths[first] + lengths[second])
    is_strict = (offsets[first] * offsets[second] < 0).sum(axis=1) >= 3
    is_simple = (np.abs(fractions[:, None] - _SIMPLE_FRACTIONS) < 1e-6).any(axis=1)
    return bool((is_strict & ~is_simple).any())
