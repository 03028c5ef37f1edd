"""Weka's folds for scikit-learn's ``cv=``."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import BaseCrossValidator

from wekabridge._arrays import Ints
from wekabridge._errors import InputError
from wekabridge.jvm import cross_validation


class WekaKFold(BaseCrossValidator):
    """Weka's stratified folds, with the training rows in Weka's order too.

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
        """Yield the training and test row numbers of each fold. Only ``y`` decides them."""
        if y is None:
            raise InputError("WekaKFold stratifies, so it needs y.")
        codes, _ = pd.factorize(np.asarray(y).ravel())
        yield from map(tuple, cross_validation(codes, self.n_splits, self.random_state))

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of folds."""
        return self.n_splits
