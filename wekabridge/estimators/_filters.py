"""Weka's attribute filters, with scikit-learn's interface."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, Self, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from wekabridge._errors import InputError
from wekabridge._types import Features, Label, Options, Wrapped
from wekabridge.data import (
    Dataset,
    as_pandas,
    feature_columns,
    like,
    select_columns,
    to_frame,
)
from wekabridge.estimators._base import FROM_TEXT, WekaEstimator, checked_against
from wekabridge.estimators._inputs import new_features, rows_for_filters, training_features
from wekabridge.jvm import (
    FittedFilter,
    Scheme,
    SchemeKind,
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
    options : dict or list, optional
        Single Weka options, as for :class:`WekaClassifier`.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Notes
    -----
    Where a filter can take either kind of class, ``y`` is numeric if it holds floats of more than
    two values, or integers that :func:`load` would read as a quantity. Anything else is labels.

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
        options: Options | None = None,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.scheme = scheme
        self.options = options
        self.classes = classes

    def _describe(self, rows: TrainingRows) -> Scheme:
        return checked_against(parse(self.scheme, "filter"), rows)

    def fit(self, X: Features | Dataset, y: ArrayLike | None = None) -> Self:
        """Fit the filter on the training rows.

        Parameters
        ----------
        X : DataFrame, array-like, sparse matrix or Dataset
            The training rows. A Dataset brings its own class.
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
        self, X: Features | Dataset, y: ArrayLike | None = None
    ) -> pd.DataFrame | NDArray[Any] | csr_array | Dataset:
        """Fit the filter, and return the training rows as Weka filtered them.

        Some filters, such as AddNoise, change only these rows, and leave later ones as they are.

        Parameters
        ----------
        X : DataFrame, array-like, sparse matrix or Dataset
            The training rows. A Dataset brings its own class.
        y : array-like of shape (n_samples,), optional
            The class of each row. Supervised filters need it, and StringToWordVector uses it if it
            is given.

        Returns
        -------
        DataFrame, ndarray, sparse matrix or Dataset
            The filtered rows, in the form that :meth:`transform` gives.
        """
        filtered = self._fit(X, y)
        parts = parse(self.scheme, "filter").walk()
        return _shaped_like(X, filtered, keeps_rows=all(part.name != _TRANSPOSE for part in parts))

    def _fit(self, X: Any, y: ArrayLike | None) -> Dataset:
        parts = list(parse(self.scheme, "filter").walk())
        if any(map(works_on_rows, parts)):
            raise InputError(f"{self.scheme} works on rows, not on attributes. Use WekaSampler.")
        learners = [part for part in parts if needs_class(part)]
        if learners or isinstance(X, Dataset) or (y is not None and reads_text(parts[0])):
            rows = rows_for_filters(self, X, y, learners or parts[:1])
            data = rows.table
        else:
            rows, data = TrainingRows(None), training_features(self, X)
        self._filter, filtered = FittedFilter.fit(self._scheme(rows), data)
        self._command_line = self._filter.scheme
        self._names_out = [filtered.attributes[i].name for i in feature_columns(filtered)]
        return filtered

    def transform(self, X: Features | Dataset) -> pd.DataFrame | NDArray[Any] | csr_array | Dataset:
        """Apply the fitted filter.

        Parameters
        ----------
        X : DataFrame, array-like, sparse matrix or Dataset
            The rows to filter.

        Returns
        -------
        DataFrame, ndarray, sparse matrix or Dataset
            A sparse matrix if Weka's rows are sparse and numeric. Otherwise it is a DataFrame,
            except that an array gives an array if all the new columns are numeric. A Dataset
            gives a Dataset, with its class if the filter was fitted on one.
        """
        check_is_fitted(self)
        if isinstance(X, Dataset):
            return self._filter.apply_with_class(X)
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
    if isinstance(X, Dataset):
        return result
    if (frame := as_pandas(X)) is not X:
        return like(_shaped_like(frame, result, keeps_rows=keeps_rows), X)
    result = select_columns(result, feature_columns(result))
    is_numeric = all(attribute.kind == "numeric" for attribute in result.attributes)
    if is_numeric and (result.is_sparse or not isinstance(X, pd.DataFrame)):
        return result.values.copy()
    frame = to_frame(result, feature_columns(result))
    return frame.set_axis(X.index) if keeps_rows and isinstance(X, pd.DataFrame) else frame
