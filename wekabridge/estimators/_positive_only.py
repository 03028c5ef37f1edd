"""Learning from the positive class alone, which Weka's jar has no scheme for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.ensemble import IsolationForest
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from wekabridge._arrays import Floats
from wekabridge._errors import InputError, listed
from wekabridge._pickling import pickled
from wekabridge._types import Features, Label, Seed
from wekabridge.data import (
    Dataset,
    align,
    as_pandas,
    features_from,
    find_label,
    names_of,
    one_hot,
    take_rows,
    with_class_column,
)
from wekabridge.estimators._inputs import Target, new_features, read_target
from wekabridge.estimators._parts import KnowsClasses


@pickled
class PositiveOnlyClassifier(KnowsClasses, ClassifierMixin, BaseEstimator):
    """A two-class classifier from a one-class model that sees only the positive rows.

    A row is called positive if the model takes it for an inlier. The scores are a logistic
    squashing of its decision function: they rank, but are not calibrated.

    Parameters
    ----------
    estimator : scikit-learn novelty detector, optional
        Such as ``OneClassSVM`` or ``LocalOutlierFactor(novelty=True)``, or a pipeline that ends
        in one. By default an ``IsolationForest``. If it cannot take a DataFrame's labels or dates,
        it gets a 0/1 column for each label, and dates as numbers.
    positive : label, optional
        The class to model. By default the smaller one.
    random_state : int, default=1
        The seed of the default estimator.
    classes : list, optional
        The labels in their declared order, as for :class:`WekaClassifier`.

    Attributes
    ----------
    estimator_ : novelty detector
        The one-class model, fitted on the positive rows.
    classes_ : ndarray
        The labels that occur in ``y``, sorted.

    Examples
    --------
    >>> import wekabridge as wb
    >>> from sklearn.svm import OneClassSVM
    >>> X, y = [[0], [1], [2], [7], [8], [9], [10]], list("pppnnnn")
    >>> wb.PositiveOnlyClassifier(OneClassSVM(gamma=0.1)).fit(X, y).predict([[1], [20]]).tolist()
    ['p', 'n']
    """

    #: The training columns, if the one-class model needs them encoded.
    _header: Dataset | None = None

    _class_parameter: ClassVar[str | None] = "positive"

    def __init__(
        self,
        estimator: BaseEstimator | None = None,
        *,
        positive: Label | None = None,
        random_state: Seed = 1,
        classes: Sequence[Label] | None = None,
    ) -> None:
        self.estimator = estimator
        self.positive = positive
        self.random_state = random_state
        self.classes = classes

    def _detector(self) -> Any:
        return (
            IsolationForest(random_state=self.random_state)
            if self.estimator is None
            else clone(self.estimator)
        )

    def _numbers(self, X: Any, *, reset: bool) -> Any:
        """A DataFrame goes on as it is, for a pipeline that encodes it."""
        X = as_pandas(X)
        if hasattr(X, "iloc"):
            if not reset and set(getattr(self, "feature_names_in_", [None])) <= set(X.columns):
                X = X[list(self.feature_names_in_)]
            return validate_data(self, X, reset=reset, skip_check_array=True)
        return validate_data(
            self,
            X,
            reset=reset,
            accept_sparse=get_tags(self).input_tags.sparse and "csr",
            ensure_all_finite=False,
        )

    def fit(self, X: Features, y: ArrayLike) -> Self:
        """Fit the one-class model on the positive rows. The others only lend their label.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix
            The training rows.
        y : array-like of shape (n_samples,)
            The class of each row. There must be two classes.

        Returns
        -------
        PositiveOnlyClassifier
            The fitted classifier itself.
        """
        X = self._numbers(X, reset=True)
        target = read_target(self, y, None if self.classes is None else list(self.classes))
        if len(target.values) > 2:
            raise InputError(
                f"Only binary classification is supported, but y has {listed(target.values)}."
            )
        if X.shape[0] != len(target.cells):
            raise InputError(f"X has {X.shape[0]} rows but y has {len(target.cells)}.")
        if self.positive is None:
            self._column = int(np.argmin([(target.cells == p).sum() for p in target.positions]))
        else:
            self._column = find_label(
                self.positive, [target.attribute.choices[p] for p in target.positions]
            )
        positives = X[target.cells == target.positions[self._column]]
        self.classes_, self._header = target.values, None
        try:
            self.estimator_ = self._detector().fit(positives)
        except (ValueError, TypeError) as error:
            self._header = _header_to_encode(X, target, error)
            if self._header is None:
                raise
            self.estimator_ = self._detector().fit(self._encoded(positives))
        self._scale = float(np.std(self._margins(positives))) or 1.0
        return self

    def _encoded(self, X: Any) -> Any:
        if self._header is None:
            return X
        features = new_features(self, X, self._header)
        return one_hot(align(features, self._header, with_class=False)).X

    def _margins(self, X: Any) -> Any:
        return self.estimator_.decision_function(self._encoded(X))

    def predict_proba(self, X: Features) -> Floats:
        """Give a score for each class, which is above 0.5 for the positive class of an inlier.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix
            The rows to score.

        Returns
        -------
        ndarray of shape (n_samples, 2)
            One column for each of ``classes_``.
        """
        check_is_fitted(self)
        margins = self._margins(self._numbers(X, reset=False)) / self._scale
        margins = np.arcsinh(margins)  # keeps far-off rows from tying at exactly 0
        both = np.column_stack([expit(-margins), expit(margins)])
        return both if self._column else both[:, ::-1]

    def predict(self, X: Features) -> NDArray[Any]:
        """Give inliers the positive class, and all other rows the other class.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix
            The rows to decide.

        Returns
        -------
        ndarray of shape (n_samples,)
            The class of each row.
        """
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def __sklearn_tags__(self) -> Any:
        tags, inner = super().__sklearn_tags__(), get_tags(self._detector()).input_tags
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan, tags.input_tags.sparse = inner.allow_nan, inner.sparse
        return tags


def _header_to_encode(X: Any, target: Target, error: Exception) -> Dataset | None:
    """The columns of X, or None if encoding would change nothing."""
    if not hasattr(X, "iloc"):
        return None
    data = with_class_column(features_from(X, lambda *_: False), target.attribute, target.cells)
    if text := names_of(data, "string"):
        raise InputError(
            f"The one-class model cannot use this data: {error}\nIf it needs numbers in place of "
            f"the text in {listed(text)}, put WekaFilter('StringToWordVector') before it."
        ) from error
    header = take_rows(data, np.arange(0))
    return None if one_hot(header) is header else header
