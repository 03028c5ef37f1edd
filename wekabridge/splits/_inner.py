"""Folds within training rows, for whatever is tuned or chosen before the test."""

from __future__ import annotations

from typing import cast

import numpy as np

from wekabridge._arrays import Ints
from wekabridge._errors import InputError
from wekabridge.data import class_codes
from wekabridge.jvm import Split, WekaFolds
from wekabridge.splits._design import Design
from wekabridge.splits._groups import group_folds
from wekabridge.splits._time import forward_folds

INNER_FOLDS = 5


def inner_splits(
    codes: Ints, folds: int, seed: int, groups: Ints | None = None, times: Ints | None = None
) -> list[Split]:
    """They keep to the groups or the times of the outer design, and are fewer if they must be."""
    if (np.bincount(codes + 1)[1:] >= 2).sum() < 2:
        raise InputError(
            "Tuning and choosing need inner folds, and so at least two training rows of each of "
            "two classes. Give more rows, or a fixed threshold."
        )
    if groups is None and times is None:
        return list(WekaFolds(codes, min(folds, len(codes)), seed))
    units, firsts, ranks = np.unique(cast(Ints, times if groups is None else groups), True, True)
    if len(units) < 2:
        raise InputError(
            "Tuning and choosing need inner folds, and the training rows of a split all have the "
            "same group or time. Ask for fewer folds, or a percentage split."
        )
    if groups is None:
        return forward_folds(ranks, min(folds, len(units) - 1))
    # By order of appearance, so that the folds do not depend on how the groups are named.
    numbers = np.argsort(np.argsort(firsts))[ranks]
    return list(group_folds(numbers, codes, min(folds, len(units)), seed))


def splits_within(design: Design, rows: Ints, folds: int, seed: int) -> list[Split]:
    """Inner folds of some of a design's training rows, by their numbers in its table."""
    groups, times = (None if by is None else by[rows] for by in (design.groups, design.times))
    inner = inner_splits(class_codes(design.training)[rows], folds, seed, groups, times)
    return [Split(rows[train], rows[test]) for train, test in inner]
