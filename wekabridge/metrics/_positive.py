"""The positive class: the one that metrics are for, and that remedies and thresholds help."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from wekabridge._arrays import Ints
from wekabridge._errors import InputError, listed, shown
from wekabridge.data import find_label

#: A class with fewer rows is too small to measure, and is often a mistyped label.
_FEWEST_ROWS = 10


def default_positive(counts: Ints) -> int:
    """The smallest class that has ten rows, short of the largest class; or else the smallest."""
    *smaller, largest = (int(c) for c in np.argsort(counts, kind="stable"))
    candidates = [c for c in smaller if counts[c] >= _FEWEST_ROWS] or [
        c for c in smaller if counts[c]
    ]
    return candidates[0] if candidates else largest


def positive_class(label: Any, classes: Sequence[Any], counts: Ints) -> int:
    """The index of the class that is named, or of the default one."""
    if label is None:
        return default_positive(counts)
    index = find_label(label, classes)
    if not counts[index]:
        raise InputError(f"The class {shown(label)} has no rows, so it cannot be the positive one.")
    return index


def note_on_default_positive(classes: Sequence[Any], counts: Ints) -> str:
    """Name the smaller classes that the default passes over. It is empty if there are none."""
    positive = default_positive(counts)
    smaller = [c for c, count in zip(classes, counts, strict=True) if 0 < count < counts[positive]]
    if not smaller:
        return ""
    return (
        f"The positive class is {shown(classes[positive])}, since {listed(smaller)} "
        f"{'have' if smaller[1:] else 'has'} fewer than {_FEWEST_ROWS} rows. Name another with "
        "--positive (positive= in Python)."
    )
