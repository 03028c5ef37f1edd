"""Our test designs, for scikit-learn's ``cv=``."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.model_selection import BaseCrossValidator

from wekabridge._arrays import Ints
from wekabridge._errors import InputError, whole_number
from wekabridge.jvm import WekaFolds
from wekabridge.splits import checked_folds, forward_folds, group_folds, row_values


class _Splitter(BaseCrossValidator):
    #: With metadata routing on, this asks scikit-learn for the groups.
    __metadata_request__split: ClassVar[dict[str, bool]] = {"groups": True}

    n_splits: int

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of folds."""
        return self.n_splits


class WekaKFold(_Splitter):
    """Weka's stratified folds, with the training rows in Weka's order too.

    Weka has no folds for groups. With ``groups``, they are those of ``evaluate(groups=...)``: each
    group stays in one fold, and the classes are spread as evenly as that allows.

    Parameters
    ----------
    n_splits : int, default=10
    random_state : int, default=1
        Weka's seed.

    Examples
    --------
    >>> y = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1]
    >>> [test.tolist() for _, test in WekaKFold(3).split(y, y)]
    [[6, 8, 0, 5], [9, 4, 3], [7, 2, 1]]
    """

    def __init__(self, n_splits: int = 10, random_state: int = 1) -> None:
        self.n_splits = n_splits
        self.random_state = random_state

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Ints, Ints]]:
        """Yield the training and test row numbers of each fold. ``X`` plays no part."""
        if y is None:
            raise InputError("WekaKFold stratifies, so it needs y.")
        codes, _ = pd.factorize(np.asarray(y).ravel())
        seed = whole_number(self.random_state, "seed")
        if groups is None:
            yield from WekaFolds(codes, checked_folds(self.n_splits, len(codes)), seed)
        else:
            values = row_values(groups, len(codes), "group")
            folds = checked_folds(self.n_splits, values.count, "groups")
            yield from group_folds(values.ranks, codes, folds, seed)


class ForwardInTime(_Splitter):
    """The folds of ``evaluate(time=...)``: each trains on the past and tests on what follows.

    Give each row's time as ``groups``. Unlike scikit-learn's ``TimeSeriesSplit``, it needs no
    sorted rows, and never parts rows of the same time.

    Parameters
    ----------
    n_splits : int, default=10

    Examples
    --------
    >>> days = [3, 1, 1, 2, 2, 3]
    >>> [(a.tolist(), b.tolist()) for a, b in ForwardInTime(2).split(days, groups=days)]
    [([1, 2], [3, 4]), ([1, 2, 3, 4], [0, 5])]
    """

    def __init__(self, n_splits: int = 10) -> None:
        self.n_splits = n_splits

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Ints, Ints]]:
        """Yield the training and test row numbers of each fold. Only ``groups`` decides them."""
        if groups is None:
            raise InputError("ForwardInTime needs each row's time, as groups=.")
        size = X.shape[0] if hasattr(X, "shape") else len(X)
        yield from forward_folds(row_values(groups, size, "time").ranks, self.n_splits)
