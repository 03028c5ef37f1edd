"""Weka's schemes for a numeric class, with scikit-learn's interface."""

from __future__ import annotations

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.validation import check_is_fitted

from wekabridge._arrays import Floats
from wekabridge._errors import InputError
from wekabridge._types import Features, Options
from wekabridge.data import (
    Attribute,
    Dataset,
    as_pandas,
    take_rows,
    with_class_column,
    with_measurements,
    with_weights,
    without_infinities,
)
from wekabridge.estimators._in_use import checked_scores, record_training
from wekabridge.estimators._inputs import new_features, training_features
from wekabridge.estimators._predictor import WekaPredictor
from wekabridge.jvm import Scheme, parse
from wekabridge.schemes import (
    TrainingRows,
    are_shares,
    takes_weights,
    train_model,
    with_mean_weight_1,
)

_MOST_REPEATS = 100


class WekaRegressor(RegressorMixin, WekaPredictor):
    """Any of Weka's schemes that predicts a number, with scikit-learn's interface.

    Parameters
    ----------
    scheme : str, default="M5P"
        A short name with options, or a command line pasted from the Explorer.
    options : dict or list, optional
        Single Weka options, as for :class:`WekaClassifier`.

    Attributes
    ----------
    n_features_in_ : int
        The number of columns in ``X``.
    feature_names_in_ : ndarray
        The names of those columns, if ``X`` had names.

    Examples
    --------
    >>> import wekabridge as wb
    >>> model = wb.WekaRegressor("LinearRegression").fit([[0], [1], [2]], [1, 3, 5])
    >>> model.predict([[3]]).round(4).tolist()
    [7.0]
    """

    classes = None

    def __init__(self, scheme: str = "M5P", *, options: Options | None = None) -> None:
        self.scheme = scheme
        self.options = options

    def _describe(self, rows: TrainingRows) -> Scheme:
        return parse(self.scheme, "classifier")

    def _member_like(self, scheme: str) -> WekaRegressor:
        return WekaRegressor(scheme)

    def fit(self, X: Features, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Train the scheme in Weka.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix
            The training rows, in any form that :class:`WekaClassifier` takes.
        y : array-like of shape (n_samples,)
            The number to predict for each row.
        sample_weight : array-like of shape (n_samples,), optional
            A weight counts as that many rows. Weights that add up to 1, or whose mean is below
            0.1, are scaled to a mean of 1. A scheme that cannot use weights, such as M5P, is given
            each row that many times, and refuses fractions and a mean above 100.

        Returns
        -------
        WekaRegressor
            The fitted regressor itself.
        """
        features = without_infinities(with_measurements(training_features(self, X)))
        if y is None:
            raise InputError("WekaRegressor requires y to be passed, but the target y is None.")
        y = as_pandas(y)
        numbers = column_or_1d(
            check_array(y, ensure_2d=False, dtype=float, input_name="y"), warn=True
        )
        name = getattr(y, "name", None)
        data = with_class_column(
            features, Attribute("class" if name is None else str(name)), numbers
        )
        data = with_weights(data, sample_weight)
        data = with_mean_weight_1(data) if are_shares(data.weights) else data
        if not takes_weights(self._scheme(TrainingRows(data))):
            data = _with_repeated_rows(data)
        model = train_model(self._scheme, TrainingRows(data))
        record_training(model, data)
        model.has_column_names = hasattr(self, "feature_names_in_")
        self._model, self._command_line = model, model.scheme
        return self

    def predict(self, X: Features) -> Floats:
        """Predict each row's number.

        Parameters
        ----------
        X : DataFrame, array-like or sparse matrix
            The rows. A DataFrame's columns are matched to the training columns by name, if those
            had names.

        Returns
        -------
        ndarray of shape (n_samples,)
            The numbers. NaN is a row for which the model has no answer.
        """
        check_is_fitted(self)
        return checked_scores(self._model, new_features(self, X, self._model.header))[:, 0]


def _with_repeated_rows(data: Dataset) -> Dataset:
    """With copies of the rows in place of their weights, where those are counts."""
    weights = data.weights
    if (weights == 1).all() or (weights % 1).any() or not 0 < weights.mean() <= _MOST_REPEATS:
        return data
    rows = np.repeat(np.arange(len(data)), weights.astype(int))
    return with_weights(take_rows(data, rows), np.ones(len(rows)))
