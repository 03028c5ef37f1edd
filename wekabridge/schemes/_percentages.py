"""SMOTE's percentages, with its own rounding."""

from __future__ import annotations

import math


def rows_added(size: int, percentage: float) -> int:
    """How many rows SMOTE adds to a class, with its own rounding."""
    whole = math.floor(percentage / 100)
    return whole * size + int((percentage / 100 - whole) * size)


def percentage_to_reach(size: int, goal: int) -> float:
    """The shortest percentage with which SMOTE brings a class to exactly ``goal`` rows."""
    extra = max(0, goal - size)
    candidates = (
        (100 * extra * 10**digits // size + step) / 10**digits
        for digits in range(12)
        for step in (0, 1)
    )
    return float(next(p for p in candidates if rows_added(size, p) == extra))
