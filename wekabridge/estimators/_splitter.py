"""Our test designs, for scikit-learn's ``cv=``."""

from __future__ import annotations

from collections.abc import Iterator, Sized
from typing import ClassVar, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.model_selection import BaseCrossValidator

from wekabridge._arrays import Ints
from wekabridge._errors import InputError, whole_number
from wekabridge._pickling import pickled
from wekabridge._types import Features
from wekabridge.jvm import WekaFolds
from wekabridge.splits import checked_folds, forward_folds, group_folds, row_values


@pickled
class _Splitter(BaseCrossValidator):
    #: With metadata routing on, this asks scikit-learn for the groups.
    __metadata_request__split: ClassVar[dict[str, bool]] = {"groups": True}

    n_splits: int

    def get_n_splits(
        self, X: Features | None = None, y: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> int:
        """Give the number of folds.

        Parameters
        ----------
        X : array-like, optional
            It is ignored, and is there for scikit-learn's interface.
        y : array-like, optional
            It is ignored, and is there for scikit-learn's interface.
        groups : array-like, optional
            It is ignored, and is there for scikit-learn's interface.

        Returns
        -------
        int
            The value of ``n_splits``.
        """
        return self.n_splits


class WekaKFold(_Splitter):
    """Weka's stratified folds, with the training rows in Weka's order too.

    Weka has no folds for groups. With ``groups``, they are those of ``evaluate(groups=...)``: each
    group stays in one fold, and the classes are spread as evenly as that allows.

    Parameters
    ----------
    n_splits : int, default=10
        The number of folds.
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

    def split(
        self, X: Features, y: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Iterator[tuple[Ints, Ints]]:
        """Divide the rows into folds.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix
            It plays no part, since the classes decide the folds.
        y : array-like of shape (n_samples,)
            The class of each row. It must be given.
        groups : array-like of shape (n_samples,), optional
            The group of each row. A group stays in one fold.

        Yields
        ------
        train : ndarray
            The positions of the training rows.
        test : ndarray
            The positions of the test rows.
        """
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
        The number of folds.

    Examples
    --------
    >>> days = [3, 1, 1, 2, 2, 3]
    >>> [(a.tolist(), b.tolist()) for a, b in ForwardInTime(2).split(days, groups=days)]
    [([1, 2], [3, 4]), ([1, 2, 3, 4], [0, 5])]
    """

    def __init__(self, n_splits: int = 10) -> None:
        self.n_splits = n_splits

    def split(
        self, X: Features, y: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Iterator[tuple[Ints, Ints]]:
        """Divide the rows into folds by their time.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix
            The rows, of which only the number is used.
        y : array-like, optional
            It is ignored, and is there for scikit-learn's interface.
        groups : array-like of shape (n_samples,)
            The time of each row. It must be given.

        Yields
        ------
        train : ndarray
            The positions of the training rows.
        test : ndarray
            The positions of the test rows.
        """
        if groups is None:
            raise InputError("ForwardInTime needs each row's time, as groups=.")
        size = X.shape[0] if hasattr(X, "shape") else len(cast(Sized, X))
        yield from forward_folds(row_values(groups, size, "time").ranks, self.n_splits)
