"""The remedies in the attributes: selection and construction."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, Self, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from sklearn.base import TransformerMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from wekabridge._arrays import Bools
from wekabridge._errors import InputError, listed, warn
from wekabridge._types import Features, Label, Wrapped
from wekabridge.data import (
    Dataset,
    as_pandas,
    feature_columns,
    like,
    select_columns,
    to_frame,
    with_class_column,
)
from wekabridge.estimators._base import FROM_TEXT, WekaEstimator, checked_against
from wekabridge.estimators._inputs import new_features, read_target, training_features
from wekabridge.jvm import (
    FittedFilter,
    Scheme,
    SchemeKind,
    merits,
    needs_class,
    parse,
    wrapper_module,
)
from wekabridge.schemes import TrainingRows, reads_text, works_on_rows

#: Its rows are the columns that it was given, so a DataFrame's index does not name them.
_TRANSPOSE = "weka.filters.unsupervised.attribute.Transpose"


class WekaFilter(TransformerMixin, WekaEstimator):
    """Any Weka attribute filter, fitted on the training rows only.

    Parameters
    ----------
    scheme : str, default="Standardize"
        A filter with its options, such as "PrincipalComponents -R 0.9" or "StringToWordVector -L".
    options : dict, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Examples
    --------
    >>> import wekabridge as wb
    >>> wb.WekaFilter("PrincipalComponents -R 0.95").fit_transform(wb.load("iris").X).shape
    (150, 2)
    """

    _kind: ClassVar[SchemeKind] = "filter"

    def __init__(
        self,
        scheme: str = "Standardize",
        *,
        options: dict[str, Any] | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.scheme = scheme
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        return checked_against(parse(self.scheme, "filter"), rows)

    def fit(self, X: Features, y: ArrayLike | None = None) -> Self:
        """Fit the filter on the training rows.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix
            The training rows.
        y : array-like of shape (n_samples,), optional
            The class of each row. Supervised filters need it, and StringToWordVector uses it if it
            is given.

        Returns
        -------
        WekaFilter
            The fitted filter itself.
        """
        self._fit(X, y)
        return self

    def fit_transform(
        self, X: Features, y: ArrayLike | None = None
    ) -> pd.DataFrame | NDArray[Any] | csr_array:
        """Fit the filter, and return the training rows as Weka filtered them.

        Some filters, such as AddNoise, change only these rows, and leave later ones as they are.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix
            The training rows.
        y : array-like of shape (n_samples,), optional
            The class of each row. Supervised filters need it, and StringToWordVector uses it if it
            is given.

        Returns
        -------
        DataFrame, ndarray or sparse matrix
            The filtered rows, in the form that :meth:`transform` gives.
        """
        filtered = self._fit(X, y)
        parts = parse(self.scheme, "filter").walk()
        return _shaped_like(X, filtered, keeps_rows=all(part.name != _TRANSPOSE for part in parts))

    def _fit(self, X: Any, y: ArrayLike | None) -> Dataset:
        data = training_features(self, X)
        rows, parts = TrainingRows(None), list(parse(self.scheme, "filter").walk())
        if any(map(works_on_rows, parts)):
            raise InputError(f"{self.scheme} works on rows, not on attributes. Use WekaSampler.")
        if any(map(needs_class, parts)) or (y is not None and reads_text(parts[0])):
            target = read_target(self, y, self._declared_classes())
            data = with_class_column(data, target.attribute, target.cells)
            rows = target.rows(data)
        self._filter, filtered = FittedFilter.fit(self._scheme(rows), data)
        self._command_line = self._filter.scheme
        self._names_out = [filtered.attributes[i].name for i in feature_columns(filtered)]
        return filtered

    def transform(self, X: Features) -> pd.DataFrame | NDArray[Any] | csr_array:
        """Apply the fitted filter.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix
            The rows to filter.

        Returns
        -------
        DataFrame, ndarray or sparse matrix
            A sparse matrix if Weka's rows are sparse and numeric. Otherwise it is a DataFrame,
            except that an array gives an array if all the new columns are numeric.
        """
        check_is_fitted(self)
        return _shaped_like(X, self._filter.apply(new_features(self, X, self._filter.header)))

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[Any]:
        """Give the names of the new columns.

        Parameters
        ----------
        input_features : array-like of str, optional
            It is ignored, and is there for scikit-learn's interface.

        Returns
        -------
        ndarray of str
            The names that Weka gave the columns.
        """
        check_is_fitted(self)
        return np.array(self._names_out, dtype=object)

    def to_wrapper(self) -> Wrapped:
        """Hand the fitted filter to python-weka-wrapper3.

        Returns
        -------
        weka.filters.Filter
            The wrapper's object around the fitted Java filter.
        """
        check_is_fitted(self)
        return cast(Wrapped, wrapper_module("filters").Filter(jobject=self._filter.java_object))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_filter")


FROM_TEXT["filter"] = WekaFilter


def _shaped_like(X: Any, result: Dataset, *, keeps_rows: bool = True) -> Any:
    if (frame := as_pandas(X)) is not X:
        return like(_shaped_like(frame, result, keeps_rows=keeps_rows), X)
    result = select_columns(result, feature_columns(result))
    is_numeric = all(attribute.kind == "numeric" for attribute in result.attributes)
    if is_numeric and (result.is_sparse or not isinstance(X, pd.DataFrame)):
        return result.values.copy()
    frame = to_frame(result, feature_columns(result))
    return frame.set_axis(X.index) if keeps_rows and isinstance(X, pd.DataFrame) else frame


class InfoGainSelector(SelectorMixin, WekaEstimator):
    """Keeps the columns with the most information gain, as Weka's InfoGainAttributeEval finds it.

    Parameters
    ----------
    k : int or None, default=10
        The most columns to keep. On a tie the earlier column wins; inside
        :class:`FilteredClassifier`, Weka's Ranker decides.
    threshold : float, optional
        Keep only gains above this.
    options : dict, optional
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

    _kind: ClassVar[SchemeKind] = "filter"

    def __init__(
        self,
        k: int | None = 10,
        *,
        threshold: float | None = None,
        options: dict[str, Any] | None = None,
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
        return Scheme(
            "weka.filters.supervised.attribute.AttributeSelection", ("-E", evaluator, "-S", ranker)
        )

    def fit(self, X: Features, y: ArrayLike) -> Self:
        """Measure each column's gain on the training rows.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix
            The training rows.
        y : array-like of shape (n_samples,)
            The class of each row.

        Returns
        -------
        InfoGainSelector
            The fitted selector itself.
        """
        features = training_features(self, X)
        target = read_target(self, y, self._declared_classes())
        data = with_class_column(features, target.attribute, target.cells)
        evaluator = next(
            m for m in self._scheme(target.rows(data)).members if m.name.endswith("Eval")
        )
        self.scores_ = merits(evaluator, data)
        if not self.scores_.any():
            warn("Every column has an information gain of 0, so the selection says nothing.")
        return self

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self, "scores_")
        mask = np.zeros(len(self.scores_), dtype=bool)
        mask[np.argsort(-self.scores_, kind="stable")[: self.k]] = True
        return mask if self.threshold is None else mask & (self.scores_ > self.threshold)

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
