"""Disjuncts: sub-clusters of one class, by divisive partitioning at density minima (dePDDP).

The class is projected on its principal directions and on single columns, and cut at the clearest
valley; then each part in turn. A valley must pass a binomial test against both of its sides, which
no single-peaked cloud does, however skewed or stretched.
"""

from __future__ import annotations

import numpy as np
from scipy.special import bdtr

from wekabridge._arrays import Bools, Floats, Ints
from wekabridge.imbalance._space import Space, principal_directions

_FEWEST_ROWS = 10
_MOST_DISJUNCTS = 12
_BIN_COUNTS = (5, 8, 13, 21, 34)
#: A valley holds at most this share of its lower side's rows.
_DEEPEST_SHARE = 0.35
#: Small, because many directions and bins are tried.
_SIGNIFICANCE = 1e-4


def disjuncts_of(space: Space, rows: Ints) -> Ints:
    """Each row's sub-cluster, numbered from the largest."""
    # Spreading each value over its step keeps one column of labels or counts from being a valley.
    spread = (
        np.random.default_rng(0).uniform(-0.5, 0.5, (len(rows), len(space.steps))) * space.steps
    )
    points = space.points[rows] + spread * (np.ptp(space.points[rows], axis=0) > 0)
    waiting: list[Ints] = [np.arange(len(rows))]
    parts: list[Ints] = []
    while waiting:
        members = waiting.pop(0)
        side = (
            _clearest_cut(points[members])
            if len(parts) + len(waiting) + 1 < _MOST_DISJUNCTS
            else None
        )
        if side is None:
            parts.append(members)
        else:
            waiting += [members[side], members[~side]]
    numbers = np.empty(len(rows), dtype=int)
    for number, members in enumerate(sorted(parts, key=len, reverse=True)):
        numbers[members] = number
    return numbers


def _clearest_cut(points: Floats) -> Bools | None:
    if len(points) < 2 * _FEWEST_ROWS or not points.shape[1]:
        return None
    best: tuple[float, float, Bools | None] = (_SIGNIFICANCE, 0, None)
    for projection in np.column_stack([points @ principal_directions(points, 3), points]).T:
        low, high = np.quantile(projection, [0.005, 0.995])
        for bins in _BIN_COUNTS if high - low > 1e-9 else ():
            counts, edges = np.histogram(projection, bins, (low, high))
            before = np.maximum.accumulate(counts)[:-2]
            after = np.maximum.accumulate(counts[::-1])[::-1][2:]
            valley, peak = counts[1:-1], np.minimum(before, after)
            deep = (valley <= _DEEPEST_SHARE * peak) & (peak >= _FEWEST_ROWS)
            chances = np.where(deep, bdtr(valley, valley + peak, 0.5), 1)
            at = int(np.argmin(chances))
            if (chances[at], valley[at]) < best[:2]:
                best = (chances[at], valley[at], projection < (edges[at + 1] + edges[at + 2]) / 2)
    return best[2]
