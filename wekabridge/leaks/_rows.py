"""Rows that belong together, and that a test must not part: copies, groups and bursts in time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from wekabridge._arrays import Floats, Ints
from wekabridge.data import Attribute, Dataset, column_cells, looks_like_prose, row_hashes
from wekabridge.leaks._identifiers import is_named_as_identifier, is_whole
from wekabridge.leaks._partners import NO_ROW, Partners, Sorted

#: A set of rows that is larger than this share of the table is a region of it, and no group.
_LARGEST_SHARE = 1 / 20
_FEWEST_GROUPS = 20
FEWEST_GROUPS_IN_A_CLASS = 5
_FEW_COPIES = 5


def sets_of_copies(data: Dataset, columns: Sequence[int]) -> Ints:
    """A number for each row, which it shares with the rows that equal it in these columns.

    A row that is very common, such as one of zeros, is no copy, and has a number of its own.
    """
    _, sets, sizes = np.unique(row_hashes(data, columns), False, True, True)
    is_common = sizes[sets] > max(_FEW_COPIES, _LARGEST_SHARE * len(data))
    sets[is_common] = len(sizes) + np.arange(np.count_nonzero(is_common))
    _, firsts, sets = np.unique(sets, return_index=True, return_inverse=True)
    return np.asarray(np.argsort(np.argsort(firsts))[sets])


def leaking_copies(partners: Partners, columns: Sequence[int]) -> Ints | None:
    """The sets of copies, if there are more than chance makes and they give the class away."""
    data = partners.data
    copied = _rows_with_a_copy(row_hashes(data, columns))
    if not copied:
        return None
    sets = sets_of_copies(data, columns)
    rival = partial(partners.nearest, columns, sets)
    if not partners.is_shown(partners.sorted_by(sets).mates(), rival):
        return None
    by_chance = _rows_with_a_copy(row_hashes(_with_columns_shuffled(data), columns))
    return sets if copied > 2 * by_chance else None


def _rows_with_a_copy(hashes: NDArray[np.uint64]) -> int:
    counts = np.unique(hashes, return_counts=True)[1]
    return int(counts[counts > 1].sum())


def _with_columns_shuffled(data: Dataset) -> Dataset:
    random = np.random.RandomState(0)
    if not data.is_sparse:
        return replace(data, values=np.column_stack(list(map(random.permutation, data.values.T))))
    values = data.values.tocsc(copy=True)
    shifts = np.repeat(random.randint(len(data), size=values.shape[1]), np.diff(values.indptr))
    values.indices = (values.indices + shifts) % len(data)
    return replace(data, values=values.tocsr())


def is_leaking_group(partners: Partners, index: int, learned: Sequence[int]) -> bool:
    """Whether a column's value tells the class far better than all the other columns do."""
    data, attribute = partners.data, partners.data.attributes[index]
    if (groups := _groups_in(partners, attribute, keys := column_cells(data, index))) is None:
        return False
    by_key, mates = groups
    rivals: list[Callable[[], Ints]] = [
        partial(partners.nearest, [other for other in learned if other != index], keys)
    ]
    if attribute.kind == "numeric" and not is_named_as_identifier(attribute.name):
        # A quantity tells as much of the rows that have a similar value, and a group does not.
        rivals[:0] = [by_key.next_keys, partial(by_key.rows_away, _far(data))]
    return partners.is_shown(mates, *rivals)


def is_leaking_unseen_group(
    partners: Partners, attribute: Attribute, keys: Floats, learned: Sequence[int]
) -> bool:
    """For groups that no model is told of: whether the other columns find a row's group again."""
    groups = _groups_in(partners, attribute, keys)
    if groups is None or not partners.is_shown(mates := groups[1]):
        return False
    nearest = np.where(mates == NO_ROW, NO_ROW, partners.nearest(learned, also=mates))
    return partners.is_shown(nearest, partial(partners.nearest, learned, keys, mates))


def _groups_in(
    partners: Partners, attribute: Attribute, keys: Floats
) -> tuple[Sorted, Ints] | None:
    """The rows by their key, with a partner for each examined row, if the key could be a group."""
    examined, codes = keys[partners.rows], partners.codes[partners.rows]
    if attribute.kind == "string":
        could_be = not looks_like_prose(attribute.labels[:1000])
    else:
        could_be = attribute.kind in ("nominal", "numeric") and is_whole(examined)
    if not could_be or len(np.unique(examined)) < _FEWEST_GROUPS / 2:
        return None
    by_key = partners.sorted_by(keys)
    if by_key.distinct < _FEWEST_GROUPS:
        return None
    counts = ~np.isnan(examined) & (by_key.group_sizes <= _LARGEST_SHARE * len(keys))
    for code in np.unique(codes):
        if len(np.unique(examined[counts & (codes == code)])) < FEWEST_GROUPS_IN_A_CLASS:
            counts[codes == code] = False
    return by_key, np.where(counts, by_key.mates(), NO_ROW)


def is_leaking_time(partners: Partners, times: Floats) -> bool:
    """Whether a row has the class of its neighbours in time, and not of rows a while away."""
    by_time = partners.sorted_by(times)
    return partners.is_shown(by_time.rows_away(1), partial(by_time.rows_away, _far(partners.data)))


def _far(data: Dataset) -> int:
    return max(2, round(_LARGEST_SHARE * len(data)))
