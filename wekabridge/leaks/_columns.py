"""Columns that give the class away: serial numbers, and copies of the class."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from wekabridge._arrays import Floats, Ints
from wekabridge.data import Attribute, Dataset, class_codes, column_cells
from wekabridge.leaks._partners import Partners
from wekabridge.leaks._rows import FEWEST_GROUPS_IN_A_CLASS

_LEAST_KAPPA = 0.9
#: A number that is a copy of the class has this share of its variance between the classes.
_LEAST_SEPARATION = 0.98
_FEW_VALUES = 10
_COLUMNS_AT_ONCE = 2000


def leaking_serials(
    partners: Partners, suspects: Sequence[int], learned: Sequence[int], units: Ints | None
) -> list[int]:
    """The serial numbers whose order tells more of the class than the other columns do.

    ``units`` are the rows' groups, within which a test never looks.
    """
    data, step = partners.data, 1 if units is None else int(np.bincount(units).max())
    others = [index for index in learned if index not in suspects]
    rival = cache(partial(partners.nearest, others, units))
    return [
        index
        for index in suspects
        if partners.is_shown(partners.sorted_by(column_cells(data, index)).rows_away(step), rival)
    ]


def restating_columns(partners: Partners, columns: Sequence[int]) -> list[int]:
    """Those that say what the class says. That is no leak yet, if other columns do as well."""
    data, order = partners.data, partners.order
    return [
        index
        for index in _sorting_the_classes(data, columns, partners.rows, 0.9 * _LEAST_KAPPA)
        if _sorting_the_classes(data, [index], order, _LEAST_KAPPA)
        and _restates(
            data.attributes[index], column_cells(data, index)[order], partners.codes[order]
        )
    ]


def leaking_restatements(
    partners: Partners, suspects: Sequence[int], others: Sequence[int], units: Floats | Ints | None
) -> list[int]:
    """The restating columns that tell the class far better than the others do."""
    data, rival = partners.data, cache(partial(partners.nearest, others, units))

    def neighbours(index: int) -> Ints:
        keys = _sort_keys(data.attributes[index], column_cells(data, index))
        return partners.sorted_by(keys).rows_away(1)

    return [index for index in suspects if partners.is_shown(neighbours(index), rival)]


def _sorting_the_classes(
    data: Dataset, columns: Sequence[int], rows: Ints, kappa: float
) -> list[int]:
    """The columns in whose order a row has the class of the next, beyond this kappa."""
    codes, found = class_codes(data)[rows], []
    values = data.values[rows] if len(columns) > 1 else None
    for start in range(0, len(columns), _COLUMNS_AT_ONCE):
        some = list(columns[start : start + _COLUMNS_AT_ONCE])
        block = column_cells(data, some[0])[rows, None] if values is None else values[:, some]
        cells = block if isinstance(block, np.ndarray) else block.toarray()
        keys = np.array(
            [_sort_keys(data.attributes[i], c) for i, c in zip(some, cells.T, strict=True)]
        )
        scramble = np.random.RandomState(0).permutation(len(rows))
        in_order = codes[scramble][np.argsort(keys[:, scramble], axis=1, kind="stable")]
        found += [i for i, k in zip(some, _kappa_of_neighbours(in_order), strict=True) if k > kappa]
    return found


def _sort_keys(attribute: Attribute, cells: Floats) -> Floats:
    """Missing is a value. Labels are scrambled, as their order can be that of a sorted file."""
    if attribute.labels:
        cells = cells * 0.6180339887 % 1
    return np.where(np.isnan(cells), np.inf, cells)


def _kappa_of_neighbours(in_order: Ints) -> Floats:
    """Each row of ``in_order`` has the same classes in another order."""
    chance = np.sum((np.bincount(in_order[0]) / in_order.shape[1]) ** 2)
    agreeing = (in_order[:, 1:] == in_order[:, :-1]).mean(axis=1)
    return np.asarray((agreeing - chance) / max(1 - chance, 1e-12))


def _restates(attribute: Attribute, cells: Floats, codes: Ints) -> bool:
    """False for a measurement on which the class is a threshold, and for the name of a group."""
    is_known, classes = ~np.isnan(cells), np.unique(codes)
    by_class = [cells[is_known & (codes == code)] for code in classes]
    spans = [len(np.unique(own)) for own in by_class]
    if attribute.labels:
        return min(spans) < FEWEST_GROUPS_IN_A_CLASS
    count = len(np.unique(cells[is_known]))
    if count <= len(classes):
        return True
    # A column that is filled in for one class only, such as the date or the sum of a refund.
    is_filled = is_known & (cells != 0) if count > _FEW_VALUES else is_known
    if _kappa_of_neighbours(codes[np.argsort(is_filled, kind="stable")][None])[0] > _LEAST_KAPPA:
        return True
    if not all(spans) or np.isinf(cells).any():
        return False
    between, within = np.var([own.mean() for own in by_class]), np.mean([o.var() for o in by_class])
    return bool(between > _LEAST_SEPARATION * (between + within))
