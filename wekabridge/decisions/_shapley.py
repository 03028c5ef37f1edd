"""Sharing out the distance between a row's score and a typical row's, by Shapley's values."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from wekabridge._arrays import Bools, Floats, Ints
from wekabridge._errors import InputError

#: Up to this many differing columns, every blend of the two rows is scored.
_MOST_EXACT = 7
#: Beyond that, about this many are. They are at least two for each column.
BLENDS = 200
_MOST_DIFFERING = 2000


class _Plan(NamedTuple):
    #: For each blend, which columns have the row's own value.
    own: Bools
    #: For each column, the pairs of blends that differ only in it, and the weight of each pair.
    before: Ints
    after: Ints
    weights: Floats


def shapley_values(score: Callable[[Floats], Floats], rows: Floats, typical: Floats) -> Floats:
    """One for each cell of ``rows``. Those of a row do not depend on the other rows."""
    differs = (rows != typical) & ~(np.isnan(rows) & np.isnan(typical))
    plans = [_plan(int(size)) for size in differs.sum(axis=1)]
    ends = np.cumsum([len(plan.own) for plan in plans])
    blends = np.tile(typical, (ends[-1], 1))
    for row, columns, plan, end in zip(rows, differs, plans, ends, strict=True):
        own_or_typical = np.where(plan.own, row[columns], typical[columns])
        blends[end - len(plan.own) : end, columns] = own_or_typical
    values = np.zeros(rows.shape)
    by_row = np.split(score(blends), ends[:-1])
    for found, columns, plan, scores in zip(values, differs, plans, by_row, strict=True):
        found[columns] = ((scores[plan.after] - scores[plan.before]) * plan.weights).sum(axis=1)
    return values


@lru_cache(maxsize=64)
def _plan(size: int) -> _Plan:
    if size > _MOST_DIFFERING:
        raise InputError(
            f"A row differs from the typical row in {size:,} columns, and reasons are given for at "
            f"most {_MOST_DIFFERING:,}. Select attributes first."
        )
    return _every_blend(size) if size <= _MOST_EXACT else _some_orders(size)


def _every_blend(size: int) -> _Plan:
    """A blend's number has a bit for each column."""
    bits = 1 << np.arange(size)
    own = (np.arange(2**size)[:, None] & bits) > 0
    before = np.nonzero(~own.T)[1].reshape(size, 2**size // 2)
    by_count = np.array([1 / (size * math.comb(size - 1, count)) for count in range(size)])
    return _Plan(own, before, before + bits[:, None], by_count[own.sum(axis=1)[before]])


def _some_orders(size: int) -> _Plan:
    """The columns take the row's values one by one, in random orders and in their reverses.

    With the reverses, the values are exact if no more than two columns act together.
    """
    random, pairs = np.random.RandomState(0), max(1, BLENDS // (2 * (size + 1)))
    places = np.array([random.permutation(size) for _ in range(pairs)])
    places = np.concatenate([places, size - 1 - places])
    own = places[:, None, :] < np.arange(size + 1)[:, None]
    before = places.T + (size + 1) * np.arange(len(places))
    return _Plan(own.reshape(-1, size), before, before + 1, np.array(1 / len(places)))
