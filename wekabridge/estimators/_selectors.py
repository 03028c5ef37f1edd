"""Weka's attribute selection, with scikit-learn's interface."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from wekabridge._arrays import Bools, Floats
from wekabridge._errors import InputError, listed, warn
from wekabridge._types import Features, Label, Options
from wekabridge.data import Dataset, as_pandas, feature_columns, like
from wekabridge.estimators._base import WekaEstimator
from wekabridge.estimators._inputs import rows_for_filters
from wekabridge.jvm import Found, Scheme, SchemeKind, Selector
from wekabridge.schemes import TrainingRows


class _Selector(SelectorMixin, WekaEstimator):
    _kind: ClassVar[SchemeKind] = "filter"

    def _select(self, selector: Selector, data: Dataset) -> None:
        raise NotImplementedError

    def fit(self, X: Features | Dataset, y: ArrayLike | None = None) -> Self:
        """Select columns on the training rows.

        Parameters
        ----------
        X : DataFrame, array-like, sparse matrix or Dataset
            The training rows. A Dataset brings its own class.
        y : array-like of shape (n_samples,)
            The class of each row, which is read as for :class:`WekaFilter`.

        Returns
        -------
        selector
            The fitted selector itself.
        """
        evaluator = Selector.within(self._scheme(TrainingRows(None))).evaluator
        rows = rows_for_filters(self, X, y, [evaluator])
        self._select(Selector.within(self._scheme(rows)), rows.table)
        return self

    def transform(self, X: Features) -> pd.DataFrame | NDArray[Any] | csr_array:
        """Keep only the chosen columns.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix
            The rows to reduce. A DataFrame's columns are matched by name.

        Returns
        -------
        DataFrame, ndarray or sparse matrix
            The chosen columns. A DataFrame keeps its dtypes.
        """
        if isinstance(X, Dataset):
            return self.transform(X.X)
        if (frame := as_pandas(X)) is not X:
            return like(self.transform(frame), X)
        if not (isinstance(X, pd.DataFrame) and hasattr(self, "feature_names_in_")):
            return super().transform(X)
        chosen = list(self.get_feature_names_out())
        if absent := [name for name in chosen if name not in X]:
            raise InputError(f"These rows lack the training column {listed(absent)}.")
        return X[chosen]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


def _scores(found: Found, data: Dataset) -> Floats:
    return np.array([found.merits.get(index, np.nan) for index in feature_columns(data)])


class AttributeSelector(_Selector):
    """Keeps the columns that one of Weka's evaluators and a search select on the training rows.

    Parameters
    ----------
    evaluator : str, default="CfsSubsetEval"
        One of Weka's attribute evaluators, with its options.
    search : str, optional
        One of Weka's searches, with its options, such as "Ranker -N 5". By default it is Ranker,
        which keeps every column, for an evaluator of single attributes, and otherwise BestFirst.
    options : dict or list, optional
        Single Weka options, as for :class:`WekaClassifier`. The evaluator's options are under
        ``E`` and the search's under ``S``, as in ``{"S__N": 5}``.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    support_ : ndarray of shape (n_features,)
        Whether each column is kept. The columns stay in their order.
    scores_ : ndarray of shape (n_features,)
        The merit of each column, or NaN if the search did not rank it.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.load("iris")
    >>> wb.AttributeSelector("CfsSubsetEval", "BestFirst").fit_transform(data.X, data.y).shape
    (150, 2)
    """

    def __init__(
        self,
        evaluator: str = "CfsSubsetEval",
        search: str | None = None,
        *,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.evaluator = evaluator
        self.search = search
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        selector = Selector.of(self.evaluator, self.search)
        if selector.makes_columns:
            name = selector.evaluator.short_name
            raise InputError(f"{name} makes new columns. Use WekaFilter({name!r}).")
        return selector.filter

    def _select(self, selector: Selector, data: Dataset) -> None:
        found = selector.on_all_rows(data)
        self.scores_ = _scores(found, data)
        self.support_ = np.isin(feature_columns(data), found.selected)

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self, "support_")
        return self.support_


class InfoGainSelector(_Selector):
    """Keeps the columns with the most information gain, as Weka's InfoGainAttributeEval finds it.

    Parameters
    ----------
    k : int or None, default=10
        The most columns to keep. On a tie the earlier column wins; inside
        :class:`FilteredClassifier`, Weka's Ranker decides.
    threshold : float, optional
        Keep only gains above this.
    options : dict or list, optional
        Single Weka options, as for :class:`WekaClassifier`. The evaluator's options are under
        ``E``, as in ``{"E__M": True}``.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        The gains, in bits. A numeric column that Weka finds no cut for has 0.

    Examples
    --------
    >>> import wekabridge as wb
    >>> data = wb.load("iris")
    >>> wb.InfoGainSelector(k=2).fit(data.X, data.y).get_support().tolist()
    [False, False, True, True]
    """

    def __init__(
        self,
        k: int | None = 10,
        *,
        threshold: float | None = None,
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.k = k
        self.threshold = threshold
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        if self.k is not None and not self.k >= 1:
            raise InputError(f"k must be at least 1, or None, not {self.k}.")
        ranker = (
            Scheme("weka.attributeSelection.Ranker")
            .with_option("N", self.k)
            .with_option("T", self.threshold)
        )
        evaluator = Scheme("weka.attributeSelection.InfoGainAttributeEval")
        return Selector(evaluator, ranker).filter

    def _select(self, selector: Selector, data: Dataset) -> None:
        every_column = Selector.of(str(selector.evaluator), None)
        self.scores_ = _scores(every_column.on_all_rows(data), data)
        if not self.scores_.any():
            warn("Every column has an information gain of 0, so the selection says nothing.")

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self, "scores_")
        mask = np.zeros(len(self.scores_), dtype=bool)
        mask[np.argsort(-self.scores_, kind="stable")[: self.k]] = True
        return mask if self.threshold is None else mask & (self.scores_ > self.threshold)
